//! From a scene's name to the scene.

use std::path::{Path, PathBuf};

use glam::{Vec3, vec3};

use crate::built_in::Source;
use crate::files::{Inputs, extension};
use crate::limits::MAX_LIGHTS;
use crate::model::Model;
use crate::scene_file::SceneFile;
use crate::{BUILT_IN, Bounds, BuiltIn, Camera, Error, Outline, Result, Scene, Triangle, toml_file};

#[derive(Clone, Debug)]
pub struct Loaded {
    pub scene: Scene,
    pub outline: Outline,
    /// See [`Scene::content_hash`].
    pub hash: String,
    /// Each file that was read, and the BLAKE3 hash of its bytes.
    pub inputs: Vec<(String, String)>,
    /// What was ignored although it changes the picture, each said once.
    pub warnings: Vec<String>,
}

/// Loads a built-in scene, a scene file, or a bare glTF file. `data` is the folder of downloaded models.
pub fn load(name: &str, data: Option<&Path>) -> Result<Loaded> {
    let path = Path::new(name);
    let inputs = Inputs::default();
    let Model { mut scene, outline, mut warnings } = match extension(path).as_str() {
        "gltf" | "glb" => SceneFile::default().read(path, path, &inputs)?,
        "toml" => {
            let bytes = inputs.read(path).map_err(|error| Error::in_file(path, error))?;
            let text = str::from_utf8(&bytes).map_err(|_| Error::in_file(path, "not UTF-8 text"))?;
            let file = SceneFile::new(&toml_file::parse(name, text)?)?;
            let gltf = path.with_file_name(&file.gltf);
            file.read(&gltf, path, &inputs)?
        }
        _ => load_built_in(find_built_in(name)?, data, &inputs)?,
    };
    if scene.lights.len() > MAX_LIGHTS {
        let problem = format!("the scene has {} lights, and the limit is {MAX_LIGHTS}", scene.lights.len());
        return Err(Error::in_file(path, problem));
    }
    if scene.cameras.is_empty() {
        scene.cameras.push(framing_camera(scene.bounds()));
    }
    if !has_light(&scene) {
        warnings.push(
            "the scene has no light, emitter or sky, so it is black: add one in a scene file".to_owned(),
        );
    }
    Ok(Loaded { hash: scene.content_hash(), scene, outline, inputs: inputs.into_hashes(), warnings })
}

fn has_light(scene: &Scene) -> bool {
    let emits = |triangle: &Triangle| {
        scene.materials[triangle.material as usize].emission != Vec3::ZERO && scene.has_area(triangle)
    };
    scene.sky != Vec3::ZERO
        || !scene.light_motion.is_still()
        || scene.lights.iter().copied().any(|mut light| *light.strength_mut() != Vec3::ZERO)
        || scene.triangles.iter().any(emits)
}

fn find_built_in(name: &str) -> Result<&'static BuiltIn> {
    BUILT_IN.iter().find(|built_in| built_in.name == name).ok_or_else(|| {
        let names: Vec<_> = BUILT_IN.iter().map(|built_in| built_in.name).collect();
        Error::UnknownScene { name: name.to_owned(), suggestion: toml_file::suggestion(name, &names) }
    })
}

fn load_built_in(built_in: &BuiltIn, data: Option<&Path>, inputs: &Inputs) -> Result<Model> {
    match built_in.source {
        Source::Procedural(build) => Ok(Model { scene: build(), ..Model::default() }),
        Source::Download { scene_file, source_url } => {
            let (file, path) = find_model(built_in.name, scene_file, source_url, data)?;
            file.read(&path, &path, inputs)
        }
    }
}

fn find_model(
    scene: &'static str,
    scene_file: &str,
    source_url: &'static str,
    data: Option<&Path>,
) -> Result<(SceneFile, PathBuf)> {
    let file = SceneFile::new(&toml_file::parse(scene, scene_file)?)?;
    let Some(path) = data.map(|data| data.join(&file.gltf)).filter(|path| path.exists()) else {
        let data = data.map_or_else(|| "unset".to_owned(), |data| data.display().to_string());
        return Err(Error::MissingModel { scene, model: file.gltf, source_url, data });
    };
    Ok((file, path))
}

/// For a built-in scene whose model is not under `data`: where to get it, and where to put it.
pub fn missing_model(name: &str, data: Option<&Path>) -> Option<Error> {
    let built_in = find_built_in(name).ok()?;
    let Source::Download { scene_file, source_url } = built_in.source else { return None };
    find_model(built_in.name, scene_file, source_url, data).err()
}

/// Looks at the front (+Z) from above and to the right, with the bounding sphere just in view.
fn framing_camera(bounds: Bounds) -> Camera {
    const FOV_Y_DEGREES: f32 = 40.0;
    let centre = bounds.min.midpoint(bounds.max);
    let distance = centre.distance(bounds.max) / (0.5 * FOV_Y_DEGREES).to_radians().sin();
    let backward = vec3(0.5, 0.5, 1.0).normalize();
    let camera = Camera::looking_at("default", Vec3::ZERO, -backward, FOV_Y_DEGREES);
    Camera { position: centre + distance * backward, ..camera }
}
