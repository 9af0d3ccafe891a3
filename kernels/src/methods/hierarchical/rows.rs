//! What frames keep of the build: the patches, and for every node a row of the nodes that it takes light from.

use std::ops::Range;

use glam::{UVec2, Vec3};

use super::layout::Layout;
use super::links::Links;
use crate::gpu::{Bind, Buffer, Pass};
use crate::scan::scan;
use crate::{Error, Result, World, gpu_struct};

/// An entry has 25 bits for one.
const MAX_NODES: u32 = 1 << 25;

gpu_struct! {
    pub struct Patch {
        /// A point that rays have met, at which it is lit.
        position: Vec3,
        normal: u32,
        /// Irradiance over pi from sky and emitters, and how far pixels trust the patch.
        fixed_light: UVec2,
        albedo: UVec2,
    }
}

pub struct Rows {
    /// The numbers of the patches, of the clusters that send, and of those that receive.
    pub roles: [Range<u32>; 3],
    pub patches: Buffer<Patch>,
    pub entries: Buffer<u32>,
    /// The mean share of the light that is left after a bounce, in the channel that keeps the most.
    pub reflectivity: f64,
    /// For each slot of the layout's table.
    numbers: Buffer<u32>,
    starts: Buffer<u32>,
    scales: Buffer<f32>,
}

impl Rows {
    pub fn new(world: &World, layout: &Layout, links: Links) -> Result<Self> {
        let (gpu, slots, cells) = (&world.gpu, layout.node_keys.count(), layout.grid.voxel_count() as usize);
        let (numbers, buckets) = (gpu.buffer("node_numbers", slots)?, gpu.buffer("buckets", 3 * cells)?);
        let number = Pass::new("store_rows", "methods/hierarchical/number.glsl").with(layout);
        let number = [number.output("numbers", &numbers).output("buckets", &buckets).threads(slots as u32)];
        gpu.run(&number)?;
        let nodes = scan(gpu, "store_rows", &buckets)?;
        if nodes > MAX_NODES {
            return Err(Error::BeyondLimit(format!(
                "{nodes} patches and clusters are more than 2^25: lower `quality`"
            )));
        }
        let (sources, receivers) = (gpu.read_one(&buckets, cells)?, gpu.read_one(&buckets, 2 * cells)?);
        gpu.run(&number)?;

        let mut rows = Self {
            roles: [0..sources, sources..receivers, receivers..nodes],
            patches: gpu.buffer("patches", sources as usize)?,
            entries: gpu.buffer("links", 0)?,
            reflectivity: 0.0,
            numbers,
            starts: gpu.buffer("row_starts", nodes as usize + 1)?,
            scales: gpu.buffer("row_scales", nodes as usize)?,
        };
        let fill = |rows: &Self| {
            let pass = Pass::new("store_rows", "methods/hierarchical/fill.glsl").with(&links).with(rows);
            gpu.run(&[pass
                .value("entry_room", rows.entries.count() as u32)
                .threads(links.keys.count() as u32)])
        };
        fill(&rows)?;
        rows.entries = gpu.buffer("links", scan(gpu, "store_rows", &rows.starts)? as usize)?;
        fill(&rows)?;

        let sums = gpu.buffer::<u64>("reflectivity", 4)?;
        let finish = Pass::new("store_rows", "methods/hierarchical/finish.glsl").with(world).with(layout);
        let finish = finish.with(&links).with(&links.rays).with(&rows).value("patch_count", sources);
        gpu.run(&[finish.output("reflectivity", &sums).threads(slots as u32)])?;
        let sums = gpu.read(&sums)?;
        rows.reflectivity = sums[0].max(sums[1]).max(sums[2]) as f64 / sums[3].max(1) as f64;
        Ok(rows)
    }
}

impl Bind for Rows {
    fn bind(&self, pass: Pass) -> Pass {
        pass.output("patches", &self.patches)
            .output("numbers", &self.numbers)
            .gathered_output("entries", &self.entries)
            .output("row_starts", &self.starts)
            .output("row_scales", &self.scales)
    }
}
