//! What a value of `matrix` stands for.

use std::path::Path;

use gibench_kernels::parameter::{Parameters, Values};
use gibench_kernels::{Gpu, World, radiosity_matrix};
use gibench_scenes::matrix::{Generator, Matrix};
use gibench_scenes::{BUILT_IN, Scene};

use crate::experiment::keys::Playback;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Source {
    Generator,
    /// Matrix Market, whatever its name ends in.
    File,
    Scene,
}

impl Source {
    pub fn of(name: &str) -> Self {
        let extension = Path::new(name).extension().unwrap_or_default().to_ascii_lowercase();
        if BUILT_IN.iter().any(|scene| scene.name == name)
            || ["toml", "gltf", "glb"].iter().any(|it| extension == *it)
        {
            Self::Scene
        } else if Generator::is_meant_by(name) {
            Self::Generator
        } else {
            Self::File
        }
    }

    /// A scene's radiosity matrix. It always has the default seed, so that repeats time one matrix.
    pub fn matrix_of_scene(gpu: &Gpu, scene: &Scene, values: &Values) -> gibench_kernels::Result<Matrix> {
        let mut shape = values.clone();
        shape.retain(|key, _| super::SCENE_KEYS.contains(&key.as_str()));
        radiosity_matrix(&World::new(gpu, scene)?, &shape, Playback::read(&Values::new()).seed)
    }
}
