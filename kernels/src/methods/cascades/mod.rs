//! Split Radiance Cascades: each pixel's ray is split by its length among sparse, hashed probes.

mod frame;
mod lod;
mod pool;

use std::rc::Rc;

use crate::gpu::Feature;
use crate::method::{Frames, GiBuffer, Technique};
use crate::{Result, SceneSize, View, World, choices, parameters};

choices! {
    pub enum Bounces { One = "one", Two = "two", Infinite = "infinite" }
}

choices! {
    pub enum MergeWeight { Direction = "direction", Probe = "probe" }
}

choices! {
    pub enum SparseBins { Fade = "fade", Keep = "keep" }
}

parameters! {
    pub struct Settings {
        /// Cascades of probes. Each has twice the spacing, four times the directions and four times the reach of the last.
        cascades: u32 = 4, 1..=6;
        /// Added to each point's level of detail: +1 doubles the spacing, for about a quarter of the probes.
        lod_bias: f64 = 0.0, -4.0..=4.0;
        /// The outer share of each level's band in which the next level is filled too, and blended in.
        lod_overlap: f64 = 0.1, 0.0..=1.0;
        /// Where the finest level ends, in probe spacings. By default, what puts probes 5 to 9 pixels apart, but at least 32.
        lod_radius: Option<f64> = None, 4.0..=1000.0;
        /// The finest level's probe spacing, in scene units. By default it follows the median depth in view.
        spacing: Option<f64> = None, 1e-9..=1e9;
        /// The share of a direction bin's sums that a frame passes on to the next.
        history: f64 = 0.97, 0.0..=1.0;
        /// The same for the probes that cache light at ray hits. Each further bounce has to wait for them.
        cache_history: f64 = 0.5, 0.0..=1.0;
        /// Bins with two rays or fewer: fade by `history`, or keep them whole, and with them any stale light.
        sparse_bins: SparseBins = SparseBins::Fade;
        /// Bounces of `gi`. More than one takes a second ray for each pixel.
        bounces: Bounces = Bounces::Infinite;
        /// Whether surfaces that face different ways keep separate probes.
        sided_probes: bool = true;
        /// Whose deposits weigh an upper probe in the merge: those in the direction being merged, or the whole probe's.
        merge_weight: MergeWeight = MergeWeight::Direction;
    }
}

pub struct Cascades;

impl Technique for Cascades {
    const NAME: &str = "cascades";
    const SUMMARY: &str = "Split Radiance Cascades: sparse probes filled by one ray a pixel, with history";

    type BuildSettings = ();
    type FrameSettings = Settings;

    fn build(world: &World, _: (), _: u32) -> Result<Self> {
        world.gpu.require(Feature::Atomics64).map(|()| Self)
    }

    fn start(
        self: Rc<Self>,
        view: &View,
        gi: &GiBuffer,
        settings: Settings,
        seed: u32,
    ) -> Result<Box<dyn Frames>> {
        Ok(Box::new(frame::Probes::new(view, gi, settings, seed)?))
    }

    fn estimate_bytes(_: &SceneSize, pixels: u64, _: (), settings: Settings) -> u64 {
        // A probe for every 20 pixels, and a third as many in each further cascade.
        let probes = pixels as f64 / 20.0 / 4f64.powf(settings.lod_bias);
        let probes = |cascade: u32| (probes / 3f64.powi(cascade as i32)).max(16.0) as u64;
        let pool_bytes: u64 =
            (0..settings.cascades).map(|cascade| probes(cascade) * pool::probe_bytes(cascade)).sum();
        pool_bytes + pixels * size_of::<frame::Rays>() as u64
    }
}
