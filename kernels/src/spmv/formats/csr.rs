//! `csr`: compressed sparse rows, with part of a subgroup on each row.

use std::time::Instant;

use rayon::prelude::*;

use super::{Real, kernel, launch, longest_row};
use crate::Result;
use crate::gpu::{Bind, Buffer, Pass};
use crate::spmv::Format;
use crate::spmv::trial::{Options, Stored, Trial};

pub struct Arrays<T> {
    row_starts: Buffer<u32>,
    columns: Buffer<u32>,
    values: Buffer<T>,
}

impl<T: Real> Bind for Arrays<T> {
    fn bind(&self, pass: Pass) -> Pass {
        pass.input("row_starts", &self.row_starts)
            .input("columns", &self.columns)
            .input("values", &self.values)
    }
}

pub(super) fn upload<T: Real>(trial: &Trial) -> Result<(Arrays<T>, u64)> {
    let Trial { gpu, matrix, .. } = trial;
    let value_bytes = matrix.values.len() * size_of::<T>();
    let sizes_bytes = [size_of_val(&matrix.row_starts[..]), size_of_val(&matrix.columns[..]), value_bytes];
    let sizes_bytes = sizes_bytes.map(|bytes| bytes as u64);
    gpu.check_room("entries", &sizes_bytes)?;
    let values: Vec<T> = matrix.values.par_iter().map(|&value| T::round(value)).collect();
    let arrays = Arrays {
        row_starts: gpu.upload("row_starts", &matrix.row_starts)?,
        columns: gpu.upload("columns", &matrix.columns)?,
        values: gpu.upload("values", &values)?,
    };
    Ok((arrays, sizes_bytes.iter().sum()))
}

pub fn enter<T: Real>(trial: &mut Trial) -> Result<()> {
    let (matrix, smallest) = (trial.matrix, trial.gpu.min_subgroup_size());
    let widest = trial.gpu.group_limits().subgroup_sizes.last().copied().unwrap_or(smallest);
    // About two to eight entries for each lane of a mean row, or all lanes if some rows are far longer.
    let mean = matrix.values.len().div_ceil(matrix.rows as usize).next_power_of_two();
    let longest = longest_row(matrix);
    let mut lanes = [8, 4, 2].map(|entries| (mean / entries).clamp(1, widest as usize) as u32).to_vec();
    lanes.extend((longest > 64 * mean).then_some(widest));
    lanes.extend((lanes[0] > smallest).then_some(smallest));
    let options = Options { lanes, group_sizes: vec![128, 1024], unrolls: vec![4], ..Options::default() };
    let mut tunings = trial.tunings(Format::Csr, options, |tuning| {
        tuning.lanes <= Some(tuning.subgroup_size.unwrap_or(smallest).min(tuning.group_size))
    })?;
    let check_loop =
        |lanes: Option<u32>| trial.check_loop(Format::Csr, longest / lanes.unwrap_or(1) as usize);
    check_loop(tunings.iter().filter_map(|tuning| tuning.lanes).max())?;
    tunings.retain(|tuning| check_loop(tuning.lanes).is_ok());

    let began = Instant::now();
    let (arrays, bytes) = upload::<T>(trial)?;
    let pass = kernel(trial, "spmv/formats/csr.glsl").with(&arrays);
    trial.enter(Stored { began, bytes, read_bytes: None }, &tunings, |tuning| {
        vec![launch(&pass, tuning, matrix.rows.div_ceil(tuning.group_rows()))]
    })
}
