//! The cascades' parameters and presets.

use crate::gpu::{Bind, Pass};
use crate::parameter::{Preset, PresetValue};
use crate::voxels::MAX_VOXELS;
use crate::{choices, parameters};

choices! { pub enum Proxy { None = "none", Voxels = "voxels", Sdf = "sdf" } }
choices! { pub enum ProxyRays { Second = "second", All = "all" } }
choices! { pub enum Directions { R2 = "r2", Random = "random", Hierarchical = "hierarchical" } }
choices! { pub enum Hemisphere { Cosine = "cosine", Uniform = "uniform" } }
choices! { pub enum RayOrigin { Pixels = "pixels", Probes = "probes" } }
choices! { pub enum Bounces { One = "one", Two = "two", Infinite = "infinite" } }
choices! { pub enum BounceCache { Cells = "cells", Probes = "probes" } }
choices! { pub enum SparseBins { Fade = "fade", Keep = "keep" } }
choices! { pub enum EmptyBins { Above = "above", Missing = "missing" } }
choices! { pub enum Merge { Trilinear = "trilinear", Nearest = "nearest" } }
choices! { pub enum MergeWeight { Direction = "direction", Probe = "probe", None = "none" } }
choices! { pub enum MergeThreads { Bins = "bins", Probes = "probes" } }
choices! { pub enum Irradiance { Gradient = "gradient", Tiles = "tiles", Bins = "bins" } }

parameters! {
    pub struct BuildSettings {
        /// A cheaper stand-in for the triangles: voxels crossed with DDA's hits, or by their distance field.
        proxy: Proxy = Proxy::None;
        /// With a `proxy`: its voxels along the longest side of the scene.
        proxy_voxels: u32 = 256, 2..=MAX_VOXELS;
    }
}

