//! The tracer's speed alone: one diffuse bounce ray from each pixel that sees a surface.

use glam::Vec2;

use crate::gpu::{Buffer, Pass};
use crate::reference::spread_pixels;
use crate::{Error, Result, View, gpu_struct};

gpu_struct! {
    /// A ray's nearest hit. The distance is zero where no ray was cast.
    struct Landing { triangle: u32, distance: f32, weights: Vec2 }
}

/// One thread of the check tests a ray against so many triangles.
const TRIANGLES_PER_THREAD: u32 = 1024;

/// The check's own triangle test is not watertight, so a ray that grazes an edge may differ.
const MOST_DIFFERING: f64 = 0.01;

pub struct BounceRays {
    view: View,
    landings: Buffer<Landing>,
    /// The pixels that cast a ray.
    pub count: usize,
}

impl BounceRays {
    pub fn new(view: &View) -> Result<Self> {
        let count = view.gpu().read(&view.gbuffer)?.iter().filter(|pixel| pixel.distance > 0.0).count();
        Ok(Self { view: view.clone(), landings: view.gpu().buffer("landings", view.pixel_count())?, count })
    }

    /// Draws the directions, casts the rays and stores their hits. Returns the milliseconds of all that.
    pub fn time(&self) -> Result<f64> {
        let gpu = self.view.gpu();
        gpu.run(&[Pass::clear("clear", &self.landings)])?;
        gpu.time(&[self.view.pixel_pass("bounce", "bounce/cast.glsl").output("landings", &self.landings)])
    }

    /// Checks that the last timing stored a hit or miss for every ray. Tests the rays of about `pixels` pixels
    /// against every triangle, and returns how many agree with what was stored, and how many there were.
    pub fn check(&self, pixels: u32) -> Result<(usize, usize)> {
        let gpu = self.view.gpu();
        let landings = gpu.read(&self.landings)?;
        let stored = landings.iter().filter(|landing| landing.distance > 0.0).count();
        if stored != self.count {
            return Err(Error::Invalid(format!("{} rays stored {stored} results", self.count)));
        }

        let mut pixels = spread_pixels(self.view.size, pixels);
        pixels.retain(|&pixel| landings[pixel as usize].distance > 0.0);
        let agrees = |&(&pixel, &nearest): &(&u32, &f32)| {
            (landings[pixel as usize].distance - nearest).abs() <= 1e-3 * nearest + self.rounding()
        };
        let agreeing = pixels.iter().zip(&self.nearest_of_all(&pixels)?).filter(agrees).count();
        if (agreeing as f64) < (1.0 - MOST_DIFFERING) * pixels.len() as f64 {
            let checked = pixels.len();
            return Err(Error::Invalid(format!(
                "only {agreeing} of {checked} rays found the nearest triangle"
            )));
        }
        Ok((agreeing, pixels.len()))
    }

    /// What coordinates of this scene's size can be off by.
    fn rounding(&self) -> f32 {
        let bounds = self.view.world.gi_bounds;
        1e-6 * bounds.min.distance(bounds.max)
    }

    fn nearest_of_all(&self, pixels: &[u32]) -> Result<Vec<f32>> {
        let (gpu, triangles) = (self.view.gpu(), self.view.world.triangle_count());
        let nearest = gpu.upload("nearest", &vec![f32::INFINITY.to_bits(); pixels.len()])?;
        let pass = Pass::new("search", "bounce/search.glsl")
            .with(&self.view)
            .value("triangle_count", triangles)
            .define("TRIANGLES_PER_THREAD", TRIANGLES_PER_THREAD)
            .input("pixels", &gpu.upload("pixels", pixels)?)
            .value("ray_count", pixels.len() as u32)
            .output("nearest", &nearest);
        gpu.run_in_slices(&pass, pixels.len() as u32 * triangles.div_ceil(TRIANGLES_PER_THREAD), 1 << 18)?;
        Ok(gpu.read(&nearest)?.into_iter().map(f32::from_bits).collect())
    }
}
