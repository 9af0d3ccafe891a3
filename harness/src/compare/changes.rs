//! Every number that paired points share, with its verdict.

use super::pairing::{self, Pairing, Rules, Run};
use super::verdict::{self, Judgement, MinimumEffect, Quantity, Reading, Verdict};
use crate::outcome::{PassRow, Row, Stage, Status};
use crate::report::settings::{self, grouped};
use crate::report::spmv::is_auto;
use crate::report::{columns, text};
use crate::spmv::results::is_lossy;
use crate::statistics::Estimate;

/// The results that are compared.
const MEASURES: [(&str, Quantity); 8] = [
    ("gi_ms", Quantity::Time),
    ("spmv_ms", Quantity::Time),
    ("init_ms", Quantity::Time),
    ("gi_error", Quantity::Error),
    ("flip", Quantity::Error),
    ("rel_error", Quantity::Error),
    ("gi_bytes", Quantity::Memory),
    ("matrix_bytes", Quantity::Memory),
];
/// The measure of a single pass, by its column in the `passes` table.
pub const PASS_MEASURE: &str = "median_ms";
/// A CPU's speed depends on whatever else runs. With one repeat, its times are taken to drift by this share.
pub const CPU_DRIFT: f64 = 0.25;

/// Where a run's data happens to lie in memory moves a small pass that is bound by atomics by up to 10%.
/// With one repeat, a pass is taken to drift by this share of its point's `gi_ms`.
const PASS_DRIFT: f64 = 0.01;

pub struct Change<'a> {
    pub rows: [&'a Row; 2],
    pub measure: &'static str,
    /// The baseline's pass, if this is the time of one.
    pub pass: Option<&'a PassRow>,
    pub quantity: Quantity,
    pub readings: [Reading; 2],
    pub judgement: Judgement,
}

/// One run against the baseline.
pub struct Comparison<'a> {
    pub runs: [&'a Run; 2],
    pub pairing: Pairing<'a>,
    pub changes: Vec<Change<'a>>,
    /// The parameters that tell the points apart.
    pub keys: Vec<&'a str>,
}

impl Change<'_> {
    pub fn word(&self) -> &'static str {
        self.quantity.word(self.judgement.verdict)
    }

    /// Passes only explain a point's time. `init_ms` has few samples, which many points share.
    pub fn is_regression(&self) -> bool {
        self.judgement.verdict == Verdict::Worse && self.pass.is_none() && self.measure != "init_ms"
    }

    pub fn is_noise_limited(&self) -> bool {
        self.readings.iter().any(|reading| reading.limiting_noise.is_some())
    }

    pub fn name(&self) -> String {
        self.pass.map_or_else(|| self.measure.to_owned(), |pass| text::shortened(&pass.pass, 40))
    }
}

impl<'a> Comparison<'a> {
    /// Pairs of which only one side, or neither, finished.
    pub fn unfinished(&self) -> impl Iterator<Item = [&'a Row; 2]> {
        self.pairing.pairs.iter().copied().filter(|rows| rows.iter().any(|row| row.status != Status::Ok))
    }

    /// Points that finished in the baseline, and now fail or are skipped.
    pub fn lost(&self) -> usize {
        self.unfinished().filter(|[before, _]| before.status == Status::Ok).count()
    }

    pub fn regressions(&self) -> usize {
        self.lost() + self.changes.iter().filter(|change| change.is_regression()).count()
    }

    /// The changes of each measure, passes last.
    pub fn by_measure(&self) -> Vec<Vec<&Change<'a>>> {
        grouped(&self.changes, |change| change.measure)
    }

    pub fn settings(&self, row: &Row) -> String {
        let keys = self.keys.iter().filter(|key| row.parameters.contains_key(**key));
        settings::describe(row, &keys.collect::<Vec<_>>())
    }
}

