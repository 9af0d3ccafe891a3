//! The statistics, on seeded samples that behave like a GPU's: correlated, quantised, spiky and drifting.

use std::f64::consts::TAU;

use super::arguments;
use crate::compare::verdict::{Judgement, Quantity, Reading, Verdict, judge};
use crate::statistics::{Estimate, repeated_median};

const TICK_MS: f64 = 32e-6;
const SWEEPS: usize = 10;

struct Gpu {
    random: blake3::OutputReader,
    /// The standard deviation of a median from one run to the next, which no sample within a run shows.
    drift: f64,
}

impl Gpu {
    /// Two runs' medians differ by under 1% nineteen times in twenty.
    fn new() -> Self {
        Self { random: blake3::Hasher::new().finalize_xof(), drift: 0.0035 }
    }

    fn uniform(&mut self) -> f64 {
        let mut bytes = [0; 4];
        self.random.fill(&mut bytes);
        (f64::from(u32::from_le_bytes(bytes)) + 0.5) / 2f64.powi(32)
    }

    fn normal(&mut self) -> f64 {
        (-2.0 * self.uniform().ln()).sqrt() * (TAU * self.uniform()).cos()
    }

    fn measure(&mut self, true_ms: f64, repeats: usize) -> Reading {
        let series = |_| {
            let level_ms = true_ms * (1.0 + self.drift * self.normal()) + 1.5e-4 * self.normal();
            let mut wobble = 0.0;
            let sample = |_| {
                wobble = 0.8 * wobble + 0.002 * self.normal();
                let spike = if self.uniform() < 0.03 { 1.5 } else { 1.0 };
                (level_ms * (1.0 + wobble) * spike / TICK_MS).round() * TICK_MS
            };
            (0..60).map(sample).collect()
        };
        Reading {
            estimate: repeated_median(&(0..repeats).map(series).collect::<Vec<_>>()),
            repeats,
            ..exactly(0.0)
        }
    }

    /// Compares two runs of 100 points from `shortest_ms` to 10 ms, of which the second takes `ratio` as long.
    fn compare(&mut self, shortest_ms: f64, ratio: f64, repeats: usize) -> Vec<Judgement> {
        let times_ms = (0..100).map(|point| shortest_ms * (10.0 / shortest_ms).powf(f64::from(point) / 99.0));
        let pairs: Vec<_> = times_ms
            .map(|time_ms| [1.0, ratio].map(|ratio| self.measure(ratio * time_ms, repeats)))
            .collect();
        judged(Quantity::Time, &pairs)
    }
}

fn judged(quantity: Quantity, pairs: &[[Reading; 2]]) -> Vec<Judgement> {
    judge(quantity, pairs, arguments(&[]).unwrap().minimum())
}

fn count(judgements: &[Judgement], verdicts: &[Verdict]) -> usize {
    judgements.iter().filter(|judgement| verdicts.contains(&judgement.verdict)).count()
}

fn exactly(value: f64) -> Reading {
    Reading { estimate: Estimate::exact(value), repeats: 1, drift: 0.0, limiting_noise: None }
}

fn within(value: f64, share: f64) -> Reading {
    let interval = Some((value * (1.0 - share), value * (1.0 + share)));
    Reading { estimate: Estimate { value, interval }, ..exactly(value) }
}

fn verdict(quantity: Quantity, before: Reading, after: Reading) -> Verdict {
    judged(quantity, &[[before, after]])[0].verdict
}

#[test]
fn equal_runs_show_at_most_one_change() {
    let mut gpu = Gpu::new();
    for (repeats, least_same) in [(1, 95), (2, 30), (5, 80)] {
        let sweeps: Vec<_> = (0..SWEEPS).map(|_| gpu.compare(0.003, 1.0, repeats)).collect();
        assert!(sweeps.iter().all(|sweep| count(sweep, &[Verdict::Better, Verdict::Worse]) <= 1));
        let same = count(&sweeps.concat(), &[Verdict::Same]);
        assert!(same > least_same * SWEEPS, "{same} with {repeats} repeats");
    }
}

