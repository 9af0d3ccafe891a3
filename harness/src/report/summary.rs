//! The headline results of a run, for the terminal and for the page.

use super::columns::{self, ERROR, MEMORY, NOISE_NOTE, TIME};
use super::settings::{self, grouped, spread};
use super::sweep::Sweep;
use super::{effect, spmv, tables, text};
use crate::compare::variants;
use crate::outcome::{Outcome, Row, Status};

const TERMINAL_ROWS: usize = 40;
const TERMINAL_ROWS_PER_METHOD: usize = 6;
const TERMINAL_REASONS: usize = 5;
const WARNINGS: usize = 5;
const TERMINAL_CELL_CHARACTERS: usize = 24;

/// The result that holds what a method has to say about a point.
pub const WARNING: &str = "warning";

/// A table for each method with the settings that vary and the headline results, then what a reader should know.
pub fn summary(outcome: &Outcome) -> String {
    let sweeps = sweeps(outcome);
    let limit = (TERMINAL_ROWS / sweeps.len().max(1)).max(TERMINAL_ROWS_PER_METHOD);
    let mut parts = vec![format!("{}: {}\n", text::shortened(&outcome.name, 80), tally(outcome))];
    // The products' own tables say more than a sample of their points would.
    let is_summed_up = |sweep: &&Sweep| {
        spmv::time_ms(sweep.rows[0]).is_some() && (sweep.rows.len() > limit || spmv::is_peer(sweep.rows[0]))
    };
    parts
        .extend(sweeps.iter().filter(|sweep| !is_summed_up(sweep)).map(|sweep| terminal_table(sweep, limit)));
    parts.extend(spmv::listings(outcome).iter().map(spmv::Listing::for_terminal));

    let mut remarks = Vec::new();
    if parts[1..].iter().any(|table| table.contains('*')) && has_marks(&settings::ok_rows(outcome)) {
        remarks.push(NOISE_NOTE.to_owned());
    }
    parts.extend(variants::summaries(outcome));
    remarks.extend(idle_notes(&sweeps));
    remarks.extend(warnings(outcome));
    let problems = problems(outcome);
    for rows in problems.iter().take(TERMINAL_REASONS) {
        let (status, reason) = (tables::status_name(rows[0].status), rows[0].reason.as_deref());
        let reason = text::shortened(reason.unwrap_or("no reason given"), 300);
        remarks.push(format!("{} {status}: {reason}", point_list(rows, 5)));
    }
    if problems.len() > TERMINAL_REASONS {
        remarks.push(format!("{TERMINAL_REASONS} of {} reasons; points.csv has all.", problems.len()));
    }
    remarks.extend(outcome.notes.iter().cloned());
    parts.extend(text::lines(&remarks));
    parts.join("\n")
}

/// Each method's finished points.
pub fn sweeps(outcome: &Outcome) -> Vec<Sweep<'_>> {
    let keys = settings::keys(outcome);
    settings::by_method(&settings::ok_rows(outcome)).into_iter().map(|rows| Sweep::new(rows, &keys)).collect()
}

/// "12 points: 11 ok, 1 failed".
pub fn tally(outcome: &Outcome) -> String {
    let count = |status| (outcome.rows.iter().filter(|row| row.status == status).count(), status);
    let counts = [Status::Ok, Status::Skipped, Status::Failed].map(count);
    let counts = counts.iter().filter(|(count, status)| *count > 0 || *status == Status::Ok);
    let counts: Vec<_> =
        counts.map(|(count, status)| format!("{count} {}", tables::status_name(*status))).collect();
    format!("{} ({})", text::counted(outcome.rows.len(), "point"), counts.join(", "))
}

/// The failed points, the skipped ones and those that finished with a remark, grouped by reason.
pub fn problems(outcome: &Outcome) -> Vec<Vec<&Row>> {
    let troubled = || outcome.rows.iter().filter(|row| row.status != Status::Ok || row.reason.is_some());
    let with = |status| grouped(troubled().filter(|row| row.status == status), |row| &row.reason);
    [Status::Failed, Status::Skipped, Status::Ok].map(with).concat()
}

pub fn warning(row: &Row) -> Option<String> {
    row.results.get(WARNING).map(ToString::to_string)
}

/// Each warning once, with the points that it is about.
pub fn warnings(outcome: &Outcome) -> Vec<String> {
    let groups = grouped(outcome.rows.iter().filter(|row| warning(row).is_some()), |row| warning(row));
    let note = |rows: &Vec<&Row>| Some(format!("Warning. {}: {}", point_list(rows, 5), warning(rows[0])?));
    let more = format!("{WARNINGS} of {} warnings; points.csv has all.", groups.len());
    groups.iter().take(WARNINGS).filter_map(note).chain((groups.len() > WARNINGS).then_some(more)).collect()
}

pub fn point_list(rows: &[&Row], limit: usize) -> String {
    let points: Vec<String> = rows.iter().map(|row| row.point.to_string()).collect();
    format!("{} {}", if rows.len() == 1 { "Point" } else { "Points" }, text::listed(&points, limit))
}

pub fn idle_notes(sweeps: &[Sweep]) -> Vec<String> {
    let notes = sweeps.iter().flat_map(|sweep| {
        effect::idle_axes(sweep).into_iter().map(|axis| {
            let keys = sweep.axes[axis].keys.join(" with ");
            format!("{}: {keys} changed nothing (no result differs beyond timing noise).", sweep.method())
        })
    });
    notes.collect()
}

pub fn has_marks(rows: &[&Row]) -> bool {
    rows.iter().any(|row| columns::noise_limited(row) == Some(true))
}

/// The results worth a glance, of those that the rows have.
pub fn headline_columns(rows: &[&Row]) -> Vec<&'static str> {
    let choices: [&[&str]; 9] = [
        &TIME,
        &["init_ms"],
        &MEMORY,
        &ERROR,
        &["gi_energy"],
        &["flip"],
        &["flicker"],
        &["response_ms"],
        &["gb_per_s"],
    ];
    settings::distinct(choices.iter().filter_map(|choices| columns::first_present(choices, rows)))
}

/// A column's name, in the unit of [`cell`].
pub fn heading(column: &str) -> String {
    column.strip_suffix("_bytes").map_or_else(|| column.to_owned(), |stem| format!("{stem}_MiB"))
}

pub fn cell(row: &Row, column: &str) -> String {
    let mark = if columns::is_marked(row, column) { "*" } else { "" };
    columns::shown(row, column)
        .map_or("-".to_owned(), |found| format!("{mark}{}", text::rounded(found.value)))
}

fn terminal_table(sweep: &Sweep, limit: usize) -> String {
    let keys: Vec<&str> = sweep.axes.iter().flat_map(|axis| axis.keys.iter().copied()).collect();
    let results = headline_columns(&sweep.rows);
    let names = ["point"].iter().chain(&keys).map(|key| (*key).to_owned());
    let mut table = vec![names.chain(results.iter().map(|column| heading(column))).collect()];
    table.extend(spread(&sweep.rows, limit).into_iter().map(|row| {
        let values =
            keys.iter().map(|key| text::shortened(&settings::show(row, key), TERMINAL_CELL_CHARACTERS));
        let cells = results.iter().map(|column| cell(row, column));
        [row.point.to_string()].into_iter().chain(values).chain(cells).collect()
    }));
    let omission = match sweep.rows.len() {
        count if count > limit => format!(" ({limit} of {count} points; points.csv has all)"),
        _ => String::new(),
    };
    format!("{}{omission}\n{}", sweep.method(), text::aligned(&table))
}
