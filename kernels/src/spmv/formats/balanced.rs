//! `balanced`: CSR with the same number of entries for every group, whatever the rows' lengths.

use std::time::Instant;

use super::parts::{Parts, cut};
use super::{Real, csr, kernel};
use crate::Result;
use crate::spmv::trial::{Options, Stored, Trial};
use crate::spmv::{Format, Tuning};

fn part_entries(tuning: &Tuning) -> u32 {
    tuning.group_size * tuning.unroll.unwrap_or(1)
}

pub fn enter<T: Real>(trial: &mut Trial) -> Result<()> {
    // An odd number of terms for each lane spreads them over the banks of shared memory.
    let options = Options { group_sizes: vec![64, 256], unrolls: vec![3, 7], ..Options::default() };
    let tunings = trial.tunings(Format::Balanced, options, |tuning| {
        trial.has_shared_sums(part_entries(tuning) + tuning.group_size)
    })?;

    let began = Instant::now();
    let (arrays, bytes) = csr::upload::<T>(trial)?;
    let uploading = began.elapsed();
    for tuning in tunings {
        let (began, entries) = (Instant::now() - uploading, part_entries(&tuning));
        let parts = Parts::new(trial, Format::Balanced, &cut(trial.matrix, entries, entries, entries / 4))?;
        let pass = kernel(trial, "spmv/formats/balanced.glsl").with(&arrays).with(&parts);
        trial.enter(Stored { began, bytes: bytes + parts.bytes, read_bytes: None }, &[tuning], |tuning| {
            parts.passes(&pass, tuning)
        })?;
    }
    Ok(())
}
