//! `tiled`: for scattered matrices, whose products wait for `x` and not for the matrix.
//!
//! A group takes as many rows as shared memory has accumulators for, and their entries in order of column,
//! so that neighbouring lanes gather from the same cache lines.

use std::time::Instant;

use gibench_scenes::matrix::Matrix;
use glam::{UVec2, UVec4};

use super::parts::{Part, Parts, cut};
use super::tiles::{self, CHUNK, SLOT_BITS, Tile};
use super::{Real, kernel};
use crate::gpu::{Buffer, Data, Gpu};
use crate::spmv::Format;
use crate::spmv::trial::{Options, Stored, Trial};
use crate::{Error, Result};

/// Stands in where the driver does not tell.
const GUESSED_CORES: u32 = 32;

/// The most even parts of which there are no more than `count`, or else as few as `max_rows` allows.
fn even_parts(matrix: &Matrix, count: u32, max_rows: u32) -> Vec<Part> {
    let parts = |max_entries: u32| cut(matrix, max_entries, max_rows, max_entries / 64);
    let entries = matrix.values.len() as u32;
    let count = (count as usize).max(parts(entries).len() - 1);
    let (mut too_few, mut enough) = (0, entries);
    while enough - too_few > 1 {
        let middle = too_few.midpoint(enough);
        *(if parts(middle).len() - 1 <= count { &mut enough } else { &mut too_few }) = middle;
    }
    parts(enough)
}

/// One array of all tiles.
fn upload<T, U: Data>(
    gpu: &Gpu,
    name: &str,
    tiles: &[Tile<T>],
    array: fn(&Tile<T>) -> &[U],
) -> Result<Buffer<U>> {
    gpu.upload_pieces(name, &tiles.iter().map(array).collect::<Vec<_>>())
}

pub fn enter<T: Real>(trial: &mut Trial) -> Result<()> {
    let (gpu, matrix, limits) = (trial.gpu, trial.matrix, trial.gpu.group_limits());
    if size_of::<T>() == 8 && !limits.shared_atomics64 {
        let feature = "64-bit atomics in shared memory".to_owned();
        return Err(Error::Unsupported { device: gpu.info().name.clone(), feature });
    }
    let slot_bytes = (trial.settings.vectors.count() * size_of::<T>()) as u32;
    let slots = (limits.shared_bytes / slot_bytes).min(1 << SLOT_BITS);
    let spare_slots = slots / 16;
    let max_rows = slots - spare_slots - 1;

    // Larger tiles share more gathers, but every core should get the same number of them.
    let cores = limits.cores.unwrap_or(GUESSED_CORES);
    let fewest = matrix.rows.div_ceil(max_rows).next_multiple_of(cores);
    let tiles = if limits.cores.is_some() { vec![fewest] } else { vec![fewest, 2 * fewest] };
    let options = Options { group_sizes: vec![512, 1024], unrolls: vec![1, 2], tiles, ..Options::default() };
    let mut tunings = trial.tunings(Format::Tiled, options, |_| true)?;
    let entries = matrix.values.len() as u64;
    gpu.check_room("entries", &[4 * entries, size_of::<T>() as u64 * entries])?;

    tunings.sort_by_key(|tuning| tuning.tiles);
    for tunings in tunings.chunk_by(|a, b| a.tiles == b.tiles) {
        let began = Instant::now();
        let parts = even_parts(matrix, tunings[0].tiles.unwrap_or(fewest), max_rows);
        let tiles = tiles::convert::<T>(matrix, &parts, spare_slots);
        let largest = tiles.iter().map(|tile| tile.values.len()).max().unwrap_or(0);
        // Where lanes collide, an addition is itself a loop.
        trial.check_loop(Format::Tiled, 8 * largest / tunings[0].group_size as usize)?;

        let mut starts = vec![UVec2::ZERO];
        for (index, tile) in tiles.iter().enumerate() {
            starts.push(starts[index] + UVec2::new(tile.values.len() as u32 / 4, tile.owners.len() as u32));
        }
        let (parts, starts) =
            (Parts::new(trial, Format::Tiled, &parts)?, gpu.upload("tile_starts", &starts)?);
        let bases = upload(gpu, "bases", &tiles, |tile| &tile.bases)?;
        let owners = upload(gpu, "owners", &tiles, |tile| &tile.owners)?;
        let indices = upload(gpu, "indices", &tiles, |tile| &tile.indices)?;
        let values = upload(gpu, "values", &tiles, |tile| &tile.values)?;
        let pass = kernel(trial, "spmv/formats/tiled.glsl")
            .define("SLOTS", slots)
            .define("SLOT_BITS", SLOT_BITS)
            .define("CHUNK_QUADS", CHUNK / 4)
            .with(&parts)
            .input("tile_starts", &starts)
            .input("bases", &bases)
            .input("owners", &owners)
            .input("indices", &indices.cast::<UVec4>())
            .input("values", &values.cast::<T::Quad>());
        let bytes =
            parts.bytes + starts.bytes() + bases.bytes() + owners.bytes() + indices.bytes() + values.bytes();
        trial.enter(Stored { began, bytes, read_bytes: None }, tunings, |tuning| {
            parts.passes(&pass, tuning)
        })?;
    }
    Ok(())
}
