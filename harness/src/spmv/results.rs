//! The results of a product that follow from its times and from the ceilings of its card.

use std::collections::BTreeMap;

use gibench_kernels::Column;
use gibench_kernels::bandwidth::{Ceilings, Rate};
use gibench_kernels::parameter::{Parameters, Value, Values};
use gibench_kernels::spmv::Settings;

use crate::outcome::Row;
use crate::report::columns;
use crate::report::settings::grouped;
use crate::statistics::{Estimate, median, repeated_median};
use crate::store::Trial;

/// A product's results, besides the standard ones.
pub const COLUMNS: &[Column] = &[
    ("matrix_hash", "The BLAKE3 hash of the matrix's shape and entries"),
    ("rows", "Its rows"),
    ("cols", "Its columns"),
    ("nnz", "Its entries"),
    ("chosen_format", "The `format` of the kernel that was timed"),
    ("chosen_lanes", "Its `lanes`"),
    ("chosen_group_size", "Its `group_size`"),
    ("chosen_subgroup_size", "Its `subgroup_size`"),
    ("chosen_unroll", "Its `unroll`"),
    ("chosen_tiles", "Its `tiles`"),
    (
        "choice_varies",
        "True if repeats chose differently. The `chosen_` columns, bytes and error are then the median repeat's, and rates use each repeat's own bytes",
    ),
    ("lossy", "Whether the format errs by more than rounding"),
    ("moved_bytes", "The matrix bytes that the kernel reads, x once and y once"),
    ("entries_per_s", "`nnz` over `spmv_ms`, which is fair between formats"),
    ("convert_ms", "Host time to convert and upload the matrix, without the trial of kernels"),
    (
        "cached",
        "Whether `moved_bytes` is under four times the last cache step. Then `peak_share` and both floors are null",
    ),
    (
        "floor_ms",
        "The time to move `moved_bytes` at the read bandwidth beyond the caches. `peak_share` is this over `spmv_ms`",
    ),
    (
        "value_floor_ms",
        "The same for the values, x and y alone, with no index: a bound for any format that stores each value in full",
    ),
];

/// One repeat of a product, ours or another library's.
pub struct Timing<'a> {
    pub samples_ms: &'a [f64],
    pub moved_bytes: Option<f64>,
    pub ceilings: Option<&'a Ceilings>,
}

/// By card. Each worker process measures once, so a resumed run has several sets: these are their medians.
pub fn ceilings<'a>(trials: impl Iterator<Item = &'a Trial>) -> BTreeMap<String, Ceilings> {
    let mut sets: BTreeMap<&String, Vec<&Ceilings>> = BTreeMap::new();
    for (card, ceilings) in trials.filter_map(|trial| Some((&trial.card, trial.ceilings.as_ref()?))) {
        let known = sets.entry(card).or_default();
        known.extend((!known.contains(&ceilings)).then_some(ceilings));
    }
    let combine = |(card, sets): (&String, Vec<&Ceilings>)| {
        let all = sets.iter().flat_map(|set| &set.rates);
        let alike = grouped(all, |rate| (rate.probe.name(), rate.working_set_bytes));
        let middle = |same: &Vec<&Rate>| Rate {
            gb_per_s: median(&same.iter().map(|rate| rate.gb_per_s).collect::<Vec<_>>()),
            ..*same[0]
        };
        (card.clone(), Ceilings { rates: alike.iter().map(middle).collect() })
    };
    sets.into_iter().map(combine).collect()
}

