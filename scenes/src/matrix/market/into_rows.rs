//! From entries in any order to sorted rows. Entries at one place are summed.

use std::sync::atomic::{AtomicBool, Ordering};

use rayon::prelude::*;

use super::entries::Entries;
use super::header::{Header, Symmetry};
use crate::matrix::Matrix;

pub fn assemble(header: &Header, parts: Vec<Entries>) -> Result<Matrix, String> {
    let parts = if header.is_array { vec![place_array(header, parts)] } else { parts };
    let has_both_triangles = [0, 1].iter().all(|&side| parts.iter().any(|part| part.triangles[side]));
    let mut matrix = scatter(header, &parts);
    drop(parts);
    if sort_rows(&mut matrix) {
        // Mirroring would double every value off the diagonal.
        if has_both_triangles {
            return Err(
                "line 1: the banner says symmetric, but the file lists both triangles, with entries \
                        that coincide when mirrored: list one triangle, or say `general`"
                    .to_owned(),
            );
        }
        sum_repeats(&mut matrix)?;
    }
    Ok(matrix)
}

/// An array goes down each column, and a symmetric one starts each at the diagonal.
fn place_array(header: &Header, parts: Vec<Entries>) -> Entries {
    let first_row = |column: u32| match header.symmetry {
        Symmetry::General => 0,
        Symmetry::Symmetric => column,
        Symmetry::Skew => column + 1,
    };
    let places =
        (0..header.cols).flat_map(|column| (first_row(column)..header.rows).map(move |row| (row, column)));
    let mut entries = Entries::default();
    for (value, (row, column)) in parts.into_iter().flat_map(|part| part.values).zip(places) {
        entries.push(header, row, column, value);
    }
    entries.group_by_band(header);
    entries
}

/// A counting sort, one band of rows at a time.
fn scatter(header: &Header, parts: &[Entries]) -> Matrix {
    let band_rows = 1 << header.band_shift();
    let within = |part: &Entries, band: usize| part.band_starts[band]..part.band_starts[band + 1];

    // Each slot holds its row's length, then where its next entry goes, which at last is the row's end.
    let mut row_starts = vec![0u32; header.rows as usize + 1];
    row_starts[1..].par_chunks_mut(band_rows).enumerate().for_each(|(band, slots)| {
        for part in parts {
            for run in part.rows[within(part, band)].chunk_by(u32::eq) {
                slots[run[0] as usize - band * band_rows] += run.len() as u32;
            }
        }
    });
    let mut total = 0;
    for slot in &mut row_starts[1..] {
        total += std::mem::replace(slot, total);
    }

    let (mut columns, mut values) = (vec![0; total as usize], vec![0.0; total as usize]);
    let (mut columns_left, mut values_left) = (&mut columns[..], &mut values[..]);
    let mut bands = Vec::new();
    for (band, slots) in row_starts[1..].chunks_mut(band_rows).enumerate().rev() {
        let (columns, values);
        (columns_left, columns) = columns_left.split_at_mut(slots[0] as usize);
        (values_left, values) = values_left.split_at_mut(slots[0] as usize);
        bands.push((band, slots, columns, values));
    }
    bands.into_par_iter().for_each(|(band, slots, columns, values)| {
        let base = slots[0];
        for part in parts {
            let range = within(part, band);
            let mut pairs = part.columns[range.clone()].iter().zip(&part.values[range.clone()]);
            for run in part.rows[range].chunk_by(u32::eq) {
                let next = &mut slots[run[0] as usize - band * band_rows];
                let places = (*next - base) as usize..(*next - base) as usize + run.len();
                *next += run.len() as u32;
                for (place, (&column, &value)) in places.zip(&mut pairs) {
                    (columns[place], values[place]) = (column, value);
                }
            }
        }
    });
    Matrix { rows: header.rows, cols: header.cols, row_starts, columns, values }
}

/// Returns whether any row names a column twice. The sort is stable, so sums follow the file's order.
fn sort_rows(matrix: &mut Matrix) -> bool {
    let has_repeats = AtomicBool::new(false);
    matrix.edit_rows(|_, columns, values, pairs: &mut Vec<(u32, f64)>| {
        if columns.is_sorted_by(|a, b| a < b) {
            return;
        }
        pairs.clear();
        pairs.extend(columns.iter().copied().zip(values.iter().copied()));
        pairs.sort_by_key(|pair| pair.0);
        for (place, pair) in pairs.iter().enumerate() {
            (columns[place], values[place]) = *pair;
        }
        if !columns.is_sorted_by(|a, b| a < b) {
            has_repeats.store(true, Ordering::Relaxed);
        }
    });
    has_repeats.into_inner()
}

fn sum_repeats(Matrix { row_starts, columns, values, .. }: &mut Matrix) -> Result<(), String> {
    let (mut kept, mut start) = (0, 0);
    for (row, end) in row_starts[1..].iter_mut().enumerate() {
        for entry in start..*end as usize {
            if entry > start && columns[entry] == columns[kept - 1] {
                values[kept - 1] += values[entry];
                if !values[kept - 1].is_finite() {
                    return Err(format!(
                        "the entries at row {}, column {} overflow",
                        row + 1,
                        columns[entry] + 1
                    ));
                }
            } else {
                (columns[kept], values[kept]) = (columns[entry], values[entry]);
                kept += 1;
            }
        }
        start = std::mem::replace(end, kept as u32) as usize;
    }
    columns.truncate(kept);
    values.truncate(kept);
    Ok(())
}
