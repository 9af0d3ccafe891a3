//! The reference's `gi` on the pixels that score a method, sampled until its noise is low enough.

use glam::{DVec3, Vec3};

use super::walkers::{Stream, Walkers};
use super::{Progress, Settings, bytes, spread_pixels};
use crate::{Result, View};

/// Enough to fill a GPU. Even and odd walkers make the two halves whose difference shows the noise.
const WALKERS: u32 = 1 << 19;

/// With fewer, rare bright paths can be missing from both halves, and the noise would seem low.
const FIRST_SAMPLES: u32 = 128;

#[derive(Clone, Debug, PartialEq)]
pub struct Scored {
    pub pixels: Vec<u32>,
    pub gi: Vec<[f32; 3]>,
    /// Paths for each pixel.
    pub samples: u32,
    /// The `gi_error` of a perfect image. None if `gi` is black, or was rendered elsewhere.
    pub noise: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GiScores {
    pub error: f64,
    pub energy: f64,
}

impl Scored {
    /// Calls `progress` several times a second.
    pub fn render(view: &View, settings: &Settings, mut progress: impl FnMut(Progress)) -> Result<Self> {
        let pixels = spread_pixels(view.size, settings.pixels);
        let first_samples = FIRST_SAMPLES.min(settings.max_samples);
        // A CPU is kept busy by few walkers, and wastes less with them.
        let room = if view.gpu().info().is_cpu { 0 } else { WALKERS / pixels.len() as u32 };
        let per_pixel = 1 << room.clamp(16, first_samples).ilog2();
        let mut walkers = Walkers::new(view, &pixels, per_pixel, Stream::ScoredPixels)?;
        let (mut paths, most_paths, mut noise) =
            (first_samples / per_pixel, settings.max_samples / per_pixel, None);
        loop {
            let report = |paths| progress(Progress::ScoredPixels { samples: paths * per_pixel, noise });
            let gi;
            (gi, noise) = combine(&walkers.walk(paths, report)?, per_pixel as usize);
            let excess = noise.map_or(0.0, |noise| noise / settings.noise);
            if excess <= 1.0 || excess.is_nan() || paths == most_paths {
                return Ok(Self { pixels, gi, samples: paths * per_pixel, noise });
            }
            // Noise falls with the root of the samples.
            let needed = f64::from(paths) * (1.02 * excess * excess).clamp(1.1, 4.0);
            paths = (needed.ceil() as u32).min(most_paths);
        }
    }

    /// Of a method's `gi` at [`Self::pixels`]. None if the reference's is black.
    pub fn scores(&self, gi: &[[f32; 3]]) -> Option<GiScores> {
        assert_eq!(gi.len(), self.gi.len());
        let (mut difference, mut test_sum, mut reference_sum) = (0.0, 0.0, 0.0);
        for (&test, &reference) in gi.iter().zip(&self.gi) {
            let [test, reference] = [test, reference].map(|rgb| Vec3::from(rgb).as_dvec3());
            difference += (test - reference).abs().element_sum();
            test_sum += test.element_sum();
            reference_sum += reference.element_sum();
        }
        (reference_sum > 0.0)
            .then(|| GiScores { error: difference / reference_sum, energy: test_sum / reference_sum })
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        bytes::seal(&[
            bytemuck::bytes_of(&[self.pixels.len() as u32, self.samples]),
            bytemuck::bytes_of(&self.noise.unwrap_or(-1.0)),
            bytemuck::cast_slice(&self.pixels),
            bytemuck::cast_slice(&self.gi),
        ])
    }

    /// None if the bytes are damaged.
    pub fn from_bytes(sealed: &[u8]) -> Option<Self> {
        let rest = &mut bytes::unseal(sealed)?;
        let [count, samples] = bytes::take::<[u32; 2]>(rest, 1)?[0];
        let noise = Some(bytes::take::<f64>(rest, 1)?[0]).filter(|noise| *noise >= 0.0);
        Some(Self { pixels: bytes::take(rest, count)?, gi: bytes::take(rest, count)?, samples, noise })
    }
}

/// Each pixel's mean over its walkers, and the noise of those means. The mean of two independent halves
/// is as far from the truth as half their difference is from zero.
fn combine(walker_means: &[DVec3], per_pixel: usize) -> (Vec<[f32; 3]>, Option<f64>) {
    let (mut difference, mut sum) = (0.0, 0.0);
    let pixel = |walkers: &[DVec3]| {
        let half = |first: usize| walkers[first..].iter().step_by(2).sum::<DVec3>() / per_pixel as f64;
        let (even, odd) = (half(0), half(1));
        difference += (even - odd).abs().element_sum();
        sum += (even + odd).element_sum();
        (even + odd).as_vec3().to_array()
    };
    let means = walker_means.chunks(per_pixel).map(pixel).collect();
    (means, (sum > 0.0).then(|| difference / sum))
}
