//! A sky that is an equirectangular map.

mod suns;

use std::f64::consts::{PI, TAU};

use glam::{DVec3, Vec3, Vec4};
use rayon::prelude::*;

use crate::{Image, Light, Scene};

/// +Y is at the top. Unturned, +X is in the middle, and +Z halfway from there to the right edge.
#[derive(Clone, Debug, PartialEq)]
pub struct SkyMap {
    pub width: u32,
    pub height: u32,
    /// Row by row: the radiance that a camera sees, and in w the share of it that is not in a sun.
    pub texels: Vec<Vec4>,
    /// About +Y, clockwise as seen from above. From 0 to 1.
    pub turns: f32,
    /// How many of the scene's lights, the last ones, were taken out of the map.
    pub suns: usize,
}

/// What becomes of a map's small bright spots.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spots {
    /// They light the scene as suns, which no method has to find by chance.
    AsSuns,
    InMap,
}

impl Scene {
    /// Gives a scene without a map this one, of radiance that is not negative.
    pub fn set_sky_map(&mut self, image: Image, rotation_degrees: f32, spots: Spots) {
        let mut map = SkyMap {
            width: image.width,
            height: image.height,
            texels: image.pixels.into_par_iter().map(|pixel| Vec3::from(pixel).extend(1.0)).collect(),
            turns: (rotation_degrees / 360.0).rem_euclid(1.0).abs(),
            suns: 0,
        };
        let suns: Vec<Light> = if spots == Spots::AsSuns { suns::extract(&mut map) } else { Vec::new() };
        map.suns = suns.len();
        self.lights.extend(suns);
        self.sky = map.mean().as_vec3();
        self.sky_map = Some(map);
    }
}

impl SkyMap {
    /// The radiance with which a texel lights the scene.
    pub fn light(&self, texel: usize) -> Vec3 {
        self.texels[texel].truncate() * self.texels[texel].w
    }

    /// Towards a texel's centre.
    fn direction(&self, texel: usize) -> DVec3 {
        let (row, column) = (texel / self.width as usize, texel % self.width as usize);
        let polar = PI * (row as f64 + 0.5) / f64::from(self.height);
        let azimuth = TAU * ((column as f64 + 0.5) / f64::from(self.width) - 0.5 + f64::from(self.turns));
        DVec3::new(polar.sin() * azimuth.cos(), polar.cos(), polar.sin() * azimuth.sin())
    }

    /// Of each texel in a row.
    fn solid_angle(&self, row: usize) -> f64 {
        let edge = |row: usize| (PI * row as f64 / f64::from(self.height)).cos();
        (edge(row) - edge(row + 1)) * TAU / f64::from(self.width)
    }

    /// Of `light` over all directions.
    fn mean(&self) -> DVec3 {
        let width = self.width as usize;
        let of_row = |row: usize| {
            let sum: DVec3 = (row * width..(row + 1) * width).map(|texel| self.light(texel).as_dvec3()).sum();
            sum * self.solid_angle(row) / (2.0 * TAU)
        };
        // Added in order, since the result is part of the scene's hash.
        let rows: Vec<DVec3> = (0..self.height as usize).into_par_iter().map(of_row).collect();
        rows.into_iter().sum()
    }
}
