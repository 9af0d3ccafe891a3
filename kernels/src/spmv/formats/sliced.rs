//! `sell` and `compressed`: sliced ELL without and with compressed indices.

use std::time::Instant;

use super::slices::{SLICE_LANES, Slicing};
use super::{Real, kernel, launch};
use crate::spmv::Format;
use crate::spmv::trial::{Options, Stored, Trial};
use crate::{Error, Result};

/// Beyond this many stored values for each entry, the format has no chance, and takes long to convert.
const MAX_PADDING: usize = 4;

/// Below this many stored values, padding does no harm.
const FEW_VALUES: usize = 1 << 20;

/// With this many values for each lane, it may pay to share a slice among more lanes.
const LONG_SLICE: usize = 16;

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
    let (steps, height) = (&slicing.steps, slicing.block_height);
    trial.check_loop(format, steps.iter().copied().max().unwrap_or(0) * height)?;

    // Unrolled by about so many values, in stretches that divide a typical slice evenly.
    let mean_steps = steps.iter().sum::<usize>().div_ceil(steps.len());
    let unroll = |values: usize| mean_steps.div_ceil(mean_steps.div_ceil((values / height).max(1))) as u32;
    let lanes = if mean_steps * height >= LONG_SLICE { vec![1, 4] } else { vec![1] };
    let fits = |group_size: u32| trial.has_shared_sums((group_size + 1) * height as u32);
    let group_sizes = if fits(128) { vec![128, 512] } else { vec![SLICE_LANES as u32] };
    let options =
        Options { lanes, group_sizes, unrolls: [4, 9, 18].map(unroll).to_vec(), ..Options::default() };
    let tunings = trial.tunings(format, options, |tuning| {
        let is_alone = tuning.lanes == Some(1) && slicing.block_width == 1;
        tuning.group_rows() >= SLICE_LANES as u32 && (is_alone || fits(tuning.group_size))
    })?;

    let slices = slicing.convert::<T>();
    let headers = gpu.upload("slices", &slices.headers)?;
    let order = gpu.upload("order", slicing.order.as_deref().unwrap_or_default())?;
    let (indices, values) = (gpu.upload("indices", &slices.indices)?, gpu.upload("values", &slices.values)?);
    let pass = kernel(trial, "spmv/formats/sliced.glsl")
        .flag("COMPRESSED", slicing.is_compressed)
        .flag("SORTED", slicing.order.is_some())
        .define("BLOCK_WIDTH", slicing.block_width)
        .define("BLOCK_HEIGHT", height)
        .define("SLICE_LANES", SLICE_LANES)
        .define("SLICE_BLOCKS", slicing.slice_blocks())
        .input("slices", &headers)
        .input("order", &order)
        .input("indices", &indices)
        .input("values", &values);
    let bytes = headers.bytes() + order.bytes() + indices.bytes() + values.bytes();
    trial.enter(Stored { began, bytes, read_bytes: None }, &tunings, |tuning| {
        let group_slices = tuning.group_rows() as usize / SLICE_LANES;
        vec![launch(&pass, tuning, steps.len().div_ceil(group_slices) as u32)]
    })
}
