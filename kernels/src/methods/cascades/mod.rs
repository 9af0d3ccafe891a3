//! Split Radiance Cascades: each pixel's ray is split by its length among sparse, hashed probes.

mod figures;
mod frame;
mod lod;
mod pool;
mod rays;
mod settings;
mod views;

use std::rc::Rc;

use crate::gpu::Feature;
use crate::method::{Column, DebugView, Frames, GiBuffer, Technique};
use crate::parameter::Preset;
use crate::voxels::{Grid, Tracer, Traversal};
use crate::{Error, Result, SceneSize, View, World};
use settings::{BuildSettings, Proxy, Settings};

/// A ray keeps its bin in 15 bits.
const MAX_BINS: u64 = 1 << 15;

pub struct Cascades {
    proxy: Option<Tracer>,
}

impl Technique for Cascades {
    const NAME: &str = "cascades";
    const SUMMARY: &str = "Split Radiance Cascades: sparse probes filled by the pixels' rays, with history";
    const SHARED_SHADERS: &[&str] = &["voxels", "scan"];
    const COLUMNS: &[Column] = figures::COLUMNS;
    const VIEWS: &[DebugView] = &views::VIEWS;

    type BuildSettings = BuildSettings;
    type FrameSettings = Settings;

    fn build(world: &World, settings: BuildSettings, _: u32) -> Result<Self> {
        world.gpu.require(Feature::Atomics64)?;
        let traversal = match settings.proxy {
            Proxy::None => return Ok(Self { proxy: None }),
            Proxy::Voxels => Traversal::Octants,
            Proxy::Sdf => Traversal::Sdf,
        };
        Ok(Self { proxy: Some(Tracer::of_world(world, settings.proxy_voxels, traversal)?) })
    }

    fn start(
        self: Rc<Self>,
        view: &View,
        gi: &GiBuffer,
        settings: Settings,
        seed: u32,
    ) -> Result<Box<dyn Frames>> {
        let bins = settings.bins(settings.cascades - 1);
        if bins > MAX_BINS {
            return Err(Error::BeyondLimit(format!(
                "the top cascade would have {bins} bins, and can have {MAX_BINS}: lower `cascades` or `base_directions`"
            )));
        }
        Ok(Box::new(frame::Probes::new(self, view, gi, settings, seed)?))
    }

    fn presets() -> Vec<Preset> {
        settings::presets()
    }

    fn estimate_bytes(size: &SceneSize, pixels: u64, build: BuildSettings, settings: Settings) -> u64 {
        let voxel_bytes = match build.proxy {
            Proxy::None => 0,
            Proxy::Voxels => 8,
            Proxy::Sdf => 12,
        };
        voxel_bytes * u64::from(Grid::around(size.gi_bounds, build.proxy_voxels).voxel_count())
            + pool::estimate_bytes(&settings, pixels)
            + rays::estimate_bytes(&settings, pixels)
    }
}
