//! From a scene's name to the scene.

use std::path::Path;

use crate::{BUILT_IN, Error, Result, Scene};

#[derive(Clone, Debug)]
pub struct Loaded {
    pub scene: Scene,
    /// See [`Scene::content_hash`].
    pub hash: String,
    /// Each file that was read, and the BLAKE3 hash of its bytes.
    pub inputs: Vec<(String, String)>,
    /// What was ignored although it changes the picture, each said once.
    pub warnings: Vec<String>,
}

/// Loads a built-in scene.
pub fn load(name: &str, _data: Option<&Path>) -> Result<Loaded> {
    let Some(built_in) = BUILT_IN.iter().find(|built_in| built_in.name == name) else {
        let names: Vec<_> = BUILT_IN.iter().map(|built_in| built_in.name).collect();
        return Err(Error::UnknownScene { name: name.to_owned(), built_in: names.join(", ") });
    };
    let scene = (built_in.build)();
    Ok(Loaded { hash: scene.content_hash(), scene, inputs: Vec::new(), warnings: Vec::new() })
}
