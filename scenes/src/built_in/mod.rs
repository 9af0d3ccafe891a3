//! The scenes that are known by name.

mod cornell;
mod shapes;

use glam::vec3;

use crate::{Material, Scene};

pub struct BuiltIn {
    pub name: &'static str,
    pub summary: &'static str,
    pub(crate) build: fn() -> Scene,
}

pub const BUILT_IN: &[BuiltIn] = &[BuiltIn {
    name: "box",
    summary: "A Cornell-like room with curved objects, a ceiling panel and a spot lamp",
    build: cornell::build,
}];

impl Scene {
    /// Adds a diffuse material of this linear albedo.
    fn paint(&mut self, red: f32, green: f32, blue: f32) -> u32 {
        self.add_material(Material::diffuse(vec3(red, green, blue)))
    }
}
