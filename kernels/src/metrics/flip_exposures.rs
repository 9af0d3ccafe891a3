//! The exposures at which HDR-FLIP looks at an image: Andersson, Nilsson, Shirley and Akenine-Möller,
//! "Visualizing Errors in Rendered High Dynamic Range Images" (2021).
//!
//! All in `f32`, like the authors' tool: where the range is a whole number of stops, rounding decides how
//! many exposures there are.

use gibench_scenes::{Encoding, Image};

/// Narkowicz's fit to the ACES tone curve is a ratio of two quadratics, here highest power first.
/// FLIP applies it to 0.6 times the value.
pub const TONE_NUMERATOR: [f32; 3] = [0.6 * 0.6 * 2.51, 0.6 * 0.03, 0.0];
pub const TONE_DENOMINATOR: [f32; 3] = [0.6 * 0.6 * 2.43, 0.6 * 0.59, 0.14];

/// The first exposure maps the greatest luminance to this, and the last the median.
const BRIGHT_TONE: f32 = 0.85;

/// The factors to multiply the images by, about a stop apart. `None` if the reference is black or nearly so.
pub fn scales(reference: &Image, encoding: Encoding) -> Option<Vec<f32>> {
    if encoding == Encoding::Display {
        return Some(vec![1.0]);
    }
    let weights = gibench_scenes::REC_709_LUMINANCE.map(|weight| weight as f32);
    let mut luminances: Vec<f32> = reference
        .pixels
        .iter()
        .map(|[red, green, blue]| weights[0] * red + weights[1] * green + weights[2] * blue)
        .collect();
    let (_, &mut median, brighter) =
        luminances.select_nth_unstable_by(reference.pixels.len() / 2, f32::total_cmp);
    let greatest = brighter.iter().copied().fold(median, f32::max);
    // The tool's floor, which gives a mostly black reference a finite range.
    let median = median.max(f32::EPSILON);
    if greatest < median {
        return None;
    }
    let [first_stops, last_stops] = [greatest, median].map(|luminance| (bright_value() / luminance).log2());
    let count = (last_stops - first_stops).ceil().max(2.0);
    let step_stops = (last_stops - first_stops) / (count - 1.0);
    Some((0..count as u32).map(|step| (first_stops + step as f32 * step_stops).exp2()).collect())
}

/// The value that the tone curve maps to [`BRIGHT_TONE`].
fn bright_value() -> f32 {
    let [a, b, c] = std::array::from_fn(|term| TONE_NUMERATOR[term] - BRIGHT_TONE * TONE_DENOMINATOR[term]);
    let vertex = -0.5 * b / a;
    vertex + (vertex * vertex - c / a).sqrt()
}
