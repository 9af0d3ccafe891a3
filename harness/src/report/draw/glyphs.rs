//! The charts' font, which is embedded so that a chart is the same on every machine.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, PxScaleFont, ScaleFont, point};

/// A text's size is the height of its line, in pixels.
const EMS_PER_SIZE: f32 = 1.25;
/// Half the height of a small letter, in ems. Text is centred on it.
const HALF_X_HEIGHT: f32 = 0.27;

pub static FONT: LazyLock<FontRef> =
    LazyLock::new(|| FontRef::try_from_slice(dejavu::sans::regular()).expect("the embedded font is valid"));

pub fn in_ems(font_units: f32) -> f32 {
    font_units / FONT.units_per_em().expect("the embedded font has an em")
}

pub fn em(size: i32) -> f32 {
    size as f32 / EMS_PER_SIZE
}

fn scaled(size: i32) -> PxScaleFont<&'static FontRef<'static>> {
    FONT.as_scaled(em(size) * in_ems(FONT.height_unscaled()))
}

pub fn width_of(text: &str, size: i32) -> i32 {
    let font = scaled(size);
    text.chars().map(|letter| font.h_advance(font.glyph_id(letter))).sum::<f32>().ceil() as i32
}

/// How far the baseline lies below the middle of a line.
pub fn baseline(size: i32) -> i32 {
    (HALF_X_HEIGHT * em(size)).round() as i32
}

/// Each pixel that the text covers, from the middle of its left end, and how much of it.
pub fn coverage(text: &str, size: i32) -> Vec<((i32, i32), f32)> {
    let mut pixels = Vec::new();
    let font = scaled(size);
    let mut caret = point(0.0, baseline(size) as f32);
    for letter in text.chars() {
        let glyph = font.glyph_id(letter).with_scale_and_position(font.scale, caret);
        caret.x += font.h_advance(glyph.id);
        if let Some(outline) = font.outline_glyph(glyph) {
            let corner = outline.px_bounds().min;
            outline.draw(|x, y, share| {
                pixels.push(((corner.x as i32 + x as i32, corner.y as i32 + y as i32), share.min(1.0)))
            });
        }
    }
    pixels
}
