//! A comparison in words and cells, for the terminal and for the page.

use super::changes::{CPU_DRIFT, Change, Comparison, PASS_MEASURE};
use super::verdict::{MinimumEffect, VERDICTS, Verdict};
use crate::outcome::{Row, Status};
use crate::report::settings::grouped;
use crate::report::spmv::Listing;
use crate::report::text_table::{Cell, TextTable};
use crate::report::{columns, tables, text};
use crate::statistics::geometric_mean;

const PAGE_ROWS: usize = 500;
const TERMINAL_CHANGES: usize = 30;
const TERMINAL_REASONS: usize = 10;

/// A point, or a pair of them, that has no verdict.
pub struct Leftover<'a> {
    pub rows: [Option<&'a Row>; 2],
    pub reason: String,
}

impl Leftover<'_> {
    pub fn row(&self) -> &Row {
        self.rows[0].or(self.rows[1]).expect("a leftover has a point")
    }
}

/// Points that stopped working first, then those that work again, that never did, and that have no partner.
pub fn leftovers<'a>(comparison: &Comparison<'a>) -> Vec<Leftover<'a>> {
    let mut unfinished: Vec<[&Row; 2]> = comparison.unfinished().collect();
    unfinished.sort_by_key(|rows| rows.map(|row| row.status != Status::Ok));
    let state = |row: &Row| {
        format!("{}: {}", tables::status_name(row.status), row.reason.as_deref().unwrap_or("no reason given"))
    };
    let unfinished = unfinished.into_iter().map(|[before, after]| {
        let reason = match (before.status, after.status) {
            (Status::Ok, _) => format!("newly {}", state(after)),
            (_, Status::Ok) => format!("now ok, was {}", state(before)),
            _ => format!("ok in neither run, now {}", state(after)),
        };
        Leftover { rows: [Some(before), Some(after)], reason }
    });
    let unpaired = comparison.pairing.unpaired.iter();
    unfinished
        .chain(unpaired.map(|point| Leftover { rows: point.rows, reason: point.reason.clone() }))
        .collect()
}

pub fn heading(comparison: &Comparison) -> String {
    let [baseline, run] = comparison.runs.map(|run| &run.label);
    format!("{run} against {baseline}: {} matched", text::counted(comparison.pairing.pairs.len(), "point"))
}

pub fn rule(minimum: MinimumEffect) -> String {
    let [share, error_share] = [minimum.share, minimum.error_share].map(|share| (100.0 * share) as f32);
    format!(
        "Ratios are new / baseline. The intervals of one measure all hold at once with 95% confidence. A change \
         counts from {share}% (a time also from {} µs, an error from {error_share}%).",
        (1e3 * minimum.time_ms) as f32
    )
}

/// What the pairing found, what differs between the set-ups, and each run's own warnings.
pub fn notes(comparison: &Comparison) -> Vec<String> {
    let [ours, theirs] = comparison.runs.map(|run| &run.outcome.provenance);
    let differences =
        ours.iter().filter(|(label, _)| ["device", "driver", "commit"].contains(&label.as_str()));
    let differences = differences.filter_map(|(label, before)| {
        let (_, after) = theirs.iter().find(|(other, after)| other == label && after != before)?;
        Some(format!("The {label} differs: {before}, then {after}."))
    });
    let own = comparison
        .runs
        .into_iter()
        .flat_map(|run| run.outcome.notes.iter().map(|note| format!("{}: {note}", run.label)));
    let cpu = comparison.runs.iter().any(|run| run.is_cpu).then(|| {
        format!("On a CPU with one repeat, a change in time under {}% stays unclear.", 100.0 * CPU_DRIFT)
    });
    comparison.pairing.notes.iter().cloned().chain(differences).chain(own).chain(cpu).collect()
}

/// For each measure: its name, how many points got each verdict, and the geometric mean of their ratios.
fn tallies(comparison: &Comparison) -> Vec<Vec<String>> {
    let tally = |changes: Vec<&Change>| {
        let counts = VERDICTS.iter().filter_map(|&verdict| {
            let count = changes.iter().filter(|change| change.judgement.verdict == verdict).count();
            (count > 0).then(|| format!("{count} {}", changes[0].quantity.word(verdict)))
        });
        let ratios = changes.iter().filter_map(|change| Some(change.judgement.ratio?.value));
        let mean = geometric_mean(&Vec::from_iter(ratios));
        let name = if changes[0].measure == PASS_MEASURE { "passes" } else { changes[0].measure };
        vec![name.to_owned(), counts.collect::<Vec<_>>().join(", "), mean.map_or("-".to_owned(), ratio)]
    };
    let headings = ["measure", "verdicts", "geometric mean ratio"].map(str::to_owned).to_vec();
    [headings].into_iter().chain(comparison.by_measure().into_iter().map(tally)).collect()
}

