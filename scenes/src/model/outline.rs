//! The names that a scene file can refer to, and what it did with them.

use std::collections::BTreeSet;

use glam::DAffine3;
use gltf::Document;

use super::nodes::Placed;
use crate::AreaLight;

/// What flattening a model loses, and people need in order to write its scene file. Empty for a generated scene.
#[derive(Clone, Debug, Default)]
pub struct Outline {
    /// Those that have a name, hidden or not, and their transforms to the world.
    pub(crate) nodes: Vec<(String, DAffine3)>,
    pub materials: BTreeSet<String>,
    /// The names that `hide` gave.
    pub hidden: Vec<String>,
    pub area_lights: Vec<AreaLight>,
    pub(crate) is_from_blender: bool,
}

impl Outline {
    pub(super) fn of(document: &Document, placed: &[Placed], hidden: &[&str]) -> Self {
        let named = |placed: &Placed| Some((placed.node.name()?.to_owned(), placed.to_world));
        let generator = document.as_json().asset.generator.as_deref();
        Self {
            nodes: placed.iter().filter_map(named).collect(),
            materials: document
                .materials()
                .filter_map(|material| material.name())
                .map(str::to_owned)
                .collect(),
            hidden: hidden.iter().map(|&name| name.to_owned()).collect(),
            area_lights: Vec::new(),
            is_from_blender: generator.is_some_and(|name| name.starts_with("Khronos glTF Blender I/O")),
        }
    }

    pub fn node_names(&self) -> impl Iterator<Item = &str> {
        self.nodes.iter().map(|(name, _)| name.as_str())
    }
}
