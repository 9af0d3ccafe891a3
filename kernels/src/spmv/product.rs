//! One matrix on the device, in the format and tuning that a short trial found fastest.

use gibench_scenes::matrix::Matrix;
use rayon::prelude::*;

use super::operands::Operands;
use super::trial::{Attempt, Candidate, Trial};
use super::{Format, Precision, Settings, Tuning, formats};
use crate::gpu::{Cache, Feature, Flusher, Gpu, PassTime, Role};
use crate::{Error, Result};

/// What `auto` tries. `rows` and `sell` read no less than `csr` and `compressed` do.
const AUTO_FORMATS: [Format; 4] = [Format::Compressed, Format::Csr, Format::Balanced, Format::Tiled];

/// What a product was built as.
#[derive(Clone, Debug, PartialEq)]
pub struct Description {
    pub tuning: Tuning,
    /// Host time from CSR in `f64` to this format on the device. The trial is not part of it.
    pub convert_ms: f64,
    /// The matrix as stored.
    pub matrix_bytes: u64,
    /// What one product must move: the part of the matrix that it reads, `x` once and `y` once.
    pub moved_bytes: u64,
}

/// `y = A x`, ready to be timed.
pub struct Product {
    gpu: Gpu,
    operands: Operands,
    chosen: Candidate,
    attempts: Vec<Attempt>,
    flusher: Flusher,
}

impl Product {
    /// Converts and uploads the matrix. A format that cannot hold it gives an error that [`Error::is_skip`].
    pub fn new(gpu: &Gpu, matrix: &Matrix, settings: &Settings) -> Result<Self> {
        if settings.precision == Precision::F64 {
            gpu.require(Feature::Float64)?;
        }
        check_range(matrix, settings.precision)?;
        let operands = Operands::new(gpu, matrix, settings)?;
        let mut trial = Trial::new(gpu, matrix, settings, &operands);
        let named = [settings.format];
        let mut refusal = None;
        for &format in if settings.format == Format::Auto { &AUTO_FORMATS[..] } else { &named } {
            match formats::enter(&mut trial, format) {
                Err(error) if error.is_skip() => refusal = Some(error),
                result => result?,
            }
        }
        let (chosen, attempts) = trial.finish();
        let chosen = chosen.ok_or_else(|| refusal.expect("a format enters the trial or says why not"))?;
        // Other candidates have left right answers behind.
        operands.poison(gpu)?;
        Ok(Self { gpu: gpu.clone(), operands, chosen, attempts, flusher: Flusher::default() })
    }

    pub fn description(&self) -> &Description {
        &self.chosen.description
    }

    /// Every tuning that the trial timed.
    pub fn attempts(&self) -> &[Attempt] {
        &self.attempts
    }

    /// One sample of the time of one product. Warm, it is the mean of a batch if the product is short.
    pub fn time(&mut self, cache: Cache) -> Result<PassTime> {
        let ms = match cache {
            Cache::Warm => self.chosen.time_batch(&self.gpu)?,
            Cache::Cold => {
                self.gpu.raise_clock()?;
                self.flusher.flush(&self.gpu)?;
                self.gpu.time(&self.chosen.passes)?
            }
        };
        let bytes = Some(self.description().moved_bytes);
        Ok(PassTime { name: "product".to_owned(), role: Role::Solve, ms, bytes })
    }

    /// The `rel_error` of what the last [`Self::time`] computed. A wrong product is an error.
    ///
    /// `matrix` is the one that the product was made from.
    pub fn check(&self, matrix: &Matrix) -> Result<f64> {
        self.operands.check(&self.gpu, matrix, self.description().tuning.format.is_lossy())
    }
}

fn check_range(matrix: &Matrix, precision: Precision) -> Result<()> {
    if matrix.values.is_empty() {
        return Err(Error::BeyondLimit("the matrix has no entries, so there is nothing to time".into()));
    }
    let largest = if precision == Precision::F32 { f32::MAX.into() } else { f64::MAX };
    let overflows = |row: &[u32]| {
        let magnitude: f64 = matrix.values[row[0] as usize..row[1] as usize].iter().map(|v| v.abs()).sum();
        magnitude.is_nan() || magnitude > largest
    };
    match matrix.row_starts.par_windows(2).position_first(overflows) {
        Some(row) => Err(Error::BeyondLimit(format!("row {row} has no finite sum in {}", precision.name()))),
        None => Ok(()),
    }
}
