//! FLIP: Andersson et al., "FLIP: A Difference Evaluator for Alternating Images" (2020). For linear images,
//! each pixel's error is its worst over a range of exposures.

use gibench_scenes::Encoding;
use glam::{Vec2, Vec3, Vec4};

use super::flip_exposures::{TONE_DENOMINATOR, TONE_NUMERATOR};
use super::flip_filters::Filters;
use super::lines::{self, Lines};
use super::pair::Pair;
use crate::gpu::{Buffer, Pass};
use crate::{Gpu, Result, gpu_struct};

gpu_struct! {
    /// A pixel after the filters' vertical halves.
    pub struct HalfFiltered {
        /// Achromatic, red-green, and the two terms of blue-yellow.
        color: Vec4,
        /// Luminance smoothed, and its edge and point responses. The fourth fills a memory sector.
        features: Vec4,
    }
}

gpu_struct! {
    /// What FLIP compares of a pixel.
    struct Appearance {
        /// L*a*b* with Hunt's adjustment.
        color: Vec3,
        /// The strength of edges and of points.
        features: Vec2,
    }
}

/// What the pass along rows does with each pixel's appearance. One kernel does all three, so that equal
/// images are rounded alike.
#[derive(Clone, Copy)]
enum Action {
    Store,
    CompareFirst,
    CompareNext,
}

pub struct Flip {
    passes: Vec<Pass>,
    sums: Buffer<f32>,
    pixel_count: f64,
}

impl Flip {
    /// Keeps the reference's appearance at as many of `scales` as fit in `cache_bytes`.
    pub fn new(
        gpu: &Gpu,
        pair: &Pair,
        scales: &[f32],
        scratch: &Buffer<HalfFiltered>,
        cache_bytes: u64,
    ) -> Result<Self> {
        let columns = Lines { count: pair.width, length: pair.height };
        let rows = Lines { count: pair.height, length: pair.width };
        let worst = gpu.buffer::<f32>("metrics.flip_worst", rows.slots())?;
        let sums = gpu.buffer("metrics.flip_sums", rows.stretches())?;
        let filters = Filters::new();
        let filter =
            |source: &Buffer<[f32; 3]>, scale: f32, expected: &Buffer<Appearance>, action: Action| {
                let down = Pass::new("metrics.flip_columns", "metrics/flip_columns.glsl")
                    .built_in()
                    .input("source", source)
                    .value("is_linear", u32::from(pair.encoding == Encoding::Linear))
                    .value("scale", scale)
                    .value("tone_numerator", TONE_NUMERATOR)
                    .value("tone_denominator", TONE_DENOMINATOR)
                    .output("half_filtered", scratch);
                let across = Pass::new("metrics.flip_rows", "metrics/flip_rows.glsl")
                    .built_in()
                    .define("STORE", Action::Store as u32)
                    .define("COMPARE_NEXT", Action::CompareNext as u32)
                    .value("action", action as u32)
                    .input("half_filtered", scratch)
                    .output("expected", expected)
                    .output("worst", &worst)
                    .output("sums", &sums);
                [down.with(&filters).with(&columns), across.with(&filters).with(&rows)]
            };

        // If there are more exposures than buffers, the last buffer serves all the rest in turn.
        let buffer_bytes = (rows.slots() * size_of::<Appearance>()) as u64;
        let buffer_count = (cache_bytes / buffer_bytes).clamp(1, scales.len() as u64) as usize;
        let cached_count = if buffer_count == scales.len() { buffer_count } else { buffer_count - 1 };
        let buffers: Vec<Buffer<Appearance>> = (0..buffer_count)
            .map(|_| gpu.buffer("metrics.flip_cache", rows.slots()))
            .collect::<Result<_>>()?;

        let (mut once, mut passes) = (Vec::new(), Vec::new());
        for (index, &scale) in scales.iter().enumerate() {
            let expected = &buffers[index.min(buffer_count - 1)];
            let store = filter(&pair.reference, scale, expected, Action::Store);
            if index < cached_count { &mut once } else { &mut passes }.extend(store);
            let action = if index == 0 { Action::CompareFirst } else { Action::CompareNext };
            passes.extend(filter(&pair.image, scale, expected, action));
        }
        gpu.run(&once)?;
        Ok(Self { passes, sums, pixel_count: pair.pixel_count().into() })
    }

    pub fn mean(&self, gpu: &Gpu) -> Result<f64> {
        Ok(lines::total(gpu, &self.passes, &self.sums)? / self.pixel_count)
    }
}
