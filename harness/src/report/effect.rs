//! Whether an axis changes a result by more than noise.

use std::collections::BTreeSet;

use super::columns;
use super::sweep::Sweep;
use crate::outcome::Row;
use crate::statistics::Estimate;

/// Medians of the same work drift by this share, which their intervals do not show.
const DRIFT: f64 = 0.02;
/// The noise assumed of a time that has too few samples for an interval.
const SINGLE_SAMPLE_NOISE: f64 = 0.1;
/// A gap that is no chance even among thousands of lines.
const CERTAIN: f64 = 0.5;
/// Up to this share of the lines may show a smaller gap by chance.
const CHANCE_SHARE: f64 = 0.1;
/// Sums whose order is not fixed differ in their last digits.
const ROUNDING: f64 = 1e-5;
/// Results that describe the measuring, and not what was measured.
const BOOKKEEPING: [&str; 6] = ["timing_stop", "floor_ms", "drift", "remeasured", "repeats", "card"];

/// Whether `column` differs along any of `lines`.
pub fn moves(sweep: &Sweep, lines: &[Vec<usize>], column: &str) -> bool {
    let lines = lines.iter().filter(|line| line.len() > 1);
    let gaps: Vec<f64> =
        lines.map(|line| gap(&line.iter().map(|&row| sweep.rows[row]).collect::<Vec<_>>(), column)).collect();
    let over = |limit: f64| gaps.iter().filter(|&&gap| gap > limit).count();
    if columns::is_timing(column) {
        over(CERTAIN) > 0 || over(DRIFT) as f64 > CHANCE_SHARE * gaps.len() as f64
    } else {
        over(ROUNDING) > 0
    }
}

/// The relative distance between the two results that lie furthest apart, less their timing noise.
fn gap(rows: &[&Row], column: &str) -> f64 {
    if rows.windows(2).all(|pair| pair[0].results.get(column) == pair[1].results.get(column)) {
        return 0.0;
    }
    let estimates: Option<Vec<Estimate>> = rows.iter().map(|row| columns::estimate(row, column)).collect();
    let Some(estimates) = estimates else { return f64::INFINITY };
    let ends = estimates.iter().map(|&Estimate { value, interval }| match interval {
        _ if !columns::is_timing(column) => (value, value),
        Some(interval) => interval,
        None => (value * (1.0 - SINGLE_SAMPLE_NOISE), value * (1.0 + SINGLE_SAMPLE_NOISE)),
    });
    let highest_low = ends.clone().map(|(low, _)| low).fold(f64::MIN, f64::max);
    let lowest_high = ends.map(|(_, high)| high).fold(f64::MAX, f64::min);
    (highest_low - lowest_high) / lowest_high.abs().max(f64::MIN_POSITIVE)
}

/// The axes along which no result differs. One that never changes alone cannot be judged, and is not listed.
pub fn idle_axes(sweep: &Sweep) -> Vec<usize> {
    let names = sweep.rows.iter().flat_map(|row| row.results.keys()).map(String::as_str);
    let results: BTreeSet<&str> =
        names.filter(|name| !columns::is_interval_end(name) && !BOOKKEEPING.contains(name)).collect();
    let is_idle = |&axis: &usize| {
        let lines = sweep.lines(axis);
        lines.iter().any(|line| line.len() == sweep.axes[axis].level_count())
            && !results.iter().any(|column| moves(sweep, &lines, column))
    };
    (0..sweep.axes.len()).filter(is_idle).collect()
}
