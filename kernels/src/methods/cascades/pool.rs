//! The probes' memory: a pool for each cascade and one for the cache's cells, in which a probe keeps its
//! place, and one hash table over all.

use glam::{IVec3, UVec2, UVec4, Vec4};

use super::settings::{BounceCache, Directions, Irradiance, Settings};
use crate::gpu::{Bind, Buffer, Data, Gpu, Pass};
use crate::{Error, Result, gpu_struct};

/// The side of a cascade-0 probe's irradiance tile.
pub const TILE_SIDE: u64 = 7;

/// A table at most half full hardly ever has a longer run of taken slots. If it does, it counts as full and grows.
const MAX_RUN: usize = 64;

/// Of the kernels whose threads cooperate.
pub const GROUP_SIZE: u32 = 128;

gpu_struct! {
    pub struct Probe {
        cell: IVec3,
        /// Pool, level of detail, side, and whether it caches light at ray hits.
        kind: u32,
        /// The first frame that it does not live in.
        expires: u32,
        /// The rays in its bins.
        deposits: f32,
        /// The probe of the next cascade that contains it.
        parent: u32,
        /// In this frame's hash table.
        slot: u32,
    }
}

gpu_struct! {
    pub struct Gradient {
        /// Irradiance at the mean normal, premultiplied by the probe's weight.
        light: Vec4,
        /// Its factor at another normal is this times (normal, 1).
        slope: Vec4,
    }
}

gpu_struct! {
    /// A pool's count for one frame.
    pub struct Census {
        /// Probes that live on from the frame before.
        kept: u32,
        /// Free places in the pool when the frame began.
        vacant: u32,
        /// New probes asked for. Those beyond `vacant` found no room.
        spawned: u32,
        /// Insertions that found the hash table full.
        turned_away: u32,
        /// In cascade 0's entry only, so that one clear serves all counts.
        second_rays: u32,
    }
}

impl Census {
    pub fn demand(&self) -> u64 {
        u64::from(self.kept) + u64::from(self.spawned)
    }

    pub fn overflow(&self) -> u64 {
        u64::from(self.spawned.saturating_sub(self.vacant)) + u64::from(self.turned_away)
    }
}

/// About how many probes cascade 0 needs. Edges, sides and overlaps make it four times what a flat wall would.
fn likely_probes(settings: &Settings, pixels: u64) -> f64 {
    let probes = 2.0 * pixels as f64 / (settings.probe_pixels * settings.lod_bias.exp2()).powi(2);
    let caches = settings.has_second_rays() && settings.bounce_cache == BounceCache::Probes;
    probes.min(pixels as f64) * if caches { 1.5 } else { 1.0 }
}

pub fn estimate_bytes(settings: &Settings, pixels: u64) -> u64 {
    // Each cascade has about a third of the probes of the one below.
    let cascade_bytes = |cascade: u32| {
        let probes = (likely_probes(settings, pixels) / 3f64.powi(cascade as i32)).max(GROUP_SIZE.into());
        probes as u64 * (24 * settings.bins(cascade) + 200)
    };
    (0..settings.cascades).map(cascade_bytes).sum()
}

/// Too few on purpose: the first frames measure the demand, and the pools grow to fit it.
pub fn first_capacities(settings: &Settings, pixels: u64) -> Vec<u32> {
    let probes = (likely_probes(settings, pixels) / 4.0) as u32;
    let cells = if settings.has_cells() { (probes >> (2 * settings.cache_levels)) + 1 } else { 0 };
    let capacities = (0..settings.cascades).map(|cascade| (probes >> (2 * cascade)) + 1).chain([cells]);
    capacities.map(|capacity| capacity.next_multiple_of(GROUP_SIZE)).collect()
}

/// Capacities that fit the demand of a frame that overflowed.
pub fn larger_capacities(capacities: &[u32], census: &[Census]) -> Result<Vec<u32>> {
    let table_was_full = census.iter().any(|count| count.turned_away > 0);
    // A full table hides some of the demand. Otherwise it is known, and creeps up as the cache fills.
    let needed =
        |count: &Census| if table_was_full { count.demand() * 3 / 2 } else { count.demand() * 9 / 8 };
    // Keys can crowd a table whose pools have room. Unless it grows, the same frame fails for ever.
    let had_room = census.iter().zip(capacities).all(|(count, &capacity)| needed(count) <= capacity.into());
    let capacity = |(count, &capacity): (&Census, &u32)| {
        let wanted = if had_room { 2 * u64::from(capacity) } else { needed(count) };
        u32::try_from(wanted.next_multiple_of(GROUP_SIZE.into())).map(|wanted| wanted.max(capacity))
    };
    let capacities: std::result::Result<Vec<u32>, _> = census.iter().zip(capacities).map(capacity).collect();
    capacities.map_err(|_| Error::BeyondLimit("the view needs more than 2^32 probes".into()))
}

