//! Whether a number has changed between two runs.
//!
//! A change must be both certain (its interval excludes a ratio of 1) and large (it reaches a stated minimum).
//! Certainty alone is not enough: a run's interval cannot see the drift from one run to the next.

use std::collections::HashMap;

use statrs::distribution::{ChiSquared, ContinuousCDF, StudentsT};

use crate::report::settings::grouped;
use crate::statistics::{Estimate, median};

/// The chance that any interval of a family misses.
const FAMILY_RISK: f64 = 0.05;
/// A single repeat's interval rests on ten batches of samples.
const BATCH_FREEDOM: f64 = 9.0;
/// Points are not quite alike, so many of them do not pin down the spread of one any better than this.
const SHARED_FREEDOM: f64 = 30.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Better,
    Worse,
    Same,
    Unclear,
}

pub const VERDICTS: [Verdict; 4] = [Verdict::Better, Verdict::Worse, Verdict::Same, Verdict::Unclear];

/// Less is better in all three.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantity {
    Time,
    Error,
    Memory,
}

impl Quantity {
    pub fn word(self, verdict: Verdict) -> &'static str {
        match (verdict, self) {
            (Verdict::Better, Self::Time) => "faster",
            (Verdict::Better, Self::Error) => "better",
            (Verdict::Better, Self::Memory) => "smaller",
            (Verdict::Worse, Self::Time) => "slower",
            (Verdict::Worse, Self::Error) => "worse",
            (Verdict::Worse, Self::Memory) => "larger",
            (Verdict::Same, _) => "same",
            (Verdict::Unclear, _) => "unclear",
        }
    }
}

/// The smallest changes that count.
#[derive(Clone, Copy, Debug)]
pub struct MinimumEffect {
    /// Of a time or of memory.
    pub share: f64,
    pub time_ms: f64,
    pub error_share: f64,
}

impl MinimumEffect {
    /// Twice what medians drift between runs on a steady GPU.
    pub const DEFAULT: Self = Self { share: 0.02, time_ms: 0.001, error_share: 0.02 };
}

/// One run's value of one number.
#[derive(Clone, Copy, Debug)]
pub struct Reading {
    pub estimate: Estimate,
    pub repeats: usize,
    /// For a time, the share by which the device's speed changed while it was measured.
    pub drift: f64,
    /// For an error that is noise-limited, the reference's noise.
    pub limiting_noise: Option<f64>,
}

#[derive(Clone, Copy, Debug)]
pub struct Judgement {
    /// The second reading over the first. None if either is zero.
    pub ratio: Option<Estimate>,
    pub verdict: Verdict,
}

/// The variance of a reading's logarithm, and the degrees of freedom of that estimate.
#[derive(Clone, Copy)]
struct Spread {
    variance: f64,
    freedom: f64,
}

/// Judges pairs of readings, with intervals that all hold at once with 95% confidence (Bonferroni).
pub fn judge(quantity: Quantity, pairs: &[[Reading; 2]], minimum: MinimumEffect) -> Vec<Judgement> {
    let mut quantiles = Quantiles::default();
    let mut spreads: Vec<Option<Spread>> =
        pairs.as_flattened().iter().map(|reading| spread(reading, &mut quantiles)).collect();
    share_between_repeats(&mut spreads);
    let tail = FAMILY_RISK / 2.0 / pairs.len() as f64;
    let judge_pair = |(&[before, after], spreads): (&[Reading; 2], &[Option<Spread>])| {
        let values = [before.estimate.value, after.estimate.value];
        let ratio = values.iter().all(|&value| value > 0.0).then(|| {
            let value = values[1] / values[0];
            let margin = spreads[0].zip(spreads[1]).map(|(a, b)| log_margin(a, b, tail, &mut quantiles));
            Estimate { value, interval: margin.map(|margin| (value / margin.exp(), value * margin.exp())) }
        });
        let verdict = match quantity {
            Quantity::Time => time_verdict(before, after, ratio, minimum),
            Quantity::Error => repeatable_verdict(before, after, ratio, minimum.error_share),
            Quantity::Memory => repeatable_verdict(before, after, ratio, minimum.share),
        };
        Judgement { ratio, verdict }
    };
    pairs.iter().zip(spreads.chunks(2)).map(judge_pair).collect()
}

/// Student's quantiles, which take a search each, for the few degrees of freedom that occur.
#[derive(Default)]
struct Quantiles(HashMap<(u64, u64), f64>);