/// Completes the row of a finished point. Any other kind of point stays as it is.
pub fn complete(row: &mut Row, trials: &[Trial], ceilings: &BTreeMap<String, Ceilings>) {
    let mut timed: Vec<(&Trial, &Vec<f64>)> =
        trials.iter().filter_map(|trial| Some((trial, trial.times_ms.get("spmv_ms")?))).collect();
    if timed.is_empty() {
        return;
    }
    // Each repeat has a trial of its own, which may choose another kernel.
    let choice = |trial: &Trial| {
        Vec::from_iter(trial.facts.clone().into_iter().filter(|(name, _)| name.starts_with("chosen_")))
    };
    if timed.iter().any(|(trial, _)| choice(trial) != choice(timed[0].0)) {
        timed.sort_by(|a, b| median(a.1).total_cmp(&median(b.1)));
        row.results.retain(|name, _| !trials[0].facts.contains_key(name));
        row.results.extend(timed[timed.len() / 2].0.facts.clone());
        row.results.insert("choice_varies".to_owned(), Value::Flag(true));
        row.passes.iter_mut().for_each(|pass| pass.bytes = None);
    }
    let timings = timed.iter().map(|(trial, samples_ms)| Timing {
        samples_ms,
        moved_bytes: trial.facts.get("moved_bytes").and_then(columns::number),
        ceilings: ceilings.get(&trial.card),
    });
    add_rates(row, &timings.collect::<Vec<_>>());
}

/// Adds rates and floors to a row that has its matrix's size. Each repeat counts with its own bytes and card.
pub fn add_rates(row: &mut Row, repeats: &[Timing]) {
    let fact = |name: &str| row.results.get(name).and_then(columns::number);
    let (entries, moved_bytes) = (fact("nnz"), fact("moved_bytes"));
    let settings = Settings::read(&Values::from_iter(
        ["precision", "vectors"].map(|key| (key.to_owned(), row.parameters[key].clone())),
    ));
    let vector_numbers =
        fact("rows").zip(fact("cols")).map(|(rows, cols)| (rows + cols) * settings.vectors.count() as f64);
    let value_bytes = entries.zip(vector_numbers).map(|(a, b)| (a + b) * settings.precision.bytes() as f64);

    let floor_ms = |repeat: &Timing| {
        let (plateau, bytes) = (repeat.ceilings?.plateau()?, repeat.moved_bytes? as u64);
        (!plateau.is_cached(bytes)).then(|| plateau.floor_ms(bytes))
    };
    let peak_share = rate(repeats, floor_ms);
    let plateau = repeats[0].ceilings.and_then(Ceilings::plateau);
    let floor = |bytes: Option<f64>| peak_share.and(Some(Estimate::exact(plateau?.floor_ms(bytes? as u64))));
    let estimates = [
        ("gb_per_s", rate(repeats, |repeat| Some(repeat.moved_bytes? / 1e6))),
        ("entries_per_s", rate(repeats, |_| Some(entries? * 1e3))),
        ("peak_share", peak_share),
        ("floor_ms", floor(moved_bytes)),
        // A lossy format stores less than the values.
        ("value_floor_ms", floor(value_bytes).filter(|_| !is_lossy(row))),
    ];
    // Other points give this name to the time of an empty pass, which must not pass for a product's floor.
    row.results.remove("floor_ms");
    for (name, estimate) in estimates {
        estimate.into_iter().for_each(|estimate| columns::insert(&mut row.results, name, estimate));
    }
    row.results
        .extend(plateau.and(moved_bytes).map(|_| ("cached".to_owned(), Value::Flag(peak_share.is_none()))));
}

/// What one product does, over its median time. A median of rates would disagree with `spmv_ms` slightly.
fn rate(repeats: &[Timing], amount: impl Fn(&Timing) -> Option<f64>) -> Option<Estimate> {
    let per_unit = |repeat: &Timing| {
        amount(repeat)
            .filter(|amount| *amount > 0.0)
            .map(|amount| repeat.samples_ms.iter().map(|ms| ms / amount).collect())
    };
    let time = repeated_median(&repeats.iter().map(per_unit).collect::<Option<Vec<_>>>()?);
    Some(Estimate {
        value: time.value.recip(),
        interval: time.interval.map(|(low, high)| (high.recip(), low.recip())),
    })
}

pub fn is_lossy(row: &Row) -> bool {
    row.results.get("lossy") == Some(&Value::Flag(true))
}