pub struct Pool {
    /// Of each cascade, and then of the cells. Multiples of a group's size.
    pub capacities: Vec<u32>,
    pub census: Buffer<Census>,
    /// As `table.glsl` describes it.
    pub table: Buffer<UVec4>,
    /// For each slot, its run of the hierarchical sequence.
    pub runs: Buffer<UVec2>,
    probes: Vec<Buffer<Probe>>,
    /// Every place once: the living from the front, the vacant from the back.
    rosters: Vec<Buffer<u32>>,
    /// For each probe, the eight around it in the next cascade.
    corners: Vec<Buffer<u32>>,
    /// For each bin, the summed light of the rays that ended in its interval, and their number.
    hits: Vec<Buffer<Vec4>>,
    /// For each four bins, the numbers of rays that went through.
    passages: Vec<Buffer<Vec4>>,
    /// Above cascade 0, the mean merged light of every four bins, and their rays.
    merged: Vec<Buffer<Vec4>>,
    /// In cascade 0, each bin's merged light and its rays.
    arriving: Buffer<UVec2>,
    tiles: Buffer<UVec2>,
    gradients: Buffer<Gradient>,
    normal_sums: Buffer<Vec4>,
    cell_sums: Buffer<Vec4>,
}

impl Pool {
    pub fn new(gpu: &Gpu, settings: &Settings, pixels: u64, capacities: Vec<u32>) -> Result<Self> {
        fn each<T: Data>(
            gpu: &Gpu,
            name: &str,
            capacities: &[u32],
            per_probe: impl Fn(u32) -> u64,
        ) -> Result<Vec<Buffer<T>>> {
            let buffer =
                |(pool, &capacity)| gpu.buffer(name, (u64::from(capacity) * per_probe(pool)) as usize);
            (0..).zip(capacities).map(buffer).collect()
        }
        let (&cells, cascades) = capacities.split_last().expect("the cells always have a pool");
        // A full table is slow, so even the first is made for the likely demand of all pools.
        let entries = capacities.iter().map(|&capacity| capacity as usize).sum::<usize>();
        let slots = (2 * entries.max(2 * likely_probes(settings, pixels) as usize).max(1))
            .next_power_of_two()
            + MAX_RUN;
        let below_top = |cascade| u64::from(cascade + 1 < settings.cascades);
        let finest = |irradiance| if settings.irradiance == irradiance { cascades[0] as usize } else { 0 };
        Ok(Self {
            hits: each(gpu, "hits", cascades, |cascade| settings.bins(cascade))?,
            passages: each(gpu, "passages", cascades, |cascade| {
                below_top(cascade) * settings.bins(cascade) / 4
            })?,
            merged: each(gpu, "merged", cascades, |cascade| {
                u64::from(cascade > 0) * settings.bins(cascade) / 4
            })?,
            corners: each(gpu, "corners", cascades, |cascade| below_top(cascade) * 8)?,
            probes: each(gpu, "probes", &capacities, |_| 1)?,
            rosters: each(gpu, "rosters", &capacities, |_| 1)?,
            arriving: gpu.buffer("arriving", cascades[0] as usize * settings.bins(0) as usize)?,
            tiles: gpu.buffer("tiles", finest(Irradiance::Tiles) * (TILE_SIDE * TILE_SIDE) as usize)?,
            gradients: gpu.buffer("gradients", finest(Irradiance::Gradient))?,
            normal_sums: gpu.buffer("normal_sums", finest(Irradiance::Gradient))?,
            cell_sums: gpu.buffer("cell_sums", cells as usize * (1 + settings.rounds() as usize))?,
            census: gpu.buffer("census", capacities.len())?,
            table: gpu.buffer("table", slots)?,
            runs: gpu
                .buffer("runs", if settings.directions == Directions::Hierarchical { slots } else { 0 })?,
            capacities,
        })
    }
}

impl Bind for Pool {
    fn bind(&self, pass: Pass) -> Pass {
        pass.define("TILE_SIDE", TILE_SIDE)
            .define("PROBE_BYTES", size_of::<Probe>())
            .define("DEPOSITS_OFFSET", std::mem::offset_of!(Probe, deposits))
            .values("capacities", &self.capacities)
            .define("MAX_RUN", MAX_RUN)
            .value("slot_shift", 32 - (self.table.count() - MAX_RUN).ilog2())
            .output("census", &self.census)
            .input("counted", &self.census)
            .output("table", &self.table)
            .output("keys", &self.table.cast::<u64>())
            .output("runs", &self.runs)
            .outputs("probes", &self.probes)
            .outputs("rosters", &self.rosters)
            .outputs("corners", &self.corners)
            .outputs("hits", &self.hits)
            .outputs("passages", &self.passages)
            .outputs("merged", &self.merged)
            .output("arriving", &self.arriving)
            .output("tiles", &self.tiles)
            .output("gradients", &self.gradients)
            .output("normal_sums", &self.normal_sums)
            .output("cell_sums", &self.cell_sums)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_crowded_table_grows_even_if_every_pool_had_room() {
        let after = |spawned| {
            let crowded = Census { spawned, vacant: 1024, turned_away: 1, ..Census::default() };
            larger_capacities(&[1024, 128], &[crowded, Census::default()]).unwrap()
        };
        assert_eq!((after(100), after(1024)), (vec![2048, 256], vec![1536, 128]));
    }
}
