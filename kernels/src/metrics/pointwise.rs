//! The metrics that look at one value at a time: RMSE, relative MSE, SMAPE and PSNR.

use glam::Vec3;

use super::pair::Pair;
use crate::gpu::{Buffer, Pass};
use crate::{Gpu, Result, Role, gpu_struct};

/// Few enough that a thread's sums are good to 1e-5 in `f32`. The host adds the threads' sums in `f64`.
const PIXELS_PER_THREAD: u32 = 128;

/// Small values are multiplied by this before they are squared, and large ones divided: 2 to the 80.
const BIN_SCALE: f32 = (1u128 << 80) as f32;

gpu_struct! {
    /// One thread's sums. A `Vec3` is a sum of squares, in bins for small, ordinary and large values.
    struct Sums {
        square: Vec3,
        relative_square: Vec3,
        symmetric: f32,
        display_square: f32,
        out_of_range: u32,
    }
}

/// Means over all pixels and channels.
pub struct Means {
    pub square: f64,
    pub relative_square: f64,
    pub symmetric: f64,
    pub display_square: f64,
}

pub struct Pointwise {
    pass: Pass,
    sums: Buffer<Sums>,
    value_count: f64,
}

impl Pointwise {
    pub fn new(gpu: &Gpu, pair: &Pair) -> Result<Self> {
        let threads = pair.pixel_count().div_ceil(PIXELS_PER_THREAD);
        let sums = gpu.buffer("metrics.sums", threads as usize)?;
        let pass = Pass::new("metrics.pointwise", "metrics/pointwise.glsl")
            .role(Role::Check)
            .built_in()
            .define("BIN_SCALE", format!("{BIN_SCALE:e}"))
            .with(pair)
            .value("pixel_count", pair.pixel_count())
            .value("thread_count", threads)
            .value("max_value_bits", pair.max_value.to_bits())
            .output("sums", &sums)
            .threads(threads);
        Ok(Self { pass, sums, value_count: 3.0 * f64::from(pair.pixel_count()) })
    }

    /// `None` if a value of the image is out of range.
    pub fn means(&self, gpu: &Gpu) -> Result<Option<Means>> {
        gpu.run(std::slice::from_ref(&self.pass))?;
        let sums = gpu.read(&self.sums)?;
        let mean = |term: fn(&Sums) -> f64| sums.iter().map(term).sum::<f64>() / self.value_count;
        Ok(sums.iter().all(|sums| sums.out_of_range == 0).then(|| Means {
            square: mean(|sums| join_bins(sums.square)),
            relative_square: mean(|sums| join_bins(sums.relative_square)),
            symmetric: mean(|sums| sums.symmetric.into()),
            display_square: mean(|sums| sums.display_square.into()),
        }))
    }
}

fn join_bins(bins: Vec3) -> f64 {
    let ([small, ordinary, large], scale) = (bins.to_array().map(f64::from), f64::from(BIN_SCALE).powi(2));
    small / scale + ordinary + large * scale
}
