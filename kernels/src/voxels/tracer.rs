//! A volume with what speeds rays through it. Kernels call `trace_voxels`.

use super::{Grid, Neighbours, NormalEncoding, Volume, Voxelizer, distance_field};
use crate::gpu::{Bind, Buffer, Gpu, Pass};
use crate::{Error, Result, World, choices};

choices! {
    pub enum Traversal { Octants = "octants", Dda = "dda", Sdf = "sdf" }
}

choices! {
    pub enum SdfStep { Safe = "safe", Raw = "raw" }
}

/// Of the cubes in `octants.glsl`.
const CUBE_SIZES: u32 = 8;

pub struct Tracer {
    pub volume: Volume,
    traversal: Traversal,
    field: Option<(Buffer<f32>, SdfStep)>,
}

impl Tracer {
    /// The whole of a world, with the most faithful settings.
    pub fn of_world(world: &World, voxels: u32, traversal: Traversal) -> Result<Self> {
        let grid = Grid::around(world.gi_bounds, voxels);
        let volume = Volume::new(world, grid, Voxelizer::Conservative, NormalEncoding::Octahedral)?;
        Self::new(&world.gpu, volume, traversal, Neighbours::All, SdfStep::Safe)
    }

    pub fn new(
        gpu: &Gpu,
        volume: Volume,
        traversal: Traversal,
        neighbours: Neighbours,
        step: SdfStep,
    ) -> Result<Self> {
        if traversal == Traversal::Octants {
            grow_cubes(gpu, &volume)?;
        }
        let field =
            (traversal == Traversal::Sdf).then(|| distance_field(gpu, &volume, neighbours)).transpose()?;
        Ok(Self { volume, traversal, field: field.map(|field| (field, step)) })
    }
}

/// Turns the reverse map into the octant field.
fn grow_cubes(gpu: &Gpu, volume: &Volume) -> Result<()> {
    let count = volume.solids.count();
    if count > 1 << 24 {
        return Err(Error::BeyondLimit(format!(
            "the `octants` traversal takes 2^24 solid voxels, not {count}"
        )));
    }
    let pass = Pass::new("octant_field", "voxels/grow_cubes.glsl")
        .with(volume)
        .output("octants", &volume.reverse_map);
    let pass = pass.threads(volume.grid.voxel_count());
    (0..CUBE_SIZES - 1).try_for_each(|size| gpu.run(&[pass.clone().value("size", size)]).map(drop))
}

impl Bind for Tracer {
    fn bind(&self, pass: Pass) -> Pass {
        let pass = pass
            .with(&self.volume)
            .define("OCTANTS", Traversal::Octants as u32)
            .define("SDF", Traversal::Sdf as u32)
            .define("TRAVERSAL", self.traversal as u32);
        match &self.field {
            Some((field, step)) => pass.flag("SAFE_STEP", *step == SdfStep::Safe).gathered("field", field),
            None => pass,
        }
    }
}
