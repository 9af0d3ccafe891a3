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
pub struct Flusher(Pass);

impl Flusher {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let words = noise(gpu, "flush", 384 << 20)?;
        let pass = Pass::new("flush", "gpu/flush.glsl").output("words", &words).role(Role::Check);
        Ok(Self(pass.threads(words.count() as u32)))
    }

    pub fn flush(&self, gpu: &Gpu) -> Result<()> {
        gpu.time(std::slice::from_ref(&self.0)).map(drop)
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
}
