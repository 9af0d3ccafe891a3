//! Immediate Radiosity: form factors between voxels are computed once, and each frame is one Jacobi step.

pub mod export;
mod figures;
mod form_factors;
mod memory;
mod relight;
mod settings;

use std::rc::Rc;

use crate::gpu::Buffer;
use crate::method::{Column, DebugView, Frames, GiBuffer, Technique};
use crate::parameter::Preset;
use crate::voxels::{Grid, Solid, Tracer, Traversal, Volume, views};
use crate::{Result, SceneSize, View, World};
use form_factors::FormFactors;
use settings::{BuildSettings, FrameSettings, Volumes};

pub struct Radiosity {
    settings: BuildSettings,
    grid: Grid,
    solids: Buffer<Solid>,
    form_factors: FormFactors,
    /// Diffuse frames need no dense volume of the build's.
    tracer: Option<Tracer>,
    _spare_capacity: Vec<Buffer<u32>>,
}

fn voxelize(world: &World, settings: &BuildSettings, traversal: Traversal) -> Result<Tracer> {
    let grid = Grid::around(world.gi_bounds, settings.voxels);
    let volume = Volume::new(world, grid, settings.voxelizer, settings.normals)?;
    Tracer::new(&world.gpu, volume, traversal, settings.jfa_neighbours, settings.sdf_step)
}

impl Technique for Radiosity {
    const NAME: &str = "radiosity";
    const SUMMARY: &str = "Immediate Radiosity: a precomputed matrix between voxels, one bounce a frame";
    const SHARED_SHADERS: &[&str] = &["voxels", "spmv", "scan", "specular", "rest"];
    const COLUMNS: &[Column] = figures::COLUMNS;
    const VIEWS: &[DebugView] = &[
        DebugView { name: "diffuse", meaning: "The diffuse part of `gi`", is_radiance: true },
        DebugView { name: "specular", meaning: "The specular part of `gi`", is_radiance: true },
        views::VIEWS[0],
        views::VIEWS[1],
        views::VIEWS[2],
    ];

    type BuildSettings = BuildSettings;
    type FrameSettings = FrameSettings;

    fn build(world: &World, settings: BuildSettings, seed: u32) -> Result<Self> {
        let tracer = voxelize(world, &settings, settings.traversal)?;
        let (grid, solids) = (tracer.volume.grid, tracer.volume.solids.clone());
        Ok(Self {
            _spare_capacity: memory::reserve(&world.gpu, solids.count() as u64, &settings)?,
            form_factors: FormFactors::new(world, &tracer, &settings, seed)?,
            tracer: (world.is_glossy() || settings.volumes == Volumes::Kept).then_some(tracer),
            settings,
            grid,
            solids,
        })
    }

    fn start(
        self: Rc<Self>,
        view: &View,
        gi: &GiBuffer,
        settings: FrameSettings,
        seed: u32,
    ) -> Result<Box<dyn Frames>> {
        Ok(Box::new(relight::Relight::new(self, view, gi, settings, seed)?))
    }

    fn presets() -> Vec<Preset> {
        vec![settings::published()]
    }

    fn estimate_bytes(size: &SceneSize, _: u64, settings: BuildSettings, _: FrameSettings) -> u64 {
        memory::estimate_bytes(size, &settings)
    }
}
