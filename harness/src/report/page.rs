//! `report.html`. Its size is bounded, and it says what it leaves to the tables.

use std::path::Path;

use miette::Result;

use super::difference::{self, Difference};
use super::figure::Figure;
use super::section::{Block, Link, Section, write_page};
use super::sweep::Sweep;
use super::text_table::{Cell, TextTable};
use super::{columns, memory, settings, spmv, summary, tables, text};
use crate::compare::variants;
use crate::outcome::{Outcome, Row};

const ROWS_PER_METHOD: usize = 500;
const REASONS: usize = 100;
const POINTS_PER_REASON: usize = 20;

/// `omitted` counts the charts for which there was no room. The `extra` sections follow the summary, and a
/// chart that they show is not shown again.
pub fn write(
    outcome: &Outcome,
    sweeps: &[Sweep],
    figures: &[Figure],
    omitted: usize,
    extra: Vec<Section>,
    folder: &Path,
) -> Result<()> {
    let keys = settings::keys(outcome);
    let mut varying = settings::distinguishing(&outcome.rows.iter().collect::<Vec<_>>(), &keys);
    if !varying.contains(&"method") {
        varying.insert(0, "method");
    }
    let products = spmv::listings(outcome).into_iter().map(|listing| listing.for_page());
    let results = products.chain(sweeps.iter().map(|sweep| table(sweep, &keys))).map(Block::Table);
    let charts = charts(figures, omitted, &extra);

    let mut sections = vec![overview(outcome, sweeps)];
    sections.extend(extra);
    sections.extend([problems(outcome, &varying), Section::new("Results", results), charts]);
    sections.extend(variants::sections(outcome).into_iter().map(|(heading, tables)| {
        Section::new(
            heading,
            [Block::Text(variants::rule())].into_iter().chain(tables.into_iter().map(Block::Table)),
        )
    }));
    sections.push(differences(outcome, &varying, folder)?);
    sections.push(Section::new("Memory", sweeps.iter().filter_map(memory::page_table).map(Block::Table)));
    write_page(&folder.join("report.html"), &outcome.name, &sections)
}

fn overview(outcome: &Outcome, sweeps: &[Sweep]) -> Section {
    let notes = [outcome.notes.clone(), summary::warnings(outcome), summary::idle_notes(sweeps)].concat();
    let mut names = vec!["points", "passes", "samples", "frames", "buffers"];
    names.extend((!outcome.ceilings.is_empty()).then_some(spmv::CEILINGS_TABLE));
    let mut blocks = vec![Block::Text(summary::tally(outcome) + ".")];
    blocks.extend(notes.into_iter().map(Block::Warning));
    blocks.extend([Block::Facts(outcome.provenance.clone()), Block::downloads(&names)]);
    Section::new("Summary", blocks)
}

fn charts(figures: &[Figure], omitted: usize, extra: &[Section]) -> Section {
    let is_shown = |figure: &Figure| {
        extra.iter().flat_map(|section| &section.blocks).any(|block| {
            matches!(block, Block::Charts(links) if links.iter().any(|link| link.path == format!("charts/{}", figure.name)))
        })
    };
    let rest: Vec<&Figure> = figures.iter().filter(|figure| !is_shown(figure)).collect();
    let omission = format!("{} of {} possible charts.", figures.len(), figures.len() + omitted);
    let blocks = [
        (omitted > 0).then_some(Block::Text(omission)),
        (!rest.is_empty()).then(|| Block::charts("charts", rest)),
    ];
    Section::new("Charts", blocks.into_iter().flatten())
}

fn problems(outcome: &Outcome, varying: &[&str]) -> Section {
    let problems = summary::problems(outcome);
    let cells = |rows: &Vec<&Row>| {
        vec![
            tables::status_name(rows[0].status).into(),
            summary::point_list(rows, POINTS_PER_REASON).into(),
            shared_settings(rows, varying).into(),
            rows[0].reason.iter().flat_map(|reason| reason.chars()).take(2000).collect::<String>().into(),
        ]
    };
    let omission = format!("{REASONS} of {} reasons; points.csv has all.", problems.len());
    let table = TextTable {
        title: String::new(),
        note: if problems.len() > REASONS { omission } else { String::new() },
        headings: ["status", "points", "settings in common", "reason"].map(str::to_owned).into(),
        rows: problems.iter().take(REASONS).map(cells).collect(),
    };
    Section::new("Points with a problem", (!problems.is_empty()).then_some(Block::Table(table)))
}

fn differences(outcome: &Outcome, varying: &[&str], folder: &Path) -> Result<Section> {
    let (differences, count) = difference::write(outcome, folder)?;
    let mut meaning = format!(
        "The absolute difference of the two tone-mapped pictures, times {}. Black is equal.",
        difference::GAIN
    );
    if count > differences.len() {
        meaning += &format!(" {} of {count} pairs.", differences.len());
    }
    let picture = |Difference { baseline, variant, image, largest }| {
        let (settings, points) = (shared_settings(&[variant], varying), (variant.point, baseline.point));
        let text = format!(
            "Point {} against point {}: {settings}. Largest difference: {largest} of 255",
            points.0, points.1
        );
        Link { path: image, text }
    };
    let pictures: Vec<Link> = differences.into_iter().map(picture).collect();
    let blocks =
        (!pictures.is_empty()).then(|| [Block::Text(meaning), Block::Pictures { columns: 2, pictures }]);
    Ok(Section::new("Where shader variants differ", blocks.into_iter().flatten()))
}

/// Those of `keys` that the rows have and agree on, with their values.
fn shared_settings(rows: &[&Row], keys: &[&str]) -> String {
    let is_shared = |key: &&&str| settings::get(rows[0], key).is_some() && !settings::varies(rows, key);
    settings::describe(rows[0], &keys.iter().filter(is_shared).collect::<Vec<_>>())
}

fn table(sweep: &Sweep, keys: &[&str]) -> TextTable {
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
    TextTable {
        title: sweep.method(),
        note: notes.join(" "),
        headings: names.chain(results.iter().map(|column| summary::heading(column))).collect(),
        rows: settings::spread(&sweep.rows, ROWS_PER_METHOD).into_iter().map(cells).collect(),
    }
}
