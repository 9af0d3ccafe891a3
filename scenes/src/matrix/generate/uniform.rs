//! Every column is as likely as any other, so reads of `x` have no locality.

use super::random::{Purpose, Random, jittered_start};
use super::{Family, Parameter, RowsAndEntries, assemble};
use crate::matrix::Matrix;

pub const FAMILY: Family = Family {
    name: "uniform",
    parameters: &[
        Parameter { name: "rows", default: 1_000_000, range: 1..=u32::MAX },
        Parameter { name: "per_row", default: 16, range: 1..=u32::MAX },
    ],
    size: |settings| size(settings[0].into(), settings[1].into()),
    generate: |settings, seed| generate(settings[0], settings[1], seed),
};

fn size(rows: u128, per_row: u128) -> RowsAndEntries {
    // Different columns are found by drawing again, which would take long in a nearly full row.
    if 4 * per_row > rows {
        return Err("`per_row` is at most a quarter of `rows`".to_owned());
    }
    Ok((rows, rows * per_row))
}

fn generate(rows: u32, per_row: u32, seed: u32) -> Matrix {
    let starts = (0..=rows).map(|row| jittered_start(seed, row, rows, per_row)).collect();
    assemble(seed, starts, |row, length, columns| {
        Random::new(seed, Purpose::Columns, row).top_up(columns, length, |random| random.below(rows));
    })
}
