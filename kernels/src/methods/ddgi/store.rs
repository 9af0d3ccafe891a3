//! The probes' memory, and what a frame passes from its rays to its updates.

use glam::{IVec3, UVec2, Vec3};

use super::Settings;
use crate::gpu::{Bind, Buffer, Gpu, Launch, Pass};
use crate::{Result, gpu_struct};

/// Rays with which a new probe looks around, in each step of its placement.
pub const SURVEY_RAYS: u32 = 64;

gpu_struct! {
    /// What a lookup reads first, in one load. `probes.glsl` names the states.
    pub struct Probe { position: Vec3, state: u32 }
}

gpu_struct! {
    struct Record {
        cell: IVec3,
        volume: u32,
        /// Frames in which it has cast rays, this one included.
        age: u32,
        /// Set by a lookup that found it asleep.
        is_wanted: u32,
    }
}

gpu_struct! {
    /// A ray's part in a distance texel, which is the same for all probes.
    struct Share { ray: u32, weight: f32 }
}

/// The indirect launches over the listed probes: a thread for each, for each ray, and for each texel.
pub enum Over {
    Probes,
    Rays,
    IrradianceTexels,
    DistanceTexels,
}

pub struct Store {
    probes: Buffer<Probe>,
    records: Buffer<Record>,
    irradiances: Buffer<UVec2>,
    /// The mean and standard deviation of the distance, in 16 bits each.
    moments: Buffer<u32>,
    /// The slots that are being placed or updated, and their number while the list grows.
    listed: Buffer<u32>,
    list_end: Buffer<u32>,
    launches: Buffer<Launch>,
    directions: Buffer<Vec3>,
    shares: Buffer<Share>,
    share_counts: Buffer<u32>,
    ray_lights: Buffer<UVec2>,
    ray_distances: Buffer<f32>,
}

pub fn probe_bytes(settings: &Settings) -> u64 {
    let tiles = 8 * settings.irradiance_texels.pow(2) + 4 * settings.distance_texels.pow(2);
    let rays = 8 * settings.probe_rays + 4 * settings.probe_rays.max(SURVEY_RAYS);
    u64::from(tiles + rays) + (size_of::<Probe>() + size_of::<Record>() + size_of::<u32>()) as u64
}

impl Store {
    pub fn new(gpu: &Gpu, probes: u32, settings: &Settings) -> Result<Self> {
        let for_each_probe = |count: u32| probes as usize * count as usize;
        let (most_rays, distance_texels) =
            (settings.probe_rays.max(SURVEY_RAYS), settings.distance_texels.pow(2));
        Ok(Self {
            irradiances: gpu.buffer("irradiance_tiles", for_each_probe(settings.irradiance_texels.pow(2)))?,
            moments: gpu.buffer("distance_tiles", for_each_probe(distance_texels))?,
            ray_lights: gpu.buffer("rays", for_each_probe(settings.probe_rays))?,
            ray_distances: gpu.buffer("rays", for_each_probe(most_rays))?,
            probes: gpu.buffer("probes", for_each_probe(1))?,
            records: gpu.buffer("probes", for_each_probe(1))?,
            listed: gpu.buffer("probe_list", for_each_probe(1))?,
            list_end: gpu.buffer("probe_list", 1)?,
            launches: gpu.buffer("probe_list", Over::DistanceTexels as usize + 1)?,
            directions: gpu.buffer("directions", most_rays as usize)?,
            shares: gpu.buffer("directions", (distance_texels * settings.probe_rays) as usize)?,
            share_counts: gpu.buffer("directions", distance_texels as usize)?,
        })
    }

    pub fn launch(&self, pass: Pass, over: Over) -> Pass {
        pass.indirect(&self.launches, over as usize)
    }

    /// The probes of the last list.
    pub fn listed_count(&self, gpu: &Gpu) -> Result<u32> {
        Ok(gpu.read_one(&self.launches, Over::Probes as usize)?.count)
    }
}

impl Bind for Store {
    fn bind(&self, pass: Pass) -> Pass {
        pass.gathered_output("probes", &self.probes)
            .output("records", &self.records)
            .gathered_output("irradiances", &self.irradiances)
            .gathered_output("moments", &self.moments)
            .output("listed", &self.listed)
            .output("list_end", &self.list_end)
            .output("launches", &self.launches)
            .gathered_output("directions", &self.directions)
            .gathered_output("shares", &self.shares)
            .output("share_counts", &self.share_counts)
            .gathered_output("ray_lights", &self.ray_lights)
            .gathered_output("ray_distances", &self.ray_distances)
    }
}
