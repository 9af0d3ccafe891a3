//! `report.html`. Where it leaves something to the tables, it says so.

use std::path::Path;

use miette::Result;

use super::difference::{self, Difference};
use super::figure::Figure;
use super::section::{Block, Link, Section, TABLES_FOLDER, write_page};
use super::sweep::Sweep;
use super::text_table::TextTable;
use super::{memory, results, settings, spmv, summary, tables, text, viewer};
use crate::compare::variants;
use crate::outcome::{Outcome, Row};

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
    let varying = settings::naming(outcome);
    let charts = charts(figures, omitted, &extra);
    let mut sections = vec![overview(outcome, sweeps)];
    sections.extend(extra);
    sections.push(problems(outcome, &varying));
    // With one method, its own table is that of all points.
    let mut tables: Vec<TextTable> = spmv::listings(outcome).iter().map(spmv::Listing::for_page).collect();
    tables.extend((sweeps.len() > 1).then(|| results::of_all(&settings::ok_rows(outcome), &varying)));
    let mut by_method: Vec<TextTable> = sweeps.iter().map(|sweep| results::of_method(sweep, &keys)).collect();
    if sweeps.len() == 1 {
        tables.append(&mut by_method);
    }
    sections.extend([saved("Results", "", tables, folder)?, charts, viewer::section(outcome, folder)]);
    sections.push(saved("Each method", "", by_method, folder)?);
    sections.extend(variants::sections(outcome).into_iter().map(|(heading, tables)| {
        Section::new(
            heading,
            [Block::Text(variants::rule())].into_iter().chain(tables.into_iter().map(Block::Table)),
        )
    }));
    sections.push(differences(outcome, &varying, folder)?);
    sections.push(saved(
        "Memory",
        "memory-",
        sweeps.iter().filter_map(memory::page_table).collect(),
        folder,
    )?);
    write_page(&folder.join("report.html"), &outcome.name, &sections)
}

/// A section of tables, each also written to `tables/` under `prefix` and its title.
fn saved(heading: &str, prefix: &str, tables: Vec<TextTable>, folder: &Path) -> Result<Section> {
    let save = |table: TextTable| {
        let path = format!("{TABLES_FOLDER}/{prefix}{}", text::stem(&table.title));
        Block::saved_table(table, folder, &path)
    };
    Ok(Section::new(heading, tables.into_iter().map(save).collect::<Result<Vec<_>>>()?))
}

fn overview(outcome: &Outcome, sweeps: &[Sweep]) -> Section {
    let notes = [outcome.notes.clone(), summary::warnings(outcome), summary::idle_notes(sweeps)].concat();
    let mut names = tables::NAMES.to_vec();
    names.extend((!outcome.ceilings.is_empty()).then_some(spmv::CEILINGS_TABLE));
    let mut blocks = vec![Block::Text(summary::tally(outcome) + ".")];
    blocks.extend(notes.into_iter().map(Block::Warning));
    blocks.extend(results::ranges(sweeps).map(Block::Table));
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
            settings::shared(rows, varying).into(),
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
        let (settings, points) = (settings::shared(&[variant], varying), (variant.point, baseline.point));
        let text = format!(
            "Point {} against point {}: {settings}. Largest difference: {largest} of 255",
            points.0, points.1
        );
        Link { path: image, text }
    };
    let pictures: Vec<Link> = differences.into_iter().map(picture).collect();
    let blocks =
        (!pictures.is_empty()).then_some([Block::Text(meaning), Block::Pictures { columns: 2, pictures }]);
    Ok(Section::new("Where shader variants differ", blocks.into_iter().flatten()))
}
