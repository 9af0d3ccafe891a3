//! The distance from each voxel's centre to the nearest solid voxel's, by jump flooding (Rong and Tan, 2006).

use super::Volume;
use crate::gpu::{Buffer, Gpu, Pass};
use crate::{Result, choices};

choices! {
    /// Those that each round of the flood looks at: the 6 across faces, or all 26.
    pub enum Neighbours { Faces = "6", All = "26" }
}

/// In voxels. The flood can miss the nearest solid voxel, so a distance can be too large, but never too small.
pub fn distance_field(gpu: &Gpu, volume: &Volume, neighbours: Neighbours) -> Result<Buffer<f32>> {
    let voxels = volume.grid.voxel_count();
    let mut seeds = [gpu.buffer::<u32>("seeds", voxels as usize)?, gpu.buffer("seeds", voxels as usize)?];
    let rounds = volume.grid.size.max_element().ilog2() + 1;
    for round in 0..rounds {
        let pass = Pass::new("distance_field", "voxels/flood.glsl")
            .flag("FACES_ONLY", neighbours == Neighbours::Faces)
            .flag("FIRST_ROUND", round == 0)
            .flag("LAST_ROUND", round == rounds - 1)
            .with(volume)
            .value("jump", 1i32 << (rounds - 1 - round))
            .input("seeds", &seeds[0])
            .output("next_seeds", &seeds[1]);
        gpu.run(&[pass.bytes(8 * u64::from(voxels)).threads(voxels)])?;
        seeds.swap(0, 1);
    }
    Ok(seeds[0].cast())
}
