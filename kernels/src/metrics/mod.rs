//! Image metrics: how far an image is from a reference. `docs/metrics.md` gives each formula.

mod flip;
mod flip_exposures;
mod flip_filters;
mod lines;
mod pair;
mod pointwise;
mod ssim;

use gibench_scenes::{Encoding, Image};
use serde::{Deserialize, Serialize};

use crate::{Gpu, Result};
use flip::Flip;
use pair::Pair;
use pointwise::Pointwise;
use ssim::Ssim;

/// Enough for FLIP's view of a 1080p reference at twelve exposures.
const MAX_CACHE_BYTES: u64 = 512 << 20;
/// The methods under test need most of the device's memory.
const MEMORY_BYTES_PER_CACHE_BYTE: u64 = 8;

/// Every value is finite. A linear reference that is black has no exposure, and leaves only `rmse`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scores {
    /// What linear images were multiplied by, for all but `rmse` and `flip`. Display images have none.
    pub exposure: Option<f64>,
    pub rmse: f64,
    pub rel_mse: Option<f64>,
    pub smape: Option<f64>,
    /// In decibels. `None` if the two images display the same.
    pub psnr: Option<f64>,
    /// `None` if the image is smaller than the window.
    pub ssim: Option<f64>,
    /// `None` if a linear reference is too dim to have a range of exposures.
    pub flip: Option<f64>,
}

/// Scores any number of images against one reference.
pub struct Scorer {
    gpu: Gpu,
    pair: Pair,
    pointwise: Pointwise,
    ssim: Option<Ssim>,
    flip: Option<Flip>,
}

impl Scorer {
    pub fn new(gpu: &Gpu, reference: &Image, encoding: Encoding) -> Result<Self> {
        let cache_bytes = MAX_CACHE_BYTES.min(gpu.info().memory_bytes / MEMORY_BYTES_PER_CACHE_BYTE);
        Self::with_cache(gpu, reference, encoding, cache_bytes)
    }

    /// Keeps at most `cache_bytes` of the filtered reference, and filters the rest again for each image.
    /// The scores do not depend on it. For a single image, 0 is quickest.
    pub fn with_cache(gpu: &Gpu, reference: &Image, encoding: Encoding, cache_bytes: u64) -> Result<Self> {
        let pair = Pair::new(gpu, reference, encoding)?;
        // SSIM and FLIP take turns with one intermediate image.
        let scratch = gpu.buffer("metrics.scratch", reference.pixels.len())?;
        let flip = flip_exposures::scales(reference, encoding)
            .map(|scales| Flip::new(gpu, &pair, &scales, &scratch, cache_bytes))
            .transpose()?;
        let ssim = Ssim::new(gpu, &pair, &scratch.cast())?;
        Ok(Self { gpu: gpu.clone(), pointwise: Pointwise::new(gpu, &pair)?, pair, ssim, flip })
    }

    pub fn score(&self, image: &Image) -> Result<Scores> {
        let gpu = &self.gpu;
        self.pair.set_image(gpu, image)?;
        let Some(means) = self.pointwise.means(gpu)? else {
            return Err(self.pair.out_of_range(image));
        };
        let has_scale = self.pair.has_scale();
        Ok(Scores {
            exposure: self.pair.exposure.map(f64::from),
            rmse: means.square.sqrt(),
            rel_mse: has_scale.then_some(means.relative_square),
            smape: has_scale.then_some(means.symmetric),
            psnr: (has_scale && means.display_square > 0.0)
                .then(|| 10.0 * means.display_square.recip().log10()),
            ssim: self.ssim.as_ref().map(|ssim| ssim.mean(gpu)).transpose()?,
            flip: self.flip.as_ref().map(|flip| flip.mean(gpu)).transpose()?,
        })
    }
}
