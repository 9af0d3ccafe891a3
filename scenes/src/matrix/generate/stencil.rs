//! A cube of grid points in lexicographic order, each coupled to itself and its 6 or 26 neighbours.

use super::{Family, Parameter, RowsAndEntries, assemble, starts_from_lengths};
use crate::matrix::Matrix;

pub const FAMILY: Family = Family {
    name: "stencil",
    parameters: &[
        Parameter { name: "side", default: 100, range: 1..=u32::MAX },
        Parameter { name: "points", default: 7, range: 7..=27 },
    ],
    size: |settings| size(settings[0].into(), settings[1]),
    generate: |settings, seed| generate(settings[0], settings[1] == 27, seed),
};

fn size(side: u128, points: u32) -> RowsAndEntries {
    match points {
        7 => Ok((side.pow(3), 7 * side.pow(3) - 6 * side.pow(2))),
        27 => Ok((side.pow(3), (3 * side - 2).pow(3))),
        _ => Err(format!("`points` is 7 or 27, not {points}")),
    }
}

fn generate(side: u32, with_diagonals: bool, seed: u32) -> Matrix {
    let place = |row: u32| [row / side / side, row / side % side, row % side];
    let around = |at: u32| at.saturating_sub(1)..(at + 2).min(side);
    let starts = starts_from_lengths(side.pow(3), |row| {
        let [z, y, x] = place(row).map(|at| around(at).len() as u32);
        if with_diagonals { z * y * x } else { z + y + x - 2 }
    });
    assemble(seed, starts, |row, _, columns| {
        let [z, y, x] = place(row);
        for k in around(z) {
            for j in around(y) {
                for i in around(x) {
                    if with_diagonals || k.abs_diff(z) + j.abs_diff(y) + i.abs_diff(x) <= 1 {
                        columns.push((k * side + j) * side + i);
                    }
                }
            }
        }
    })
}
