//! FLIP's filters along one axis. Each two-dimensional filter is a product of two of these, or for
//! blue-yellow a sum of two such products.

use std::f64::consts::{PI, SQRT_2};

use super::lines::{gaussian, glsl_array};
use crate::gpu::{Bind, Pass};

/// FLIP's default of about 67: a display 0.7 m wide with 3,840 pixels across, seen from 0.7 m.
const PIXELS_PER_DEGREE: f64 = 3840.0 * PI / 180.0;

/// The eye's contrast sensitivity is a sum of terms a sqrt(pi / b) exp(-pi² x² / b), with x in degrees.
/// The first two channels have one term each, whose a is lost in normalising.
const ACHROMATIC_B: f64 = 0.0047;
const RED_GREEN_B: f64 = 0.0053;
const BLUE_YELLOW_A_AND_B: [(f64, f64); 2] = [(34.1, 0.04), (13.5, 0.025)];

/// From peak to trough of the eye's edge detector.
const FEATURE_WIDTH_DEGREES: f64 = 0.082;

/// The weights, by their names in GLSL. All have the same length.
pub struct Filters([(&'static str, String); 7]);

impl Filters {
    pub fn new() -> Self {
        let sigma_pixels = |b: f64| b.sqrt() / (SQRT_2 * PI) * PIXELS_PER_DEGREE;
        let radius_of = |sigma_pixels: f64| (3.0 * sigma_pixels).ceil() as i32;
        let radius = radius_of(sigma_pixels(BLUE_YELLOW_A_AND_B[0].1));
        let blur = |b: f64| gaussian(sigma_pixels(b), radius);

        // A normalised Gaussian's centre weight is 1 over its sum, which gives each term's volume.
        let volumes =
            BLUE_YELLOW_A_AND_B.map(|(a, b)| a * (PI / b).sqrt() / blur(b)[radius as usize].powi(2));
        let [wide, narrow] = std::array::from_fn(|term| {
            // The root, because the weights are applied along both axes.
            let share = (volumes[term] / (volumes[0] + volumes[1])).sqrt();
            blur(BLUE_YELLOW_A_AND_B[term].1).iter().map(|weight| share * weight).collect::<Vec<f64>>()
        });

        let feature_sigma_pixels = 0.5 * FEATURE_WIDTH_DEGREES * PIXELS_PER_DEGREE;
        let feature_radius = radius_of(feature_sigma_pixels);
        let smooth = gaussian(feature_sigma_pixels, feature_radius);
        let derivative = |factor: fn(f64) -> f64| {
            let sigmas = (-feature_radius..).map(|offset| f64::from(offset) / feature_sigma_pixels);
            balance(smooth.iter().zip(sigmas).map(|(weight, x)| weight * factor(x)).collect())
        };
        let (edge, point) = (derivative(|x| -x), derivative(|x| x * x - 1.0));
        let margin = vec![0.0; (radius - feature_radius) as usize];
        let padded = |weights: &[f64]| [&margin, weights, &margin].concat();

        let filters = [
            ("ACHROMATIC", blur(ACHROMATIC_B)),
            ("RED_GREEN", blur(RED_GREEN_B)),
            ("BLUE_YELLOW_WIDE", wide),
            ("BLUE_YELLOW_NARROW", narrow),
            ("SMOOTH", padded(&smooth)),
            ("EDGE", padded(&edge)),
            ("POINT", padded(&point)),
        ];
        Self(filters.map(|(name, weights)| (name, glsl_array(&weights))))
    }
}

impl Bind for Filters {
    fn bind(&self, pass: Pass) -> Pass {
        self.0.iter().fold(pass, |pass, (name, weights)| pass.define(name, weights))
    }
}

/// Scales the positive weights to a sum of 1, and the negative ones to -1.
fn balance(weights: Vec<f64>) -> Vec<f64> {
    let positive: f64 = weights.iter().map(|weight| weight.max(0.0)).sum();
    let negative: f64 = weights.iter().map(|weight| (-weight).max(0.0)).sum();
    weights.into_iter().map(|weight| weight / if weight > 0.0 { positive } else { negative }).collect()
}
