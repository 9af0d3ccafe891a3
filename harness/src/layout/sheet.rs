//! Draws an image grid as one picture with its labels, six inches wide at 300 dpi.

use std::path::PathBuf;

use gibench_scenes::Image;
use image::imageops::{self, FilterType};
use image::{Rgb, RgbImage};
use rayon::prelude::*;

use crate::program::warn;
use crate::report::draw::glyphs::{coverage, width_of};

const WIDTH: u32 = 1800;
/// A lone picture need not fill the width.
const MAX_TILE_WIDTH: u32 = 1100;
const GAP: u32 = 8;
const LABEL: Style = Style { size: 40, line: 52, ink: 20 };
const CAPTION: Style = Style { size: 32, line: 44, ink: 20 };
const NOTE: Style = Style { size: 28, line: 34, ink: 90 };
const SMALLEST_SIZE: i32 = 16;
const PLACEHOLDER: Rgb<u8> = Rgb([235; 3]);

#[derive(Clone, Copy)]
struct Style {
    size: i32,
    line: u32,
    ink: u8,
}

pub struct Sheet {
    pub row_labels: Vec<String>,
    pub column_labels: Vec<String>,
    /// Row by row.
    pub tiles: Vec<Option<Tile>>,
    pub note: String,
}

pub struct Tile {
    /// The stored picture, or why there is none.
    pub file: Result<PathBuf, String>,
    /// Left, top, width and height of what is shown, in pixels.
    pub region: [u32; 4],
    pub gain: Option<f64>,
    pub caption: String,
}

impl Tile {
    fn height_at(&self, width: u32) -> u32 {
        (f64::from(width) * f64::from(self.region[3]) / f64::from(self.region[2]))
            .round()
            .clamp(1.0, 4.0 * f64::from(width)) as u32
    }

    fn picture(&self, width: u32) -> Result<RgbImage, String> {
        let [left, top, shown_width, shown_height] = self.region;
        let path = self.file.as_ref()?;
        let whole = image::open(path).map_err(|error| {
            warn([format!("{} is damaged ({error}). Run again to replace it", path.display())]);
            "damaged".to_owned()
        })?;
        let whole = whole.into_rgb8();
        let mut shown = imageops::crop_imm(&whole, left, top, shown_width, shown_height).to_image();
        if let Some(gain) = self.gain {
            let curve = Image::brightening(gain as f32);
            shown.iter_mut().for_each(|byte| *byte = curve[usize::from(*byte)]);
        }
        // Enlarged pixels stay squares, which claim no detail that was not rendered.
        let filter = if shown_width < width { FilterType::Nearest } else { FilterType::CatmullRom };
        Ok(image::DynamicImage::from(shown).resize_exact(width, self.height_at(width), filter).into_rgb8())
    }
}

impl Sheet {
    pub fn draw(&self) -> RgbImage {
        let band = |labels: &[String]| if labels.iter().all(String::is_empty) { 0 } else { LABEL.line };
        let (left, count) = (band(&self.row_labels), self.column_labels.len() as u32);
        let width = ((WIDTH - left + GAP) / count - GAP).min(MAX_TILE_WIDTH);
        let whole_width = left + count * (width + GAP) - GAP;
        let x_of = |column: u32| left + column * (width + GAP);

        let rows = || self.tiles.chunks(count as usize);
        let heights = |tiles: &[Option<Tile>]| {
            let has_caption = tiles.iter().flatten().any(|tile| !tile.caption.is_empty());
            let height = tiles.iter().flatten().map(|tile| tile.height_at(width)).max().unwrap_or(LABEL.line);
            (height, height + GAP + if has_caption { CAPTION.line } else { 0 })
        };
        let note = wrapped(&self.note, whole_width - left);
        let mut top = band(&self.column_labels);
        let whole_height =
            top + rows().map(|tiles| heights(tiles).1).sum::<u32>() + NOTE.line * note.len() as u32;
        let mut sheet = RgbImage::from_pixel(whole_width, whole_height, Rgb([255; 3]));

        let style = fitted(LABEL, &self.column_labels, width);
        for (label, column) in self.column_labels.iter().zip(0..) {
            write(&mut sheet, label, style, (x_of(column) + width / 2, LABEL.line / 2), false);
        }
        let captions: Vec<String> = self.tiles.iter().flatten().map(|tile| tile.caption.clone()).collect();
        let caption_style = fitted(CAPTION, &captions, width);
        let least_height = rows().map(|tiles| heights(tiles).0).min().unwrap_or_default();
        let style = fitted(LABEL, &self.row_labels, least_height);
        for (tiles, label) in rows().zip(&self.row_labels) {
            let (height, step) = heights(tiles);
            write(&mut sheet, label, style, (LABEL.line / 2, top + height / 2), true);
            let pictures: Vec<_> = tiles.par_iter().map(|tile| Some(tile.as_ref()?.picture(width))).collect();
            for ((tile, picture), column) in tiles.iter().zip(pictures).zip(0..) {
                let (Some(tile), Some(picture)) = (tile, picture) else { continue };
                let picture = picture.unwrap_or_else(|reason| {
                    let mut blank = RgbImage::from_pixel(width, height, PLACEHOLDER);
                    write(&mut blank, &reason, CAPTION, (width / 2, height / 2), false);
                    blank
                });
                imageops::replace(&mut sheet, &picture, x_of(column).into(), top.into());
                let middle = (x_of(column) + width / 2, top + height + CAPTION.line / 2);
                write(&mut sheet, &tile.caption, caption_style, middle, false);
            }
            top += step;
        }
        for (line, index) in note.iter().zip(0..) {
            let middle =
                (left + width_of(line, NOTE.size) as u32 / 2, top + NOTE.line * index + NOTE.line / 2);
            write(&mut sheet, line, NOTE, middle, false);
        }
        sheet
    }
}

/// One size for all of `texts`, at which each fits.
fn fitted(style: Style, texts: &[String], room: u32) -> Style {
    let fits = |size: &i32| texts.iter().all(|text| width_of(text, *size) as u32 + GAP <= room);
    Style { size: (SMALLEST_SIZE..=style.size).rev().find(fits).unwrap_or(SMALLEST_SIZE), ..style }
}

fn wrapped(text: &str, room: u32) -> Vec<String> {
    crate::report::draw::wrapped(text, NOTE.size, room as i32)
}

/// Centres a line of text on `middle`. Upright text reads from the bottom.
fn write(sheet: &mut RgbImage, text: &str, style: Style, middle: (u32, u32), is_upright: bool) {
    let text = crate::report::text::printable(text);
    let half = width_of(&text, style.size) / 2;
    for ((along, across), share) in coverage(&text, style.size) {
        let (x, y) = if is_upright { (across, half - along) } else { (along - half, across) };
        let place = middle.0.checked_add_signed(x).zip(middle.1.checked_add_signed(y));
        if let Some(pixel) = place.and_then(|(x, y)| sheet.get_pixel_mut_checked(x, y)) {
            pixel.0 =
                pixel.0.map(|old| (f32::from(old) * (1.0 - share) + f32::from(style.ink) * share) as u8);
        }
    }
}