/// Regressions, then other changes, then unclear ones and the rest; the largest first.
fn by_weight<'a, 'b>(changes: impl IntoIterator<Item = &'b Change<'a>>) -> Vec<&'b Change<'a>> {
    let rank = |change: &Change| match change.judgement.verdict {
        Verdict::Worse | Verdict::Better => {
            usize::from(!change.is_regression()) + usize::from(change.pass.is_some())
        }
        Verdict::Unclear => 3,
        Verdict::Same => 4,
    };
    let size = |change: &Change| change.judgement.ratio.map_or(f64::INFINITY, |ratio| ratio.value.ln().abs());
    let mut changes: Vec<_> = changes.into_iter().collect();
    changes.sort_by(|a, b| rank(a).cmp(&rank(b)).then(size(b).total_cmp(&size(a))));
    changes
}

/// A row of headings, and one for each change.
fn cells(comparison: &Comparison, changes: &[&Change]) -> Vec<Vec<String>> {
    let row = |change: &&Change| {
        let [before, after] = change.readings.map(|reading| {
            let mark = if reading.limiting_noise.is_some() { "*" } else { "" };
            let value = text::rounded(columns::in_unit(reading.estimate, change.measure).value);
            format!(
                "{mark}{value}{}",
                columns::unit(change.measure).map_or(String::new(), |unit| format!(" {unit}"))
            )
        });
        let found = change.judgement.ratio;
        let interval = found
            .and_then(|found| found.interval)
            .map(|(low, high)| format!("{} to {}", ratio(low), ratio(high)));
        let [found, interval] =
            [found.map(|found| ratio(found.value)), interval].map(|cell| cell.unwrap_or("-".to_owned()));
        let (point, settings) = (change.rows[0].point.to_string(), comparison.settings(change.rows[0]));
        vec![point, change.name(), before, after, found, interval, change.word().to_owned(), settings]
    };
    let headings = ["point", "measure", "baseline", "new", "ratio", "interval", "verdict", "settings"];
    [headings.map(str::to_owned).to_vec()].into_iter().chain(changes.iter().map(row)).collect()
}

fn ratio(value: f64) -> String {
    if (0.1..10.0).contains(&value) { format!("{value:.3}") } else { text::rounded(value) }
}

pub fn terminal(comparison: &Comparison) -> String {
    let mut parts = vec![format!("{}\n", text::printable(&heading(comparison)))];
    if !comparison.changes.is_empty() {
        parts.push(text::aligned(&tallies(comparison)));
    }
    let is_change = |change: &&Change| matches!(change.judgement.verdict, Verdict::Better | Verdict::Worse);
    let mut changes = by_weight(comparison.changes.iter().filter(is_change));
    let mut remarks = Vec::new();
    if changes.len() > TERMINAL_CHANGES {
        remarks.push(format!("Only the first {TERMINAL_CHANGES} of {} changes.", changes.len()));
        changes.truncate(TERMINAL_CHANGES);
    }
    if changes.iter().any(|change| change.is_noise_limited()) {
        remarks.push(columns::NOISE_NOTE.to_owned());
    }
    if !changes.is_empty() {
        parts.push(text::aligned(&cells(comparison, &changes)));
    }
    parts.extend(super::spmv::listings(comparison).iter().map(Listing::for_terminal));
    let reasons = grouped(leftovers(comparison), |leftover| leftover.reason.clone());
    for alike in reasons.iter().take(TERMINAL_REASONS) {
        let (count, example) = (text::counted(alike.len(), "point"), comparison.settings(alike[0].row()));
        let such_as = if alike.len() > 1 { "such as " } else { "" };
        remarks.push(format!("{count} ({such_as}{example}): {}", text::shortened(&alike[0].reason, 300)));
    }
    if reasons.len() > TERMINAL_REASONS {
        remarks.push(format!("Only the first {TERMINAL_REASONS} of {} reasons.", reasons.len()));
    }
    remarks.extend(notes(comparison));
    parts.extend(text::lines(&remarks));
    parts.join("\n")
}

pub fn page_tables(comparison: &Comparison) -> Vec<TextTable> {
    let table = |title: &str, mut cells: Vec<Vec<String>>, count: usize| TextTable {
        title: title.to_owned(),
        note: if count > PAGE_ROWS { format!("The first {PAGE_ROWS} of {count}.") } else { String::new() },
        headings: cells.remove(0),
        rows: cells.into_iter().map(|row| row.into_iter().map(Cell::from).collect()).collect(),
    };
    let mut tables = vec![table("Verdicts", tallies(comparison), 0)];
    tables.extend(super::spmv::listings(comparison).iter().map(Listing::for_page));
    let leftovers = leftovers(comparison);
    if !leftovers.is_empty() {
        let rows = leftovers
            .iter()
            .take(PAGE_ROWS)
            .map(|each| vec![comparison.settings(each.row()), text::shortened(&each.reason, 300)]);
        let headings = vec!["settings".to_owned(), "reason".to_owned()];
        tables.push(table("Not compared", [headings].into_iter().chain(rows).collect(), leftovers.len()));
    }
    for changes in comparison.by_measure() {
        let changes = by_weight(changes);
        let cells = cells(comparison, &changes[..changes.len().min(PAGE_ROWS)]);
        let mut table = table(columns::title(changes[0].measure), cells, changes.len());
        if changes.iter().any(|change| change.is_noise_limited()) {
            table.note = format!("{} {}", columns::NOISE_NOTE, table.note);
        }
        tables.push(table);
    }
    tables
}
