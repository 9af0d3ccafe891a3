//! The formats. Each converts a host matrix, and enters the variants of its kernel in the trial.

mod balanced;
mod counts;
mod csr;
mod fixed_rows;
mod parts;
mod sliced;
mod slices;
mod tiled;
mod tiles;

use std::ops::Range;

use gibench_scenes::matrix::Matrix;
use rayon::prelude::*;

use super::trial::Trial;
use super::{Format, Precision, Tuning};
use crate::Result;
use crate::gpu::{Data, Pass};

/// A type of the matrix's values.
trait Real: Data + Send + Sync {
    /// Four of them, which load at once.
    type Quad: Data;

    fn round(value: f64) -> Self;
}

impl Real for f32 {
    type Quad = [f32; 4];

    fn round(value: f64) -> Self {
        value as f32
    }
}

impl Real for f64 {
    type Quad = [f64; 4];

    fn round(value: f64) -> Self {
        value
    }
}

pub fn enter(trial: &mut Trial, format: Format) -> Result<()> {
    match trial.settings.precision {
        Precision::F32 => enter_as::<f32>(trial, format),
        Precision::F64 => enter_as::<f64>(trial, format),
    }
}

fn enter_as<T: Real>(trial: &mut Trial, format: Format) -> Result<()> {
    match format {
        Format::Auto => unreachable!("`auto` stands for other formats"),
        Format::Rows => fixed_rows::enter::<T>(trial),
        Format::Csr => csr::enter::<T>(trial),
        Format::Balanced => balanced::enter::<T>(trial),
        Format::Sell | Format::Compressed => sliced::enter::<T>(trial, format),
        Format::Tiled => tiled::enter::<T>(trial),
        Format::Packed => counts::enter(trial),
    }
}

/// A kernel with the vectors, and the matrix's shape.
fn kernel(trial: &Trial, shader: &'static str) -> Pass {
    let pass = Pass::new("product", shader).with(trial.operands);
    pass.value("row_count", trial.matrix.rows).value("column_count", trial.matrix.cols)
}

/// Shapes a kernel as the tuning says.
fn launch(pass: &Pass, tuning: &Tuning, groups: u32) -> Pass {
    let pass = pass.clone().define("LANES", tuning.lanes.unwrap_or(1));
    pass.define("UNROLL", tuning.unroll.unwrap_or(1)).groups(groups, tuning.group_size)
}

fn entries_of(matrix: &Matrix, row: usize) -> Range<usize> {
    matrix.row_starts[row] as usize..matrix.row_starts[row + 1] as usize
}

fn longest_row(matrix: &Matrix) -> usize {
    matrix.row_starts.par_windows(2).map(|row| row[1] - row[0]).max().unwrap_or(0) as usize
}

/// Cuts an array into consecutive pieces, for threads to fill.
fn split<T>(mut array: &mut [T], lengths: impl Iterator<Item = usize>) -> Vec<&mut [T]> {
    lengths.map(|length| array.split_off_mut(..length).expect("the pieces fit the array")).collect()
}
