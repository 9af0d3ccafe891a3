//! `rows`: the article's layout and kernel, with room in every row for the longest.

use std::time::Instant;

use rayon::prelude::*;

use super::{Real, entries_of, kernel, launch, longest_row};
use crate::spmv::Format;
use crate::spmv::rows::{Entry, LANES};
use crate::spmv::trial::{Options, Stored, Trial};
use crate::{Result, gpu_struct};

gpu_struct! {
    /// The weight is split, so that no padding comes between entries.
    struct DoubleEntry { column: u32, weight: glam::UVec2 }
}

pub fn enter<T: Real>(trial: &mut Trial) -> Result<()> {
    let Trial { gpu, matrix, operands, .. } = *trial;
    let options = Options { group_sizes: vec![LANES], ..Options::default() };
    let tunings = trial.tunings(Format::Rows, options, |tuning| trial.has_shared_sums(tuning.group_size))?;
    let (rows, budget, entry_words) = (matrix.rows as usize, longest_row(matrix), 1 + size_of::<T>() / 4);
    trial.check_loop(Format::Rows, budget / tunings[0].group_size as usize)?;
    gpu.check_room("entries", &[(rows as u64 * budget as u64).saturating_mul(4 * entry_words as u64)])?;

    let began = Instant::now();
    let mut words = vec![0u32; rows * budget * entry_words];
    words.par_chunks_mut(budget * entry_words).enumerate().for_each(|(row, words)| {
        for (entry, words) in entries_of(matrix, row).zip(words.chunks_mut(entry_words)) {
            words[0] = matrix.columns[entry];
            words[1..].copy_from_slice(bytemuck::cast_slice(&[T::round(matrix.values[entry])]));
        }
    });
    let lengths: Vec<u32> = matrix.row_starts.windows(2).map(|row| row[1] - row[0]).collect();
    let (entries, lengths) = (gpu.upload("entries", &words)?, gpu.upload("row_lengths", &lengths)?);

    let pass = kernel(trial, "spmv/rows_product.glsl").value("first_row", 0u32);
    let pass = pass.value("row_budget", budget as u32).input("lengths", &lengths);
    let pass = match entry_words {
        2 => pass.input("entries", &entries.cast::<Entry>()),
        _ => pass.input("entries", &entries.cast::<DoubleEntry>()),
    };
    let read_bytes = (matrix.values.len() * entry_words * 4) as u64 + lengths.bytes() + operands.x.bytes();
    let stored = Stored { began, bytes: entries.bytes() + lengths.bytes(), read_bytes: Some(read_bytes) };
    trial.enter(stored, &tunings, |tuning| vec![launch(&pass, tuning, matrix.rows)])
}
