//! Scene files: a glTF model with a sky, cameras and lights.

mod area_lights;
mod cameras;
mod lights;
mod sky;
mod values;

use std::path::Path;

use glam::Vec3;

use crate::files::Inputs;
use crate::model::{self, Model};
use crate::toml_file::{self, Item, Node};
use crate::{Bounds, Result};
pub use area_lights::AreaLight;
use cameras::Cameras;
use lights::Lights;
use sky::SkyFile;

/// Checked as far as it can be before the model is read, so that a typing error is reported at once.
/// The default is the file that a bare model stands for.
#[derive(Default)]
pub struct SceneFile {
    /// The model's path, as it was written.
    pub gltf: String,
    sky: Vec3,
    sky_map: Option<SkyFile>,
    gi_bounds: Option<Bounds>,
    hide: Vec<Node>,
    cameras: Cameras,
    lights: Lights,
}

impl SceneFile {
    pub fn new(file: &Node) -> Result<Self, toml_file::Error> {
        file.allow_keys(&["gltf", "sky", "gi_bounds", "hide", "camera", "light", "light_scale"])?;
        let is_map = |sky: &&Node| matches!(sky.item, Item::Text(_) | Item::Table(_));
        Ok(Self {
            gltf: file.require("gltf")?.path_text()?,
            sky: file
                .get("sky")
                .filter(|sky| !is_map(sky))
                .map(values::color)
                .transpose()?
                .unwrap_or_default(),
            sky_map: file.get("sky").filter(is_map).map(SkyFile::new).transpose()?,
            gi_bounds: file.get("gi_bounds").map(values::bounds).transpose()?,
            hide: file.get("hide").map(Node::items).unwrap_or_default().to_vec(),
            cameras: Cameras::new(file.get("camera"))?,
            lights: Lights::new(file)?,
        })
    }

    /// The model at `gltf`, as this file changes it. The sky map's path starts from the file `beside`.
    pub fn read(self, gltf: &Path, beside: &Path, inputs: &Inputs) -> Result<Model> {
        let hidden: Vec<&str> = self.hide.iter().map(Node::text).collect::<Result<_, _>>()?;
        let mut model = model::read(gltf, &hidden, inputs)?;
        let outline = &model.outline;
        let names: Vec<&str> =
            outline.node_names().chain(outline.materials.iter().map(String::as_str)).collect();
        for name in &self.hide {
            values::position_among(name, "node or material", &names)?;
        }
        self.cameras.apply(&mut model.scene)?;
        self.lights.apply(&mut model)?;
        (model.scene.sky, model.scene.gi_bounds) = (self.sky, self.gi_bounds);
        if let Some(map) = self.sky_map {
            model.warnings.extend(map.add_to(&mut model.scene, beside, inputs)?);
        }
        Ok(model)
    }
}
