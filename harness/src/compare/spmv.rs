//! Products in two runs: one kernel on both cards, and each card's best, kept apart.

use std::collections::HashMap;

use super::changes::Comparison;
use super::verdict::{self, MinimumEffect, Quantity, Reading};
use crate::outcome::Row;
use crate::report::figure::Figure;
use crate::report::settings::grouped;
use crate::report::spmv::bars::{Bar, Caption, side_by_side};
use crate::report::spmv::charts::conditions_slug;
use crate::report::spmv::{
    Case, Listing, conditions, identity, is_auto, is_peer, kernel_name, matrix_name, time_ms,
};
use crate::report::table::Table;
use crate::report::{columns, settings, summary, text};
use crate::spmv::results::is_lossy;
use crate::statistics::Estimate;

pub const TABLE: &str = "spmv";
const BEST_KERNEL: &str = "best_kernel";
const SAME_KERNEL: &str = "same_kernel";

/// The baseline's row and the other run's, of one product.
struct Contest<'a> {
    kind: &'static str,
    rows: [&'a Row; 2],
    speedup: Option<Estimate>,
}

/// For each pair, the first row's time over the second's. The intervals all hold at once.
pub fn speedups(pairs: &[[&Row; 2]]) -> Vec<Option<Estimate>> {
    let reading = |row: &Row| Reading {
        estimate: columns::estimate(row, "spmv_ms").expect("only timed rows are paired"),
        repeats: columns::estimate(row, "repeats").map_or(1, |repeats| repeats.value as usize),
        drift: 0.0,
        limiting_noise: None,
    };
    let readings: Vec<_> = pairs.iter().map(|[first, second]| [reading(second), reading(first)]).collect();
    verdict::judge(Quantity::Time, &readings, MinimumEffect::DEFAULT)
        .iter()
        .map(|judged| judged.ratio)
        .collect()
}

/// Best-kernel contests, then same-kernel ones. `auto` is no one kernel, and a lossy format nobody's best.
fn contests<'a>(comparison: &Comparison<'a>) -> Vec<Contest<'a>> {
    let [ours, theirs] = comparison.runs.map(|run| {
        let cases = Case::all(&run.outcome);
        cases.iter().filter_map(|case| case.fastest_where(|row| !is_lossy(row))).collect::<Vec<_>>()
    });
    let theirs: HashMap<_, _> = theirs.into_iter().map(|row| (identity(row), row)).collect();
    let best = ours.into_iter().filter_map(|row| Some([row, *theirs.get(&identity(row))?])).collect();
    let is_same_kernel = |rows: &[&Row; 2]| {
        rows.iter().all(|row| time_ms(row).is_some() && !is_auto(row) && !is_peer(row))
            && identity(rows[0]) == identity(rows[1])
            && kernel_name(rows[0]) == kernel_name(rows[1])
    };
    let same = comparison.pairing.pairs.iter().copied().filter(is_same_kernel).collect();
    let judge = |(kind, pairs): (&'static str, Vec<[&'a Row; 2]>)| {
        let speedups = speedups(&pairs);
        pairs.into_iter().zip(speedups).map(move |(rows, speedup)| Contest { kind, rows, speedup })
    };
    [(BEST_KERNEL, best), (SAME_KERNEL, same)].into_iter().flat_map(judge).collect()
}

/// The format, and whatever else of the kernel the user has swept.
fn variant(comparison: &Comparison, row: &Row) -> String {
    let is_placed = |key: &str| {
        crate::spmv::describes_matrix(key)
            || ["method", "format"].contains(&key)
            || crate::report::spmv::CONDITIONS.contains(&key)
    };
    let keys: Vec<_> =
        comparison.keys.iter().filter(|key| !is_placed(key) && row.parameters.contains_key(**key)).collect();
    format!("{} {}", kernel_name(row), settings::describe(row, &keys)).trim_end().to_owned()
}

pub fn listings(comparison: &Comparison) -> Vec<Listing> {
    let listing = |contests: Vec<Contest>| {
        let cells = |Contest { rows, speedup, .. }: &Contest| {
            let both = |cell: &dyn Fn(&Row) -> String| rows.map(cell).join(" / ");
            let mut formats = rows.map(|row| variant(comparison, row)).to_vec();
            formats.dedup();
            let interval = speedup.and_then(|speedup| speedup.interval);
            vec![
                matrix_name(rows[0]),
                conditions(rows[0]),
                formats.join(" / "),
                both(&|row| summary::cell(row, "spmv_ms")),
                both(&|row| summary::cell(row, "gb_per_s")),
                both(&Listing::share_cell),
                speedup.map_or("-".to_owned(), |speedup| text::rounded(speedup.value)),
                interval.map_or("-".to_owned(), |(low, high)| [low, high].map(text::rounded).join(" to ")),
            ]
        };
        let speedups: Vec<f64> = contests.iter().filter_map(|contest| Some(contest.speedup?.value)).collect();
        let title = match contests[0].kind {
            BEST_KERNEL => "Best kernel: each run's fastest exact format (baseline / new)",
            _ => "Same kernel: one format in both runs (baseline / new)",
        };
        Listing {
            title: title.to_owned(),
            headings: vec![
                "matrix",
                "product",
                "format",
                "spmv_ms",
                "gb_per_s",
                "peak_share",
                "speed-up",
                "interval",
            ],
            rows: contests.iter().map(cells).collect(),
            note: format!(
                "Speed-up is baseline time / new time: {} Each peak_share is of that card's own ceiling.",
                Listing::mean_of(&speedups).unwrap_or_default()
            ),
        }
    };
    grouped(contests(comparison), |contest| contest.kind).into_iter().map(listing).collect()
}

