//! The lights and cameras that nodes carry. Both point along their node's -Z.

use std::collections::HashSet;
use std::f32::consts::{FRAC_PI_2, PI};

use glam::{DVec3, Vec3};
use gltf::Document;
use gltf::khr_lights_punctual::Kind;

use super::Checked;
use super::nodes::Placed;
use crate::limits::{as_light, in_range};
use crate::{Camera, Keys, Light, Projection};

impl Placed<'_> {
    fn position(&self) -> Checked<Vec3> {
        in_range(self.to_world.translation.as_vec3()).map_err(|fault| format!("{self}: {fault}"))
    }

    fn forward(&self) -> Checked<Vec3> {
        self.direction(-self.to_world.matrix3.z_axis)
    }

    fn direction(&self, axis: DVec3) -> Checked<Vec3> {
        Ok(axis
            .try_normalize()
            .ok_or_else(|| format!("{self} is scaled to zero, so it has no direction"))?
            .as_vec3())
    }
}

pub fn lights(placed: &[Placed]) -> Checked<Vec<Light>> {
    placed.iter().filter_map(|placed| Some(light(placed, &placed.node.light()?))).collect()
}

fn light(placed: &Placed, light: &gltf::khr_lights_punctual::Light) -> Checked<Light> {
    let intensity = as_light(Vec3::from(light.color()) * light.intensity())
        .map_err(|fault| format!("{placed}: its {fault}"))?;
    Ok(match light.kind() {
        Kind::Directional => Light::Sun { direction: placed.forward()?, irradiance: intensity },
        Kind::Point => Light::Point { position: placed.position()?, intensity },
        Kind::Spot { inner_cone_angle: inner_angle, outer_cone_angle: outer_angle } => {
            // Exporters round a right angle upwards.
            if !([0.0, inner_angle, outer_angle, FRAC_PI_2 + 1e-3].is_sorted() && outer_angle > 0.0) {
                return Err(format!("{placed}: its spot needs 0 <= inner <= outer cone angle <= pi/2"));
            }
            let (position, direction) = (placed.position()?, placed.forward()?);
            Light::Spot { position, direction, intensity, inner_angle, outer_angle }
        }
    })
}

/// In the order of the file's list of cameras.
pub fn cameras(document: &Document, placed: &[Placed]) -> Checked<Vec<Camera>> {
    let mut carriers: Vec<_> =
        placed.iter().filter_map(|placed| Some((placed, placed.node.camera()?))).collect();
    carriers.sort_by_key(|(_, camera)| camera.index());
    let mut names = HashSet::new();
    let camera = |(placed, camera): (&Placed, gltf::Camera)| {
        // The node's name is the one that a modelling program shows.
        let given = [placed.node.name(), camera.name()].into_iter().flatten().find(|name| !name.is_empty());
        let mut name = given.map_or_else(|| camera.index().to_string(), str::to_owned);
        while !names.insert(name.clone()) {
            name = format!("{name}.{}", placed.node.index());
        }
        let forward = placed.forward()?;
        let up =
            placed.direction(placed.to_world.matrix3.y_axis.reject_from(placed.to_world.matrix3.z_axis))?;
        let projection = projection(&document.as_json().cameras[camera.index()]).ok_or_else(|| {
            format!("{placed}: its camera needs a yfov between 0 and pi, or a ymag other than 0")
        })?;
        Ok(Camera { name, position: placed.position()?, forward, up, projection, path: Keys::default() })
    };
    carriers.into_iter().map(camera).collect()
}

/// From the JSON, because the crate's getter panics when the camera lacks the table that its type names.
fn projection(camera: &gltf::json::Camera) -> Option<Projection> {
    match camera.type_.unwrap() {
        gltf::json::camera::Type::Perspective => {
            let fov_y = camera.perspective.as_ref()?.yfov;
            (fov_y > 0.0 && fov_y < PI).then(|| Projection::Perspective { fov_y_degrees: fov_y.to_degrees() })
        }
        gltf::json::camera::Type::Orthographic => {
            let half_height = camera.orthographic.as_ref()?.ymag.abs();
            half_height.is_normal().then_some(Projection::Orthographic { half_height })
        }
    }
}
