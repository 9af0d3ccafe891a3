//! Cuts a matrix into parts of about equal work, one for each group, and mends the rows that this splits.

use gibench_scenes::matrix::Matrix;

use super::{kernel, launch};
use crate::gpu::{Bind, Buffer, Pass};
use crate::spmv::trial::Trial;
use crate::spmv::{Format, Tuning};
use crate::{Result, gpu_struct};

gpu_struct! {
    /// Where a part begins. It ends where the next begins, and one more closes the list.
    ///
    /// A part writes `y` for the rows that end in it. If the next begins within a row, it also leaves its
    /// share of that row's sum as a carry.
    pub struct Part { row: u32, entry: u32 }
}

gpu_struct! {
    /// A row that ends in part `end`, and has carries in the parts from `first` up to that one.
    struct SplitRow { row: u32, first: u32, end: u32 }
}

/// Parts with at most these many entries, and rows that end in them. A row is split only where the cut
/// before it would leave a part more than `slack` entries short.
pub fn cut(matrix: &Matrix, max_entries: u32, max_rows: u32, slack: u32) -> Vec<Part> {
    let (mut part, mut parts) = (Part::default(), Vec::new());
    while part.row < matrix.rows {
        parts.push(part);
        let (last_entry, last_row) =
            (part.entry.saturating_add(max_entries), part.row.saturating_add(max_rows));
        let ends = &matrix.row_starts[part.row as usize + 1..=last_row.min(matrix.rows) as usize];
        let whole_rows = ends.partition_point(|&end| end <= last_entry);
        let row = part.row + whole_rows as u32;
        let entry = matrix.row_starts[row as usize];
        let splits = whole_rows == 0 || (whole_rows < ends.len() && last_entry - entry > slack);
        part = Part { row, entry: if splits { last_entry } else { entry } };
    }
    parts.push(part);
    parts
}

/// The parts on the device, for `parts.glsl`.
pub struct Parts {
    parts: Buffer<Part>,
    carries: Buffer<u32>,
    is_double: bool,
    /// Adds the carries to `y`, if any row is split.
    mend: Option<Pass>,
    pub bytes: u64,
}

impl Bind for Parts {
    fn bind(&self, pass: Pass) -> Pass {
        let pass = pass.input("parts", &self.parts);
        match self.is_double {
            true => pass.output("carries", &self.carries.cast::<f64>()),
            false => pass.output("carries", &self.carries.cast::<f32>()),
        }
    }
}

impl Parts {
    pub fn new(trial: &Trial, format: Format, parts: &[Part]) -> Result<Self> {
        let Trial { gpu, matrix, settings, .. } = trial;
        let mut split_rows: Vec<SplitRow> = Vec::new();
        for (index, part) in (0..).zip(parts) {
            match split_rows.last_mut() {
                _ if part.entry == matrix.row_starts[part.row as usize] => {}
                Some(split) if split.row == part.row => split.end = index,
                _ => split_rows.push(SplitRow { row: part.row, first: index - 1, end: index }),
            }
        }
        trial.check_loop(
            format,
            split_rows.iter().map(|split| split.end - split.first).max().unwrap_or(0) as usize,
        )?;

        let real_words = settings.precision.bytes() as usize / 4;
        let carries = gpu.buffer("carries", parts.len() * settings.vectors.count() * real_words)?;
        let (parts, split_rows) = (gpu.upload("parts", parts)?, gpu.upload("split_rows", &split_rows)?);
        let bytes = parts.bytes() + split_rows.bytes();
        let mut parts = Self { parts, carries, is_double: real_words == 2, mend: None, bytes };
        parts.mend = (split_rows.count() > 0).then(|| {
            let pass = kernel(trial, "spmv/formats/mend.glsl").with(&parts).input("split_rows", &split_rows);
            pass.threads(split_rows.count() as u32)
        });
        Ok(parts)
    }

    /// The whole product: a kernel with a group for each part, and the mending.
    pub fn passes(&self, kernel: &Pass, tuning: &Tuning) -> Vec<Pass> {
        [launch(kernel, tuning, self.parts.count() as u32 - 1)].into_iter().chain(self.mend.clone()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_long_rows_are_split_and_empty_rows_count() {
        let row_starts = vec![0, 4, 8, 12, 40, 40, 40, 40, 40, 41];
        let matrix = Matrix { rows: 9, cols: 0, row_starts, columns: Vec::new(), values: Vec::new() };
        let parts: Vec<_> = cut(&matrix, 10, 3, 2).iter().map(|part| (part.row, part.entry)).collect();
        assert_eq!(parts, [(0, 0), (2, 8), (3, 18), (3, 28), (3, 38), (6, 40), (9, 41)]);
    }
}