/// `place` is the run's on the command line.
pub fn figures(comparison: &Comparison, place: usize) -> Vec<Figure> {
    let contests = contests(comparison);
    let (best, same): (Vec<_>, Vec<_>) = contests.iter().partition(|contest| contest.kind == BEST_KERNEL);
    let Some(first) = contests.first() else { return Vec::new() };
    let sides = [0, 1].map(|side| {
        let role = ["Baseline", "New"][side];
        text::printable(&format!("{role}: {} ({})", comparison.runs[side].label, first.rows[side].device))
    });
    let caption = |name: &str, title: &str, value_label, note: &str| Caption {
        name: format!("run{place}-spmv-{name}"),
        title: title.to_owned(),
        notes: vec![format!("{}. {}. {note}", sides[0], sides[1])],
        category_label: "Matrix",
        value_label,
    };
    let speedup_chart = |contests: &[&Contest], name: &str, title: &str, series: &dyn Fn(&Row) -> String| {
        let bar = |&&Contest { rows: [row, _], speedup, .. }: &&Contest| {
            Some(Bar {
                panel: String::new(),
                category: matrix_name(row),
                series: series(row),
                value: speedup?,
            })
        };
        let caption = caption(name, title, "Baseline time / new time", "Above 1, the new run is faster.");
        side_by_side(caption, &contests.iter().filter_map(bar).collect::<Vec<_>>())
    };
    let mut figures =
        vec![speedup_chart(&best, BEST_KERNEL, "Speed-up with each run's best kernel", &conditions)];
    for contests in grouped(same, |contest| conditions(contest.rows[0])) {
        let row = contests[0].rows[0];
        let name = format!("{SAME_KERNEL}-{}", conditions_slug(row));
        let title = format!("Speed-up with the same kernel: {}", conditions(row));
        figures.push(speedup_chart(&contests, &name, &title, &|row| variant(comparison, row)));
    }
    for contests in grouped(best, |contest| conditions(contest.rows[0])) {
        let bar = |(contest, side): (&&Contest, usize)| {
            let (category, value) =
                (matrix_name(contest.rows[0]), columns::estimate(contest.rows[side], "peak_share")?);
            Some(Bar { panel: String::new(), category, series: sides[side].clone(), value })
        };
        let bars: Vec<Bar> =
            contests.iter().flat_map(|contest| [(contest, 0), (contest, 1)]).filter_map(bar).collect();
        let row = contests[0].rows[0];
        let name = format!("peak_share-{}", conditions_slug(row));
        let title = format!("Best kernel's share of each card's own read bandwidth: {}", conditions(row));
        figures.push(side_by_side(caption(&name, &title, "Share", "Cached matrices have no bar."), &bars));
    }
    figures.into_iter().flatten().collect()
}

pub fn table(comparisons: &[Comparison]) -> Table {
    let both =
        comparisons.iter().flat_map(|each| contests(each).into_iter().map(move |contest| (each, contest)));
    let both: Vec<_> = both.collect();
    let contests = || both.iter().map(|(_, contest)| contest);
    let mut table = Table::default();
    table
        .texts("kind", contests().map(|contest| Some(contest.kind)))
        .meaning("Whether both runs have the same kernel, or each its best");
    for key in ["matrix", "voxels", "rays", "precision", "vectors", "cache"] {
        table.values(key, &Vec::from_iter(contests().map(|contest| contest.rows[0].parameters.get(key))));
    }
    table
        .texts(
            "matrix_hash",
            contests().map(|contest| Some(contest.rows[0].results.get("matrix_hash")?.to_string())),
        )
        .meaning("The matrix");
    for (side, (prefix, whose)) in
        [("baseline_", "The baseline's"), ("", "The new run's")].into_iter().enumerate()
    {
        let rows = || contests().map(|contest| contest.rows[side]);
        table
            .texts(&format!("{prefix}run"), both.iter().map(|(each, _)| Some(&each.runs[side].label)))
            .meaning(&format!("{whose} folder"));
        table
            .integers(&format!("{prefix}point"), rows().map(|row| Some(row.point)))
            .meaning(&format!("{whose} point"));
        table
            .texts(&format!("{prefix}format"), rows().map(|row| Some(kernel_name(row))))
            .meaning(&format!("{whose} kernel"));
        for name in ["spmv_ms", "gb_per_s", "peak_share"] {
            table
                .numbers(
                    &format!("{prefix}{name}"),
                    rows().map(|row| Some(columns::estimate(row, name)?.value)),
                )
                .meaning(&format!("{whose} `{name}`"));
        }
    }
    table
        .numbers("speedup", contests().map(|contest| Some(contest.speedup?.value)))
        .meaning("The baseline's time over the new run's");
    table.numbers("speedup_low", contests().map(|contest| Some(contest.speedup?.interval?.0)));
    table.numbers("speedup_high", contests().map(|contest| Some(contest.speedup?.interval?.1)));
    table
}
