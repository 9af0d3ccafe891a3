//! Scene files: a glTF model with a sky, cameras and lights.

use glam::{DVec3, Vec3};

use crate::limits::in_range;
use crate::toml_file::{Error, Node};
use crate::{Bounds, Camera, Light, Scene};

const DEFAULT_FOV_Y_DEGREES: f32 = 60.0;
const DEFAULT_OUTER_ANGLE_DEGREES: f32 = 45.0;

/// Checked in full before the model is read, so that a typing error is reported at once.
pub struct SceneFile {
    /// The model's path, as it was written.
    pub gltf: String,
    sky: Vec3,
    gi_bounds: Option<Bounds>,
    cameras: Vec<Camera>,
    lights: Option<Vec<Light>>,
}

impl SceneFile {
    pub fn new(file: &Node) -> Result<Self, Error> {
        file.allow_keys(&["gltf", "sky", "gi_bounds", "camera", "light"])?;
        Ok(Self {
            gltf: file.require("gltf")?.text()?.to_owned(),
            sky: file.get("sky").map(color).transpose()?.unwrap_or_default(),
            gi_bounds: file.get("gi_bounds").map(bounds).transpose()?,
            cameras: cameras(file.get("camera").map(Node::items).unwrap_or_default())?,
            lights: file.get("light").map(|lights| lights.items().iter().map(light).collect()).transpose()?,
        })
    }

    /// Lights replace the model's. Cameras come before the model's, and replace those of the same name.
    pub fn apply(self, model: Scene) -> Scene {
        let is_kept = |camera: &&Camera| self.cameras.iter().all(|own| own.name != camera.name);
        let cameras = self.cameras.iter().chain(model.cameras.iter().filter(is_kept)).cloned().collect();
        let lights = self.lights.unwrap_or(model.lights);
        Scene { sky: self.sky, gi_bounds: self.gi_bounds, cameras, lights, ..model }
    }
}

fn cameras(tables: &[Node]) -> Result<Vec<Camera>, Error> {
    let mut cameras: Vec<Camera> = Vec::new();
    for table in tables {
        table.allow_keys(&["name", "position", "target", "fov_y"])?;
        let name = match table.get("name") {
            None if tables.len() == 1 => "default",
            _ => table.require("name")?.text()?,
        };
        if cameras.iter().any(|camera| camera.name == name) {
            return Err(table.require("name")?.place.error(format!("two cameras are named `{name}`")));
        }
        let (position, target) = (point(table.require("position")?)?, point(table.require("target")?)?);
        if (target - position).try_normalize().is_none() {
            return Err(table.require("target")?.place.error("the target must differ from the position"));
        }
        let is_valid = |angle| angle > 0.0 && angle < 180.0;
        let fov_y = degrees(table, "fov_y", is_valid, "above 0 and below 180")?;
        cameras.push(Camera::looking_at(name, position, target, fov_y.unwrap_or(DEFAULT_FOV_Y_DEGREES)));
    }
    Ok(cameras)
}

fn light(table: &Node) -> Result<Light, Error> {
    const SPOT_KEYS: [&str; 6] = ["type", "position", "direction", "intensity", "inner_angle", "outer_angle"];
    table.entries()?;
    let position = || point(table.require("position")?);
    let direction = || direction(table.require("direction")?);
    let intensity = || color(table.require("intensity")?);
    match table.require("type")?.choice(&["sun", "point", "spot"])? {
        "sun" => {
            table.allow_keys(&["type", "direction", "irradiance"])?;
            Ok(Light::Sun { direction: direction()?, irradiance: color(table.require("irradiance")?)? })
        }
        "point" => {
            table.allow_keys(&["type", "position", "intensity"])?;
            Ok(Light::Point { position: position()?, intensity: intensity()? })
        }
        _ => {
            table.allow_keys(&SPOT_KEYS)?;
            let outer = degrees(
                table,
                "outer_angle",
                |angle| angle > 0.0 && angle <= 90.0,
                "above 0 and at most 90",
            )?
            .unwrap_or(DEFAULT_OUTER_ANGLE_DEGREES);
            let is_inside = |angle| (0.0..=outer).contains(&angle);
            let inner =
                degrees(table, "inner_angle", is_inside, &format!("from 0 to the outer angle, {outer}"))?;
            Ok(Light::Spot {
                position: position()?,
                direction: direction()?,
                intensity: intensity()?,
                inner_angle: inner.unwrap_or(0.0).to_radians(),
                outer_angle: outer.to_radians(),
            })
        }
    }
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

fn bounds(node: &Node) -> Result<Bounds, Error> {
    let [min, max] = node.items() else { return Err(node.expected("two corners, [[x, y, z], [x, y, z]]")) };
    Some(Bounds { min: point(min)?, max: point(max)? })
        .filter(|bounds| bounds.min.cmplt(bounds.max).all())
        .ok_or_else(|| node.place.error("the first corner must be below the second on every axis"))
}
