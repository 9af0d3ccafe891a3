//! The one form that a matrix has on the host.

use bytemuck::cast_slice;
use rayon::prelude::*;

use crate::limits::{MAX_MATRIX_ENTRIES, MAX_MATRIX_SIDE};

/// Compressed sparse rows.
#[derive(Clone, Debug, PartialEq)]
pub struct Matrix {
    pub rows: u32,
    pub cols: u32,
    /// `rows + 1` offsets into `columns` and `values`.
    pub row_starts: Vec<u32>,
    /// Strictly increasing within a row.
    pub columns: Vec<u32>,
    /// Finite. Zeros that a file lists are kept.
    pub values: Vec<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    pub rows: u32,
    pub cols: u32,
    pub entries: u32,
}

impl Size {
    /// Passes a size that is within [`crate::limits`].
    pub fn new(rows: u128, cols: u128, entries: u128) -> Result<Self, String> {
        if rows.max(cols) > MAX_MATRIX_SIDE.into() {
            Err(format!("the matrix is {rows} by {cols}, and the limit is {MAX_MATRIX_SIDE} rows or columns"))
        } else if entries > MAX_MATRIX_ENTRIES.into() {
            Err(format!("the matrix has {entries} entries, and the limit is {MAX_MATRIX_ENTRIES}"))
        } else {
            Ok(Self { rows: rows as u32, cols: cols as u32, entries: entries as u32 })
        }
    }
}

impl Matrix {
    pub fn size(&self) -> Size {
        Size { rows: self.rows, cols: self.cols, entries: self.columns.len() as u32 }
    }

    /// The columns and values of one row.
    pub fn row(&self, row: u32) -> (&[u32], &[f64]) {
        let range = self.row_starts[row as usize] as usize..self.row_starts[row as usize + 1] as usize;
        (&self.columns[range.clone()], &self.values[range])
    }

    /// BLAKE3 in hexadecimal, of the shape and the entries: a matrix keeps it through export and import.
    pub fn content_hash(&self) -> String {
        // Pieces of a fixed size are hashed side by side, so the thread count does not matter.
        const PIECE_BYTES: usize = 1 << 22;
        let Self { rows, cols, row_starts, columns, values } = self;
        let mut hasher = blake3::Hasher::new();
        hasher.update(cast_slice(&[*rows, *cols]));
        for part in [cast_slice(row_starts), cast_slice(columns), cast_slice::<_, u8>(values)] {
            for piece in part.par_chunks(PIECE_BYTES).map(blake3::hash).collect::<Vec<_>>() {
                hasher.update(piece.as_bytes());
            }
        }
        hasher.finalize().to_string()
    }

    /// Visits every row's index, columns and values, on all cores. `scratch` is reused between rows.
    pub(super) fn edit_rows<Scratch: Default>(
        &mut self,
        edit: impl Fn(u32, &mut [u32], &mut [f64], &mut Scratch) + Sync,
    ) {
        const ROWS_PER_TASK: usize = 1024;
        let (mut columns, mut values) = (&mut self.columns[..], &mut self.values[..]);
        let starts = &self.row_starts;
        let task = |first: usize| {
            let rows = first..(first + ROWS_PER_TASK).min(self.rows as usize);
            let entries = ..(starts[rows.end] - starts[first]) as usize;
            Some((rows, columns.split_off_mut(entries)?, values.split_off_mut(entries)?))
        };
        let tasks: Option<Vec<_>> = (0..self.rows as usize).step_by(ROWS_PER_TASK).map(task).collect();
        let tasks = tasks.expect("the row starts are within the entries");
        tasks.into_par_iter().for_each_init(Scratch::default, |scratch, (rows, columns, values)| {
            let base = starts[rows.start];
            for row in rows {
                let range = (starts[row] - base) as usize..(starts[row + 1] - base) as usize;
                edit(row as u32, &mut columns[range.clone()], &mut values[range], scratch);
            }
        });
    }
}
