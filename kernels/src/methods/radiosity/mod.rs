//! Immediate Radiosity: form factors between voxels are computed once, and each frame is one Jacobi step.

pub mod export;
mod form_factors;
mod relight;

use std::rc::Rc;

use crate::gpu::Buffer;
use crate::method::{Frames, GiBuffer, Technique};
use crate::spmv::{MAX_SAMPLES, Storage};
use crate::voxels::{Grid, MAX_VOXELS, Neighbours, NormalEncoding, Solid, Volume};
use crate::{Result, SceneSize, View, World, choices, parameters};
use form_factors::FormFactors;

choices! {
    pub enum Traversal { Dda = "dda", Sdf = "sdf" }
}

choices! {
    pub enum SdfStep { Safe = "safe", Raw = "raw" }
}

parameters! {
    pub struct BuildSettings {
        /// N: voxels along the longest side of the scene.
        voxels: u32 = 128, 2..=MAX_VOXELS;
        /// R: rays from each solid voxel, which bounds the entries of its row.
        rays: u32 = 256, 1..=MAX_SAMPLES;
        /// How a voxel's normal is stored in its one byte.
        normals: NormalEncoding = NormalEncoding::Octahedral;
        /// How the matrix's rays cross the volume: voxel by voxel, or in steps from a distance field.
        traversal: Traversal = Traversal::Dda;
        /// With `sdf`: step by the field less a voxel's diagonal and finish by DDA, or by the field as it is.
        sdf_step: SdfStep = SdfStep::Safe;
        /// With `sdf`: the neighbours that each round of jump flooding looks at.
        jfa_neighbours: Neighbours = Neighbours::All;
        /// The matrix's layout and product: sorted and merged, or the article's fixed rows.
        storage: Storage = Storage::Packed;
    }
}

parameters! {
    pub struct FrameSettings {
        /// λ: scales each Jacobi step. Below 1 it only removes light.
        lambda: f64 = 1.0, 0.0..=1.0;
    }
}

/// All that frames need. The dense volumes serve only the build, and are gone.
pub struct Radiosity {
    grid: Grid,
    normals: NormalEncoding,
    solids: Buffer<Solid>,
    form_factors: FormFactors,
}

impl Technique for Radiosity {
    const NAME: &str = "radiosity";
    const SUMMARY: &str = "Immediate Radiosity: a precomputed matrix between voxels, one bounce a frame";
    const SHARED_SHADERS: &[&str] = &["voxels", "spmv", "scan"];

    type BuildSettings = BuildSettings;
    type FrameSettings = FrameSettings;

    fn build(world: &World, settings: BuildSettings, seed: u32) -> Result<Self> {
        let volume = Volume::new(world, Grid::around(world.gi_bounds, settings.voxels), settings.normals)?;
        let form_factors = FormFactors::new(&world.gpu, &volume, &settings, seed)?;
        Ok(Self { grid: volume.grid, normals: volume.normals, solids: volume.solids, form_factors })
    }

    fn start(
        self: Rc<Self>,
        view: &View,
        gi: &GiBuffer,
        settings: FrameSettings,
        _: u32,
    ) -> Result<Box<dyn Frames>> {
        Ok(Box::new(relight::Relight::new(self, view, gi, settings.lambda as f32)?))
    }

    fn estimate_bytes(size: &SceneSize, _: u64, settings: BuildSettings, _: FrameSettings) -> u64 {
        let grid = Grid::around(size.gi_bounds, settings.voxels);
        let voxels = f64::from(grid.voxel_count());
        let solids = (size.projected_area / f64::from(grid.voxel_size).powi(2)).min(voxels);
        // About half the rays make an entry, of half the size.
        let ray_bytes = if settings.storage == Storage::Rows { 8.0 } else { 2.0 };
        (8.0 * voxels + solids * (88.0 + ray_bytes * f64::from(settings.rays))) as u64
    }
}
