//! Text as pixels, where an SVG viewer would put it. Plotters' own drops each glyph's side bearing, which
//! spaces letters unevenly, and sets them above their line.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, PxScaleFont, ScaleFont, point};

/// Plotters writes a text's size into an SVG as this many ems.
const EMS_PER_SIZE: f32 = 1.24;
/// Half the height of a small letter, in ems: an SVG centres text on it.
const HALF_X_HEIGHT: f32 = 0.27;

static FONT: LazyLock<FontRef> =
    LazyLock::new(|| FontRef::try_from_slice(dejavu::sans::regular()).expect("the embedded font is valid"));

fn scaled(size: i32) -> PxScaleFont<&'static FontRef<'static>> {
    let height_in_ems = FONT.height_unscaled() / FONT.units_per_em().expect("the embedded font has an em");
    FONT.as_scaled(size as f32 / EMS_PER_SIZE * height_in_ems)
}

pub fn width_of(text: &str, size: i32) -> i32 {
    let font = scaled(size);
    text.chars().map(|letter| font.h_advance(font.glyph_id(letter))).sum::<f32>().ceil() as i32
}

/// Each pixel that the text covers, from the middle of its left end, and how much of it.
pub fn coverage(text: &str, size: i32) -> Vec<((i32, i32), f32)> {
    let font = scaled(size);
    let mut caret = point(0.0, (HALF_X_HEIGHT * size as f32 / EMS_PER_SIZE).round());
    let mut pixels = Vec::new();
    for letter in text.chars() {
        let glyph = font.glyph_id(letter).with_scale_and_position(font.scale, caret);
        caret.x += font.h_advance(glyph.id);
        if let Some(outline) = font.outline_glyph(glyph) {
            let corner = outline.px_bounds().min;
            outline.draw(|x, y, share| {
                pixels.push(((corner.x as i32 + x as i32, corner.y as i32 + y as i32), share.min(1.0)));
            });
        }
    }
    pixels
}
