//! The short trial that picks a format and its tuning: each format enters its variants, and the fastest stays.

use std::time::Instant;

use gibench_scenes::matrix::Matrix;

use super::operands::Operands;
use super::{Description, Format, Settings, Tuning};
use crate::bandwidth::median;
use crate::gpu::{Gpu, Pass};
use crate::{Error, Result};

/// Products are repeated until a sample is this long, so that the cost of the timestamps is lost in it.
const BATCH_MS: f64 = 1.0;

/// Two passes each still fit one submission.
const MAX_BATCH: usize = 32;

/// The median of three outvotes one disturbed sample.
const SAMPLES: usize = 3;

/// A variant whose warm run is this much slower than the best gets no more samples.
const HOPELESS: f64 = 1.5;

/// A tuning, and its time in the trial.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Attempt {
    pub tuning: Tuning,
    pub ms: f64,
}

pub struct Candidate {
    pub description: Description,
    pub passes: Vec<Pass>,
    batch: usize,
}

impl Candidate {
    /// Milliseconds for one product, of a batch with a full barrier after each.
    pub fn time_batch(&self, gpu: &Gpu) -> Result<f64> {
        let passes: Vec<_> = (0..self.batch).flat_map(|_| self.passes.iter().cloned()).collect();
        gpu.raise_clock()?;
        Ok(gpu.time(&passes)? / self.batch as f64)
    }
}

/// The values that a format would try of each setting. It leaves empty those that it has no use for.
#[derive(Default)]
pub struct Options {
    pub lanes: Vec<u32>,
    pub group_sizes: Vec<u32>,
    pub unrolls: Vec<u32>,
    pub tiles: Vec<u32>,
}

/// A matrix that has just been converted and uploaded.
pub struct Stored {
    pub began: Instant,
    pub bytes: u64,
    /// What a product moves besides `y`, if not all the stored bytes and `x`.
    pub read_bytes: Option<u64>,
}

pub struct Trial<'a> {
    pub gpu: &'a Gpu,
    pub matrix: &'a Matrix,
    pub settings: &'a Settings,
    pub operands: &'a Operands,
    best: Option<(Candidate, f64)>,
    attempts: Vec<Attempt>,
}

impl<'a> Trial<'a> {
    pub fn new(gpu: &'a Gpu, matrix: &'a Matrix, settings: &'a Settings, operands: &'a Operands) -> Self {
        Self { gpu, matrix, settings, operands, best: None, attempts: Vec::new() }
    }

    /// Every combination of the options that the device and `allows` allow, the user's settings replacing them.
    pub fn tunings(
        &self,
        format: Format,
        options: Options,
        allows: impl Fn(&Tuning) -> bool,
    ) -> Result<Vec<Tuning>> {
        let refuse = |why: String| Error::BeyondLimit(format!("`{}` {why}", format.name()));
        let axis = |name: &str, wanted: Option<u32>, mut tried: Vec<u32>| match wanted {
            Some(_) if tried.is_empty() => Err(refuse(format!("has no setting `{name}` on this device"))),
            None if !tried.is_empty() => {
                tried.sort_unstable();
                tried.dedup();
                Ok(tried.into_iter().map(Some).collect())
            }
            _ => Ok(vec![wanted]),
        };
        let (settings, limits, largest) = (self.settings, self.gpu.group_limits(), self.gpu.max_group_size());
        let group_sizes = options.group_sizes.iter().map(|&size| size.min(largest)).collect();
        let mut tunings = Vec::new();
        for group_size in axis("group_size", settings.group_size, group_sizes)?.into_iter().flatten() {
            for subgroup_size in axis("subgroup_size", settings.subgroup_size, limits.subgroup_sizes.clone())?
            {
                for lanes in axis("lanes", settings.lanes, options.lanes.clone())? {
                    for unroll in axis("unroll", settings.unroll, options.unrolls.clone())? {
                        for tiles in axis("tiles", settings.tiles, options.tiles.clone())? {
                            tunings.push(Tuning { format, lanes, group_size, subgroup_size, unroll, tiles });
                        }
                    }
                }
            }
        }
        let can_have = |size: u32, group_size: u32| {
            let is_few = limits.subgroup_sizes.len() == 1 || group_size / size <= limits.max_subgroups;
            limits.subgroup_sizes.contains(&size) && size <= group_size && is_few
        };
        tunings.retain(|tuning| {
            let has_subgroups = tuning.subgroup_size.is_none_or(|size| can_have(size, tuning.group_size));
            tuning.group_size <= largest && has_subgroups && allows(tuning)
        });
        if tunings.is_empty() {
            return Err(refuse(
                "cannot run with these lanes, group and subgroup sizes on this device".into(),
            ));
        }
        Ok(tunings)
    }

    /// Whether shared memory has room for so many sums.
    pub fn has_shared_sums(&self, count: u32) -> bool {
        let sum_bytes = self.settings.vectors.stride() as u64 * self.settings.precision.bytes();
        u64::from(count) * sum_bytes <= self.gpu.group_limits().shared_bytes.into()
    }

    /// Refuses work of which lavapipe would silently drop a part: it ends loops after 65,535 iterations in all.
    pub fn check_loop(&self, format: Format, steps: usize) -> Result<()> {
        const MAX_STEPS: usize = 16_384;
        if self.gpu.info().is_cpu && steps > MAX_STEPS {
            let name = format.name();
            return Err(Error::BeyondLimit(format!(
                "one lane of `{name}` would take {steps} steps, and a CPU driver is given at most {MAX_STEPS}"
            )));
        }
        Ok(())
    }

    /// Times the passes of each tuning, and keeps them if they are the fastest so far.
    pub fn enter(
        &mut self,
        stored: Stored,
        tunings: &[Tuning],
        passes: impl Fn(&Tuning) -> Vec<Pass>,
    ) -> Result<()> {
        let convert_ms = stored.began.elapsed().as_secs_f64() * 1e3;
        let read_bytes = stored.read_bytes.unwrap_or(stored.bytes + self.operands.x.bytes());
        let (matrix_bytes, moved_bytes) = (stored.bytes, read_bytes + self.operands.y.bytes());
        for &tuning in tunings {
            let shape = |pass: Pass| tuning.subgroup_size.into_iter().fold(pass, Pass::subgroup_size);
            let passes: Vec<_> = passes(&tuning).into_iter().map(shape).collect();
            self.gpu.raise_clock()?;
            let once_ms = self.gpu.time(&passes)?.min(self.gpu.time(&passes)?);
            let batch = ((BATCH_MS / once_ms) as usize).clamp(1, MAX_BATCH);
            let description = Description { tuning, convert_ms, matrix_bytes, moved_bytes };
            let candidate = Candidate { description, passes, batch };

            let best_ms = self.best.as_ref().map_or(f64::INFINITY, |(_, ms)| *ms);
            let mut samples_ms = vec![candidate.time_batch(self.gpu)?];
            while samples_ms.len() < SAMPLES && samples_ms[0] < HOPELESS * best_ms {
                samples_ms.push(candidate.time_batch(self.gpu)?);
            }
            let ms = median(&mut samples_ms);
            self.attempts.push(Attempt { tuning, ms });
            if ms < best_ms {
                self.best = Some((candidate, ms));
            }
        }
        Ok(())
    }

    pub fn finish(self) -> (Option<Candidate>, Vec<Attempt>) {
        (self.best.map(|(candidate, _)| candidate), self.attempts)
    }
}
