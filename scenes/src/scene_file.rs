//! Scene files: a glTF model with a sky, cameras and lights.

use glam::{DVec3, Vec3};

use crate::keyed_table::{self, Keyed, MOTION_KEYS};
use crate::limits::in_range;
use crate::sky::SkyFile;
use crate::toml_file::{Error, Item, Node};
use crate::{Bounds, Camera, Light, LightMotion, Pose, Scene};

const DEFAULT_FOV_Y_DEGREES: f32 = 60.0;
const DEFAULT_OUTER_ANGLE_DEGREES: f32 = 45.0;

/// Checked in full before the model is read, so that a typing error is reported at once.
pub struct SceneFile {
    /// The model's path, as it was written.
    pub gltf: String,
    sky: Vec3,
    pub sky_map: Option<SkyFile>,
    gi_bounds: Option<Bounds>,
    cameras: Vec<Camera>,
    lights: Option<Vec<Keyed<Light>>>,
}

impl SceneFile {
    pub fn new(file: &Node) -> Result<Self, Error> {
        file.allow_keys(&["gltf", "sky", "gi_bounds", "camera", "light"])?;
        let is_map = |sky: &&Node| matches!(sky.item, Item::Text(_) | Item::Table(_));
        Ok(Self {
            sky_map: file.get("sky").filter(is_map).map(SkyFile::new).transpose()?,
            gltf: file.require("gltf")?.text()?.to_owned(),
            sky: file.get("sky").filter(|sky| !is_map(sky)).map(color).transpose()?.unwrap_or_default(),
            gi_bounds: file.get("gi_bounds").map(bounds).transpose()?,
            cameras: cameras(file.get("camera").map(Node::items).unwrap_or_default())?,
            lights: file.get("light").map(|lights| lights.items().iter().map(light).collect()).transpose()?,
        })
    }

    /// Lights replace the model's. Cameras come before the model's, and replace those of the same name.
    pub fn apply(self, model: Scene) -> Scene {
        let is_kept = |camera: &&Camera| self.cameras.iter().all(|own| own.name != camera.name);
        let cameras = self.cameras.iter().chain(model.cameras.iter().filter(is_kept)).cloned().collect();
        let lights = self.lights.as_ref().map_or(model.lights, |own| own.iter().map(|it| it.first).collect());
        let keyed = self.lights.into_iter().flatten().enumerate();
        let light_motion =
            keyed.fold(LightMotion::default(), |all, (index, light)| all.with(index, light.keys));
        Scene { sky: self.sky, gi_bounds: self.gi_bounds, cameras, lights, light_motion, ..model }
    }
}

fn cameras(tables: &[Node]) -> Result<Vec<Camera>, Error> {
    const POSE_KEYS: [&str; 3] = ["position", "target", "fov_y"];
    let mut cameras: Vec<Camera> = Vec::new();
    for table in tables {
        table.allow_keys(&[&["name"], &POSE_KEYS[..], &MOTION_KEYS].concat())?;
        let name = match table.get("name") {
            None if tables.len() == 1 => "default",
            _ => table.require("name")?.text()?,
        };
        if cameras.iter().any(|camera| camera.name == name) {
            return Err(table.require("name")?.place.error(format!("two cameras are named `{name}`")));
        }
        let path = keyed_table::read(table, &POSE_KEYS, pose, |pose| Some(pose.target - pose.position))?;
        cameras.push(Camera::following(name, path.keys));
    }
    Ok(cameras)
}

fn pose(table: &Node) -> Result<Pose, Error> {
    let (position, target) = (point(table.require("position")?)?, point(table.require("target")?)?);
    if (target - position).try_normalize().is_none() {
        return Err(table.place.error("the target must differ from the position"));
    }
    let fov_y = degrees(table, "fov_y", |angle| angle > 0.0 && angle < 180.0, "above 0 and below 180")?;
    Ok(Pose { position, target, fov_y_degrees: fov_y.unwrap_or(DEFAULT_FOV_Y_DEGREES) })
}

fn light(table: &Node) -> Result<Keyed<Light>, Error> {
    table.entries()?;
    let (values, read): (&[&str], fn(&Node) -> _) =
        match table.require("type")?.choice(&["sun", "point", "spot"])? {
            "sun" => (&["direction", "irradiance"], sun),
            "point" => (&["position", "intensity"], point_light),
            _ => (&["position", "direction", "intensity", "inner_angle", "outer_angle"], spot),
        };
    table.allow_keys(&[&["type"], values, &MOTION_KEYS].concat())?;
    keyed_table::read(table, values, read, |light| match *light {
        Light::Sun { direction, .. } | Light::Spot { direction, .. } => Some(direction),
        Light::Point { .. } => None,
    })
}

fn sun(table: &Node) -> Result<Light, Error> {
    Ok(Light::Sun {
        direction: direction(table.require("direction")?)?,
        irradiance: color(table.require("irradiance")?)?,
    })
}

fn point_light(table: &Node) -> Result<Light, Error> {
    Ok(Light::Point {
        position: point(table.require("position")?)?,
        intensity: color(table.require("intensity")?)?,
    })
}

fn spot(table: &Node) -> Result<Light, Error> {
    let outer =
        degrees(table, "outer_angle", |angle| angle > 0.0 && angle <= 90.0, "above 0 and at most 90")?;
    let outer = outer.unwrap_or(DEFAULT_OUTER_ANGLE_DEGREES);
    let is_inside = |angle| (0.0..=outer).contains(&angle);
    let inner = degrees(table, "inner_angle", is_inside, &format!("from 0 to the outer angle, {outer}"))?;
    Ok(Light::Spot {
        position: point(table.require("position")?)?,
        direction: direction(table.require("direction")?)?,
        intensity: color(table.require("intensity")?)?,
        inner_angle: inner.unwrap_or(0.0).to_radians(),
        outer_angle: outer.to_radians(),
    })
}

fn degrees(
    table: &Node,
    key: &str,
    is_valid: impl Fn(f32) -> bool,
    range: &str,
) -> Result<Option<f32>, Error> {
    let Some(node) = table.get(key) else { return Ok(None) };
    let angle = node.number()? as f32;
    if is_valid(angle) { Ok(Some(angle)) } else { Err(node.expected(&format!("degrees {range}"))) }
}

fn vector(node: &Node) -> Result<DVec3, Error> {
    Ok(node.numbers()?.into())
}

fn point(node: &Node) -> Result<Vec3, Error> {
    in_range(vector(node)?.as_vec3()).map_err(|fault| node.place.error(fault))
}

fn direction(node: &Node) -> Result<Vec3, Error> {
    Ok(vector(node)?.try_normalize().ok_or_else(|| node.place.error("a direction cannot be zero"))?.as_vec3())
}

fn color(node: &Node) -> Result<Vec3, Error> {
    Some(vector(node)?.as_vec3())
        .filter(|color| color.is_finite() && color.min_element() >= 0.0)
        .ok_or_else(|| node.place.error("light must be finite and not negative"))
}

pub fn factor(node: &Node) -> Result<f32, Error> {
    Some(node.number()? as f32)
        .filter(|factor| (0.0..f32::INFINITY).contains(factor))
        .ok_or_else(|| node.expected("a factor that is finite and not negative"))
}

fn bounds(node: &Node) -> Result<Bounds, Error> {
    let [min, max] = node.items() else { return Err(node.expected("two corners, [[x, y, z], [x, y, z]]")) };
    Some(Bounds { min: point(min)?, max: point(max)? })
        .filter(|bounds| bounds.min.cmplt(bounds.max).all())
        .ok_or_else(|| node.place.error("the first corner must be below the second on every axis"))
}
