//! Runs kernels that visit every piece of every triangle in a grid: those that include `fragments.glsl`.

use super::{Grid, Voxelizer};
use crate::gpu::{Buffer, Pass};
use crate::scan::scan;
use crate::{Result, World};

const SUBMISSION_TILES: u32 = 1 << 22;

pub struct Fragments<'a> {
    world: &'a World,
    /// Of the passes.
    name: &'static str,
    grid: Grid,
    voxelizer: Voxelizer,
    first_tiles: Buffer<u32>,
    tiles: u32,
}

impl<'a> Fragments<'a> {
    pub fn new(world: &'a World, name: &'static str, grid: Grid, voxelizer: Voxelizer) -> Result<Self> {
        let first_tiles = world.gpu.buffer("first_tiles", world.triangle_count() as usize)?;
        let mut fragments = Self { world, name, grid, voxelizer, first_tiles, tiles: 0 };
        world.gpu.run(&[fragments.pass("voxels/count_tiles.glsl").threads(world.triangle_count())])?;
        fragments.tiles = scan(&world.gpu, name, &fragments.first_tiles)?;
        Ok(fragments)
    }

    fn pass(&self, shader: &'static str) -> Pass {
        Pass::new(self.name, shader)
            .with(self.world)
            .value("grid", self.grid)
            .output("first_tiles", &self.first_tiles)
    }

    /// `bind` gives the kernel its own arguments.
    pub fn visit(&self, shader: &'static str, bind: impl FnOnce(Pass) -> Pass) -> Result<()> {
        let pass = bind(self.pass(shader))
            .flag("SAMPLED", self.voxelizer == Voxelizer::Sampled)
            .value("triangle_count", self.world.triangle_count());
        self.world.gpu.run_in_slices(&pass, self.tiles, SUBMISSION_TILES)
    }
}
