//! The article's storage: room for every sample in each row, as (column, weight) pairs, duplicates included.

use super::sampled::{Samples, Slab};
use crate::gpu::{Gpu, Pass};
use crate::{Result, gpu_struct};

gpu_struct! {
    pub struct Entry { column: u32, weight: f32 }
}

/// The article's group size. One group sums one row.
pub const LANES: u32 = 64;

pub fn slab(gpu: &Gpu, samples: &Samples) -> Result<Slab> {
    let entries = gpu.buffer::<Entry>("entries", samples.rows as usize * samples.per_row as usize)?;
    let lengths = gpu.buffer::<u32>("row_lengths", samples.rows as usize)?;
    let fill = Pass::new("store_rows", "spmv/rows_fill.glsl").with(samples);
    gpu.run(&[fill.output("entries", &entries).output("lengths", &lengths).threads(samples.rows)])?;

    let used: u64 = gpu.read(&lengths)?.into_iter().map(u64::from).sum();
    Ok(Slab {
        product: Pass::new("product", "spmv/rows_product.glsl")
            .value("first_row", samples.first_row)
            .value("row_budget", samples.per_row)
            .input("entries", &entries)
            .input("lengths", &lengths)
            .groups(samples.rows, LANES),
        entries: used,
        stored_bytes: entries.bytes() + lengths.bytes(),
        read_bytes: used * size_of::<Entry>() as u64 + lengths.bytes(),
        rows: samples.rows,
        packed: None,
    })
}
