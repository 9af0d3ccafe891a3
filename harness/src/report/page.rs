//! `report.html`. Its size is bounded, and it says what it leaves to the tables.

use std::path::Path;

use miette::Result;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Serialize;

use super::difference::{self, Difference};
use super::figure::Figure;
use super::html::{self, Cell, ChartLink, HtmlTable};
use super::sweep::Sweep;
use super::{columns, memory, settings, spmv, summary, tables, text};
use crate::compare::variants;
use crate::outcome::{Outcome, Row};

const ROWS_PER_METHOD: usize = 500;
const PICTURES: usize = 120;
const REASONS: usize = 100;
const POINTS_PER_REASON: usize = 20;
const ESCAPED_IN_LINKS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

#[derive(Serialize)]
struct Page<'a> {
    title: &'a str,
    tally: String,
    provenance: &'a [(String, String)],
    notes: Vec<String>,
    has_ceilings: bool,
    tables: Vec<HtmlTable>,
    buffers: Vec<HtmlTable>,
    variants: Vec<(String, Vec<HtmlTable>)>,
    variant_rule: String,
    differences: Vec<DifferenceLink>,
    difference_count: usize,
    difference_gain: u8,
    problems: Vec<Problem>,
    problem_count: usize,
    charts: Vec<ChartLink<'a>>,
    chart_count: usize,
    pictures: Vec<Picture>,
    picture_count: usize,
}

#[derive(Serialize)]
struct Problem {
    status: &'static str,
    points: String,
    /// The settings that all of the points share, of those that vary in the run.
    settings: String,
    reason: String,
}

#[derive(Serialize)]
struct Picture {
    point: usize,
    settings: String,
    results: String,
    image: Option<String>,
    reference: Option<String>,
}

#[derive(Serialize)]
struct DifferenceLink {
    baseline: usize,
    variant: usize,
    settings: String,
    largest: u8,
    image: String,
}

/// `chart_count` includes the charts for which there was no room.
pub fn write(
    outcome: &Outcome,
    sweeps: &[Sweep],
    figures: &[Figure],
    chart_count: usize,
    folder: &Path,
) -> Result<()> {
    let keys = settings::keys(outcome);
    let mut varying = settings::distinguishing(&outcome.rows.iter().collect::<Vec<_>>(), &keys);
    if !varying.contains(&"method") {
        varying.insert(0, "method");
    }
    let problems = summary::problems(outcome);
    let pictured: Vec<&Row> = outcome.rows.iter().filter(|row| row.image.is_some()).collect();
    let (differences, difference_count) = difference::write(outcome, folder)?;
    let difference_link = |Difference { baseline, variant, image, largest }| DifferenceLink {
        baseline: baseline.point,
        variant: variant.point,
        settings: shared_settings(&[variant], &varying),
        largest,
        image: link(&image),
    };
    let products = spmv::listings(outcome).into_iter().map(|listing| listing.for_page());
    let page = Page {
        title: &outcome.name,
        tally: summary::tally(outcome),
        provenance: &outcome.provenance,
        notes: [outcome.notes.clone(), summary::warnings(outcome), summary::idle_notes(sweeps)].concat(),
        has_ceilings: !outcome.ceilings.is_empty(),
        tables: products.chain(sweeps.iter().map(|sweep| table(sweep, &keys))).collect(),
        buffers: sweeps.iter().filter_map(memory::page_table).collect(),
        variants: variants::sections(outcome),
        variant_rule: variants::rule(),
        differences: differences.into_iter().map(difference_link).collect(),
        difference_count,
        difference_gain: difference::GAIN as u8,
        problems: problems.iter().take(REASONS).map(|rows| problem(rows, &varying)).collect(),
        problem_count: problems.len(),
        charts: html::chart_links(figures),
        chart_count,
        pictures: settings::spread(&pictured, PICTURES)
            .into_iter()
            .map(|row| picture(row, &varying))
            .collect(),
        picture_count: pictured.len(),
    };
    html::write(&folder.join("report.html"), include_str!("templates/report.html"), &page)
}

/// Those of `keys` that the rows have and agree on, with their values.
fn shared_settings(rows: &[&Row], keys: &[&str]) -> String {
    let is_shared = |key: &&&str| settings::get(rows[0], key).is_some() && !settings::varies(rows, key);
    settings::describe(rows[0], &keys.iter().filter(is_shared).collect::<Vec<_>>())
}

fn table(sweep: &Sweep, keys: &[&str]) -> HtmlTable {
    let varying: Vec<&str> = sweep.axes.iter().flat_map(|axis| axis.keys.iter().copied()).collect();
    let results = summary::headline_columns(&sweep.rows);
    let cells = |row: &Row| {
        let result = |column: &&str| {
            let interval = columns::shown(row, column).and_then(|found| found.interval);
            let detail =
                interval.map(|(low, high)| format!("{} to {}", text::rounded(low), text::rounded(high)));
            Cell { text: summary::cell(row, column), detail: detail.unwrap_or_default() }
        };
        let values = varying.iter().map(|key| settings::show(row, key).into());
        [row.point.into()].into_iter().chain(values).chain(results.iter().map(result)).collect()
    };
    let mut notes = vec![format!("All at {}.", shared_settings(&sweep.rows, keys))];
    if summary::has_marks(&sweep.rows) {
        notes.push(columns::NOISE_NOTE.to_owned());
    }
    if sweep.rows.len() > ROWS_PER_METHOD {
        notes.push(format!(
            "{ROWS_PER_METHOD} of {} points, evenly spread; points.csv has all.",
            sweep.rows.len()
        ));
    }
    let names = ["point"].iter().chain(&varying).map(|key| (*key).to_owned());
    HtmlTable {
        title: sweep.method(),
        note: notes.join(" "),
        headings: names.chain(results.iter().map(|column| summary::heading(column))).collect(),
        rows: settings::spread(&sweep.rows, ROWS_PER_METHOD).into_iter().map(cells).collect(),
    }
}

fn problem(rows: &[&Row], varying: &[&str]) -> Problem {
    Problem {
        status: tables::status_name(rows[0].status),
        points: summary::point_list(rows, POINTS_PER_REASON),
        settings: shared_settings(rows, varying),
        reason: rows[0].reason.iter().flat_map(|reason| reason.chars()).take(2000).collect(),
    }
}

/// The leading "./" keeps any name from reading as another site.
fn link(path: &str) -> String {
    format!("./{}", utf8_percent_encode(path, ESCAPED_IN_LINKS))
}

fn picture(row: &Row, varying: &[&str]) -> Picture {
    let result = |column| format!("{} {}", summary::heading(column), summary::cell(row, column));
    Picture {
        point: row.point,
        settings: shared_settings(&[row], varying),
        results: summary::headline_columns(&[row]).into_iter().map(result).collect::<Vec<_>>().join(", "),
        image: row.image.as_deref().map(link),
        reference: row.reference_image.as_deref().map(link),
    }
}
