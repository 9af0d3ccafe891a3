//! Seeded matrices that are the same on every machine and for any number of threads.
//!
//! Only integers and the float operations that IEEE 754 rounds exactly (+ - × / √) are used.

mod fem;
mod power_law;
mod random;
mod spec;
mod stencil;
mod uniform;

use rayon::prelude::*;

use self::random::{Purpose, Random};
pub use self::spec::Generator;
use super::{Matrix, Size};

/// Or why the settings do not go together.
type RowsAndEntries = Result<(u128, u128), String>;

/// One family of square matrices. Its functions take the settings in the order of `parameters`.
struct Family {
    name: &'static str,
    parameters: &'static [Parameter],
    size: fn(&[u32]) -> RowsAndEntries,
    generate: fn(&[u32], u32) -> Matrix,
}

struct Parameter {
    name: &'static str,
    default: u32,
    range: std::ops::RangeInclusive<u32>,
}

const FAMILIES: [&Family; 4] = [&stencil::FAMILY, &fem::FAMILY, &power_law::FAMILY, &uniform::FAMILY];

/// A square matrix with values in -1 to 1. `columns` puts a row's columns, in order, in an empty list.
fn assemble(seed: u32, row_starts: Vec<u32>, columns: impl Fn(u32, usize, &mut Vec<u32>) + Sync) -> Matrix {
    let rows = row_starts.len() as u32 - 1;
    let entries = row_starts[rows as usize] as usize;
    let mut matrix =
        Matrix { rows, cols: rows, row_starts, columns: vec![0; entries], values: vec![0.0; entries] };
    matrix.edit_rows(|row, row_columns, values, list: &mut Vec<u32>| {
        list.clear();
        columns(row, row_columns.len(), list);
        row_columns.copy_from_slice(list);
        let mut random = Random::new(seed, Purpose::Values, row);
        values.fill_with(|| 2.0 * random.unit() - 1.0);
    });
    matrix
}

fn starts_from_lengths(rows: u32, length: impl Fn(u32) -> u32 + Sync) -> Vec<u32> {
    let mut starts: Vec<u32> =
        (0..rows + 1).into_par_iter().map(|row| row.checked_sub(1).map_or(0, &length)).collect();
    for row in 1..starts.len() {
        starts[row] += starts[row - 1];
    }
    starts
}

impl Generator {
    pub fn size(&self) -> Size {
        self.size
    }

    pub fn generate(&self) -> Matrix {
        (self.family.generate)(&self.settings, self.seed)
    }
}
