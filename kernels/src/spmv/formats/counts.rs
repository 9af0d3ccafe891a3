//! `packed`: radiosity's own storage and product, for a matrix whose entries are shares of a row's samples.

use std::time::Instant;

use gibench_scenes::matrix::Matrix;
use glam::Vec4;
use rayon::prelude::*;

use super::entries_of;
use crate::gpu::Pass;
use crate::spmv::trial::{Options, Stored, Trial};
use crate::spmv::{self, Format, MAX_SAMPLES, Precision, Samples, Storage, Vectors, packed};
use crate::{Error, Result};

/// The samples that a share stands for, if they are a whole number.
fn count(share: f64, per_row: u32) -> Option<u32> {
    let count = share * f64::from(per_row);
    (count > 0.5 && (count - count.round()).abs() < 1e-6 * count).then_some(count.round() as u32)
}

/// The fewest samples a row that explain all entries.
fn samples_per_row(matrix: &Matrix) -> Option<u32> {
    let mut per_row = 1;
    while let Some(&share) = matrix.values.par_iter().find_first(|&&share| count(share, per_row).is_none()) {
        per_row = (per_row..=MAX_SAMPLES).step_by(per_row as usize).find(|&n| count(share, n).is_some())?;
    }
    let has_room = |row| {
        let counts = matrix.values[entries_of(matrix, row)].iter().filter_map(|&share| count(share, per_row));
        counts.map(u64::from).sum::<u64>() <= per_row.into()
    };
    (0..matrix.rows as usize).into_par_iter().all(has_room).then_some(per_row)
}

/// The samples that the matrix could have come from, laid out as `samples.glsl` says.
fn columns(matrix: &Matrix, samples: &Samples) -> Vec<u32> {
    let Samples { first_row, rows, per_row, .. } = *samples;
    let band_rows = Samples::BAND as usize;
    let mut columns = vec![0; samples.columns.count()];
    columns.par_chunks_mut(band_rows * per_row as usize).enumerate().for_each(|(band, columns)| {
        columns.fill(u32::MAX);
        for row in band * band_rows..((band + 1) * band_rows).min(rows as usize) {
            let named = entries_of(matrix, first_row as usize + row).flat_map(|entry| {
                let count = count(matrix.values[entry], per_row).unwrap_or(0);
                std::iter::repeat_n(matrix.columns[entry], count as usize)
            });
            named
                .enumerate()
                .for_each(|(number, column)| columns[number * band_rows + row % band_rows] = column);
        }
    });
    columns
}

pub fn enter(trial: &mut Trial) -> Result<()> {
    let Trial { gpu, matrix, settings, operands, .. } = *trial;
    let refuse = |why: &str| Error::BeyondLimit(format!("`packed` is only for {why}"));
    if (settings.precision, settings.vectors) != (Precision::F32, Vectors::Rgb) {
        return Err(refuse("`precision = \"f32\"` with `vectors = \"rgb\"`"));
    }
    let (lanes, group_size) = packed::shape(gpu);
    let options = Options { lanes: vec![lanes], group_sizes: vec![group_size], ..Options::default() };
    let tunings = trial.tunings(Format::Packed, options, |tuning| {
        (tuning.lanes, tuning.group_size) == (Some(lanes), group_size)
    })?;

    let began = Instant::now();
    let per_row = (matrix.rows == matrix.cols).then(|| samples_per_row(matrix)).flatten();
    let per_row =
        per_row.ok_or_else(|| refuse("square matrices whose entries count rays, as radiosity's do"))?;
    let stored = spmv::Matrix::build(gpu, Storage::Packed, matrix.rows, per_row, |samples| {
        gpu.write(&samples.columns, &columns(matrix, samples))
    })?;
    // Radiosity writes `x` in this form in the first place, so encoding it is no part of the product.
    let x = stored.input(gpu)?;
    let encode = Pass::new("encode", "spmv/formats/encode_x.glsl").input("exact", &operands.x.cast::<Vec4>());
    gpu.time(&[encode.with(&x).threads(matrix.cols)])?;

    let bytes = stored.stored_bytes();
    let passes = stored.product(&x, &operands.y.cast());
    trial.enter(Stored { began, bytes, read_bytes: Some(bytes + x.bytes()) }, &tunings, |_| passes.clone())
}
