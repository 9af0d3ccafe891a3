//! The scene's triangles, cut along the base grid, and the rays that start on them.

use glam::Vec2;

use super::layout::Layout;
use crate::gpu::{Bind, Buffer, Pass, Role};
use crate::scan::scan;
use crate::voxels::{Fragments, Grid, Voxelizer};
use crate::{Result, World, gpu_struct};

/// Keeps a submission far below the two seconds after which Windows resets a GPU.
pub const SUBMISSION_RAYS: u32 = 1 << 22;

gpu_struct! {
    /// A part of a triangle that lies in one base cell.
    pub struct Shard {
        /// Its corners, as the weights of the triangle's second and third.
        a: Vec2,
        b: Vec2,
        c: Vec2,
        triangle: u32,
        /// Seeds its rays.
        name: u32,
        /// In base cells.
        area: f32,
        span: f32,
    }
}

pub struct Shards {
    pub grid: Grid,
    pub shards: Buffer<Shard>,
    pub seed: u32,
}

impl Shards {
    pub fn new(world: &World, grid: Grid, seed: u32) -> Result<Self> {
        let fragments = Fragments::new(world, "shatter", grid, Voxelizer::Conservative)?;
        let shatter = |room: u32| {
            let (shards, count) =
                (world.gpu.buffer("shards", room as usize)?, world.gpu.buffer::<u32>("count", 1)?);
            fragments.visit("methods/hierarchical/shatter.glsl", |pass| {
                pass.output("shards", &shards).output("shard_count", &count).value("shard_room", room)
            })?;
            Result::Ok((shards, world.gpu.read_one(&count, 0)?))
        };
        Ok(Self { grid, shards: shatter(shatter(0)?.1)?.0, seed })
    }

    /// About `per_patch` rays from every patch of a layout. Each `stream` has its own directions.
    pub fn rays(&self, world: &World, layout: &Layout, per_patch: f64, stream: u32) -> Result<Rays> {
        let first_rays = world.gpu.buffer("first_rays", 2 * self.shards.count())?;
        let allot = Pass::new("allot_rays", "methods/hierarchical/allot.glsl").with(world).with(layout);
        let allot = allot.gathered("shards", &self.shards).value("rays_per_patch", per_patch as f32);
        world.gpu.run(&[allot.output("first_rays", &first_rays).threads(first_rays.count() as u32)])?;
        let count = scan(&world.gpu, "allot_rays", &first_rays)?;
        Ok(Rays { shards: self.shards.clone(), first_rays, count, per_patch, stream, seed: self.seed })
    }
}

#[derive(Clone)]
pub struct Rays {
    shards: Buffer<Shard>,
    /// For each face of a shard.
    first_rays: Buffer<u32>,
    pub count: u32,
    per_patch: f64,
    stream: u32,
    seed: u32,
}

impl Rays {
    /// Runs a kernel with a thread for each ray.
    pub fn cast(&self, world: &World, pass: Pass) -> Result<()> {
        world.gpu.run_in_slices(&pass.with(world).with(self).role(Role::Trace), self.count, SUBMISSION_RAYS)
    }
}

impl Bind for Rays {
    fn bind(&self, pass: Pass) -> Pass {
        pass.define("STREAM", self.stream)
            .value("seed", self.seed)
            .value("ray_count", self.count)
            .value("rays_per_patch", self.per_patch as f32)
            .value("face_count", self.first_rays.count() as u32)
            .gathered("shards", &self.shards)
            .gathered("first_rays", &self.first_rays)
    }
}
