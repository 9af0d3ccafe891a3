//! A run's tables.

use std::collections::BTreeSet;
use std::path::Path;

use miette::Result;

use super::columns::{self, STANDARD};
use super::table::Table;
use super::{history, memory, spmv, summary};
use crate::outcome::{Outcome, Row, Stage, Status};

/// The tables that every run has.
pub const NAMES: [&str; 5] = ["points", "passes", "samples", "frames", "buffers"];
/// A large run has tens of millions of samples, so they are written in parts.
const POINTS_PER_PART: usize = 200;

pub fn write(outcome: &Outcome, folder: &Path) -> Result<()> {
    points(outcome).write(folder, "points")?;
    passes(&outcome.rows).write(folder, "passes")?;
    memory::table(&outcome.rows).write(folder, "buffers")?;
    spmv::write_ceilings(outcome, folder)?;
    let in_parts = |table: fn(&[Row]) -> Table, name| {
        let mut parts = outcome.rows.chunks(POINTS_PER_PART).map(table);
        parts.next().unwrap_or_else(|| table(&[])).write_followed_by(parts, folder, name)
    };
    in_parts(history::table, "frames")?;
    in_parts(samples, "samples")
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
    table.integers("point", rows().map(|row| Some(row.point)));
    table.texts("status", rows().map(|row| Some(status_name(row.status))));
    table.texts("reason", rows().map(|row| row.reason.as_ref()));
    table.texts("device", rows().map(|row| Some(&row.device)));
    for name in &outcome.parameters {
        table.values(name, &rows().map(|row| row.parameters.get(name)).collect::<Vec<_>>());
    }

    let mut others: BTreeSet<&str> = rows().flat_map(|row| row.results.keys()).map(String::as_str).collect();
    let number = |name: &str, row: &Row| row.results.get(name).and_then(columns::number);
    let mut interval_ends = Vec::new();
    for (name, _) in STANDARD {
        others.remove(name);
        if name.ends_with("_bytes") {
            table.integers(name, rows().map(|row| number(name, row).map(|bytes| bytes.round() as i64)));
        } else {
            table.numbers(name, rows().map(|row| number(name, row)));
            interval_ends.extend([format!("{name}_low"), format!("{name}_high")]);
        }
        if name == "reference_noise" {
            table.flags("noise_limited", rows().map(columns::noise_limited));
        }
    }
    for name in interval_ends {
        others.remove(name.as_str());
        table.numbers(&name, rows().map(|row| number(&name, row)));
    }
    others.remove(summary::WARNING);
    table.texts(summary::WARNING, rows().map(summary::warning));
    table.texts("image", rows().map(|row| row.image.as_ref()));
    table.texts("reference_image", rows().map(|row| row.reference_image.as_ref()));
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
    table.integers("point", both().map(|(row, _)| Some(row.point)));
    table.texts("pass", passes().map(|pass| Some(&pass.pass)));
    table.texts("stage", passes().map(|pass| Some(stage_name(pass.stage))));
    table.numbers("median_ms", passes().map(|pass| Some(pass.median_ms)));
    table.numbers("median_ms_low", passes().map(|pass| Some(pass.interval_ms?.0)));
    table.numbers("median_ms_high", passes().map(|pass| Some(pass.interval_ms?.1)));
    table.integers("samples", passes().map(|pass| Some(pass.samples_ms.iter().map(Vec::len).sum::<usize>())));
    table.integers("outliers", passes().map(|pass| Some(pass.outliers)));
    table.integers("bytes", passes().map(|pass| pass.bytes));
    table.numbers("gb_per_s", passes().map(|pass| Some(pass.bytes? as f64 / pass.median_ms / 1e6)));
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
    table.integers("point", samples().map(|series| Some(series.point)));
    table.texts("pass", samples().map(|series| Some(series.pass)));
    table.texts("stage", samples().map(|series| Some(series.stage)));
    table.integers("repeat", samples().map(|series| Some(series.repeat)));
    table.integers("sample", all.iter().flat_map(|series| 0..series.times_ms.len()).map(Some));
    table.numbers("time_ms", all.iter().flat_map(|series| series.times_ms).copied().map(Some));
    table
}
