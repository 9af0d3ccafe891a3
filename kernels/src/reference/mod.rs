//! The reference: a path-traced image, and a far less noisy `gi` on the pixels that score it.

mod bytes;
mod pixels;
mod scored;
mod walkers;

use gibench_scenes::Image;

use crate::gpu::shader::SOURCES;
use crate::{Result, View, parameters};
pub(crate) use pixels::spread_pixels;
pub use scored::{GiScores, Scored};
pub(crate) use walkers::Path;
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

#[derive(Clone, Debug, PartialEq)]
pub struct Reference {
    pub direct: Image,
    pub gi: Image,
    pub scored: Scored,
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

        Ok(Self { direct: view.direct()?, gi, scored: Scored::render(view, settings, progress)? })
    }

    /// A reference that was rendered elsewhere, whose noise is unknown.
    pub fn from_images(direct: Image, gi: Image, settings: &Settings) -> Self {
        let pixels = spread_pixels(glam::UVec2::new(gi.width, gi.height), settings.pixels);
        let scored = Scored { gi: pick(&gi, &pixels), pixels, samples: 0, noise: None };
        Self { direct, gi, scored }
    }

    pub fn final_image(&self) -> Image {
        self.direct.plus(&self.gi)
    }

    /// None if the reference's `gi` is black.
    pub fn gi_scores(&self, gi: &Image) -> Option<GiScores> {
        assert_eq!((gi.width, gi.height), (self.gi.width, self.gi.height));
        self.scored.scores(&pick(gi, &self.scored.pixels))
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        bytes::seal(&[
            bytemuck::bytes_of(&[self.gi.width, self.gi.height]),
            bytemuck::cast_slice(&self.direct.pixels),
            bytemuck::cast_slice(&self.gi.pixels),
            &self.scored.to_bytes(),
        ])
    }

    /// None if the bytes are damaged.
    pub fn from_bytes(sealed: &[u8]) -> Option<Self> {
        let rest = &mut bytes::unseal(sealed)?;
        let [width, height] = bytes::take::<[u32; 2]>(rest, 1)?[0];
        let mut image = || Some(Image { width, height, pixels: bytes::take(rest, width * height)? });
        Some(Self { direct: image()?, gi: image()?, scored: Scored::from_bytes(rest)? })
    }
}

fn pick(image: &Image, pixels: &[u32]) -> Vec<[f32; 3]> {
    pixels.iter().map(|&pixel| image.pixels[pixel as usize]).collect()
}

/// The code that a reference depends on.
fn sources() -> Vec<&'static str> {
    let host = [
        include_str!("mod.rs"),
        include_str!("bytes.rs"),
        include_str!("pixels.rs"),
        include_str!("scored.rs"),
        include_str!("walkers.rs"),
        include_str!("../view/mod.rs"),
        include_str!("../world/mod.rs"),
        include_str!("../world/bvh.rs"),
        include_str!("../world/emitters.rs"),
        include_str!("../world/lighting.rs"),
        include_str!("../world/shading.rs"),
        include_str!("../world/sky.rs"),
        include_str!("../world/materials.rs"),
        include_str!("../world/tracer.rs"),
    ];
    let is_used = |path: &str| {
        ["gpu/rays/", "maths/", "world/", "view/", "reference/"].iter().any(|folder| path.starts_with(folder))
    };
    let shaders = SOURCES.iter().filter(|(path, _)| is_used(path)).map(|(_, text)| *text);
    host.into_iter().chain(shaders).collect()
}

/// A hash of that code, for the key of a cache.
pub fn fingerprint() -> String {
    blake3::hash(sources().concat().as_bytes()).to_string()
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_fingerprint_leaves_out_no_file() {
        let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
        let entries = ["reference", "view", "world"].map(|folder| root.join(folder).read_dir().unwrap());
        for path in entries.into_iter().flatten().map(|entry| entry.unwrap().path()) {
            let is_hashed = super::sources().contains(&std::fs::read_to_string(&path).unwrap().as_str());
            assert!(is_hashed || path.ends_with("flicker.rs"), "{path:?}");
        }
    }
}