parameters! {
    pub struct Settings {
        /// Cascades of probes. Each has twice the spacing, four times the directions and four times the reach of the last.
        cascades: u32 = 3, 1..=6;
        /// n, for 2n × n direction bins in cascade 0.
        base_directions: u32 = 2, 2..=16, powers_of_two;
        /// Multiplies the length of every interval. Longer ones blur less light across space, and leave more noise.
        interval_scale: f64 = 8.0, 0.01..=1000.0;
        /// The probes' spacing on screen at the far edge of a level's band. At its near edge it is twice that.
        probe_pixels: f64 = 7.0, 1.0..=64.0;
        /// Where the finest level ends, in probe spacings. By default what gives `probe_pixels`, but at least 32.
        lod_radius: Option<f64> = None, 4.0..=1000.0;
        /// The finest level's probe spacing, in scene units. By default it follows the median depth in view.
        spacing: Option<f64> = None, 1e-9..=1e9;
        /// Added to each point's level of detail: +1 doubles the spacing, for about a quarter of the probes.
        lod_bias: f64 = 0.0, -4.0..=4.0;
        /// The outer share of each level's band in which the next level is filled too, and blended in.
        lod_overlap: f64 = 0.1, 0.0..=1.0;
        /// Whether surfaces that face different ways keep separate probes.
        sided_probes: bool = true;
        /// With `sided_probes`: a pixel blends in a second side once its normal's next component is within this share of the first.
        side_overlap: f64 = 0.2, 0.0..=1.0;
        /// Pixel skipping: this many pixels take turns to cast one ray a frame. By default 2, or 1 where probes are under 3 pixels apart.
        pixels_per_ray: Option<u32> = None, 1..=64;
        /// The rays' sequence: R2 over the pixels; random; or R2 numbered down the cascade tree.
        directions: Directions = Directions::R2;
        /// How rays spread over the hemisphere. With `cosine`, a bin's rays give its exact weight.
        hemisphere: Hemisphere = Hemisphere::Cosine;
        /// In a scene with emitters, the share of rays that aim at one. Some other settings rule it out: see the method's page.
        emitter_ray_share: f64 = 0.125, 0.0..=0.5;
        /// Where first rays start: on the pixel's surface, or at its probe's centre and in all directions.
        ray_origin: RayOrigin = RayOrigin::Pixels;
        /// Whether a first ray marches across the G-buffer, and is traced only if it hits nothing there.
        screen_first: bool = false;
        /// With a `proxy`: the rays that go through it.
        proxy_rays: ProxyRays = ProxyRays::Second;
        /// The share of a direction bin's sums that a frame passes on to the next.
        history: f64 = 0.97, 0.0..=1.0;
        /// Bins with two rays or fewer: fade by `history`, or keep them whole, and with them any stale light.
        sparse_bins: SparseBins = SparseBins::Fade;
        /// The frames for which a probe outlives its last pixel.
        lifetime: u32 = 1, 1..=10_000;
        /// Bounces of `gi`. More than one takes second rays, from the hits of the first.
        bounces: Bounces = Bounces::Infinite;
        /// What keeps the light at ray hits: cells with one value each, or probes with cascades of their own.
        bounce_cache: BounceCache = BounceCache::Cells;
        /// The share of first rays that go on. A cell or probe of the cache that none of those hit gets one more.
        second_ray_share: f64 = 0.05, 0.0..=1.0;
        /// The levels of detail by which the cache is coarser than the probes in view.
        cache_levels: u32 = 2, 0..=6;
        /// The cache's `history`. Each further bounce has to wait for it.
        cache_history: f64 = 0.5, 0.0..=1.0;
        /// The frames for which a probe or cell of the cache outlives its last hit.
        cache_lifetime: u32 = 10, 1..=10_000;
        /// With `cells` and infinite bounces: how often in a frame light crosses the second rays, for a bounce each time.
        cache_rounds: u32 = 3, 1..=16;
        /// Whether a group of threads adds each ray's light with one atomic operation, in place of four.
        combine_deposits: bool = true;
        /// The upper probes that a bin merges with: the eight around it, or the one that contains it.
        merge: Merge = Merge::Trilinear;
        /// What weighs a probe besides distance: its rays in the direction being merged, all its rays, or nothing.
        merge_weight: MergeWeight = MergeWeight::Direction;
        /// A thread for every four bins, whose group shares the probe's neighbours, or one thread for each probe.
        merge_threads: MergeThreads = MergeThreads::Bins;
        /// A bin that has no ray takes the light above it, or is left out.
        empty_bins: EmptyBins = EmptyBins::Above;
        /// What a pixel reads of a probe: one value and its change with the normal, an octahedral tile, or every bin.
        irradiance: Irradiance = Irradiance::Gradient;
        /// Cascade -1: pixels keep the rays that end within a quarter of the first interval.
        pixel_cascade: bool = false;
        /// With `pbr`: whether a lobe gets the light of its own directions. If not, it reflects as if fully rough.
        rough_specular: bool = true;
    }
}

impl Settings {
    pub fn has_second_rays(&self) -> bool {
        self.bounces != Bounces::One
    }

    pub fn has_cells(&self) -> bool {
        self.has_second_rays() && self.bounce_cache == BounceCache::Cells
    }

    /// Aimed rays count for little, so every sum on their way to the pixel has to go by rays, not by bins.
    pub fn aims_first_rays(&self) -> bool {
        self.emitter_ray_share > 0.0
            && (self.hemisphere, self.ray_origin) == (Hemisphere::Cosine, RayOrigin::Pixels)
            && (self.merge_weight, self.irradiance) == (MergeWeight::Direction, Irradiance::Gradient)
            && !(self.screen_first || self.pixel_cascade)
    }

    pub fn aims_second_rays(&self) -> bool {
        self.emitter_ray_share > 0.0 && self.has_cells()
    }

    /// The rounds of a frame. With two bounces all would give the same.
    pub fn rounds(&self) -> u32 {
        if self.bounces == Bounces::Infinite { self.cache_rounds } else { 1 }
    }

    /// The direction bins of a probe.
    pub fn bins(&self, cascade: u32) -> u64 {
        (2 * u64::from(self.base_directions).pow(2)) << (2 * cascade)
    }
}

