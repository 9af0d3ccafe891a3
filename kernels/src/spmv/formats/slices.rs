//! Sliced ELL on the host: slices of 32 rows, each padded to its longest row and stored by columns.

use std::cmp::Reverse;
use std::collections::HashMap;

use gibench_scenes::matrix::Matrix;
use glam::UVec4;
use rayon::prelude::*;

use super::{Real, split};

pub const SLICE_ROWS: usize = 32;

/// Rows are sorted by length within windows of about this many slices, so that they stay near their neighbours.
const WINDOW_SLICES: usize = 32;

/// How a matrix is cut into slices.
pub struct Slicing<'a> {
    matrix: &'a Matrix,
    /// Indices are offsets from the row, in 16 bits where all of a slice's fit, and equal slices share them.
    pub is_compressed: bool,
    /// Every row consists of runs of this many consecutive columns, which take one index each.
    pub run: usize,
    /// The rows come in blocks of this many with the same columns, which are stored once.
    pub block_rows: usize,
    /// The block at each place, if they are sorted.
    pub order: Option<Vec<u32>>,
    /// The length of each slice's longest row.
    pub widths: Vec<usize>,
}

pub struct Slices<T> {
    /// For each slice: its first value, its first word of indices, its runs a row, and 1 if its indices are narrow.
    pub headers: Vec<UVec4>,
    pub indices: Vec<u32>,
    pub values: Vec<T>,
}

/// The longest runs and the highest blocks that the whole matrix consists of.
fn block_shape(matrix: &Matrix) -> (usize, usize) {
    let columns = |row| matrix.row(row).0;
    let largest = |holds: &(dyn Fn(u32, u32) -> bool + Sync)| {
        let holds_for_all = |&size: &u32| (0..matrix.rows).into_par_iter().all(|row| holds(row, size));
        (2..=8).rev().find(holds_for_all).unwrap_or(1) as usize
    };
    let is_run = |run: &[u32], size| run.len() == size as usize && run[0] + size - 1 == run[run.len() - 1];
    (
        largest(&|row, size| columns(row).chunks(size as usize).all(|run| is_run(run, size))),
        largest(&|row, size| matrix.rows.is_multiple_of(size) && columns(row) == columns(row - row % size)),
    )
}

impl<'a> Slicing<'a> {
    pub fn new(matrix: &'a Matrix, is_compressed: bool) -> Self {
        let (run, block_rows) = if is_compressed { block_shape(matrix) } else { (1, 1) };
        let with_order = |order| {
            let slicing = Self { matrix, is_compressed, run, block_rows, order, widths: Vec::new() };
            let lengths = (0..matrix.rows as usize).into_par_iter().map(|place| slicing.row(place).0.len());
            Self { widths: lengths.fold_chunks(SLICE_ROWS, || 0, usize::max).collect(), ..slicing }
        };
        // The order costs as much as one more value for each block, and slices that were equal no longer are.
        let unsorted = with_order(None);
        let blocks = matrix.rows as usize / block_rows;
        let pays = |padded: usize| padded + padded / 16 + blocks < unsorted.padded();
        if !pays(matrix.values.len()) {
            return unsorted;
        }
        let mut order: Vec<u32> = (0..blocks as u32).collect();
        order.par_chunks_mut(SLICE_ROWS * WINDOW_SLICES.div_ceil(block_rows)).for_each(|window| {
            window.sort_by_key(|&block| Reverse(matrix.row(block * block_rows as u32).0.len()));
        });
        Some(with_order(Some(order))).filter(|sorted| pays(sorted.padded())).unwrap_or(unsorted)
    }

    /// The values stored, padding included.
    pub fn padded(&self) -> usize {
        self.widths.iter().sum::<usize>() * SLICE_ROWS
    }

    /// The most blocks that a slice touches.
    pub fn slice_blocks(&self) -> usize {
        let touched =
            |slice: usize| (slice * SLICE_ROWS % self.block_rows + SLICE_ROWS).div_ceil(self.block_rows);
        (0..self.block_rows).map(touched).max().unwrap_or(0)
    }

    fn row_number(&self, place: usize) -> u32 {
        let (block, within) = (place / self.block_rows, place % self.block_rows);
        (self.order.as_ref().map_or(block, |order| order[block] as usize) * self.block_rows + within) as u32
    }

    fn row(&self, place: usize) -> (&[u32], &[f64]) {
        self.matrix.row(self.row_number(place))
    }

    fn places(&self, slice: usize) -> std::ops::Range<usize> {
        slice * SLICE_ROWS..((slice + 1) * SLICE_ROWS).min(self.matrix.rows as usize)
    }

    /// A slice's indices, and whether they take 16 bits each.
    fn indices(&self, slice: usize) -> (Vec<u32>, bool) {
        let (blocks, places) = (self.slice_blocks(), self.places(slice));
        let mut indices = vec![0; self.widths[slice] / self.run * blocks];
        let first_places =
            (places.start - places.start % self.block_rows..places.end).step_by(self.block_rows);
        for (block, place) in first_places.enumerate() {
            let origin = if self.is_compressed { self.row_number(place) } else { 0 };
            for (step, column) in self.row(place).0.iter().step_by(self.run).enumerate() {
                indices[step * blocks + block] = column.wrapping_sub(origin);
            }
        }
        let is_narrow =
            self.is_compressed && indices.iter().all(|&index| i16::try_from(index as i32).is_ok());
        if is_narrow {
            let pack = |pair: &[u32]| pair.iter().rev().fold(0, |word, index| word << 16 | index & 0xFFFF);
            indices = indices.chunks(2).map(pack).collect();
        }
        (indices, is_narrow)
    }

    pub(super) fn convert<T: Real>(&self) -> Slices<T> {
        let mut values = bytemuck::zeroed_vec(self.padded());
        let pieces = split(&mut values, self.widths.iter().map(|width| width * SLICE_ROWS));
        let fill = |(slice, values): (usize, &mut [T])| {
            for place in self.places(slice) {
                for (step, &value) in self.row(place).1.iter().enumerate() {
                    values[step * SLICE_ROWS + place % SLICE_ROWS] = T::round(value);
                }
            }
            self.indices(slice)
        };
        let slice_indices: Vec<_> = pieces.into_par_iter().enumerate().map(fill).collect();

        // Hashing every slice's indices takes one thread long, so that is done on all of them first.
        let keys: Vec<_> =
            slice_indices.par_iter().map(|(words, _)| blake3::hash(bytemuck::cast_slice(words))).collect();
        let (mut headers, mut indices, mut known, mut first_value) =
            (Vec::new(), Vec::new(), HashMap::new(), 0);
        for (((words, is_narrow), key), width) in slice_indices.iter().zip(keys).zip(&self.widths) {
            let mut append = || {
                indices.extend_from_slice(words);
                indices.len() - words.len()
            };
            let first_index =
                if self.is_compressed { *known.entry(key).or_insert_with(append) } else { append() };
            let header = [first_value, first_index, width / self.run, usize::from(*is_narrow)];
            headers.push(UVec4::from(header.map(|field| field as u32)));
            first_value += width * SLICE_ROWS;
        }
        Slices { headers, indices, values }
    }
}
