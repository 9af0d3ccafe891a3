//! A file's top level, and that of the experiment which it builds on.

use std::path::Path;

use gibench_scenes::toml_file::{self, Item, Node};

use super::layer::Layer;
use super::resolve::check_keys;
use super::{Scale, Source, TOP_LEVEL_KEYS};
use crate::layout;
use crate::subject::Subject;

/// Names the experiment whose top-level keys lie below this one's.
pub const BASE: &str = "base";

/// Marks an experiment that is about its scene, which `--set` leaves alone when it runs among others.
pub const OWN_SCENE: &str = "own_scene";

/// A source's top-level keys, without its layout.
pub fn top_level(source: &Source, scale: Scale) -> miette::Result<Layer> {
    let mut file = source.keys(scale)?;
    if let Item::Table(entries) = &mut file.item {
        entries.retain(|entry| !layout::KEYS.contains(&entry.key.as_str()));
    }
    let mut layer = Layer::from_table(&file, &source.folder)?;
    layer.take(OWN_SCENE);
    Ok(layer)
}

/// The settings of the experiment that `node` names. They go to whichever methods have them.
pub fn base(node: &Node, folder: &Path, scale: Scale) -> miette::Result<Layer> {
    let source = Source::find(&node.path_text()?, folder).map_err(|error| {
        match error.downcast::<toml_file::Error>() {
            Ok(inside) => inside,
            Err(other) => node.place.error(other),
        }
    })?;
    let mut layer = top_level(&source, scale)?;
    if let Some(node) = layer.get(BASE) {
        return Err(node.place.error("a base cannot have a `base`").into());
    }
    if let Some(node) = layer.take("paths_from") {
        layer.folder = node.path(&source.folder)?;
    }
    check_keys(&layer, &Vec::from_iter(Subject::all()), &TOP_LEVEL_KEYS)?;
    Ok(layer)
}