/// Compares each later run with the first. All changes of one measure, over all runs, form one family.
pub fn compare<'a>(runs: &'a [Run], rules: &Rules, minimum: MinimumEffect) -> Vec<Comparison<'a>> {
    let against_baseline = |run: &'a Run| {
        let runs = [&runs[0], run];
        let pairing = pairing::pair(runs, rules);
        let rows: Vec<&Row> = runs.iter().flat_map(|run| &run.outcome.rows).collect();
        let names = runs.iter().flat_map(|run| &run.outcome.parameters).map(String::as_str);
        let keys = settings::naming_among(&rows, &settings::distinct(names));
        Comparison { runs, changes: unjudged(runs, &pairing.pairs), pairing, keys }
    };
    let mut comparisons: Vec<Comparison> = runs[1..].iter().map(against_baseline).collect();
    let all = comparisons.iter_mut().flat_map(|comparison| &mut comparison.changes);
    for family in grouped(all, |change| change.measure) {
        let readings: Vec<[Reading; 2]> = family.iter().map(|change| change.readings).collect();
        let judgements = verdict::judge(family[0].quantity, &readings, minimum);
        family.into_iter().zip(judgements).for_each(|(change, judgement)| change.judgement = judgement);
    }
    comparisons
}

fn unjudged<'a>(runs: [&Run; 2], pairs: &[[&'a Row; 2]]) -> Vec<Change<'a>> {
    let finished = || pairs.iter().copied().filter(|rows| rows.iter().all(|row| row.status == Status::Ok));
    let change = |rows: [&'a Row; 2], measure, pass, quantity, estimates: [Estimate; 2]| {
        let readings = [0, 1].map(|side| reading(runs[side], rows[side], measure, estimates[side]));
        let judgement = Judgement { ratio: None, verdict: Verdict::Unclear };
        Change { rows, measure, pass, quantity, readings, judgement }
    };
    let mut changes = Vec::new();
    for (measure, quantity) in MEASURES {
        let counts = |rows: &[&Row; 2]| match measure {
            // An exact product has passed its check, and its rounding changes with any order of summing.
            "rel_error" => is_lossy(rows[0]),
            // `auto` looks only at time, and may settle a near tie either way.
            "matrix_bytes" => !is_auto(rows[0]),
            _ => true,
        };
        changes.extend(finished().filter(counts).filter_map(|rows| {
            let estimates = [columns::estimate(rows[0], measure)?, columns::estimate(rows[1], measure)?];
            Some(change(rows, measure, None, quantity, estimates))
        }));
    }
    for rows in finished() {
        changes.extend(rows[0].passes.iter().filter(|pass| pass.stage != Stage::Product).filter_map(
            |pass| {
                let other = rows[1]
                    .passes
                    .iter()
                    .find(|other| (&other.pass, other.stage) == (&pass.pass, pass.stage))?;
                let estimates =
                    [pass, other].map(|pass| Estimate { value: pass.median_ms, interval: pass.interval_ms });
                Some(change(rows, PASS_MEASURE, Some(pass), Quantity::Time, estimates))
            },
        ));
    }
    changes
}

fn reading(run: &Run, row: &Row, measure: &str, estimate: Estimate) -> Reading {
    let result = |column| row.results.get(column).and_then(columns::number);
    let repeats = result("repeats").map_or(1, |repeats| repeats as usize);
    let device_drift = if run.is_cpu { CPU_DRIFT } else { 0.0 };
    let pass_drift = result("gi_ms")
        .filter(|_| measure == PASS_MEASURE)
        .map_or(0.0, |ms| PASS_DRIFT * ms / estimate.value);
    let least_drift = if repeats == 1 { device_drift.max(pass_drift) } else { 0.0 };
    Reading {
        estimate,
        repeats,
        drift: result("drift").unwrap_or(0.0).max(least_drift),
        limiting_noise: result("reference_noise").filter(|_| columns::is_marked(row, measure)),
    }
}
