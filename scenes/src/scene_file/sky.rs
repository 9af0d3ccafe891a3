//! The map that a scene file names as its `sky`.

use std::path::Path;

use glam::Vec3;

use super::values::factor;
use crate::files::{Inputs, extension};
use crate::limits::as_light;
use crate::toml_file::{self, Item, Node};
use crate::{Error, Image, Result, Scene, Spots};

/// Of a map's positive light. Lossy compression and resampling leave a little negative light beside a sun.
const MAX_NEGATIVE_SHARE: f64 = 0.05;

pub struct SkyFile {
    /// As it was written.
    path: String,
    scale: f32,
    rotation_degrees: f32,
    spots: Spots,
}

impl SkyFile {
    /// From a path, or a table that has one.
    pub fn new(sky: &Node) -> Result<Self, toml_file::Error> {
        let file = match sky.item {
            Item::Table(_) => sky.allow_keys(&["file", "scale", "rotation", "suns"])?.require("file")?,
            _ => sky,
        };
        if !["hdr", "exr"].contains(&extension(Path::new(file.text()?)).as_str()) {
            return Err(file.expected("an .hdr or .exr file"));
        }
        let rotation_degrees = sky.get("rotation").map_or(Ok(0.0), Node::number)?;
        Ok(Self {
            path: file.path_text()?,
            scale: sky.get("scale").map_or(Ok(1.0), factor)?,
            rotation_degrees: (rotation_degrees % 360.0) as f32,
            spots: if sky.get("suns").map_or(Ok(true), Node::flag)? { Spots::AsSuns } else { Spots::InMap },
        })
    }

    /// Reads the map, whose path starts from the file `beside`. Returns a warning if it has an odd shape.
    pub fn add_to(&self, scene: &mut Scene, beside: &Path, inputs: &Inputs) -> Result<Option<String>> {
        let path = beside.with_file_name(&self.path);
        inputs.read(&path).map_err(|error| Error::in_file(&path, error))?;
        let (mut image, _) = Image::read(&path)?;
        let (mut positive, mut negative, mut brightest) = (0.0, 0.0, 0.0f32);
        for value in image.pixels.as_flattened_mut() {
            *(if *value < 0.0 { &mut negative } else { &mut positive }) += f64::from(value.abs());
            *value = value.max(0.0) * self.scale;
            brightest = brightest.max(*value);
        }
        if negative > MAX_NEGATIVE_SHARE * positive {
            return Err(Error::in_file(&path, "much of it is negative, which radiance cannot be"));
        }
        as_light(Vec3::splat(brightest)).map_err(|fault| Error::in_file(&path, fault))?;
        let (width, height) = (image.width, image.height);
        scene.set_sky_map(image, self.rotation_degrees, self.spots);
        Ok((width.abs_diff(2 * height) > 2).then(|| {
            format!("{} is {width}x{height}, and not 2:1: it is read as an equirectangular map", self.path)
        }))
    }
}
