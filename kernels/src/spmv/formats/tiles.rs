//! Tiles on the host: the entries of many rows sorted by column, each naming the accumulator that it adds to.

use gibench_scenes::matrix::Matrix;
use rayon::prelude::*;

use super::parts::Part;
use super::{Real, entries_of};

/// Entries that share a base column: four for each of 32 lanes.
pub const CHUNK: usize = 128;

/// An index is an accumulator in these low bits, below the column's offset from its chunk's base.
pub const SLOT_BITS: u32 = 14;

/// A row gets a spare accumulator for no fewer entries than this.
const MIN_SLOT_ENTRIES: usize = 32;

pub struct Tile<T> {
    /// One for each chunk.
    pub bases: Vec<u32>,
    pub indices: Vec<u32>,
    pub values: Vec<T>,
    /// For each spare accumulator, the row that it belongs to. They follow those of the rows and the carry.
    pub owners: Vec<u32>,
}

pub(super) fn convert<T: Real>(matrix: &Matrix, parts: &[Part], spare_slots: u32) -> Vec<Tile<T>> {
    let tile = |keys: &mut _, pair: &[Part]| tile(matrix, pair[0], pair[1], spare_slots, keys);
    parts.par_windows(2).map_init(Vec::new, tile).collect()
}

fn tile<T: Real>(
    matrix: &Matrix,
    part: Part,
    next: Part,
    spare_slots: u32,
    keys: &mut Vec<(u64, T)>,
) -> Tile<T> {
    // Lanes that add to one accumulator wait for each other, so a long row is dealt over several.
    let slot_entries = ((next.entry - part.entry).div_ceil(spare_slots) as usize).max(MIN_SLOT_ENTRIES);
    let (first_spare, mut owners) = ((next.row - part.row + 1) as usize, Vec::new());
    keys.clear();
    for (own, row) in (part.row..=next.row.min(matrix.rows - 1)).enumerate() {
        let entries = entries_of(matrix, row as usize);
        let entries = entries.start.max(part.entry as usize)..entries.end.min(next.entry as usize);
        let spares = first_spare + owners.len()..first_spare + owners.len() + entries.len() / slot_entries;
        owners.extend(spares.clone().map(|_| own as u32));
        keys.extend(entries.zip(spares.chain([own]).cycle()).map(|(entry, slot)| {
            (u64::from(matrix.columns[entry]) << SLOT_BITS | slot as u64, T::round(matrix.values[entry]))
        }));
    }
    keys.sort_unstable_by_key(|&(key, _)| key);

    let capacity = keys.len().next_multiple_of(CHUNK);
    let (mut indices, mut values) = (Vec::with_capacity(capacity), Vec::with_capacity(capacity));
    let (mut bases, mut rest) = (Vec::new(), &keys[..]);
    while let Some(&(first_key, _)) = rest.first() {
        let base = first_key >> SLOT_BITS << SLOT_BITS;
        let count = rest[..CHUNK.min(rest.len())].partition_point(|&(key, _)| key - base <= u32::MAX.into());
        let chunk = rest.split_off(..count).expect("the count is within the rest");
        // A lane loads four entries at once. Dealing them across the lanes makes each gather touch neighbours.
        for place in 0..CHUNK {
            let (key, value) =
                *chunk.get(place % 4 * (CHUNK / 4) + place / 4).unwrap_or(&(base, T::zeroed()));
            indices.push((key - base) as u32);
            values.push(value);
        }
        bases.push((base >> SLOT_BITS) as u32);
    }
    Tile { bases, indices, values, owners }
}
