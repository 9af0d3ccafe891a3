//! A frame's rays: their grid over the image, and what is kept of each between passes.

use glam::{UVec2, Vec3};

use super::settings::{Directions, Settings};
use crate::gpu::{Bind, Buffer, Gpu, Pass};
use crate::{Result, gpu_struct};

/// The side of a patch, as a power of two. Within one, a square of rays is a run of the R2 sequence.
const PATCH_BITS: u32 = 6;

gpu_struct! {
    pub struct Ray {
        /// From its hit, without what the cache's cells add.
        light: UVec2,
        albedo: u32,
        /// Its length, above its bin in the top cascade.
        reach: u32,
    }
}

gpu_struct! {
    /// Where a first ray hit.
    pub struct RayEnd { position: Vec3, normal: u32 }
}

pub fn estimate_bytes(settings: &Settings, pixels: u64) -> u64 {
    let further_bytes =
        if settings.has_second_rays() { 20.0 + 24.0 * settings.second_ray_share } else { 0.0 };
    ((24.0 + further_bytes) * pixels as f64) as u64 / u64::from(settings.pixels_per_ray.unwrap_or(2))
}

/// The pixels that share a ray, where probes lie this many pixels apart. A probe of a few pixels needs them all.
pub fn block(settings: &Settings, probe_pixels: f64) -> UVec2 {
    block_of(settings.pixels_per_ray.unwrap_or(if probe_pixels < 3.0 { 1 } else { 2 }))
}

/// The squarest block of this many pixels.
fn block_of(pixels: u32) -> UVec2 {
    let height = (1..=pixels.isqrt()).rfind(|&height| pixels.is_multiple_of(height)).unwrap_or(1);
    UVec2::new(pixels / height, height)
}

pub struct Rays {
    pub block: UVec2,
    patches_across: u32,
    /// With those that lie beyond the image or in the sky.
    pub first_count: u32,
    pub second_room: u32,
    /// The first rays, and then the second.
    rays: Buffer<Ray>,
    pub ends: Buffer<RayEnd>,
    /// For each first ray, its pixel's probes at two levels.
    pub own_handles: Buffer<UVec2>,
    /// For each ray, the cache's probe or cell at its hit.
    pub cache_handles: Buffer<u32>,
    /// For each second ray, the first ray that it continues.
    continued: Buffer<u32>,
    /// For each first ray, its number among its probe's.
    ranks: Buffer<u32>,
}

impl Rays {
    /// `cache_capacity` is the most probes or cells that first rays can hit.
    pub fn new(
        gpu: &Gpu,
        image_size: UVec2,
        settings: &Settings,
        block: UVec2,
        cache_capacity: u32,
    ) -> Result<Self> {
        let patches = (image_size + (block << PATCH_BITS) - 1) / (block << PATCH_BITS);
        let first = (patches.element_product() as usize) << (2 * PATCH_BITS);
        // A low-discrepancy sequence chooses the rays that go on, so their number strays by far less than a patch.
        let chosen = (first as f64 * settings.second_ray_share) as usize + (1 << (2 * PATCH_BITS));
        let ended = if settings.has_second_rays() { first } else { 0 };
        let second = ended.min(chosen + cache_capacity as usize);
        Ok(Self {
            block,
            patches_across: patches.x,
            first_count: first as u32,
            second_room: second as u32,
            rays: gpu.buffer("rays", first + second)?,
            own_handles: gpu.buffer("own_handles", first)?,
            ends: gpu.buffer("ends", ended)?,
            cache_handles: gpu
                .buffer("cache_handles", ended + if settings.has_cells() { second } else { 0 })?,
            continued: gpu.buffer("continued", second)?,
            ranks: gpu
                .buffer("ranks", if settings.directions == Directions::Hierarchical { first } else { 0 })?,
        })
    }
}

impl Bind for Rays {
    fn bind(&self, pass: Pass) -> Pass {
        pass.define("PATCH_BITS", PATCH_BITS)
            .define("BLOCK", format_args!("uvec2({}, {})", self.block.x, self.block.y))
            .value("patches_across", self.patches_across)
            .value("first_ray_count", self.first_count)
            .value("second_ray_room", self.second_room)
            .output("rays", &self.rays)
            .output("own_handles", &self.own_handles)
            .output("ends", &self.ends)
            .output("cache_handles", &self.cache_handles)
            .output("continued", &self.continued)
            .output("ranks", &self.ranks)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_block_has_exactly_its_pixels() {
        assert_eq!(
            [1, 2, 4, 7, 12].map(|pixels| block_of(pixels).to_array()),
            [[1, 1], [2, 1], [2, 2], [7, 1], [4, 3]]
        );
    }
}
