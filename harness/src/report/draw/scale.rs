//! An axis's range and ticks. Its range is never empty, and a logarithmic one never meets zero.

use crate::statistics::Estimate;

/// The share of the axis that is left free beyond the data.
const PADDING: f64 = 0.06;
const MAX_TICKS: usize = 7;

#[derive(Clone, Debug)]
pub struct Scale {
    low: f64,
    high: f64,
    pub is_log: bool,
    pub ticks: Vec<(f64, String)>,
    ticks_are_settings: bool,
}

impl Scale {
    /// Logarithmic if the results span more than `log_ratio`. A linear scale includes zero, so that it
    /// exaggerates no difference.
    pub fn of_results(estimates: impl Iterator<Item = Estimate> + Clone, log_ratio: f64) -> Self {
        let (least, most) = extent(estimates.clone().map(|estimate| estimate.value));
        let ends = estimates.flat_map(|estimate| [estimate.ends().0, estimate.value, estimate.ends().1]);
        if least > 0.0 && most / least > log_ratio {
            let (low, high) = extent(ends.filter(|&end| end > 0.0));
            return Self::padded(low, high, true).with_round_ticks();
        }
        let (low, high) = extent(ends.chain([0.0]));
        let mut scale = Self::padded(low, if low == high { 1.0 } else { high }, false);
        if least >= 0.0 {
            scale.low = 0.0;
        }
        scale.with_round_ticks()
    }

    /// For positive numbers around 1, where the differences are the point.
    pub fn of_ratios(estimates: impl Iterator<Item = Estimate>, log_ratio: f64) -> Self {
        let (low, high) = extent(estimates.flat_map(|estimate| <[f64; 2]>::from(estimate.ends())));
        Self::padded(low, high, high / low > log_ratio).with_round_ticks()
    }

    /// For a swept number: ticks at its values where they fit, and logarithmic if they are spaced that way.
    pub fn of_settings(values: impl Iterator<Item = f64>) -> Self {
        let mut values: Vec<f64> = values.collect();
        values.sort_by(f64::total_cmp);
        values.dedup();
        let (low, high) = extent(values.iter().copied());
        let narrowest = |scale: &Self| {
            values.windows(2).map(|pair| scale.share(pair[1]) - scale.share(pair[0])).fold(1.0, f64::min)
        };
        let mut scale = Self::padded(low, high, false);
        if low > 0.0 && high / low >= 8.0 && values.len() > 2 {
            let log = Self::padded(low, high, true);
            if narrowest(&log) > narrowest(&scale) {
                scale = log;
            }
        }
        scale.ticks = values.iter().map(|&value| (value, tick_label(value))).collect();
        let longest = scale.ticks.iter().map(|(_, label)| label.len()).max().unwrap_or(0);
        let fits = narrowest(&scale) > 0.025 * (longest + 1) as f64;
        if fits { Self { ticks_are_settings: true, ..scale } } else { scale.with_round_ticks() }
    }

    /// Category `i` lies at `i`, the first at the top.
    pub fn of_categories(labels: &[String]) -> Self {
        let ticks = labels.iter().enumerate().map(|(index, label)| (index as f64, label.clone())).collect();
        Self { low: labels.len() as f64 - 0.5, high: -0.5, is_log: false, ticks, ticks_are_settings: true }
    }

    fn padded(low: f64, high: f64, is_log: bool) -> Self {
        let (low, high) = if is_log {
            // The ratio of the ends can overflow, and the difference of their logarithms cannot.
            let factor = (PADDING * (high.ln() - low.ln())).exp();
            ((low / factor).max(f64::MIN_POSITIVE), (high * factor).min(f64::MAX))
        } else {
            let margin = if low == high { low.abs().max(1.0) / 2.0 } else { (high - low) * PADDING };
            (low - margin, high + margin)
        };
        Self { low, high, is_log, ticks: Vec::new(), ticks_are_settings: false }
    }

    fn with_round_ticks(mut self) -> Self {
        let values = if self.is_log { self.log_ticks() } else { self.linear_ticks() };
        self.ticks = values.into_iter().map(|value| (value, tick_label(value))).collect();
        self
    }

    fn linear_ticks(&self) -> Vec<f64> {
        let least_step = (self.high - self.low) / MAX_TICKS as f64;
        let decade = 10f64.powf(least_step.log10().floor());
        let steps = [1.0, 2.0, 5.0].map(|multiple| multiple * decade);
        let step = steps.into_iter().find(|&step| step >= least_step).unwrap_or(10.0 * decade);
        let first = (self.low / step).ceil();
        let ticks = (0..=MAX_TICKS).map(|index| (first + index as f64) * step);
        ticks.filter(|&tick| tick <= self.high).collect()
    }

