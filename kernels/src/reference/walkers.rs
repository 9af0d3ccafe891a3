//! Path tracing a list of pixels to a given number of samples, in short submissions.

use glam::{DVec3, Vec3};

use crate::gpu::{Buffer, Pass};
use crate::world::Bsdf;
use crate::{Result, View, gpu_struct};

gpu_struct! {
    /// A path waiting at a surface.
    pub struct Path { position: Vec3, bsdf: Bsdf, throughput: Vec3, depth: u32 }
}

gpu_struct! {
    /// Traces one path after another for one pixel.
    struct Walker {
        path: Path,
        path_radiance: Vec3,
        finished_paths: u32,
        sum: Vec3,
        /// What rounding has added to `sum`.
        excess: Vec3,
    }
}

/// Well below the two seconds after which Windows resets a GPU.
const SUBMISSION_MS: f64 = 100.0;

const SUBMISSION_WALKERS: u32 = 1 << 21;

/// A CPU takes few walkers for `MAX_SEGMENTS` each, since it needs about a segment's time to load and store one.
const SUBMISSION_WALKERS_ON_CPU: u32 = 1 << 13;

/// Keeps an invocation's loops far below the 65,535 iterations after which older lavapipe ends them.
const MAX_SEGMENTS: u32 = 32;

/// Top bits of a stream's first word. Methods put a pixel's index there, so none shares these streams.
#[derive(Clone, Copy)]
pub enum Stream {
    WholeImage = 2,
    ScoredPixels = 3,
}

pub struct Walkers<'a> {
    view: &'a View,
    pass: Pass,
    walkers: Buffer<Walker>,
    paths_left: Buffer<u32>,
    segments: u32,
}

impl<'a> Walkers<'a> {
    pub fn new(view: &'a View, pixels: &[u32], walkers_per_pixel: u32, stream: Stream) -> Result<Self> {
        let gpu = view.gpu();
        let walkers = gpu.buffer("walkers", pixels.len() * walkers_per_pixel as usize)?;
        let paths_left = gpu.buffer("paths_left", 1)?;
        let pass = Pass::new("reference", "reference/walk.glsl")
            .with(view)
            .built_in()
            .input("pixels", &gpu.upload("pixels", pixels)?)
            .output("walkers", &walkers)
            .output("paths_left", &paths_left)
            .value("walkers_per_pixel", walkers_per_pixel)
            .value("stream_bits", (stream as u32) << 30);
        Ok(Self { view, pass, walkers, paths_left, segments: 1 })
    }

    /// Goes on until every walker has finished `paths`, telling `progress` how many the slowest has.
    /// Returns each walker's mean.
    pub fn walk(&mut self, paths: u32, mut progress: impl FnMut(u32)) -> Result<Vec<DVec3>> {
        let (gpu, count) = (self.view.gpu(), self.walkers.count() as u32);
        let (slice, least_segments) = if gpu.info().is_cpu {
            (SUBMISSION_WALKERS_ON_CPU, MAX_SEGMENTS)
        } else {
            (SUBMISSION_WALKERS, 1)
        };
        let mut left = paths;
        loop {
            gpu.write(&self.paths_left, &[0])?;
            let mut longest_ms: f64 = 0.0;
            for first in (0..count).step_by(slice as usize) {
                if first > 0 {
                    progress(paths - left);
                }
                let pass = self.pass.clone().value("paths", paths).value("segments", self.segments);
                let pass = pass.value("first_walker", first).threads(slice.min(count - first));
                longest_ms = longest_ms.max(gpu.time(&[pass])?);
            }
            let fitting = f64::from(self.segments) * (SUBMISSION_MS / longest_ms).min(2.0);
            self.segments = (fitting as u32).clamp(least_segments, MAX_SEGMENTS);

            left = gpu.read_one(&self.paths_left, 0)?;
            progress(paths - left);
            if left == 0 {
                let mean = |walker: &Walker| walker.sum.as_dvec3() / f64::from(paths);
                return Ok(gpu.read(&self.walkers)?.iter().map(mean).collect());
            }
        }
    }
}
