//! Levels of detail: how probe spacing grows with distance from the camera.

use std::f64::consts::PI;

use super::Settings;
use crate::gpu::{Bind, Pass};
use crate::{Result, View};

/// Below this, the cache at ray hits, which is four times coarser, would span whole rooms.
const MIN_DEFAULT_RADIUS: f64 = 32.0;

/// The median depth's place among the levels: mid-band, with room for a negative bias below it.
const MEDIAN_LEVEL: f64 = 1.5;

pub struct Lod {
    pub spacing: f64,
    pub radius: f64,
    /// Between probes on screen, at the far edge of a band.
    pub pixels: f64,
    /// In spacings.
    first_interval: f64,
    bias: f32,
    overlap: f32,
}

impl Lod {
    pub fn new(view: &View, settings: &Settings) -> Result<Self> {
        let mut depths: Vec<f32> =
            view.survey()?.iter().map(|point| (point - view.lens.position).abs().max_element()).collect();
        let middle = depths.len() / 2;
        let depth =
            if depths.is_empty() { 1.0 } else { *depths.select_nth_unstable_by(middle, f32::total_cmp).1 };

        let half_height = view.lens.up.length() / if view.lens.is_orthographic == 1 { depth } else { 1.0 };
        let focal_pixels = f64::from(view.size.y) / 2.0 / f64::from(half_height);
        let radius = settings
            .lod_radius
            .unwrap_or((focal_pixels / settings.probe_pixels).clamp(MIN_DEFAULT_RADIUS, 1000.0));
        Ok(Self {
            spacing: settings.spacing.unwrap_or(f64::from(depth) / radius / MEDIAN_LEVEL.exp2()),
            radius,
            pixels: focal_pixels / radius * settings.lod_bias.exp2(),
            // Unscaled, it is the distance at which a bin is one spacing wide.
            first_interval: settings.interval_scale * (settings.bins(0) as f64 / (4.0 * PI)).sqrt(),
            bias: settings.lod_bias as f32,
            overlap: settings.lod_overlap as f32,
        })
    }
}

impl Bind for Lod {
    fn bind(&self, pass: Pass) -> Pass {
        pass.value("base_spacing", self.spacing as f32)
            .value("base_radius", (self.spacing * self.radius) as f32)
            .value("first_interval", self.first_interval as f32)
            .value("lod_bias", self.bias)
            .value("lod_overlap", self.overlap)
    }
}