impl Bind for Settings {
    fn bind(&self, pass: Pass) -> Pass {
        let from_probes = self.ray_origin == RayOrigin::Probes;
        pass.define("CASCADES", self.cascades)
            .define("BASE_BITS", self.base_directions.ilog2())
            .flag("SIDED_PROBES", self.sided_probes)
            .flag("FROM_PROBES", from_probes)
            .flag("COSINE_RAYS", self.hemisphere == Hemisphere::Cosine && !from_probes)
            .flag("SCREEN_FIRST", self.screen_first)
            .flag("SECOND_RAY", self.has_second_rays())
            .flag("CACHE_CELLS", self.bounce_cache == BounceCache::Cells)
            .flag("COMBINE_DEPOSITS", self.combine_deposits)
            .flag("PIXEL_CASCADE", self.pixel_cascade)
            .flag("ROUGH_SPECULAR", self.rough_specular)
            .choice("DIRECTIONS", self.directions)
            .choice("BOUNCES", self.bounces)
            .choice("SPARSE_BINS", self.sparse_bins)
            .choice("EMPTY_BINS", self.empty_bins)
            .choice("MERGE", self.merge)
            .choice("MERGE_WEIGHT", self.merge_weight)
            .choice("MERGE_THREADS", self.merge_threads)
            .choice("IRRADIANCE", self.irradiance)
            .value("emitter_ray_share", self.emitter_ray_share as f32)
            .value("side_overlap", self.side_overlap as f32)
            .value("history", self.history as f32)
            .value("lifetime", self.lifetime)
            .value("second_ray_share", self.second_ray_share as f32)
            .value("cache_levels", self.cache_levels)
            .value("cache_history", self.cache_history as f32)
            .value("cache_lifetime", self.cache_lifetime)
            .value("cache_rounds", self.rounds())
    }
}

/// What the article and its paper agree on, with the one that says so.
fn original(source: &'static str) -> Vec<PresetValue> {
    vec![
        PresetValue::new("cascades", 4, "article"),
        PresetValue::new("base_directions", 4, source),
        PresetValue::new("interval_scale", 1.0, source),
        PresetValue::new("probe_pixels", 4.68, "paper: a radius of 200 spacings, at 1080 lines and 60°"),
        PresetValue::new("sided_probes", false, source),
        PresetValue::new("pixels_per_ray", 1, source),
        PresetValue::new("hemisphere", Hemisphere::Uniform, source),
        PresetValue::new("emitter_ray_share", 0.0, source),
        PresetValue::new("history", 0.97, "paper"),
        PresetValue::new("bounce_cache", BounceCache::Probes, source),
        PresetValue::new("second_ray_share", 1.0, source),
        PresetValue::new("cache_levels", 2, source),
        PresetValue::new("cache_history", 0.97, "paper"),
        PresetValue::new("cache_lifetime", 10, "paper"),
        PresetValue::new("combine_deposits", false, source),
        PresetValue::new("merge_weight", MergeWeight::Probe, source),
        PresetValue::new("empty_bins", EmptyBins::Missing, source),
    ]
}

pub fn presets() -> Vec<Preset> {
    let published = [
        PresetValue::new("lod_overlap", 1.0, "article"),
        PresetValue::new("directions", Directions::Random, "article"),
        PresetValue::new("merge_threads", MergeThreads::Probes, "article"),
        PresetValue::new("irradiance", Irradiance::Bins, "article"),
        PresetValue::new("rough_specular", false, "article"),
    ];
    let paper = [
        PresetValue::new("lod_overlap", 0.1, "paper"),
        PresetValue::new("directions", Directions::Hierarchical, "paper"),
        PresetValue::new("sparse_bins", SparseBins::Keep, "paper"),
        PresetValue::new("irradiance", Irradiance::Tiles, "paper"),
    ];
    vec![
        Preset { name: "published", values: [original("article"), published.to_vec()].concat() },
        Preset { name: "paper", values: [original("paper"), paper.to_vec()].concat() },
    ]
}
