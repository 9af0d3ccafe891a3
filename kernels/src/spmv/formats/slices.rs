//! Sliced ELL on the host.
//!
//! The matrix consists of dense blocks, of one entry at the least. A slice has a lane for each column of a
//! block, in as many block rows as fit 32 lanes. A step takes one block from each of them: an index for each
//! block, and for each of the blocks' rows a value for each lane. Short block rows are padded with zeros.

use std::cmp::Reverse;
use std::collections::HashMap;

use gibench_scenes::matrix::Matrix;
use glam::UVec4;
use rayon::prelude::*;

use super::{Real, split};

pub const SLICE_LANES: usize = 32;

/// Block rows are sorted by length within windows of this many slices, so that they stay near their neighbours.
const WINDOW_SLICES: usize = 32;

/// How a matrix is cut into slices.
pub struct Slicing<'a> {
    matrix: &'a Matrix,
    /// Indices are offsets from the row, in 16 bits where all of a slice's fit, and equal slices share them.
    pub is_compressed: bool,
    pub block_width: usize,
    pub block_height: usize,
    /// The block row at each place, if they are sorted.
    pub order: Option<Vec<u32>>,
    /// For each slice, the blocks of its longest block row.
    pub steps: Vec<usize>,
}

pub struct Slices<T> {
    /// For each slice: its first value, its first word of indices, its steps, and 1 if its indices are narrow.
    pub headers: Vec<UVec4>,
    pub indices: Vec<u32>,
    pub values: Vec<T>,
}

/// The width and height of the largest blocks, up to 8 by 8, that the whole matrix consists of.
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
        let (block_width, block_height) = if is_compressed { block_shape(matrix) } else { (1, 1) };
        let with_order = |order| {
            let slicing = Self { matrix, is_compressed, block_width, block_height, order, steps: Vec::new() };
            let blocks = |place| matrix.row(slicing.first_row(place)).0.len() / block_width;
            let lengths = (0..slicing.block_rows()).into_par_iter().map(blocks);
            Self { steps: lengths.fold_chunks(slicing.slice_blocks(), || 0, usize::max).collect(), ..slicing }
        };
        // The order costs as much as one more value for each block row, and equal slices no longer are.
        let unsorted = with_order(None);
        let pays = |padded: usize| padded + padded / 16 + unsorted.block_rows() < unsorted.padded();
        if !pays(matrix.values.len()) {
            return unsorted;
        }
        let mut order: Vec<u32> = (0..unsorted.block_rows() as u32).collect();
        order.par_chunks_mut(WINDOW_SLICES * unsorted.slice_blocks()).for_each(|window| {
            window.sort_by_key(|&block_row| Reverse(matrix.row(block_row * block_height as u32).0.len()));
        });
        Some(with_order(Some(order))).filter(|sorted| pays(sorted.padded())).unwrap_or(unsorted)
    }

    /// The values stored, padding included.
    pub fn padded(&self) -> usize {
        self.steps.iter().sum::<usize>() * self.step_values()
    }

    /// The blocks in one step of a slice.
    pub fn slice_blocks(&self) -> usize {
        SLICE_LANES / self.block_width
    }

    fn step_values(&self) -> usize {
        self.slice_blocks() * self.block_width * self.block_height
    }

    fn block_rows(&self) -> usize {
        self.matrix.rows as usize / self.block_height
    }

    fn first_row(&self, place: usize) -> u32 {
        self.order.as_ref().map_or(place as u32, |order| order[place]) * self.block_height as u32
    }

    /// The first row of each of a slice's block rows.
    fn first_rows(&self, slice: usize) -> impl Iterator<Item = u32> {
        let places = slice * self.slice_blocks()..self.block_rows();
        places.take(self.slice_blocks()).map(|place| self.first_row(place))
    }

    /// A slice's indices, and whether they take 16 bits each.
    fn indices(&self, slice: usize) -> (Vec<u32>, bool) {
        let blocks = self.slice_blocks();
        let mut indices = vec![0; self.steps[slice] * blocks];
        for (block, row) in self.first_rows(slice).enumerate() {
            let origin = if self.is_compressed { row } else { 0 };
            for (step, column) in self.matrix.row(row).0.iter().step_by(self.block_width).enumerate() {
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

    fn fill<T: Real>(&self, slice: usize, values: &mut [T]) {
        let (width, height, blocks) = (self.block_width, self.block_height, self.slice_blocks());
        for (block, first_row) in self.first_rows(slice).enumerate() {
            for within in 0..height {
                for (step, run) in self.matrix.row(first_row + within as u32).1.chunks(width).enumerate() {
                    let first = ((step * height + within) * blocks + block) * width;
                    values[first..]
                        .iter_mut()
                        .zip(run)
                        .for_each(|(stored, &value)| *stored = T::round(value));
                }
            }
        }
    }

    pub(super) fn convert<T: Real>(&self) -> Slices<T> {
        let mut values = bytemuck::zeroed_vec(self.padded());
        let pieces = split(&mut values, self.steps.iter().map(|steps| steps * self.step_values()));
        pieces.into_par_iter().enumerate().for_each(|(slice, values)| self.fill(slice, values));
        let indexed = (0..self.steps.len()).into_par_iter().map(|slice| {
            let (words, is_narrow) = self.indices(slice);
            (self.is_compressed.then(|| blake3::hash(bytemuck::cast_slice(&words))), words, is_narrow)
        });

        let (mut headers, mut indices, mut known, mut first_value) =
            (Vec::new(), Vec::new(), HashMap::new(), 0);
        for ((hash, words, is_narrow), &steps) in indexed.collect::<Vec<_>>().into_iter().zip(&self.steps) {
            let first_index = hash.map_or(indices.len(), |hash| *known.entry(hash).or_insert(indices.len()));
            if first_index == indices.len() {
                indices.extend(words);
            }
            let header = [first_value, first_index, steps, usize::from(is_narrow)];
            headers.push(UVec4::from(header.map(|field| field as u32)));
            first_value += steps * self.step_values();
        }
        Slices { headers, indices, values }
    }
}
