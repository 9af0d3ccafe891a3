//! Hierarchical radiosity: links between patches and their clusters are found once, and a frame casts no GI ray.

mod figures;
mod importance;
mod layout;
mod links;
mod relight;
mod rows;
mod shards;

use std::rc::Rc;

use crate::gpu::Feature;
use crate::method::{Column, DebugView, Frames, GiBuffer, Technique};
use crate::voxels::{MAX_VOXELS, Tracer, Traversal};
use crate::{Result, SceneSize, View, World, parameters};
use layout::Layout;
use rows::Rows;
use shards::Shards;

parameters! {
    pub struct BuildSettings {
        /// Each step doubles the patches, and every two steps double their rays.
        quality: f64 = 3.0, 0.0..=9.0;
        /// About how many patches to make. By default 8,192 × 2^`quality`.
        patch_budget: Option<u32> = None, 256..=1 << 24;
        /// Rays from a whole patch. By default 48 × 2^(`quality` / 2).
        patch_rays: Option<u32> = None, 16..=4096;
        /// Whether patches are smaller where surfaces are curved or close together, and larger in the open.
        adaptive_patches: bool = true;
        /// Whether patches leave out their parts that the scene's cameras cannot see, from anywhere on their paths and facing any way, in up to one bounce. With `adaptive_patches` they are also smaller where the cameras can.
        camera_importance: bool = true;
        /// A ray ends on the largest cluster whose side goes into its length this many times.
        source_reach: f64 = 1.5, 0.5..=1e6;
        /// A ray starts from a cluster if the cluster's side goes into its length this many times.
        receiver_reach: f64 = 3.0, 0.5..=1e6;
        /// How many halvings larger than its patches such a cluster is.
        receiver_levels: u32 = 1, 1..=4;
        /// Whether clusters keep patches apart that are under open sky, inside solids, or differ in their direct light in the first frame.
        split_clusters: bool = true;
        /// Whether a patch blends the light of the eight clusters around it, or takes that of its own.
        smooth_clusters: bool = true;
        /// With `pbr`: the voxels that specular rays cross, along the longest side of the scene.
        specular_voxels: u32 = 128, 2..=MAX_VOXELS;
    }
}

impl BuildSettings {
    fn patches(&self) -> f64 {
        self.patch_budget.map_or(8192.0 * self.quality.exp2(), f64::from)
    }

    /// So many paths from the cameras for each patch, if they are to be followed.
    fn looks(&self, world: &World, per_patch: f64) -> u32 {
        let follows_cameras = self.camera_importance && !world.viewpoints.is_empty();
        if follows_cameras { (per_patch * self.patches()) as u32 } else { 0 }
    }

    fn rays(&self) -> f64 {
        self.patch_rays.map_or(48.0 * (self.quality / 2.0).exp2(), f64::from)
    }
}

parameters! {
    pub struct FrameSettings {
        /// Whether each bounce overshoots by what the scene's reflectivity predicts. If not, it is a Jacobi step.
        accelerate: bool = true;
        /// With `pbr`: GGX rays through the voxels from each pixel. 0 leaves specular indirect light out.
        specular_rays: u32 = 4, 0..=32;
    }
}

pub struct Hierarchical {
    layout: Layout,
    rows: Rows,
    /// For specular rays.
    tracer: Option<Tracer>,
}

impl Technique for Hierarchical {
    const NAME: &str = "hierarchical";
    const SUMMARY: &str =
        "Hierarchical radiosity: precomputed links between surface patches and their clusters";
    const SHARED_SHADERS: &[&str] = &["voxels", "scan", "specular", "spmv", "rest"];
    const COLUMNS: &[Column] = figures::COLUMNS;
    const VIEWS: &[DebugView] =
        &[DebugView { name: "patches", meaning: "A colour for each patch", is_radiance: false }];

    type BuildSettings = BuildSettings;
    type FrameSettings = FrameSettings;

    fn build(world: &World, settings: BuildSettings, seed: u32) -> Result<Self> {
        world.gpu.require(Feature::Atomics64)?;
        let shards = Shards::new(world, layout::base_grid(world, &settings), seed)?;
        let mut layout = Layout::new(world, &shards, &settings)?;
        let links = links::find(world, &shards, &mut layout, &settings)?;
        let rows = Rows::new(world, &layout, links)?;
        let voxelize = || Tracer::of_world(world, settings.specular_voxels, Traversal::Octants);
        Ok(Self { layout, rows, tracer: world.is_glossy().then(voxelize).transpose()? })
    }

    fn start(
        self: Rc<Self>,
        view: &View,
        gi: &GiBuffer,
        settings: FrameSettings,
        seed: u32,
    ) -> Result<Box<dyn Frames>> {
        Ok(Box::new(relight::Relight::new(self, view, gi, &settings, seed)?))
    }

    fn estimate_bytes(_: &SceneSize, _: u64, settings: BuildSettings, _: FrameSettings) -> u64 {
        (settings.patches() * (110.0 + 4.0 * links::likely_links_per_patch(&settings))) as u64
    }
}
