//! Casts the patches' rays, and counts in a hash table how many join each pair of nodes.

use glam::{UVec2, UVec3, Vec3};

use super::BuildSettings;
use super::importance::look;
use super::layout::Layout;
use super::shards::{Rays, Shards};
use crate::gpu::{Bind, Buffer, Feature, Pass};
use crate::{Result, World, gpu_struct};

gpu_struct! {
    /// What the build learns of a node.
    struct Tally {
        /// The albedos at which rays met it, in fixed point, and their number.
        red_green: u64,
        blue_hits: u64,
        /// One of those rays, below its random priority.
        witness: u64,
        /// The rays that found what it sees, from front and from back faces; those that reached the sky; and
        /// those that went from a back face to a back face.
        scouts: UVec2,
        scouts_escaped: u32,
        scouts_buried: u32,
        /// Its own rays; those of them that met a patch; and those of these that it hands to a cluster.
        rays: u32,
        linked: u32,
        far: u32,
        /// Those that met a back face.
        behind: u32,
        /// The bits of the most direct light that a scout found.
        brightness: u32,
        padding: u32,
    }
}

gpu_struct! {
    /// Where the cameras' paths meet a patch: how far from its upper and its lower corner, and how often.
    struct Reach {
        low: UVec3,
        hits: u32,
        high: UVec3,
        padding: u32,
    }
}

/// Beyond the slots that hashes give: more than the longest run in `nodes.glsl`.
const SPARE_SLOTS: f64 = 128.0;

/// About as many keys as a buffer of 4 GiB holds.
const MAX_SLOTS: f64 = 5.3e8;

/// The largest table is tried before one that does not fit.
fn more_than(slots: f64) -> f64 {
    if slots < MAX_SLOTS { MAX_SLOTS.min(2.0 * slots) } else { 2.0 * slots }
}

pub fn likely_links_per_patch(settings: &BuildSettings) -> f64 {
    3.5 * settings.rays().sqrt()
}

/// The build's scratch memory. Nodes are named by their slots.
pub struct Links {
    pub rays: Rays,
    is_trimmed: bool,
    pub keys: Buffer<u64>,
    weights: Buffer<u32>,
    tallies: Buffer<Tally>,
    reaches: Buffer<Reach>,
    /// For each patch, the light from sky and emitters, summed over its rays.
    fixed_sums: Buffer<Vec3>,
}

impl Bind for Links {
    fn bind(&self, pass: Pass) -> Pass {
        pass.define("ALBEDO_UNIT", "1024.0")
            .value("is_trimmed", u32::from(self.is_trimmed))
            .value("link_slots", self.keys.count() as u32)
            .output("link_keys", &self.keys)
            .output("link_weights", &self.weights)
            .output("tallies", &self.tallies)
            .gathered_output("reaches", &self.reaches)
            .output("fixed_sums", &self.fixed_sums)
    }
}

/// Fills the layout's table of nodes too. A table that turns out too small is doubled, and the work done again.
pub fn find(world: &World, shards: &Shards, layout: &mut Layout, settings: &BuildSettings) -> Result<Links> {
    let gpu = &world.gpu;
    let scouts = shards.rays(world, layout, settings.rays() / 8.0, 1)?;
    let rays = shards.rays(world, layout, settings.rays(), 2)?;
    let looks = settings.looks(world, settings.rays() / 4.0);
    let mut slots = [2.5, 2.0 * likely_links_per_patch(settings)]
        .map(|each| (each * settings.patches() + SPARE_SLOTS).min(MAX_SLOTS));
    loop {
        let [node_slots, link_slots] = slots.map(|slots| slots as usize);
        layout.node_keys = gpu.buffer("node_keys", node_slots)?;
        let links = Links {
            rays: rays.clone(),
            is_trimmed: looks > 0,
            keys: gpu.buffer("link_keys", link_slots)?,
            weights: gpu.buffer("link_weights", link_slots)?,
            tallies: gpu.buffer("tallies", node_slots)?,
            reaches: gpu.buffer("reaches", node_slots)?,
            fixed_sums: gpu.buffer("fixed_sums", node_slots)?,
        };
        let overflows = gpu.buffer::<u32>("overflows", 2)?;
        let brightest = gpu.buffer::<u32>("brightest", 1)?;
        let pass = |name, shader| {
            Pass::new(name, shader)
                .with(&*layout)
                .with(&links)
                .value("source_reach", settings.source_reach as f32)
                .value("receiver_reach", settings.receiver_reach as f32)
                .value("receiver_levels", settings.receiver_levels)
                .value("split_clusters", u32::from(settings.split_clusters))
                .value("smooth_clusters", u32::from(settings.smooth_clusters))
                .output("brightest", &brightest)
                .output("overflows", &overflows)
        };
        scouts.cast(world, pass("find_patches", "methods/hierarchical/make.glsl"))?;
        look(world, shards, pass("trim_patches", "methods/hierarchical/trim.glsl"), looks)?;
        scouts.cast(world, pass("class_patches", "methods/hierarchical/scout.glsl"))?;
        let cast = pass("cast_rays", "methods/hierarchical/cast.glsl");
        links.rays.cast(world, cast.flag("HAS_FLOAT_ATOMICS", gpu.has(Feature::FloatAtomics)))?;
        gpu.run(&[pass("link_clusters", "methods/hierarchical/spread.glsl").threads(node_slots as u32)])?;

        let overflows = gpu.read(&overflows)?;
        if overflows == [0, 0] {
            return Ok(links);
        }
        slots =
            [0, 1].map(|table| if overflows[table] == 0 { slots[table] } else { more_than(slots[table]) });
    }
}
