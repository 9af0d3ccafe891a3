//! The reference: a path-traced image, and a far less noisy `gi` on the pixels that score it.

mod pixels;
mod walkers;

use gibench_scenes::Image;
use glam::{DVec3, Vec3};

use crate::gpu::shader::SOURCES;
use crate::{Result, View, parameters};
use walkers::{Stream, Walkers};

parameters! {
    pub struct Settings {
        /// Paths for each pixel of the whole reference image.
        samples as "reference.samples": u32 = 1024, 1..=1 << 24;
        /// The scored pixels get more paths until their noise would cause at most this `gi_error`.
        noise as "reference.noise": f64 = 0.02, 0.0..=1.0;
        /// The most paths that a scored pixel gets, whatever noise is left.
        max_samples as "reference.max_samples": u32 = 1 << 17, 16..=1 << 24;
        /// The most pixels that `gi_error`, `gi_energy` and `reference_noise` use.
        pixels as "reference.pixels": u32 = 32_768, 16..=32_768;
    }
}

/// Enough to fill a GPU. Even and odd walkers make the two halves whose difference shows the noise.
const WALKERS_PER_SCORED_PIXEL: u32 = 16;

/// With fewer, rare bright paths can be missing from both halves, and the noise would seem low.
const FIRST_PATHS_PER_WALKER: u32 = 8;

