//! A scene file's lights, and what it does to the model's.

use super::area_lights::AreaTable;
use super::values::{color, degrees, direction, factor, point};
use crate::keyed_table::{self, Keyed, MOTION_KEYS};
use crate::limits::as_light;
use crate::model::Model;
use crate::toml_file::{Error, Node};
use crate::{Light, LightMotion};

const DEFAULT_OUTER_ANGLE_DEGREES: f32 = 45.0;

const UNSCALED_BLENDER_LAMPS: &str = "Blender's exporter makes lamps 683 times as bright as in Cycles: \
    set `light_scale = 0.001464` in a scene file, or 1 if its lighting mode was Unitless";

#[derive(Default)]
pub struct Lights {
    /// None if the model's stay.
    punctual: Option<Vec<Keyed<Light>>>,
    areas: Vec<AreaTable>,
    /// Of the model's.
    scale: Option<Node>,
}

impl Lights {
    pub fn new(file: &Node) -> Result<Self, Error> {
        let (mut own, mut areas) = (Vec::new(), Vec::new());
        for table in file.get("light").map(Node::items).unwrap_or_default() {
            table.entries()?;
            match table.require("type")?.choice(&["sun", "point", "spot", "area"])? {
                "area" => areas.push(AreaTable::new(table)?),
                kind => own.push(punctual(table, kind)?),
            }
        }
        // glTF has no area lights, so they take the place of none of its lights.
        let replaces = file.get("light").is_some() && (areas.is_empty() || !own.is_empty());
        Ok(Self { punctual: replaces.then_some(own), areas, scale: file.get("light_scale").cloned() })
    }

    pub fn apply(self, model: &mut Model) -> Result<(), Error> {
        let Model { scene, outline, warnings } = model;
        for area in &self.areas {
            let light = area.add_to(scene, outline)?;
            outline.area_lights.push(light);
        }
        if self.punctual.is_some() {
            scene.lights.clear();
        }
        if let Some(node) = &self.scale {
            let scale = factor(node)?;
            for strength in scene.lights.iter_mut().map(Light::strength_mut) {
                *strength = as_light(*strength * scale).map_err(|fault| node.place.error(fault))?;
            }
        }
        let warning = match (self.scale.is_some(), scene.lights.is_empty()) {
            (true, true) => {
                Some("`light_scale` does nothing: no sun, point light or spot of the model is in use")
            }
            (false, false) => outline.is_from_blender.then_some(UNSCALED_BLENDER_LAMPS),
            _ => None,
        };
        warnings.extend(warning.map(str::to_owned));
        if let Some(own) = self.punctual {
            scene.lights = own.iter().map(|light| light.first).collect();
            let keyed = own.into_iter().enumerate();
            scene.light_motion =
                keyed.fold(LightMotion::default(), |all, (index, light)| all.with(index, light.keys));
        }
        Ok(())
    }
}

fn punctual(table: &Node, kind: &str) -> Result<Keyed<Light>, Error> {
    let (values, read): (&[&str], fn(&Node) -> _) = match kind {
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