    /// These multiples of every power of ten, as far as the axis goes.
    fn multiples(&self, multiples: &[f64]) -> Vec<f64> {
        let decades = self.low.log10().floor() as i32..=self.high.log10().ceil() as i32;
        let ticks = decades.flat_map(|decade| multiples.iter().map(move |each| each * 10f64.powi(decade)));
        ticks.filter(|tick| (self.low..=self.high).contains(tick)).collect()
    }

    fn log_ticks(&self) -> Vec<f64> {
        let dense = [self.multiples(&[1.0, 2.0, 5.0]), self.multiples(&[1.0, 3.0])]
            .into_iter()
            .find(|ticks| ticks.len() <= MAX_TICKS);
        dense.unwrap_or_else(|| {
            let ticks = self.multiples(&[1.0]);
            ticks.iter().copied().step_by(ticks.len().div_ceil(MAX_TICKS)).collect()
        })
    }

    /// The multiples of each power of ten, which show at a glance that an axis is logarithmic.
    pub fn minor_ticks(&self) -> Vec<f64> {
        let is_readable = self.is_log && !self.ticks_are_settings && self.high / self.low < 1e7;
        if is_readable { self.multiples(&[1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.0]) } else { Vec::new() }
    }

    /// Lengthens the axis at its high end, so that this share of it is added room.
    pub fn with_room(self, share: f64) -> Self {
        let growth = 1.0 / (1.0 - share);
        let high = match self.is_log {
            true => (self.low.ln() + growth * (self.high.ln() - self.low.ln())).exp(),
            false => self.low + growth * (self.high - self.low),
        };
        Self { high: high.min(f64::MAX), ..self }.with_round_ticks()
    }

    pub fn map(&self, value: f64, (from, to): (i32, i32)) -> i32 {
        from + (f64::from(to - from) * self.share(value)).round() as i32
    }

    /// Where a value lies, from 0 to 1. An interval that leaves the axis ends at its edge.
    pub fn share(&self, value: f64) -> f64 {
        let share = if self.is_log {
            (value.max(self.low).ln() - self.low.ln()) / (self.high.ln() - self.low.ln())
        } else {
            (value - self.low) / (self.high - self.low)
        };
        share.clamp(0.0, 1.0)
    }
}

fn extent(values: impl Iterator<Item = f64>) -> (f64, f64) {
    let extents = values.map(|value| (value, value));
    extents.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or((0.0, 0.0))
}

fn tick_label(value: f64) -> String {
    // Twelve digits hide the rounding of 3 × 0.1, and adding zero turns -0 into 0.
    let value = format!("{value:.11e}").parse().unwrap_or(value) + 0.0;
    let is_plain = value == 0.0 || (1e-4..1e7).contains(&value.abs());
    if is_plain { format!("{value}") } else { format!("{value:e}") }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn labels(scale: &Scale) -> Vec<&str> {
        scale.ticks.iter().map(|(_, label)| label.as_str()).collect()
    }

    fn of_results(values: &[f64]) -> Scale {
        Scale::of_results(values.iter().copied().map(Estimate::exact), 30.0)
    }

    #[test]
    fn wide_results_are_logarithmic_unless_one_is_zero() {
        assert_eq!(labels(&of_results(&[0.01, 5.0])), ["0.01", "0.03", "0.1", "0.3", "1", "3"]);
        assert!(!of_results(&[0.0, 0.01, 5.0]).is_log);
    }

    #[test]
    fn linear_results_start_at_zero() {
        assert_eq!(labels(&of_results(&[0.31, 0.32])), ["0", "0.05", "0.1", "0.15", "0.2", "0.25", "0.3"]);
    }

    #[test]
    fn settings_get_their_own_values_as_ticks() {
        let doubling = Scale::of_settings([16.0, 32.0, 64.0, 128.0, 256.0].into_iter());
        assert!(doubling.is_log);
        assert_eq!(labels(&doubling), ["16", "32", "64", "128", "256"]);
        assert_eq!(labels(&Scale::of_settings([1.0, -1.0, 0.0, 1.0].into_iter())), ["-1", "0", "1"]);
        assert_eq!(
            labels(&Scale::of_settings((0..=100).map(f64::from))),
            ["0", "20", "40", "60", "80", "100"]
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn every_value_has_a_place(
            values in prop::collection::vec(prop_oneof![Just(0.0), Just(1.0), -1e9..1e9, 1e-12..1e-6], 1..6)
        ) {
            for scale in [of_results(&values), Scale::of_settings(values.iter().copied())] {
                prop_assert!(scale.low < scale.high);
                prop_assert!((1..=MAX_TICKS + 1).contains(&scale.ticks.len()));
                prop_assert!(values.iter().all(|value| (scale.low..=scale.high).contains(value)));
            }
        }
    }
}
