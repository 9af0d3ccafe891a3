//! Everything that an experiment names, read once before any GPU work: to check it, and to hash it.

mod matrices;
mod shader_folder;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use gibench_kernels::SceneSize;
use gibench_kernels::parameter::{Parameters, Value, Values};
use gibench_scenes::matrix::Size;
use gibench_scenes::{Camera, Encoding, Image};

use crate::digest;
use crate::experiment::Experiment;
use crate::experiment::keys::{Playback, Shot, scored_frame};
use crate::plan::Plan;
use crate::scores::{Shape, check_comparable};
use crate::store::InputHashes;
use crate::worker::protocol::{Input, Job};

/// Each key of a whole image, and that of its direct light.
const IMAGE_KEYS: [(&str, &str); 2] = [("file", "direct_file"), ("reference.file", "reference.direct_file")];

#[derive(Default)]
pub struct Inputs {
    /// By key and value.
    named: BTreeMap<(String, String), Input>,
    scenes: BTreeMap<String, (SceneSize, Vec<Camera>)>,
    /// By scene and camera: those shots in which the camera or a light moves.
    moving: BTreeSet<(String, Option<String>)>,
    images: BTreeMap<PathBuf, ((u32, u32), Encoding)>,
    /// By method and folder: the GLSL that replaces the method's own.
    shaders: BTreeMap<(String, String), shader_folder::Sources>,
    matrices: BTreeMap<String, Size>,
    data: Option<PathBuf>,
    /// The hash of each file that was read.
    pub files: BTreeMap<String, String>,
    pub notes: Vec<String>,
}

fn text(values: &Values, key: &str) -> Option<String> {
    values.get(key).map(ToString::to_string)
}

/// One point for each combination of inputs that the plan has.
fn combinations(plan: &Plan) -> Vec<Values> {
    let matters = |key: &str| {
        ["method", "scene", "camera", "resolution", "shaders", "file_frame", "matrix"].contains(&key)
            || key.ends_with("file")
    };
    let firsts = BTreeSet::from_iter(plan.first_alike(|_, key| matters(key)));
    firsts.into_iter().map(|number| plan.point(number).values).collect()
}

impl Inputs {
    pub fn gather(experiment: &Experiment, plan: &Plan, data: Option<&Path>) -> miette::Result<Self> {
        miette::ensure!(!plan.is_empty(), "`exclude` leaves no points");
        let combinations = combinations(plan);
        let mut inputs =
            Self { data: data.map(Path::to_owned), ..Self::of_shaders(experiment, &combinations)? };
        for values in &combinations {
            if values.contains_key("matrix") {
                inputs.read_matrix(experiment, values)?;
                continue;
            }
            inputs.read_scene(experiment, values)?;
            inputs.read_images(experiment, values)?;
        }
        inputs.note_reused_images(&combinations);
        inputs.note_idle_reference_frames(&combinations);
        Ok(inputs)
    }

    fn read_scene(&mut self, experiment: &Experiment, values: &Values) -> miette::Result<()> {
        let shot = Shot::read(values);
        if !self.scenes.contains_key(&shot.scene) {
            let path = experiment.path("scene", &shot.scene);
            let loaded = gibench_scenes::load(&path.to_string_lossy(), self.data.as_deref())?;
            self.files.extend(loaded.inputs);
            self.notes.extend(loaded.warnings.iter().map(|warning| format!("{}: {warning}", shot.scene)));
            self.named.insert(("scene".to_owned(), shot.scene.clone()), Input { path, hash: loaded.hash });
            let lights_move = !loaded.scene.light_motion.is_still();
            for (index, camera) in loaded.scene.cameras.iter().enumerate() {
                let names = [Some(camera.name.clone())].into_iter().chain((index == 0).then_some(None));
                let moving = names.filter(|_| lights_move || camera.moves());
                self.moving.extend(moving.map(|name| (shot.scene.clone(), name)));
            }
            self.scenes.insert(shot.scene.clone(), (SceneSize::of(&loaded.scene), loaded.scene.cameras));
        }
        experiment.camera(&shot, &self.scenes[&shot.scene].1)?;
        miette::ensure!(
            !self.moves(values) || scored_frame(values).is_some(),
            "the camera or a light of {} moves: set `file_frame` to the frame that `file` shows",
            shot.scene
        );
        Ok(())
    }

    /// The frame that a point's reference shows, if that matters.
    pub fn reference_frame(&self, values: &Values) -> Option<u32> {
        self.moves(values).then(|| scored_frame(values))?
    }