impl Quantiles {
    fn of(&mut self, tail: f64, freedom: f64) -> f64 {
        // Rounding down errs on the wide side.
        let freedom = freedom.floor().max(1.0);
        let student = || StudentsT::new(0.0, 1.0, freedom).expect("the freedom is positive");
        *self
            .0
            .entry((tail.to_bits(), freedom.to_bits()))
            .or_insert_with(|| student().inverse_cdf(1.0 - tail))
    }
}

/// Recovers the standard error from the wider side of a reading's own 95% interval.
fn spread(reading: &Reading, quantiles: &mut Quantiles) -> Option<Spread> {
    let Estimate { value, interval } = reading.estimate;
    let (low, high) = interval.filter(|_| value > 0.0)?;
    let freedom = if reading.repeats > 1 { (reading.repeats - 1) as f64 } else { BATCH_FREEDOM };
    let error = (high - value).max(value - low) / value / quantiles.of(0.025, freedom);
    Some(Spread { variance: error * error, freedom })
}

/// Two or three repeats say little about their own spread, and alone would find less than one repeat does.
/// The family as a whole knows better, so they take its typical spread, or their own if that is larger.
fn share_between_repeats(spreads: &mut [Option<Spread>]) {
    let few = spreads.iter_mut().flatten().filter(|spread| spread.freedom < BATCH_FREEDOM);
    for alike in grouped(few, |spread| spread.freedom.to_bits()) {
        let freedom = alike[0].freedom;
        // The median of sample variances falls short of the true variance by this factor.
        let shortfall = ChiSquared::new(freedom).expect("the freedom is positive").inverse_cdf(0.5) / freedom;
        let typical = median(&alike.iter().map(|spread| spread.variance).collect::<Vec<_>>()) / shortfall;
        // Half of them are each pair's other side, which Welch's formula counts again.
        let shared_freedom = (freedom * alike.len() as f64 / 2.0).clamp(freedom, SHARED_FREEDOM);
        if shared_freedom > freedom {
            for spread in alike {
                *spread = Spread { variance: spread.variance.max(typical), freedom: shared_freedom };
            }
        }
    }
}

/// Half the width of Welch's interval for the difference of two logarithms.
fn log_margin(a: Spread, b: Spread, tail: f64, quantiles: &mut Quantiles) -> f64 {
    let variance = a.variance + b.variance;
    if variance == 0.0 {
        return 0.0;
    }
    let freedom = variance.powi(2) / (a.variance.powi(2) / a.freedom + b.variance.powi(2) / b.freedom);
    // Beyond this an interval says nothing, and its ends would overflow.
    (quantiles.of(tail, freedom + 1e-9) * variance.sqrt()).min(1e6_f64.ln())
}

fn direction(before: Reading, after: Reading) -> Verdict {
    if after.estimate.value < before.estimate.value { Verdict::Better } else { Verdict::Worse }
}

fn time_verdict(before: Reading, after: Reading, ratio: Option<Estimate>, minimum: MinimumEffect) -> Verdict {
    let Some(Estimate { value, interval: Some((low, high)) }) = ratio else { return Verdict::Unclear };
    let shorter_ms = before.estimate.value.min(after.estimate.value);
    let least = 1.0 + minimum.share.max(minimum.time_ms / shorter_ms);
    let is_large = value.max(1.0 / value) >= least.max(1.0 + before.drift.max(after.drift));
    if is_large && (low > 1.0 || high < 1.0) {
        direction(before, after)
    } else if 1.0 / least <= low && high <= least {
        Verdict::Same
    } else {
        Verdict::Unclear
    }
}

/// Equal seeds give equal errors and sizes, so these need no interval. One from repeats is still respected.
fn repeatable_verdict(
    before: Reading,
    after: Reading,
    ratio: Option<Estimate>,
    minimum_share: f64,
) -> Verdict {
    let difference = (after.estimate.value - before.estimate.value).abs();
    let is_noise = match (before.limiting_noise, after.limiting_noise) {
        (Some(_), Some(_)) => true,
        (one, other) => one.or(other).is_some_and(|noise| difference <= noise),
    };
    let is_chance =
        ratio.and_then(|ratio| ratio.interval).is_some_and(|(low, high)| low <= 1.0 && 1.0 <= high);
    if difference <= minimum_share * before.estimate.value.min(after.estimate.value) {
        Verdict::Same
    } else if is_noise || is_chance {
        Verdict::Unclear
    } else {
        direction(before, after)
    }
}
