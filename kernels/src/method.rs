//! What a method implements, and the handle through which the harness uses any of them.

use std::collections::BTreeMap;
use std::rc::Rc;

use crate::gpu::shader::SOURCES;
use crate::gpu::{Buffer, Pass, PassTime};
use crate::parameter::{Parameter, Parameters, Values};
use crate::{Result, SceneSize, View, World};

/// A method's output: the `gi` of each pixel.
pub type GiBuffer = Buffer<[f32; 3]>;

/// A way to compute `gi`. A value of the type is what its one-off passes have built for one world.
pub trait Technique: Sized + 'static {
    /// Also its folder under `methods/`.
    const NAME: &str;
    const SUMMARY: &str;
    /// Other folders whose shaders it uses, besides those that every method does.
    const SHARED_SHADERS: &[&str] = &[];

    /// Points that agree on these share one build.
    type BuildSettings: Parameters;
    type FrameSettings: Parameters;

    fn build(world: &World, settings: Self::BuildSettings, seed: u32) -> Result<Self>;

    /// Prepares to render frames into `gi`, with no history.
    fn start(
        self: Rc<Self>,
        view: &View,
        gi: &GiBuffer,
        settings: Self::FrameSettings,
        seed: u32,
    ) -> Result<Box<dyn Frames>>;

    /// Roughly what `gi_bytes` will be.
    fn estimate_bytes(
        size: &SceneSize,
        pixels: u64,
        build: Self::BuildSettings,
        frame: Self::FrameSettings,
    ) -> u64;
}

/// A method at work on one view.
pub trait Frames {
    /// Every pass of one frame. Frames count from 0.
    fn passes(&self, frame: u32) -> Vec<Pass>;

    /// If the last frame ran out of room, makes more, forgets all history and returns true.
    fn grow(&mut self) -> Result<bool> {
        Ok(false)
    }

    /// The method's own columns of the `points` table.
    fn figures(&self) -> Result<Values> {
        Ok(Values::new())
    }
}

/// A method's frames, not yet started.
type Starter = Rc<dyn Fn(&View, &GiBuffer, &Values, u32) -> Result<Box<dyn Frames>>>;

/// A [`Technique`] without its types.
pub struct Method {
    pub name: &'static str,
    pub summary: &'static str,
    shared_shaders: &'static [&'static str],
    parameters: [fn() -> Vec<Parameter>; 2],
    build: fn(&World, &Values, u32) -> Result<Starter>,
    estimate_bytes: fn(&SceneSize, u64, &Values) -> u64,
}

/// What a method's one-off passes have built, and what that cost.
#[derive(Clone)]
pub struct Build {
    pub passes: Vec<PassTime>,
    pub held_bytes: u64,
    pub peak_bytes: u64,
    pub(crate) start: Starter,
}

impl Method {
    pub const fn of<T: Technique>() -> Self {
        Self {
            name: T::NAME,
            summary: T::SUMMARY,
            shared_shaders: T::SHARED_SHADERS,
            parameters: [T::BuildSettings::list, T::FrameSettings::list],
            build: |world, values, seed| {
                let built = Rc::new(T::build(world, Parameters::read(values), seed)?);
                Ok(Rc::new(move |view, gi, values, seed| {
                    built.clone().start(view, gi, Parameters::read(values), seed)
                }))
            },
            estimate_bytes: |size, pixels, values| {
                T::estimate_bytes(size, pixels, Parameters::read(values), Parameters::read(values))
            },
        }
    }

    pub fn build_parameters(&self) -> Vec<Parameter> {
        self.parameters[0]()
    }

    pub fn frame_parameters(&self) -> Vec<Parameter> {
        self.parameters[1]()
    }

    /// Runs and times the one-off passes. `values` have been checked against the parameters.
    pub fn build(&self, world: &World, values: &Values, seed: u32) -> Result<Build> {
        let made = world.gpu.measure(|| (self.build)(world, values, seed))?;
        Ok(Build {
            passes: made.passes,
            held_bytes: made.held_bytes,
            peak_bytes: made.peak_bytes,
            start: made.value,
        })
    }

    /// Roughly what `gi_bytes` will be, without a device.
    pub fn estimate_bytes(&self, size: &SceneSize, pixels: u64, values: &Values) -> u64 {
        (self.estimate_bytes)(size, pixels, values)
    }

    /// The GLSL that the method's passes use, by the paths that [`crate::Gpu::use_shaders`] takes.
    pub fn shaders(&self) -> BTreeMap<String, String> {
        let own = format!("methods/{}", self.name);
        let folders = [&[own.as_str(), "maths", "world", "view"], self.shared_shaders].concat();
        let is_used = |path: &str| path.rsplit_once('/').is_some_and(|(folder, _)| folders.contains(&folder));
        SOURCES
            .iter()
            .filter(|(path, _)| is_used(path))
            .map(|(path, text)| (path.to_string(), text.to_string()))
            .collect()
    }
}
