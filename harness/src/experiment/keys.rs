//! The keys of an experiment that belong to no rendering method.

use std::path::PathBuf;

use gibench_kernels::parameter::{Parameters, Values};
use gibench_kernels::{Cache, RayTracer, Shading, choices, parameters};
use gibench_scenes::Camera;
use gibench_scenes::limits::MAX_IMAGE_SIDE;

use super::grouped;

/// Twice 8K.
const MAX_PIXELS: u32 = 1 << 26;

/// The value of `shaders` that replaces nothing.
pub const BUILT_IN_SHADERS: &str = "builtin";

choices! { pub enum Images { Png = "png", Exr = "exr", None = "none" } }

parameters! {
    /// What a picture shows.
    pub struct Shot {
        /// A built-in scene, a scene file, or a .gltf or .glb file.
        scene: String = "box".to_owned();
        /// One of the scene's cameras, by name. By default, its first.
        camera: Option<String> = None;
        /// WIDTHxHEIGHT in pixels.
        resolution: String = "640x360".to_owned();
        /// How surfaces reflect: Lambert alone, or glTF's metallic-roughness with normal maps.
        materials: Shading = Shading::Diffuse;
        /// What casts all rays: our BVH, or the driver's ray tracing. `auto` takes the latter on a card with ray-tracing cores.
        tracer: RayTracer = RayTracer::Auto;
    }
}

parameters! {
    /// How any method is run.
    pub struct Playback {
        /// Frames rendered from cleared history. The last one is scored.
        frames: u32 = 64, 1..=1_000_000;
        /// Of the method's random numbers. Each further repeat derives its own from it.
        seed: u32 = 1;
        /// `cold` flushes the GPU's caches before each timing sample.
        cache: Cache = Cache::Warm;
        /// A folder whose GLSL files replace the method's files of the same name.
        shaders: String = BUILT_IN_SHADERS.to_owned();
        /// Frames to wait for `gi` to settle after a step in the lighting. 0 leaves `response_frames` unmeasured.
        response_limit: u32 = 500, 0..=1_000_000;
        /// If the camera or a light moves: how many frames, evenly spaced up to the last, get an error.
        reference_frames as "reference.frames": u32 = 16, 1..=1000;
    }
}

parameters! {
    /// A picture that was rendered elsewhere.
    pub struct OutsideImage {
        /// The EXR or PNG file to score. Required.
        file: Option<PathBuf> = None;
        /// Its direct light alone, as EXR. Without it, the `gi_` errors are null.
        direct_file: Option<PathBuf> = None;
        /// The frame that it shows. Required if the camera or a light moves.
        file_frame: Option<u32> = None, 1..=1_000_000;
    }
}

parameters! {
    /// A reference that was rendered elsewhere.
    pub struct OutsideReference {
        /// An EXR or PNG file that takes the place of the path-traced reference.
        file as "reference.file": Option<PathBuf> = None;
        /// Its direct light alone, as EXR. Without it, the `gi_` errors are null.
        direct_file as "reference.direct_file": Option<PathBuf> = None;
    }
}

parameters! {
    /// How often and how patiently a point is run. A change here keeps stored results valid.
    pub struct Supervision {
        /// Times that each point is run, with a new seed each. By default 1, or 5 if `shaders` is an axis.
        repeats: Option<u32> = None, 1..=1000;
        /// A point fails if one frame, or one step of the reference, takes more seconds than this.
        timeout_s: f64 = 300.0, 0.1..=1e6;
        /// The same for loading a scene, and for a method's one-off passes together.
        build_timeout_s: f64 = 1800.0, 0.1..=1e6;
    }
}

parameters! {
    /// How a point is measured. A change here measures it anew.
    pub struct Measuring {
        /// What is saved of each point: a PNG, an EXR as well, or nothing.
        images: Images = Images::Png;
        /// Seconds of untimed frames before the first sample.
        warmup_s as "timing.warmup_s": f64 = 0.03, 0.0..=3600.0;
        /// Sampling stops once every median's interval is within this share of it, on each side.
        precision as "timing.precision": f64 = 0.005, 0.0..=1.0;
        /// Seconds of sampling before `timing.precision` can stop it.
        min_s as "timing.min_s": f64 = 0.05, 0.0..=3600.0;
        /// Seconds of sampling after which it stops, precise or not.
        budget_s as "timing.budget_s": f64 = 0.2, 0.0..=3600.0;
        /// Samples that are taken even past the budget. By default 40, or 10 on a CPU. An interval takes 6.
        min_samples as "timing.min_samples": Option<u32> = None, 1..=100_000;
        /// Samples after which sampling stops, precise or not.
        max_samples as "timing.max_samples": u32 = 500, 1..=100_000;
        /// A change in the device's speed by more than this share counts as drift.
        drift as "timing.drift": f64 = 0.03, 0.0..=10.0;
        /// Times that a point is timed again at once after drift. By default 2, or 0 on a CPU.
        retries as "timing.retries": Option<u32> = None, 0..=100;
    }
}

impl Shot {
    /// Width and height.
    pub fn size(&self) -> (u32, u32) {
        parse_resolution(&self.resolution).expect("the resolution has been checked")
    }

    pub fn camera_among<'a>(&self, cameras: &'a [Camera]) -> Option<&'a Camera> {
        cameras.iter().find(|camera| self.camera.as_ref().is_none_or(|name| *name == camera.name))
    }
}

/// The number, from 1, of the frame that a point's picture shows. None for a file that does not say.
pub fn scored_frame(values: &Values) -> Option<u32> {
    let is_file = values.contains_key("file");
    if is_file { OutsideImage::read(values).file_frame } else { Some(Playback::read(values).frames) }
}

impl Measuring {
    /// A GPU takes enough for an interval that can show a change of 3%, even in frames too long for the budget.
    pub fn min_samples_on(&self, device_is_cpu: bool) -> usize {
        self.min_samples.unwrap_or(if device_is_cpu { 10 } else { 40 }) as usize
    }

    /// A CPU's speed varies with whatever else runs, so that timing again would never settle.
    pub fn retries_on(&self, device_is_cpu: bool) -> u32 {
        self.retries.unwrap_or(if device_is_cpu { 0 } else { 2 })
    }
}

/// Width and height. The error says what is allowed.
pub fn parse_resolution(text: &str) -> Result<(u32, u32), String> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| (1..=MAX_IMAGE_SIDE).contains(side));
    let size =
        text.split_once(['x', 'X', '×', '*']).and_then(|(width, height)| side(width).zip(side(height)));
    size.filter(|(width, height)| width * height <= MAX_PIXELS).ok_or_else(|| {
        let limits = format!("1 to {MAX_IMAGE_SIDE} pixels a side, and {} in all", grouped(MAX_PIXELS));
        format!("give a size such as \"640x360\", with {limits}")
    })
}