#[derive(Clone, Debug, PartialEq)]
pub struct Reference {
    pub direct: Image,
    pub gi: Image,
    /// The scored pixels' indices, and their `gi`.
    pub scored_pixels: Vec<u32>,
    pub scored_gi: Vec<[f32; 3]>,
    /// Paths for each scored pixel.
    pub scored_samples: u32,
    /// The `gi_error` of a perfect image. None if the scored `gi` is black.
    pub noise: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GiScores {
    pub error: f64,
    pub energy: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Progress {
    WholeImage {
        samples: u32,
        of: u32,
    },
    /// `noise` is the last estimate.
    ScoredPixels {
        samples: u32,
        noise: Option<f64>,
    },
}

impl Reference {
    /// Calls `progress` several times a second. The result depends only on the view, the settings and the device.
    pub fn render(view: &View, settings: &Settings, mut progress: impl FnMut(Progress)) -> Result<Self> {
        let all_pixels: Vec<u32> = (0..view.pixel_count() as u32).collect();
        let means = Walkers::new(view, &all_pixels, 1, Stream::WholeImage)?
            .walk(settings.samples, |samples| {
                progress(Progress::WholeImage { samples, of: settings.samples })
            })?;
        let pixels = means.iter().map(|mean| mean.as_vec3().to_array()).collect();
        let gi = Image { width: view.size.x, height: view.size.y, pixels };

        let scored_pixels = pixels::choose(view.size, settings.pixels);
        let mut walkers = Walkers::new(view, &scored_pixels, WALKERS_PER_SCORED_PIXEL, Stream::ScoredPixels)?;
        let most_paths = settings.max_samples / WALKERS_PER_SCORED_PIXEL;
        let (mut paths, mut noise) = (FIRST_PATHS_PER_WALKER.min(most_paths), None);
        loop {
            let report =
                |paths| progress(Progress::ScoredPixels { samples: paths * WALKERS_PER_SCORED_PIXEL, noise });
            let scored_gi;
            (scored_gi, noise) = combine(&walkers.walk(paths, report)?);
            let excess = noise.map_or(0.0, |noise| noise / settings.noise);
            if excess <= 1.0 || excess.is_nan() || paths == most_paths {
                let scored_samples = paths * WALKERS_PER_SCORED_PIXEL;
                return Ok(Self {
                    direct: view.direct()?,
                    gi,
                    scored_pixels,
                    scored_gi,
                    scored_samples,
                    noise,
                });
            }
            // Noise falls with the root of the samples.
            let needed = f64::from(paths) * (1.02 * excess * excess).clamp(1.1, 4.0);
            paths = (needed.ceil() as u32).min(most_paths);
        }
    }

    /// A reference that was rendered elsewhere, whose noise is unknown.
    pub fn from_images(direct: Image, gi: Image, settings: &Settings) -> Self {
        let scored_pixels = pixels::choose(glam::UVec2::new(gi.width, gi.height), settings.pixels);
        let scored_gi = scored_pixels.iter().map(|&pixel| gi.pixels[pixel as usize]).collect();
        Self { direct, gi, scored_pixels, scored_gi, scored_samples: 0, noise: None }
    }

    pub fn final_image(&self) -> Image {
        self.direct.plus(&self.gi)
    }

    /// None if the reference's `gi` is black.
    pub fn gi_scores(&self, gi: &Image) -> Option<GiScores> {
        assert_eq!((gi.width, gi.height), (self.gi.width, self.gi.height));
        let (mut difference, mut test_sum, mut reference_sum) = (0.0, 0.0, 0.0);
        for (&pixel, &reference) in self.scored_pixels.iter().zip(&self.scored_gi) {
            let [test, reference] =
                [gi.pixels[pixel as usize], reference].map(|rgb| Vec3::from(rgb).as_dvec3());
            difference += (test - reference).abs().element_sum();
            test_sum += test.element_sum();
            reference_sum += reference.element_sum();
        }
        (reference_sum > 0.0)
            .then(|| GiScores { error: difference / reference_sum, energy: test_sum / reference_sum })
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let header = [self.gi.width, self.gi.height, self.scored_pixels.len() as u32, self.scored_samples];
        let mut bytes = [
            bytemuck::bytes_of(&header),
            bytemuck::bytes_of(&self.noise.unwrap_or(-1.0)),
            bytemuck::cast_slice(&self.direct.pixels),
            bytemuck::cast_slice(&self.gi.pixels),
            bytemuck::cast_slice(&self.scored_pixels),
            bytemuck::cast_slice(&self.scored_gi),
        ]
        .concat();
        bytes.extend(blake3::hash(&bytes).as_bytes());
        bytes
    }

    /// None if the bytes are damaged.
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        fn take<T: bytemuck::Pod>(bytes: &mut &[u8], count: u32) -> Option<Vec<T>> {
            bytes.split_off(..count as usize * size_of::<T>()).map(bytemuck::pod_collect_to_vec)
        }
        let (mut bytes, checksum) = bytes.split_last_chunk()?;
        if blake3::hash(bytes).as_bytes() != checksum {
            return None;
        }
        let [width, height, scored, scored_samples] = take::<[u32; 4]>(&mut bytes, 1)?[0];
        let noise = take::<f64>(&mut bytes, 1)?[0];
        Some(Self {
            direct: Image { width, height, pixels: take(&mut bytes, width * height)? },
            gi: Image { width, height, pixels: take(&mut bytes, width * height)? },
            scored_pixels: take(&mut bytes, scored)?,
            scored_gi: take(&mut bytes, scored)?,
            scored_samples,
            noise: (noise >= 0.0).then_some(noise),
        })
    }
}

/// Each pixel's mean over its walkers, and the noise of those means. The mean of two independent halves
/// is as far from the truth as half their difference is from zero.
fn combine(walker_means: &[DVec3]) -> (Vec<[f32; 3]>, Option<f64>) {
    let (mut difference, mut sum) = (0.0, 0.0);
    let pixel = |walkers: &[DVec3]| {
        let half = |first: usize| walkers[first..].iter().step_by(2).sum::<DVec3>() / walkers.len() as f64;
        let (even, odd) = (half(0), half(1));
        difference += (even - odd).abs().element_sum();
        sum += (even + odd).element_sum();
        (even + odd).as_vec3().to_array()
    };
    let means = walker_means.chunks(WALKERS_PER_SCORED_PIXEL as usize).map(pixel).collect();
    (means, (sum > 0.0).then(|| difference / sum))
}

/// A hash of the code that a reference depends on, for the key of a cache.
pub fn fingerprint() -> String {
    let host = [
        include_str!("mod.rs"),
        include_str!("pixels.rs"),
        include_str!("walkers.rs"),
        include_str!("../view/mod.rs"),
        include_str!("../world/mod.rs"),
        include_str!("../world/lights.rs"),
        include_str!("../world/materials.rs"),
    ];
    let is_used = |path: &str| {
        ["maths/", "world/", "view/", "reference/"].iter().any(|folder| path.starts_with(folder))
    };
    let shaders = SOURCES.iter().filter(|(path, _)| is_used(path)).map(|(_, text)| *text);
    blake3::hash(host.into_iter().chain(shaders).collect::<String>().as_bytes()).to_string()
}
