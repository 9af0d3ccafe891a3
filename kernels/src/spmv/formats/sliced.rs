//! `sell` and `compressed`: sliced ELL without and with compressed indices.

use std::time::Instant;

use super::slices::{SLICE_ROWS, Slicing};
use super::{Real, kernel, launch};
use crate::spmv::Format;
use crate::spmv::trial::{Options, Stored, Trial};
use crate::{Error, Result};

/// Beyond this many stored values for each entry, the format has no chance, and takes long to convert.
const MAX_PADDING: usize = 4;

/// Below this many stored values, padding does no harm.
const FEW_VALUES: usize = 1 << 20;

/// From this length on, several lanes may pay on a row.
const LONG_ROW: usize = 24;

pub fn enter<T: Real>(trial: &mut Trial, format: Format) -> Result<()> {
    let (gpu, matrix, began) = (trial.gpu, trial.matrix, Instant::now());
    let slicing = Slicing::new(matrix, format == Format::Compressed);
    let padded = slicing.padded();
    if padded > FEW_VALUES.max(MAX_PADDING * matrix.values.len()) {
        let (name, factor) = (format.name(), padded as f64 / matrix.values.len() as f64);
        return Err(Error::BeyondLimit(format!(
            "the rows' lengths differ too much for `{name}`: padding would store {factor:.1} values for each entry"
        )));
    }
    gpu.check_room("values", &[(padded * size_of::<T>()) as u64])?;
    trial.check_loop(format, slicing.widths.iter().copied().max().unwrap_or(0))?;

    // Unrolled by about so many values, in steps that divide a typical row evenly.
    let runs = (padded / SLICE_ROWS).div_ceil(slicing.widths.len() * slicing.run);
    let unroll = |values: usize| runs.div_ceil(runs.div_ceil((values / slicing.run).max(1))) as u32;
    let unrolls = [4, 9, 16].map(unroll).to_vec();
    let lanes = if runs * slicing.run >= LONG_ROW { vec![1, 4] } else { vec![1] };
    let options = Options { lanes, group_sizes: vec![128, 512], unrolls, ..Options::default() };
    let tunings = trial.tunings(format, options, |tuning| {
        let lanes = tuning.lanes.unwrap_or(1);
        lanes * SLICE_ROWS as u32 <= tuning.group_size
            && (lanes == 1 || trial.has_shared_sums(tuning.group_size))
    })?;

    let slices = slicing.convert::<T>();
    let headers = gpu.upload("slices", &slices.headers)?;
    let order = gpu.upload("order", slicing.order.as_deref().unwrap_or_default())?;
    let (indices, values) = (gpu.upload("indices", &slices.indices)?, gpu.upload("values", &slices.values)?);
    let pass = kernel(trial, "spmv/formats/sliced.glsl")
        .flag("COMPRESSED", slicing.is_compressed)
        .flag("SORTED", slicing.order.is_some())
        .define("RUN", slicing.run)
        .define("BLOCK_ROWS", slicing.block_rows)
        .define("SLICE_ROWS", SLICE_ROWS)
        .define("SLICE_BLOCKS", slicing.slice_blocks())
        .input("slices", &headers)
        .input("order", &order)
        .input("indices", &indices)
        .input("values", &values);
    let bytes = headers.bytes() + order.bytes() + indices.bytes() + values.bytes();
    trial.enter(Stored { began, bytes, read_bytes: None }, &tunings, |tuning| {
        vec![launch(&pass, tuning, matrix.rows.div_ceil(tuning.group_rows()))]
    })
}