#[test]
fn a_slowdown_of_three_percent_is_found() {
    let mut gpu = Gpu::new();
    for repeats in [1, 2, 5] {
        let sweeps: Vec<_> = (0..SWEEPS).flat_map(|_| gpu.compare(0.1, 1.03, repeats)).collect();
        let found = count(&sweeps, &[Verdict::Worse]);
        assert!(
            found >= 95 * SWEEPS && count(&sweeps, &[Verdict::Better]) == 0,
            "{found} with {repeats} repeats"
        );
    }
}

#[test]
fn repeats_expose_drift_that_would_pass_for_change() {
    let mut gpu = Gpu { drift: 0.03, ..Gpu::new() };
    assert!(count(&gpu.compare(0.1, 1.0, 1), &[Verdict::Better, Verdict::Worse]) > 30);
    for repeats in [2, 3, 5] {
        let sweeps: Vec<_> = (0..SWEEPS).flat_map(|_| gpu.compare(0.1, 1.0, repeats)).collect();
        let misses = sweeps
            .iter()
            .map(|each| each.ratio.unwrap().ends())
            .filter(|&(low, high)| low > 1.0 || high < 1.0);
        assert!(misses.count() <= 1, "with {repeats} repeats");
    }
}

#[test]
fn intervals_are_welchs_and_widen_with_the_number_of_comparisons() {
    // Each side's standard error is 0.01 / t(0.025, 9); t(0.025, 18) = 2.1009 and t(0.00025, 18) = 4.2332.
    let pair = [within(1.0, 0.01), within(2.0, 0.01)];
    for (family, quantile) in [(1, 2.1009), (100, 4.2332)] {
        let (low, high) = judged(Quantity::Time, &vec![pair; family])[0].ratio.unwrap().ends();
        let factor = (quantile * 0.01 / 2.2622 * 2f64.sqrt()).exp();
        assert!((low - 2.0 / factor).abs() < 1e-4 && (high - 2.0 * factor).abs() < 1e-4, "{low} {high}");
    }
}

#[test]
fn a_time_needs_an_interval_a_steady_device_and_a_microsecond() {
    let time = |before, after| verdict(Quantity::Time, before, after);
    assert_eq!(time(within(1.0, 0.0), within(0.97, 0.0)), Verdict::Better);
    assert_eq!(time(within(1.0, 0.0), within(1.0, 0.0)), Verdict::Same);
    assert_eq!(time(within(1.0, 0.2), within(1.1, 0.2)), Verdict::Unclear);
    assert_eq!(time(exactly(1.0), exactly(2.0)), Verdict::Unclear);
    assert_eq!(time(within(0.0, 0.0), within(1.0, 0.0)), Verdict::Unclear);
    assert_eq!(time(within(1.0, 0.0), Reading { drift: 0.1, ..within(1.05, 0.0) }), Verdict::Unclear);
    assert_eq!(time(within(0.004, 0.0), within(0.0045, 0.0)), Verdict::Same);
}

#[test]
fn an_error_within_noise_supports_no_verdict() {
    let error = |before, after| verdict(Quantity::Error, before, after);
    let limited = |value| Reading { limiting_noise: Some(0.02), ..exactly(value) };
    assert_eq!(error(exactly(0.3), exactly(0.303)), Verdict::Same);
    assert_eq!(error(exactly(0.3), exactly(0.32)), Verdict::Worse);
    assert_eq!(error(exactly(0.0), exactly(0.1)), Verdict::Worse);
    assert_eq!(error(limited(0.02), limited(0.05)), Verdict::Unclear);
    assert_eq!(error(limited(0.055), exactly(0.065)), Verdict::Unclear);
    assert_eq!(error(limited(0.05), exactly(0.5)), Verdict::Worse);
    let seeded = |value| Reading { repeats: 5, ..within(value, 0.1) };
    assert_eq!(
        [0.32, 0.15].map(|value| error(seeded(0.3), seeded(value))),
        [Verdict::Unclear, Verdict::Better]
    );
}
