//! SSIM: Wang, Bovik, Sheikh and Simoncelli, "Image Quality Assessment: From Error Visibility to
//! Structural Similarity" (2004).

use glam::Vec4;

use super::lines::{self, Lines};
use super::pair::Pair;
use crate::gpu::{Buffer, Pass};
use crate::{Gpu, Result};

const SIGMA_PIXELS: f64 = 1.5;
const RADIUS: u32 = 5;
const CHANNELS: u32 = 3;

pub struct Ssim {
    passes: Vec<Pass>,
    /// Of 1 - SSIM, which keeps its digits when the images are nearly the same.
    sums: Buffer<f32>,
    window_count: f64,
}

impl Ssim {
    /// `None` where SSIM is undefined. `scratch` has at least one element for each pixel.
    pub fn new(gpu: &Gpu, pair: &Pair, scratch: &Buffer<Vec4>) -> Result<Option<Self>> {
        if !pair.has_scale() || pair.width.min(pair.height) <= 2 * RADIUS {
            return Ok(None);
        }
        // Only windows that lie wholly inside the image count.
        let columns = Lines { count: pair.width, length: pair.height - 2 * RADIUS };
        let rows = Lines { count: columns.length, length: pair.width - 2 * RADIUS };
        let sums = gpu.buffer("metrics.ssim_sums", rows.stretches())?;
        let weights = lines::glsl_array(&lines::gaussian(SIGMA_PIXELS, RADIUS as i32));
        let passes = (0..CHANNELS).flat_map(|channel| {
            let pass = |name, shader| {
                Pass::new(name, shader)
                    .built_in()
                    .define("WEIGHTS", &weights)
                    .value("width", pair.width)
                    .value("channel", channel)
                    .output("moments", scratch)
            };
            [
                pass("metrics.ssim_columns", "metrics/ssim_columns.glsl").with(&columns).with(pair),
                pass("metrics.ssim_rows", "metrics/ssim_rows.glsl").with(&rows).output("sums", &sums),
            ]
        });
        let window_count = f64::from(CHANNELS) * f64::from(rows.count) * f64::from(rows.length);
        Ok(Some(Self { passes: passes.collect(), sums, window_count }))
    }

    pub fn mean(&self, gpu: &Gpu) -> Result<f64> {
        Ok(1.0 - lines::total(gpu, &self.passes, &self.sums)? / self.window_count)
    }
}
