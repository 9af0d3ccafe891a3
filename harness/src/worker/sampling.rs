//! Times frames or products: warm-up, sampling until the rule says stop, and again after drift.

use std::collections::BTreeMap;
use std::time::Instant;

use gibench_kernels::gpu::Canary;
use gibench_kernels::{Cache, PassTime, Renderer, Result, Role};

use super::announce;
use super::protocol::Step;
use crate::experiment::keys::Measuring;
use crate::outcome::Stage;
use crate::statistics::median;
use crate::store::{Conditions, PassSamples};
use crate::timing::{Stop, change, should_stop, trend};

/// The median of three outvotes one disturbed sample.
const CANARY_SAMPLES: usize = 3;

/// Each time column that is a sum of passes, and the roles that count towards it.
const TOTALS: [(&str, &[Role]); 3] = [
    ("gi_ms", &[Role::Gi, Role::Trace, Role::Solve]),
    ("trace_ms", &[Role::Trace]),
    ("solve_ms", &[Role::Solve]),
];

/// Equally many samples of every pass and column.
#[derive(Default)]
pub struct Samples {
    pub passes: Vec<PassSamples>,
    pub times_ms: BTreeMap<String, Vec<f64>>,
}

impl Samples {
    fn add(&mut self, passes: &[PassTime], frame_ms: f64) {
        for pass in passes.iter().filter(|pass| pass.role != Role::Check) {
            match self.passes.iter_mut().find(|known| known.name == pass.name) {
                Some(known) => known.samples_ms.push(pass.ms),
                None => self.passes.push(first_sample(
                    pass,
                    if pass.role == Role::Shared { Stage::Shared } else { Stage::Gi },
                )),
            }
        }
        // The median of each frame's sum, which a sum of medians is not.
        let total = |&(column, roles): &(&'static str, &[Role])| {
            let times_ms = passes.iter().filter(|pass| roles.contains(&pass.role)).map(|pass| pass.ms);
            Some((column, times_ms.reduce(|a, b| a + b)?))
        };
        for (column, ms) in TOTALS.iter().filter_map(total).chain([("frame_ms", frame_ms)]) {
            self.times_ms.entry(column.to_owned()).or_default().push(ms);
        }
    }

    fn series(&self) -> impl Iterator<Item = &[f64]> {
        self.times_ms.values().chain(self.passes.iter().map(|pass| &pass.samples_ms)).map(Vec::as_slice)
    }
}

pub fn first_sample(pass: &PassTime, stage: Stage) -> PassSamples {
    PassSamples { name: pass.name.clone(), stage, bytes: pass.bytes, samples_ms: vec![pass.ms] }
}

/// What can be timed.
pub trait Work {
    /// The column that holds the time of all of it.
    const WHOLE: &str;

    fn run_whole(&mut self, cache: Cache) -> Result<()>;

    fn add_sample(&mut self, cache: Cache, samples: &mut Samples) -> Result<()>;
}

impl Work for Renderer {
    const WHOLE: &str = "frame_ms";

    fn run_whole(&mut self, cache: Cache) -> Result<()> {
        self.time_frame(cache).map(drop)
    }

    fn add_sample(&mut self, cache: Cache, samples: &mut Samples) -> Result<()> {
        samples.add(&self.time_passes(cache)?, self.time_frame(cache)?);
        Ok(())
    }
}

pub struct Sampler<'a, W> {
    pub work: &'a mut W,
    pub canary: &'a Canary,
    pub cache: Cache,
    pub rule: &'a Measuring,
    pub device_is_cpu: bool,
}

impl<W: Work> Sampler<'_, W> {
    /// Keeps the steadiest attempt.
    pub fn measure(&mut self) -> Result<(Samples, Conditions)> {
        let retries = self.rule.retries_on(self.device_is_cpu);
        let mut best = self.attempt()?;
        let mut remeasured = 0;
        while best.1.drift > self.rule.drift && remeasured < retries {
            best = std::cmp::min_by(best, self.attempt()?, |a, b| a.1.drift.total_cmp(&b.1.drift));
            remeasured += 1;
        }
        Ok((best.0, Conditions { remeasured, ..best.1 }))
    }

    fn attempt(&mut self) -> Result<(Samples, Conditions)> {
        // The device has idled since the last frame, and its clocks may have dropped.
        self.canary.raise_clock()?;
        let began = Instant::now();
        while began.elapsed().as_secs_f64() < self.rule.warmup_s {
            announce(Step::Timing, None);
            self.work.run_whole(self.cache)?;
        }
        let floor_ms = Some(self.median_ms(Canary::time_empty_pass)?);
        let before_ms = self.median_ms(Canary::time)?;
        // The canary has just replaced the contents of the caches.
        self.work.run_whole(self.cache)?;
        let (samples, stop) = self.sample()?;
        let after_ms = self.median_ms(Canary::time)?;
        let drift = change(before_ms, after_ms).max(trend(&samples.times_ms[W::WHOLE]));
        let canary_ms = before_ms.midpoint(after_ms);
        Ok((samples, Conditions { stop, canary_ms, floor_ms, drift, remeasured: 0 }))
    }

    fn sample(&mut self) -> Result<(Samples, Stop)> {
        let (began, mut samples) = (Instant::now(), Samples::default());
        loop {
            announce(Step::Timing, None);
            self.work.add_sample(self.cache, &mut samples)?;
            let count = samples.times_ms[W::WHOLE].len();
            let elapsed_s = began.elapsed().as_secs_f64();
            if let Some(stop) = should_stop(self.rule, self.device_is_cpu, count, elapsed_s, samples.series())
            {
                return Ok((samples, stop));
            }
        }
    }

    fn median_ms(&self, time: fn(&Canary) -> Result<f64>) -> Result<f64> {
        Ok(median(&(0..CANARY_SAMPLES).map(|_| time(self.canary)).collect::<Result<Vec<_>>>()?))
    }
}