    fn moves(&self, values: &Values) -> bool {
        text(values, "scene").is_some_and(|scene| self.moving.contains(&(scene, text(values, "camera"))))
    }

    fn read_image(
        &mut self,
        experiment: &Experiment,
        key: &str,
        name: &str,
    ) -> miette::Result<((u32, u32), Encoding)> {
        let path = experiment.path(key, name);
        if !self.images.contains_key(&path) {
            let (image, encoding) = Image::read(&path)?;
            self.images.insert(path.clone(), ((image.width, image.height), encoding));
            self.files.insert(path.display().to_string(), digest::of_file(&path)?);
        }
        let (shape, hash) = (self.images[&path], self.files[&path.display().to_string()].clone());
        self.named.insert((key.to_owned(), name.to_owned()), Input { path, hash });
        Ok(shape)
    }

    fn read_images(&mut self, experiment: &Experiment, values: &Values) -> miette::Result<()> {
        let size = Shot::read(values).size();
        let mut wholes = Vec::new();
        for ((key, direct_key), what) in
            IMAGE_KEYS.into_iter().zip(["a rendered image", "the path-traced reference"])
        {
            let Some(name) = text(values, key) else {
                wholes.push((what.to_owned(), Encoding::Linear));
                continue;
            };
            let (found, encoding) = self.read_image(experiment, key, &name)?;
            let whole: Shape = (&name, found, encoding);
            check_comparable(whole, ("`resolution`", size, encoding))?;
            if let Some(direct) = text(values, direct_key) {
                let (found, direct_encoding) = self.read_image(experiment, direct_key, &direct)?;
                miette::ensure!(
                    direct_encoding == Encoding::Linear,
                    "`{direct_key}` must be an EXR file, not {direct}"
                );
                check_comparable((&direct, found, direct_encoding), whole)?;
            }
            wholes.push((name, encoding));
        }
        check_comparable((&wholes[0].0, size, wholes[0].1), (&wholes[1].0, size, wholes[1].1))
    }

    /// A list of scenes multiplies with a list of files, which is seldom what was meant.
    fn note_reused_images(&mut self, combinations: &[Values]) {
        let mut shots: BTreeMap<String, BTreeSet<_>> = BTreeMap::new();
        for values in combinations {
            for name in IMAGE_KEYS.iter().filter_map(|(key, _)| text(values, key)) {
                shots.entry(name).or_default().insert((text(values, "scene"), text(values, "camera")));
            }
        }
        self.notes.extend(shots.into_iter().filter(|(_, shots)| shots.len() > 1).map(|(name, shots)| {
            format!(
                "{name} stands for {} scenes or cameras. If it shows only one, pair them with `zip`.",
                shots.len()
            )
        }));
    }

    /// A `frames` that has slipped below the heading [reference] becomes this key, and would do nothing.
    fn note_idle_reference_frames(&mut self, combinations: &[Values]) {
        let usual = Playback::read(&Values::new()).reference_frames;
        let is_set = combinations.iter().any(|values| Playback::read(values).reference_frames != usual);
        if is_set && !combinations.iter().any(|values| self.moves(values)) {
            let note =
                "`reference.frames` does nothing, since nothing moves. `frames` belongs above [reference].";
            self.notes.push(note.to_owned());
        }
    }

    pub fn hashes(&self) -> InputHashes {
        let mut hashes = InputHashes::new();
        for ((key, name), input) in &self.named {
            hashes.entry(key.clone()).or_default().insert(name.clone(), input.hash.clone());
        }
        hashes
    }

    pub fn scene_size(&self, scene: &str) -> &SceneSize {
        &self.scenes[scene].0
    }

    /// A job with the inputs of these values, which asks for no images.
    pub fn job(&self, values: Values) -> Job {
        let named = |(key, value): (&String, &Value)| {
            Some((key.clone(), self.named.get(&(key.clone(), value.to_string()))?.clone()))
        };
        let variant = text(&values, "method").zip(text(&values, "shaders"));
        Job {
            inputs: values.iter().filter_map(named).collect(),
            shaders: variant.and_then(|variant| self.shaders.get(&variant)).cloned().unwrap_or_default(),
            data: self.data.clone(),
            reference_frame: self.reference_frame(&values),
            values,
            measuring: Values::new(),
            wants_image: false,
            wants_reference_image: false,
            views: Vec::new(),
        }
    }
}
