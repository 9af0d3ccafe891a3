//! The probes' memory: a pool for each cascade, in which a probe keeps its place, and one hash table over all.

use glam::{IVec3, UVec2, Vec4};

use crate::gpu::{Bind, Buffer, Gpu, Launch, Pass};
use crate::{Error, Result, gpu_struct};

/// Direction bins of a probe in cascade 0.
const BASE_BINS: u64 = 32;

/// The side of a cascade-0 probe's irradiance tile.
const TILE_SIDE: u64 = 7;

gpu_struct! {
    pub struct Probe {
        cell: IVec3,
        /// Cascade, level of detail, side, and whether it caches light at ray hits.
        kind: u32,
        /// The first frame that it does not live in.
        expires: u32,
        /// The rays in its bins.
        deposits: f32,
        /// The probe of the next cascade that contains it.
        parent: u32,
        padding: u32,
    }
}

gpu_struct! {
    /// A cascade's count for one frame.
    pub struct Census {
        /// Probes that live on from the frame before.
        kept: u32,
        /// Free places in the pool when the frame began.
        vacant: u32,
        /// New probes asked for. Those beyond `vacant` found no room.
        spawned: u32,
        /// Insertions that found the hash table full.
        turned_away: u32,
    }
}

pub fn bins(cascade: u32) -> u64 {
    BASE_BINS << (2 * cascade)
}

/// What one more probe costs.
pub fn probe_bytes(cascade: u32) -> u64 {
    let merged_bytes =
        if cascade == 0 { 8 * BASE_BINS + 8 * TILE_SIDE * TILE_SIDE } else { 4 * bins(cascade) };
    20 * bins(cascade) + merged_bytes + 112
}

pub struct Pool {
    pub capacities: Vec<u32>,
    pub census: Buffer<Census>,
    /// Threads for every probe's corners, for every tile texel, and then for each cascade's bins.
    pub launches: Buffer<Launch>,
    pub keys: Buffer<u64>,
    /// For each key, its probe's place in its cascade's pool.
    places: Buffer<u32>,
    probes: Vec<Buffer<Probe>>,
    /// Every place once: the living from the front, the vacant from the back.
    rosters: Vec<Buffer<u32>>,
    /// For each probe, the eight around it in the next cascade.
    corners: Vec<Buffer<u32>>,
    /// For each bin, the summed light of the rays that ended in its interval, and their number.
    hits: Vec<Buffer<Vec4>>,
    /// For each bin, the number of rays that went through.
    passages: Vec<Buffer<f32>>,
    /// Above cascade 0, the mean merged light of every four bins, and their rays.
    merged: Vec<Buffer<Vec4>>,
    /// In cascade 0, each bin's merged light.
    arriving: Buffer<UVec2>,
    tiles: Buffer<UVec2>,
}

impl Pool {
    pub fn new(gpu: &Gpu, capacities: Vec<u32>) -> Result<Self> {
        fn each<T: crate::gpu::Data>(
            gpu: &Gpu,
            name: &str,
            capacities: &[u32],
            per_probe: fn(u32) -> u64,
        ) -> Result<Vec<Buffer<T>>> {
            let buffer =
                |(cascade, &capacity)| gpu.buffer(name, (u64::from(capacity) * per_probe(cascade)) as usize);
            (0..).zip(capacities).map(buffer).collect()
        }
        let slots =
            (2 * capacities.iter().map(|&capacity| capacity as usize).sum::<usize>()).next_power_of_two();
        Ok(Self {
            hits: each(gpu, "hits", &capacities, bins)?,
            passages: each(gpu, "passages", &capacities, bins)?,
            merged: each(
                gpu,
                "merged",
                &capacities,
                |cascade| if cascade == 0 { 0 } else { bins(cascade) / 4 },
            )?,
            probes: each(gpu, "probes", &capacities, |_| 1)?,
            rosters: each(gpu, "rosters", &capacities, |_| 1)?,
            corners: each(gpu, "corners", &capacities, |_| 8)?,
            arriving: gpu.buffer("arriving", capacities[0] as usize * BASE_BINS as usize)?,
            tiles: gpu.buffer("tiles", capacities[0] as usize * (TILE_SIDE * TILE_SIDE) as usize)?,
            census: gpu.buffer("census", capacities.len())?,
            launches: gpu.buffer("launches", 2 + capacities.len())?,
            keys: gpu.buffer("keys", slots)?,
            places: gpu.buffer("places", slots)?,
            capacities,
        })
    }

    /// If the last frame ran out of room, the capacities to try next.
    pub fn shortage(&self, gpu: &Gpu) -> Result<Option<Vec<u32>>> {
        let census = gpu.read(&self.census)?;
        let table_was_full = census.iter().any(|count| count.turned_away > 0);
        if !table_was_full && census.iter().all(|count| count.spawned <= count.vacant) {
            return Ok(None);
        }
        let capacity = |(count, &capacity): (&Census, &u32)| {
            // A full table hides some of the demand. Otherwise it is known, and creeps up as the cache fills.
            let demand = u64::from(count.kept) + u64::from(count.spawned);
            let wanted = if table_was_full { demand * 3 / 2 } else { demand * 9 / 8 + 4 };
            u32::try_from(wanted).map(|wanted| wanted.max(capacity))
        };
        let capacities: std::result::Result<Vec<u32>, _> =
            census.iter().zip(&self.capacities).map(capacity).collect();
        capacities.map(Some).map_err(|_| Error::BeyondLimit("the view needs more than 2^32 probes".into()))
    }
}

impl Bind for Pool {
    fn bind(&self, pass: Pass) -> Pass {
        pass.define("CASCADES", self.capacities.len())
            .define("BASE_BINS", BASE_BINS)
            .define("TILE_SIDE", TILE_SIDE)
            .define("PROBE_BYTES", size_of::<Probe>())
            .define("DEPOSITS_OFFSET", std::mem::offset_of!(Probe, deposits))
            .values("capacities", &self.capacities)
            .value("slot_mask", self.keys.count() as u32 - 1)
            .output("census", &self.census)
            .output("keys", &self.keys)
            .output("places", &self.places)
            .outputs("probes", &self.probes)
            .outputs("rosters", &self.rosters)
            .outputs("corners", &self.corners)
            .outputs("hits", &self.hits)
            .outputs("passages", &self.passages)
            .outputs("merged", &self.merged)
            .output("arriving", &self.arriving)
            .output("tiles", &self.tiles)
    }
}
