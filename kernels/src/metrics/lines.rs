//! What the separable filters share: how rows or columns are split among threads, and their weights.
//!
//! A thread slides its filter along a stretch of one line and keeps the window in registers, so it reads
//! each pixel about once. That matters most on a CPU driver, where every load is a loop over lanes.

use crate::gpu::{Bind, Buffer, Pass};
use crate::{Gpu, Result, Role};

/// Longer stretches spend less on filling the window; shorter ones give a GPU more threads.
const STRETCH_PIXELS: u32 = 64;

/// `count` rows or columns, each with `length` results.
#[derive(Clone, Copy)]
pub struct Lines {
    pub count: u32,
    pub length: u32,
}

impl Lines {
    /// One for each thread.
    pub fn stretches(self) -> usize {
        self.count as usize * self.length.div_ceil(STRETCH_PIXELS) as usize
    }

    /// The size of a buffer that is indexed by `slot` in `lines.glsl`.
    pub fn slots(self) -> usize {
        self.stretches().next_multiple_of(STRETCH_PIXELS as usize) * STRETCH_PIXELS as usize
    }
}

impl Bind for Lines {
    fn bind(&self, pass: Pass) -> Pass {
        pass.role(Role::Check)
            .define("STRETCH_PIXELS", STRETCH_PIXELS)
            .value("line_count", self.count)
            .value("line_length", self.length)
            .threads(self.stretches() as u32)
    }
}

/// Runs the passes, then adds up the sums that their threads left. A fixed order makes it repeatable.
pub fn total(gpu: &Gpu, passes: &[Pass], sums: &Buffer<f32>) -> Result<f64> {
    gpu.run(passes)?;
    Ok(gpu.read(sums)?.into_iter().map(f64::from).sum())
}

/// A Gaussian at the whole offsets from `-radius` to `radius`, with a sum of 1.
pub fn gaussian(sigma_pixels: f64, radius: i32) -> Vec<f64> {
    let heights = (-radius..=radius).map(|offset| (-0.5 * (f64::from(offset) / sigma_pixels).powi(2)).exp());
    let sum: f64 = heights.clone().sum();
    heights.map(|height| height / sum).collect()
}

/// Weights as a GLSL array. As constants they cost no loads.
pub fn glsl_array(weights: &[f64]) -> String {
    let literals: Vec<String> = weights.iter().map(|weight| format!("{weight:e}")).collect();
    format!("float[]({})", literals.join(", "))
}
