//! When to stop sampling, and whether the device held its speed meanwhile.

use serde::{Deserialize, Serialize};

use crate::experiment::keys::Measuring;
use crate::statistics::series_median;

/// A shorter pass is held to the absolute width that this one is, since timers tick too coarsely for it.
const SHORT_PASS_MS: f64 = 0.1;

/// With fewer, the batches behind an interval are too short to show correlation.
const SAMPLES_TO_TRUST: usize = 40;

/// Judging after every sample would leave the device idle, and give a lucky interval more chances.
const SAMPLES_BETWEEN_CHECKS: usize = 10;

/// Why sampling stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stop {
    Precision,
    MaxSamples,
    Budget,
}

impl Stop {
    pub fn name(self) -> &'static str {
        match self {
            Self::Precision => "precision",
            Self::MaxSamples => "max_samples",
            Self::Budget => "budget",
        }
    }
}

/// Judges series of `count` times each, which took `elapsed_s` to sample.
pub fn should_stop<'a>(
    rule: &Measuring,
    device_is_cpu: bool,
    count: usize,
    elapsed_s: f64,
    mut series: impl Iterator<Item = &'a [f64]>,
) -> Option<Stop> {
    let is_precise = |samples: &[f64]| {
        let median = series_median(samples);
        let allowed = rule.precision * median.value.max(SHORT_PASS_MS);
        median.interval.is_some_and(|(low, high)| (median.value - low).max(high - median.value) <= allowed)
    };
    let is_due =
        count >= SAMPLES_TO_TRUST && count.is_multiple_of(SAMPLES_BETWEEN_CHECKS) && elapsed_s >= rule.min_s;
    if count < rule.min_samples_on(device_is_cpu) {
        None
    } else if is_due && series.all(is_precise) {
        Some(Stop::Precision)
    } else if count >= rule.max_samples as usize {
        Some(Stop::MaxSamples)
    } else {
        (elapsed_s >= rule.budget_s).then_some(Stop::Budget)
    }
}

/// How far two times are apart, as a share of the shorter.
pub fn change(a_ms: f64, b_ms: f64) -> f64 {
    (a_ms - b_ms).abs() / a_ms.min(b_ms).max(f64::MIN_POSITIVE)
}

/// The [`change`] from the first half of a series to the second, or zero if noise can explain it.
pub fn trend(samples: &[f64]) -> f64 {
    if samples.len() < 2 {
        return 0.0;
    }
    let (early, late) = samples.split_at(samples.len() / 2);
    let (early, late) = (series_median(early), series_median(late));
    match early.interval.zip(late.interval) {
        Some((a, b)) if a.1 < b.0 || b.1 < a.0 => change(early.value, late.value),
        _ => 0.0,
    }
}

#[cfg(test)]
mod tests {
    use gibench_kernels::parameter::{Parameters, Values};

    use super::*;

    /// Samples one pass under the default rule, at `cost_s` a sample.
    fn sample_until_stop(cost_s: f64, time_ms: impl Fn(usize) -> f64) -> (usize, Stop) {
        let (rule, mut samples) = (Measuring::read(&Values::new()), Vec::new());
        loop {
            samples.push(time_ms(samples.len()));
            let count = samples.len();
            if let Some(stop) =
                should_stop(&rule, true, count, cost_s * count as f64, [&samples[..]].into_iter())
            {
                return (count, stop);
            }
        }
    }

    fn noise(index: usize) -> f64 {
        (index * 37 % 101) as f64 / 101.0 - 0.5
    }

    #[test]
    fn steady_times_stop_early_but_not_at_once() {
        assert_eq!(sample_until_stop(2e-3, |index| 1.0 + 0.002 * noise(index)), (40, Stop::Precision));
        assert_eq!(sample_until_stop(3e-4, |_| 1.0), (170, Stop::Precision));
    }

    #[test]
    fn noisy_times_run_into_a_limit() {
        assert_eq!(sample_until_stop(2.1e-3, |index| 1.0 + noise(index)), (96, Stop::Budget));
        assert_eq!(sample_until_stop(1e-4, |index| 1.0 + noise(index)), (500, Stop::MaxSamples));
    }

    #[test]
    fn slow_frames_still_get_an_interval() {
        assert_eq!(sample_until_stop(5.0, |_| 2500.0), (10, Stop::Budget));
    }

    #[test]
    fn a_slow_ramp_is_not_taken_for_precision() {
        assert_eq!(sample_until_stop(2e-3, |index| 1.0 + 0.001 * index as f64).1, Stop::Budget);
    }

    #[test]
    fn throttling_is_a_trend_and_noise_is_not() {
        let throttled: Vec<_> =
            (0..100).map(|index| if index < 50 { 1.0 } else { 1.2 } + 0.01 * noise(index)).collect();
        assert!((trend(&throttled) - 0.2).abs() < 0.01);
        assert_eq!(trend(&(0..100).map(|index| 1.0 + noise(index)).collect::<Vec<_>>()), 0.0);
        assert_eq!(trend(&[1.0]), 0.0);
    }
}
