//! A run's tables.

use std::collections::BTreeSet;
use std::path::Path;

use miette::Result;

use super::standard::{STANDARD, Standard};
use super::table::Table;
use super::{columns, history, memory, spmv, summary};
use crate::outcome::{Outcome, Row, Stage, Status};

/// The tables that every run has.
pub const NAMES: [&str; 5] = ["points", "passes", "samples", "frames", "buffers"];
/// A large run has tens of millions of samples, so they are written in parts.
const POINTS_PER_PART: usize = 200;

pub fn write(outcome: &Outcome, folder: &Path) -> Result<()> {
    points(outcome).write(folder, "points")?;
    passes(&outcome.rows).write(folder, "passes")?;
    memory::table(&outcome.rows).write(folder, "buffers")?;
    if !outcome.ceilings.is_empty() {
        spmv::ceilings_table(outcome).write(folder, spmv::CEILINGS_TABLE)?;
    }
    let in_parts = |table: fn(&[Row]) -> Table, name| {
        let mut parts = outcome.rows.chunks(POINTS_PER_PART).map(table);
        parts.next().unwrap_or_else(|| table(&[])).write_followed_by(parts, folder, name)
    };
    in_parts(history::table, "frames")?;
    in_parts(samples, "samples")
}

/// Each table of a run, with no rows: its name, what a row is, and its columns.
pub fn empty() -> [(&'static str, &'static str, Table); 6] {
    let nothing = Outcome::default();
    [
        ("points", "One row for each point, with its repeats combined", points(&nothing)),
        ("passes", "One row for each point and pass", passes(&[])),
        ("samples", "One row for each timing sample", samples(&[])),
        ("frames", "One row for each frame of each repeat, up to the scored one", history::table(&[])),
        (
            "buffers",
            "One row for each point and each buffer that its method holds between frames",
            memory::table(&[]),
        ),
        (
            spmv::CEILINGS_TABLE,
            "One row for each measurement of a card's [bandwidth](spmv.md#ceilings)",
            spmv::ceilings_table(&nothing),
        ),
    ]
}

pub fn status_name(status: Status) -> &'static str {
    match status {
        Status::Ok => "ok",
        Status::Skipped => "skipped",
        Status::Failed => "failed",
    }
}

pub fn stage_name(stage: Stage) -> &'static str {
    match stage {
        Stage::Init => "init",
        Stage::Shared => "shared",
        Stage::Gi => "gi",
        Stage::Product => "product",
    }
}

fn points(outcome: &Outcome) -> Table {
    let rows = || outcome.rows.iter();
    let mut table = Table::default();
    table
        .integers("point", rows().map(|row| Some(row.point)))
        .meaning("The point's place in the plan, from 0. Charts and the other tables use it");
    table
        .texts("status", rows().map(|row| Some(status_name(row.status))))
        .meaning("`ok`, `skipped` or `failed`. Only `ok` rows have results");
    table
        .texts("reason", rows().map(|row| row.reason.as_ref()))
        .meaning("Why it was skipped, failed or could not be scored");
    table.texts("device", rows().map(|row| Some(&row.device))).meaning("The GPU's name");
    for name in &outcome.parameters {
        table.values(name, &rows().map(|row| row.parameters.get(name)).collect::<Vec<_>>());
    }

    let mut others: BTreeSet<&str> = rows().flat_map(|row| row.results.keys()).map(String::as_str).collect();
    let number = |name: &str, row: &Row| row.results.get(name).and_then(columns::number);
    let mut interval_ends = Vec::new();
    for &Standard { name, meaning, .. } in STANDARD {
        others.remove(name);
        if name.ends_with("_bytes") {
            table
                .integers(name, rows().map(|row| number(name, row).map(|bytes| bytes.round() as i64)))
                .meaning(meaning);
        } else {
            table.numbers(name, rows().map(|row| number(name, row))).meaning(meaning);
            interval_ends.extend([format!("{name}_low"), format!("{name}_high")]);
        }
        if name == "reference_noise" {
            table.flags("noise_limited", rows().map(columns::noise_limited)).meaning("Whether `gi_error` is under three times `reference_noise`. Such an error supports no verdict");
        }
    }
    for name in interval_ends {
        others.remove(name.as_str());
        table.numbers(&name, rows().map(|row| number(&name, row)));
    }
    others.remove(summary::WARNING);
    table
        .texts(summary::WARNING, rows().map(summary::warning))
        .meaning("What the method found wrong with its settings, such as a grid too coarse for the view");
    table
        .texts("image", rows().map(|row| row.image.as_ref()))
        .meaning("The point's PNG file, relative to the run's folder");
    table.texts("reference_image", rows().map(|row| row.reference_image.as_ref())).meaning("Its reference's");
    for name in others {
        // A method may report what it made of a parameter under the parameter's own name.
        let column = if table.has(name) { format!("result.{name}") } else { name.to_owned() };
        table.values(&column, &rows().map(|row| row.results.get(name)).collect::<Vec<_>>());
    }
    table
}

