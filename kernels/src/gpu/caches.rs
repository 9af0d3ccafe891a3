//! Kernels that probe and set the state of the device around a measurement.

use glam::UVec4;

use super::{Buffer, Gpu, Pass, Role};
use crate::{Result, choices};

choices! {
    /// What the caches hold when a timed frame starts: the frame before, or nothing of use.
    pub enum Cache { Warm = "warm", Cold = "cold" }
}

/// A buffer of random words, several times any GPU's last cache. A CPU driver gets a small one.
fn noise(gpu: &Gpu, name: &str, gpu_bytes: usize) -> Result<Buffer<UVec4>> {
    let bytes = if gpu.info().is_cpu { gpu_bytes / 32 } else { gpu_bytes };
    random_words(gpu, name, bytes)
}

pub fn random_words(gpu: &Gpu, name: &str, bytes: usize) -> Result<Buffer<UVec4>> {
    let words = gpu.buffer(name, bytes / size_of::<UVec4>())?;
    gpu.run(&[Pass::new(name, "gpu/noise.glsl")
        .built_in()
        .output("words", &words)
        .threads(words.count() as u32)])?;
    Ok(words)
}

/// Empties the caches by reading. Writing would leave dirty lines for the timed pass to write back.
/// It takes no memory until its first use.
#[derive(Default)]
pub struct Flusher(Option<Pass>);

impl Flusher {
    pub fn flush(&mut self, gpu: &Gpu) -> Result<()> {
        if self.0.is_none() {
            let words = noise(gpu, "flush", 384 << 20)?;
            let pass = Pass::new("flush", "gpu/flush.glsl").output("words", &words).role(Role::Check);
            self.0 = Some(pass.built_in().threads(words.count() as u32));
        }
        gpu.time(self.0.as_slice()).map(drop)
    }
}

/// Fixed work whose time changes only when the device does: a copy for the memory clock, and
/// arithmetic for the core clock, which a copy hardly notices.
pub struct Canary {
    gpu: Gpu,
    passes: [Pass; 2],
}

impl Canary {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let words = noise(gpu, "canary", 256 << 20)?;
        let half = words.count() as u32 / 2;
        let pass = Pass::new("canary", "gpu/canary.glsl")
            .built_in()
            .output("words", &words)
            .value("half_count", half);
        let passes =
            [pass.clone().define("ROUNDS", 0).threads(half), pass.define("ROUNDS", 256).threads(half / 16)];
        Ok(Self { gpu: gpu.clone(), passes })
    }

    /// Waits for the device's clock to come up, as [`Gpu::raise_clock`] does.
    pub fn raise_clock(&self) -> Result<()> {
        self.gpu.raise_clock()
    }

    /// One sample, in milliseconds.
    pub fn time(&self) -> Result<f64> {
        self.gpu.time(&self.passes)
    }

    /// One sample of what a pass that does nothing takes, timed as any other: the mean of a batch, since
    /// it can be less than a tick of the clock.
    pub fn time_empty_pass(&self) -> Result<f64> {
        const BATCH: usize = 32;
        let empty = |name| Pass::new(name, "gpu/empty.glsl").role(Role::Check).built_in().threads(1);
        // A submission's first pass also waits for its arguments, and in a frame that is never a method's.
        let times = self.gpu.run(&[vec![empty("first")], vec![empty("empty"); BATCH]].concat())?;
        Ok(times[1].ms / BATCH as f64)
    }
}
