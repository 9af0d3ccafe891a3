//! Medians, means, their 95% confidence intervals, and outliers. Lists of samples must not be empty.

use statrs::distribution::{Binomial, ContinuousCDF, DiscreteCDF, StudentsT};

/// The chance that an interval misses on one side.
const TAIL: f64 = 0.025;

/// Few enough that each batch outlasts a wobble in the clocks, and enough to estimate their spread.
const BATCHES: usize = 10;

/// A figure and its 95% confidence interval, which is absent with too few samples.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub value: f64,
    pub interval: Option<(f64, f64)>,
}

fn sorted(samples: &[f64]) -> Vec<f64> {
    let mut sorted = samples.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted
}

fn quantile(sorted: &[f64], share: f64) -> f64 {
    let position = share * (sorted.len() - 1) as f64;
    let (below, above) = (sorted[position.floor() as usize], sorted[position.ceil() as usize]);
    below + (above - below) * position.fract()
}

pub fn median(samples: &[f64]) -> f64 {
    quantile(&sorted(samples), 0.5)
}

/// The mean of independent samples, with Student's interval.
pub fn mean(samples: &[f64]) -> Estimate {
    let count = samples.len() as f64;
    // Summing differences from the first keeps the mean of equal samples exact.
    let value = samples[0] + samples.iter().map(|sample| sample - samples[0]).sum::<f64>() / count;
    let interval = StudentsT::new(0.0, 1.0, count - 1.0).ok().map(|student| {
        let variance = samples.iter().map(|sample| (sample - value).powi(2)).sum::<f64>() / (count - 1.0);
        let margin = student.inverse_cdf(1.0 - TAIL) * (variance / count).sqrt();
        (value - margin, value + margin)
    });
    Estimate { value, interval }
}

/// None without ratios.
pub fn geometric_mean(ratios: &[f64]) -> Option<f64> {
    (!ratios.is_empty())
        .then(|| (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp())
}

/// The order statistics that bracket the median of independent samples. It takes six or more.
fn rank_interval(sorted: &[f64]) -> Option<(f64, f64)> {
    let below_median = Binomial::new(0.5, sorted.len() as u64).ok()?;
    let ranks: Vec<usize> = (0..sorted.len() / 2).collect();
    let rank = ranks.partition_point(|&rank| below_median.cdf(rank as u64) <= TAIL).checked_sub(1)?;
    Some((sorted[rank], sorted[sorted.len() - 1 - rank]))
}

/// The smallest interval that holds both, cut off at zero as times are.
fn hull(a: (f64, f64), b: (f64, f64)) -> (f64, f64) {
    (a.0.min(b.0).max(0.0), a.1.max(b.1))
}

/// The median of times in the order that they were taken.
///
/// Neighbouring samples are correlated, which makes the rank interval too narrow. So the interval also
/// covers the spread between the medians of consecutive batches.
pub fn series_median(samples: &[f64]) -> Estimate {
    let sorted = sorted(samples);
    let interval = rank_interval(&sorted).and_then(|ranks| {
        let batches = BATCHES.min(samples.len());
        let edge = |batch: usize| batch * samples.len() / batches;
        let medians: Vec<f64> =
            (0..batches).map(|batch| median(&samples[edge(batch)..edge(batch + 1)])).collect();
        Some(hull(ranks, mean(&medians).interval?))
    });
    Estimate { value: quantile(&sorted, 0.5), interval }
}

/// The median of the repeats' medians, from one series of times for each repeat.
///
/// With several repeats the interval covers the spread between them, which one series cannot show.
pub fn repeated_median(repeats: &[Vec<f64>]) -> Estimate {
    let each: Vec<Estimate> = repeats.iter().map(|samples| series_median(samples)).collect();
    let medians: Vec<f64> = each.iter().map(|estimate| estimate.value).collect();
    let Some(between) = mean(&medians).interval else { return each[0] };
    // A few repeats can agree by luck, or through the timer's resolution: keep a typical repeat's own width.
    let (lows, highs): (Vec<f64>, Vec<f64>) =
        each.iter().map(|estimate| estimate.interval.unwrap_or((estimate.value, estimate.value))).unzip();
    Estimate { value: median(&medians), interval: Some(hull(between, (median(&lows), median(&highs)))) }
}

/// How many samples lie over 1.5 interquartile ranges outside the quartiles (Tukey's fences).
pub fn outliers(samples: &[f64]) -> usize {
    let sorted = sorted(samples);
    let (lower, upper) = (quantile(&sorted, 0.25), quantile(&sorted, 0.75));
    let reach = 1.5 * (upper - lower);
    samples.iter().filter(|&&sample| sample < lower - reach || sample > upper + reach).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Times around 1 in which each keeps `memory` of the one before.
    fn series(seed: u32, count: usize, memory: f64) -> Vec<f64> {
        let mut bytes = vec![0; count];
        blake3::Hasher::new().update(&seed.to_le_bytes()).finalize_xof().fill(&mut bytes);
        let step = |state: &mut f64, byte: u8| {
            *state = memory * *state + (f64::from(byte) - 127.5) / 10_000.0;
            Some(1.0 + *state)
        };
        bytes.into_iter().scan(0.0, step).collect()
    }

    fn coverage(interval: impl Fn(u32) -> Option<(f64, f64)>) -> f64 {
        (0..400).filter(|&seed| interval(seed).is_some_and(|(low, high)| low <= 1.0 && 1.0 <= high)).count()
            as f64
            / 400.0
    }

    #[test]
    fn intervals_match_the_textbook() {
        let ranks = |count: u32| rank_interval(&(1..=count).map(f64::from).collect::<Vec<_>>());
        assert_eq!([ranks(5), ranks(6), ranks(100)], [None, Some((1.0, 6.0)), Some((40.0, 61.0))]);
        let (low, high) = mean(&[1.0, 2.0, 3.0]).interval.unwrap();
        assert!((low + 0.4841).abs() < 1e-3 && (high - 4.4841).abs() < 1e-3, "{low} {high}");
    }

    #[test]
    fn intervals_hold_for_correlated_samples() {
        assert!(coverage(|seed| rank_interval(&sorted(&series(seed, 300, 0.85)))) < 0.7);
        assert!(coverage(|seed| series_median(&series(seed, 300, 0.85)).interval) > 0.9);
        assert!(coverage(|seed| series_median(&series(seed, 300, 0.0)).interval) >= 0.95);
    }

    #[test]
    fn repeats_that_disagree_widen_the_interval() {
        let estimate = repeated_median(&[vec![1.0; 50], vec![1.1; 50], vec![1.02; 50]]);
        let (low, high) = estimate.interval.unwrap();
        assert!(estimate.value == 1.02 && low < 1.0 && high > 1.1, "{estimate:?}");
    }

    #[test]
    fn one_sample_has_no_interval_and_equal_ones_have_no_width() {
        assert_eq!(repeated_median(&[vec![2.0]]), Estimate { value: 2.0, interval: None });
        assert_eq!(mean(&[0.1; 3]), Estimate { value: 0.1, interval: Some((0.1, 0.1)) });
    }

    #[test]
    fn a_spike_is_an_outlier() {
        assert_eq!(outliers(&[1.0, 1.1, 0.9, 1.0, 9.0, 1.05, 0.95]), 1);
    }
}