fn passes(rows: &[Row]) -> Table {
    let both = || rows.iter().flat_map(|row| row.passes.iter().map(move |pass| (row, pass)));
    let passes = || both().map(|(_, pass)| pass);
    let mut table = Table::default();
    table.integers("point", both().map(|(row, _)| Some(row.point))).meaning("The point, as in `points`");
    table.texts("pass", passes().map(|pass| Some(&pass.pass))).meaning("The pass's name");
    table.texts("stage", passes().map(|pass| Some(stage_name(pass.stage)))).meaning("`init` (part of `init_ms`), `gi` (part of `gi_ms`), `shared` (G-buffer and direct light) or `product` (`spmv_ms`)");
    table.numbers("median_ms", passes().map(|pass| Some(pass.median_ms))).meaning("Its median time");
    table.numbers("median_ms_low", passes().map(|pass| Some(pass.interval_ms?.0)));
    table.numbers("median_ms_high", passes().map(|pass| Some(pass.interval_ms?.1)));
    table
        .integers("samples", passes().map(|pass| Some(pass.samples_ms.iter().map(Vec::len).sum::<usize>())))
        .meaning("How many samples there are over all repeats");
    table
        .integers("outliers", passes().map(|pass| Some(pass.outliers)))
        .meaning("How many of them are outliers");
    table
        .integers("bytes", passes().map(|pass| pass.bytes))
        .meaning("What the pass declares that it reads and writes");
    table
        .numbers("gb_per_s", passes().map(|pass| Some(pass.bytes? as f64 / pass.median_ms / 1e6)))
        .meaning("That over `median_ms`");
    table
}

/// One repeat's samples of one pass, or of the whole frame.
struct Series<'a> {
    point: usize,
    pass: &'a str,
    stage: &'static str,
    repeat: usize,
    times_ms: &'a [f64],
}

fn samples(rows: &[Row]) -> Table {
    let mut all = Vec::new();
    for row in rows {
        let passes =
            row.passes.iter().map(|pass| (pass.pass.as_str(), stage_name(pass.stage), &pass.samples_ms));
        for (pass, stage, repeats) in passes.chain([("frame", "frame", &row.frame_samples_ms)]) {
            let repeats = repeats.iter().enumerate();
            all.extend(repeats.map(|(repeat, times_ms)| Series {
                point: row.point,
                pass,
                stage,
                repeat,
                times_ms,
            }));
        }
    }
    let samples = || all.iter().flat_map(|series| std::iter::repeat_n(series, series.times_ms.len()));
    let mut table = Table::default();
    table.integers("point", samples().map(|series| Some(series.point))).meaning("The point, as in `points`");
    table
        .texts("pass", samples().map(|series| Some(series.pass)))
        .meaning("As in `passes`. The samples of `frame_ms` have `frame` as both pass and stage");
    table.texts("stage", samples().map(|series| Some(series.stage))).meaning("As in `passes`");
    table.integers("repeat", samples().map(|series| Some(series.repeat))).meaning("The repeat, from 0");
    table
        .integers("sample", all.iter().flat_map(|series| 0..series.times_ms.len()).map(Some))
        .meaning("The sample's place within it, from 0");
    table
        .numbers("time_ms", all.iter().flat_map(|series| series.times_ms).copied().map(Some))
        .meaning("Its time");
    table
}
