//! Where a shader variant's picture differs from that of the built-in shaders.

use std::path::Path;

use gibench_scenes::Image;
use miette::Result;
use rayon::prelude::*;

use super::settings;
use crate::atomic;
use crate::experiment::keys::BUILT_IN_SHADERS;
use crate::outcome::{Outcome, Row};

const KEY: &str = "shaders";
const MAX_DIFFERENCES: usize = 24;
/// Most changes to a shader move a pixel by a few steps of 255, which no eye would see.
pub const GAIN: f32 = 8.0;

pub struct Difference<'a> {
    pub baseline: &'a Row,
    pub variant: &'a Row,
    /// The PNG, relative to the run's folder.
    pub image: String,
    /// In steps of 255, before the gain.
    pub largest: u8,
}

/// Draws the difference of each variant from `builtin`, or else from the first folder. Also returns how many
/// there could be. A pair whose pictures have been deleted is left out.
pub fn write<'a>(outcome: &'a Outcome, folder: &Path) -> Result<(Vec<Difference<'a>>, usize)> {
    let mut rows = settings::ok_rows(outcome);
    rows.retain(|row| row.image.is_some() && row.parameters.contains_key(KEY));
    if !settings::varies(&rows, KEY) {
        return Ok((Vec::new(), 0));
    }
    let mut others = settings::keys(outcome);
    others.retain(|key| *key != KEY);
    let mut pairs = Vec::new();
    for mut alike in settings::by_keys(&rows, &others) {
        alike.sort_by_key(|row| settings::show(row, KEY) != BUILT_IN_SHADERS);
        pairs.extend(alike[1..].iter().map(|&variant| (alike[0], variant)));
    }
    let drawn =
        settings::spread(&pairs, MAX_DIFFERENCES).into_par_iter().filter_map(|(baseline, variant)| {
            let paths = [baseline.image.as_ref()?, variant.image.as_ref()?];
            let [before, after] = paths.map(|path| Some(Image::read(folder.join(path)).ok()?.0));
            let (difference, largest) = amplified(&before?, &after?)?;
            let image = format!("{}-minus-{}", paths[1].strip_suffix(".png")?, paths[0].rsplit('/').next()?);
            let written =
                atomic::write_with(&folder.join(&image), |path| Ok(difference.write_display_png(path)?));
            Some(written.map(|()| Difference { baseline, variant, image, largest }))
        });
    Ok((drawn.collect::<Result<_>>()?, pairs.len()))
}

/// None if the sizes differ.
fn amplified(before: &Image, after: &Image) -> Option<(Image, u8)> {
    let gap = |(a, b): (&[f32; 3], &[f32; 3])| {
        std::array::from_fn(|channel| GAIN * (a[channel] - b[channel]).abs())
    };
    let pixels: Vec<[f32; 3]> = before.pixels.iter().zip(&after.pixels).map(gap).collect();
    let largest = pixels.as_flattened().iter().copied().fold(0.0, f32::max) / GAIN;
    let (width, height) = (before.width, before.height);
    ((width, height) == (after.width, after.height))
        .then(|| (Image { width, height, pixels }, (255.0 * largest).round() as u8))
}
