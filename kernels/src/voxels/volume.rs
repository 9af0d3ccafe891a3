//! Voxelization: from triangles to a volume of texels, the list of solid voxels and its reverse map.

use glam::Vec3;

use super::{Fragments, Grid};
use crate::gpu::{Bind, Buffer, Feature, Pass};
use crate::scan::scan;
use crate::{Result, World, choices, gpu_struct};

choices! {
    /// In the order of `texel.glsl`.
    pub enum NormalEncoding { Axis6 = "axis6", Axis26 = "axis26", Octahedral = "octahedral" }
}

choices! {
    pub enum Voxelizer { Conservative = "conservative", Sampled = "sampled" }
}

impl Bind for NormalEncoding {
    fn bind(&self, pass: Pass) -> Pass {
        pass.define("NORMAL_ENCODING", *self as u32)
    }
}

gpu_struct! {
    pub struct Solid {
        /// A point of the surface inside the voxel, from which rays can start.
        position: Vec3,
        /// Packed, below a bit that says whether the surface is parallel to a face of the voxel.
        cell: u32,
        emission: Vec3,
        texel: u32,
    }
}

gpu_struct! {
    /// A solid voxel's fragments, summed in fixed point.
    struct Tally {
        /// The deciding fragment's rank, above its triangle.
        winner: u64,
        area: u64,
        red: u64,
        green: u64,
        blue: u64,
        normal_x: u64,
        normal_y: u64,
        normal_z: u64,
        emitted_red: u64,
        emitted_green: u64,
        emitted_blue: u64,
    }
}

/// Leaves room for 2^19 layers of surface in one voxel.
const FIXED_POINT_ONE: &str = "exp2(44.0)";

pub struct Volume {
    pub grid: Grid,
    pub normals: NormalEncoding,
    /// In Morton order.
    pub solids: Buffer<Solid>,
    texels: Buffer<u32>,
    /// For a solid voxel, its index in `solids`.
    pub(super) reverse_map: Buffer<u32>,
}

impl Volume {
    pub fn new(world: &World, grid: Grid, voxelizer: Voxelizer, normals: NormalEncoding) -> Result<Self> {
        let gpu = &world.gpu;
        gpu.require(Feature::Atomics64)?;
        let texels = gpu.buffer("volume", grid.voxel_count() as usize)?;
        let reverse_map = gpu.buffer("reverse_map", grid.voxel_count() as usize)?;
        let pass =
            |name, shader| Pass::new(name, shader).value("grid", grid).output("reverse_map", &reverse_map);

        let fragments = Fragments::new(world, "voxelize", grid, voxelizer)?;
        fragments.visit("voxels/mark.glsl", |pass| pass.output("reverse_map", &reverse_map))?;

        let bricks = grid.size.max_element().div_ceil(4).next_power_of_two().pow(3);
        let first_solids = gpu.buffer::<u32>("first_solids", bricks as usize)?;
        let compact =
            pass("solid_list", "voxels/compact.glsl").output("first_solids", &first_solids).threads(bricks);
        gpu.run(&[compact.clone().flag("NUMBERING", false)])?;
        let solid_count = scan(gpu, "solid_list", &first_solids)?;
        let solids = gpu.buffer("solids", solid_count as usize)?;
        gpu.run(&[compact.flag("NUMBERING", true).output("solids", &solids)])?;

        let tallies = gpu.buffer::<Tally>("tallies", solid_count as usize)?;
        let with_tallies = |pass: Pass| {
            pass.define("FIXED_POINT_ONE", FIXED_POINT_ONE)
                .value("emission_unit", world.brightest_emission().max(f32::MIN_POSITIVE))
                .output("tallies", &tallies)
                .output("solids", &solids)
        };
        for shader in ["voxels/elect.glsl", "voxels/tally.glsl"] {
            fragments.visit(shader, |pass| with_tallies(pass).output("reverse_map", &reverse_map))?;
        }
        let resolve =
            with_tallies(pass("voxelize", "voxels/resolve.glsl")).with(&normals).output("volume", &texels);
        gpu.run(&[resolve.threads(solid_count)])?;
        Ok(Self { grid, normals, solids, texels, reverse_map })
    }
}

impl Bind for Volume {
    fn bind(&self, pass: Pass) -> Pass {
        pass.with(&self.normals)
            .value("grid", self.grid)
            .input("solids", &self.solids)
            .gathered("volume", &self.texels)
            .gathered("reverse_map", &self.reverse_map)
    }
}
