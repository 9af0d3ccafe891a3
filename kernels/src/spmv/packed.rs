//! The tuned storage: sorted rows with duplicates merged, in four bytes an entry and no spare room.

use gibench_scenes::matrix::Matrix;
use glam::UVec4;
use rayon::prelude::*;

use super::sampled::{Samples, Slab};
use crate::Result;
use crate::gpu::{Buffer, Gpu, Pass};
use crate::scan::scan;

/// An entry is a 24-bit column below an 8-bit count.
pub const MAX_COLUMNS: u32 = 1 << 24;

/// The lanes that share a row.
const LANES: u32 = 8;

/// Neighbouring rows gather much the same columns. A large group keeps them on one core, and so in one cache.
const GROUP_SIZE: u32 = 1024;

/// Sorting twice as many would take one thread past the 65,535 iterations after which older lavapipe ends its loops.
const MAX_KEYS_PER_THREAD: u32 = 1024;

/// The lanes that share a row, and those of a group, on this device.
pub fn shape(gpu: &Gpu) -> (u32, u32) {
    (LANES.min(gpu.min_subgroup_size()), GROUP_SIZE.min(gpu.max_group_size()))
}

pub struct Arrays {
    starts: Buffer<u32>,
    quads: Buffer<UVec4>,
    per_row: u32,
}

impl Arrays {
    /// Reads the rows back, with one entry for each column.
    pub fn append_to(&self, gpu: &Gpu, matrix: &mut Matrix) -> Result<()> {
        let entries = gpu.read(&self.quads.cast::<u32>())?;
        let sorted = |row: &[u32]| {
            let entries =
                entries[4 * row[0] as usize..4 * row[1] as usize].iter().filter(|&&entry| entry != 0);
            let mut entries: Vec<_> =
                entries.map(|entry| (entry % MAX_COLUMNS, entry / MAX_COLUMNS)).collect();
            entries.sort_unstable();
            entries
        };
        for row in gpu.read(&self.starts)?.par_windows(2).map(sorted).collect::<Vec<_>>() {
            for same in row.chunk_by(|a, b| a.0 == b.0) {
                let count: u32 = same.iter().map(|(_, count)| count).sum();
                matrix.columns.push(same[0].0);
                matrix.values.push(f64::from(count) / f64::from(self.per_row));
            }
            matrix.row_starts.push(matrix.columns.len() as u32);
        }
        Ok(())
    }
}

fn sort(gpu: &Gpu, samples: &Samples) -> Pass {
    let keys = samples.per_row.next_power_of_two().max(2);
    let pass = Pass::new("sort_rows", "spmv/packed_sort.glsl").define("KEYS", keys).with(samples);
    match gpu.info().is_cpu {
        // Shared memory is slow there.
        true if keys <= MAX_KEYS_PER_THREAD => pass.threads(samples.rows),
        true => pass.groups(samples.rows, gpu.min_subgroup_size()),
        false => pass.groups(samples.rows, 64),
    }
}

pub fn slab(gpu: &Gpu, samples: &Samples) -> Result<Slab> {
    let (lanes, group_size) = shape(gpu);
    let rows_per_group = group_size / lanes;

    // Rows are stored in whole quads of entries, which load at once. The last start is the end.
    let starts = gpu.buffer::<u32>("row_starts", samples.rows as usize + 1)?;
    let lengths = gpu.buffer::<u32>("row_lengths", samples.rows as usize)?;
    let merge = Pass::new("pack_rows", "spmv/packed_merge.glsl").with(samples).output("starts", &starts);
    let merge = merge.output("lengths", &lengths).define("LANES", lanes).threads(samples.rows);
    gpu.run(&[sort(gpu, samples), merge.clone().flag("WRITING", false)])?;
    let quads = gpu.buffer::<UVec4>("entries", scan(gpu, "pack_rows", &starts)? as usize)?;
    gpu.run(&[merge.flag("WRITING", true).output("entries", &quads.cast::<u32>())])?;

    let bytes = quads.bytes() + starts.bytes();
    Ok(Slab {
        product: Pass::new("product", "spmv/packed_product.glsl")
            .define("LANES", lanes)
            .value("first_row", samples.first_row)
            .value("row_count", samples.rows)
            .value("sample_weight", 1.0 / samples.per_row as f32)
            .gathered("quads", &quads)
            .gathered("starts", &starts)
            .groups(samples.rows.div_ceil(rows_per_group), group_size),
        entries: gpu.read(&lengths)?.into_iter().map(u64::from).sum(),
        stored_bytes: bytes,
        read_bytes: bytes,
        rows: samples.rows,
        packed: Some(Arrays { starts, quads, per_row: samples.per_row }),
    })
}
