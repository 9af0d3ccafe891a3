//! What a method implements, and the handle through which the harness uses any of them.

use std::collections::BTreeMap;
use std::rc::Rc;

use crate::gpu::shader::SOURCES;
use crate::gpu::{Buffer, Gpu, Holdings, Pass, PassTime};
use crate::parameter::{Parameter, Parameters, Preset, Values};
use crate::{Error, Result, SceneSize, View, World};

/// A method's output: the `gi` of each pixel.
pub type GiBuffer = Buffer<[f32; 3]>;

/// The name and meaning of a column of the `points` table. An ending `_N` stands for any number.
pub type Column = (&'static str, &'static str);

/// A way to compute `gi`. A value of the type is what its one-off passes have built for one world.
pub trait Technique: Sized + 'static {
    /// Also its folder under `methods/`.
    const NAME: &str;
    const SUMMARY: &str;
    /// Other folders whose shaders it uses, besides those that every method does.
    const SHARED_SHADERS: &[&str] = &[];

    /// What [`Frames::draw`] can show.
    const VIEWS: &[DebugView] = &[];
    /// What [`Frames::figures`] can give.
    const COLUMNS: &[Column] = &[];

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

    /// Named sets of values, besides the defaults.
    fn presets() -> Vec<Preset> {
        Vec::new()
    }

    /// Roughly what `gi_bytes` will be.
    fn estimate_bytes(
        size: &SceneSize,
        pixels: u64,
        build: Self::BuildSettings,
        frame: Self::FrameSettings,
    ) -> u64;
}

#[derive(Clone, Copy, Debug)]
pub struct DebugView {
    pub name: &'static str,
    pub meaning: &'static str,
    /// Whether it shows light, as opposed to display values from 0 to 1.
    pub is_radiance: bool,
}

#[derive(Clone, Copy)]
pub struct Frame<'a> {
    /// Camera and light as they are now.
    pub view: &'a View,
    /// Frames since history was cleared.
    pub number: u32,
    /// Every pass must run, even one that the method knows would change nothing.
    pub is_timed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Room {
    Enough,
    /// The frame ran out. The method has made more, and has forgotten all history.
    Grown,
}

/// A method at work on one view.
pub trait Frames {
    /// The passes of one frame, which must write every pixel's `gi`.
    fn passes(&mut self, frame: &Frame) -> Vec<Pass>;

    /// Called once they have run.
    fn finish(&mut self, _: &Gpu) -> Result<Room> {
        Ok(Room::Enough)
    }

    /// The method's own columns of the `points` table.
    fn figures(&self, _: &View) -> Result<Values> {
        Ok(Values::new())
    }

    fn warnings(&self, _: &View) -> Result<Vec<String>> {
        Ok(Vec::new())
    }

    /// Draws one of [`Technique::VIEWS`] of the last frame into a buffer of zeros.
    fn draw(&self, name: &str, _: &View, _: &GiBuffer) -> Result<()> {
        Err(Error::Invalid(format!("this method has no view `{name}`")))
    }
}

/// A method's frames, not yet started.
type Starter = Rc<dyn Fn(&View, &GiBuffer, &Values, u32) -> Result<Box<dyn Frames>>>;

/// A [`Technique`] without its types.
pub struct Method {
    pub name: &'static str,
    pub summary: &'static str,
    pub views: &'static [DebugView],
    pub columns: &'static [Column],
    pub presets: fn() -> Vec<Preset>,
    shared_shaders: &'static [&'static str],
    parameters: [fn() -> Vec<Parameter>; 2],
    build: fn(&World, &Values, u32) -> Result<Starter>,
    estimate_bytes: fn(&SceneSize, u64, &Values) -> u64,
}

/// What a method's one-off passes have built, and what that cost.
#[derive(Clone)]
pub struct Build {
    pub passes: Vec<PassTime>,
    pub buffers: Holdings,
    pub peak_bytes: u64,
    pub(crate) start: Starter,
}

impl Method {
    pub const fn of<T: Technique>() -> Self {
        Self {
            name: T::NAME,
            summary: T::SUMMARY,
            views: T::VIEWS,
            columns: T::COLUMNS,
            presets: T::presets,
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
            buffers: made.buffers,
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
        let folders = [&[own.as_str(), "maths", "world"], self.shared_shaders].concat();
        let shared_kernels = ["world/shadow_map.glsl", "world/lobe_albedos.glsl", "reference/walk.glsl"];
        let is_used = |path: &str| {
            let folder = path.rsplit_once('/').map_or("", |(folder, _)| folder);
            (folders.contains(&folder) && !shared_kernels.contains(&path)) || path == "view/pixels.glsl"
        };
        SOURCES
            .iter()
            .filter(|(path, _)| is_used(path))
            .map(|(path, text)| (path.to_string(), text.to_string()))
            .collect()
    }
}
