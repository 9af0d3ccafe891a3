//! What `--out` writes: tables, charts and `compare.html`.

use std::path::Path;

use miette::{Result, bail};

use super::changes::{Change, Comparison};
use super::verdict::{MinimumEffect, Quantity, VERDICTS};
use super::{listing, spmv};
use crate::atomic;
use crate::outcome::Row;
use crate::report::figure::{Figure, Mark, Panel, Shape};
use crate::report::section::{Block, Section, TABLES_FOLDER, write_page};
use crate::report::table::Table;
use crate::report::{columns, gallery, settings, tables, text};
use crate::statistics::Estimate;

pub const PAGE: &str = "compare.html";
const TABLES: [&str; 4] = ["changes", "pass_changes", "not_compared", spmv::TABLE];
/// Written first, so that a folder is known as a comparison's even if writing it was cut short.
const MARKER: &str = ".comparison";

/// Refuses a folder in which a comparison would replace files that no comparison wrote, such as a run's charts.
pub fn check(folder: &Path) -> Result<()> {
    let tables = TABLES.iter().flat_map(|name| [format!("{name}.csv"), format!("{name}.parquet")]);
    let mut outputs =
        tables.chain([PAGE, "charts", TABLES_FOLDER].map(str::to_owned)).map(|name| folder.join(name));
    if folder.join("run.json").exists() {
        bail!(help = "choose another folder with --out", "{} holds a run", folder.display());
    }
    if let Some(taken) = outputs.find(|path| path.exists()).filter(|_| !folder.join(MARKER).exists()) {
        bail!(
            help = "choose another folder with --out",
            "{} is not from an earlier comparison",
            taken.display()
        );
    }
    Ok(())
}

pub fn tables_of(comparisons: &[Comparison]) -> impl Iterator<Item = (&'static str, Table)> {
    let all = [
        changes(comparisons, false),
        changes(comparisons, true),
        not_compared(comparisons),
        spmv::table(comparisons),
    ];
    TABLES.into_iter().zip(all)
}

pub fn write(comparisons: &[Comparison], minimum: MinimumEffect, folder: &Path) -> Result<()> {
    atomic::write(&folder.join(MARKER), b"")?;
    tables_of(comparisons).try_for_each(|(name, table)| table.write(folder, name))?;
    let figures: Vec<Vec<Figure>> =
        comparisons.iter().zip(2..).map(|(each, place)| figures(each, place, minimum)).collect();
    gallery::write(&figures.concat(), &folder.join("charts"))?;

    let runs =
        [comparisons[0].runs[0]].into_iter().chain(comparisons.iter().map(|comparison| comparison.runs[1]));
    let rule = Block::Text(format!("{} Point numbers are the baseline's.", listing::rule(minimum)));
    let mut sections = vec![Section::new("Summary", [rule, Block::downloads(&TABLES)])];
    for ((comparison, figures), place) in comparisons.iter().zip(&figures).zip(2..) {
        sections.push(section(comparison, figures, place, folder)?);
    }
    sections.extend(runs.map(|run| Section::new(&run.label, [Block::Facts(run.outcome.provenance.clone())])));
    write_page(&folder.join(PAGE), "Comparison", &sections)
}

/// The columns that say which points a row is about. Parameters are the baseline's where it has the point.
fn identify(points: &[(&Comparison, [Option<&Row>; 2])], comparisons: &[Comparison]) -> Table {
    let mut table = Table::default();
    table
        .texts("baseline_run", points.iter().map(|(comparison, _)| Some(&comparison.runs[0].label)))
        .meaning("The baseline's folder");
    table
        .texts("run", points.iter().map(|(comparison, _)| Some(&comparison.runs[1].label)))
        .meaning("The new run's");
    table
        .integers("baseline_point", points.iter().map(|(_, rows)| Some(rows[0]?.point)))
        .meaning("The point's number in the baseline");
    table
        .integers("point", points.iter().map(|(_, rows)| Some(rows[1]?.point)))
        .meaning("Its number in the new run");
    let names =
        comparisons.iter().flat_map(|comparison| comparison.runs).flat_map(|run| &run.outcome.parameters);
    for name in settings::distinct(names) {
        table.values(
            name,
            &points.iter().map(|(_, rows)| rows[0].or(rows[1])?.parameters.get(name)).collect::<Vec<_>>(),
        );
    }
    table
}

fn changes(comparisons: &[Comparison], of_passes: bool) -> Table {
    let both = comparisons
        .iter()
        .flat_map(|comparison| comparison.changes.iter().map(move |change| (comparison, change)));
    let both: Vec<_> = both.filter(|(_, change)| change.pass.is_some() == of_passes).collect();
    let points: Vec<_> =
        both.iter().map(|&(comparison, change)| (comparison, change.rows.map(Some))).collect();
    let changes = || both.iter().map(|(_, change)| change);
    let mut table = identify(&points, comparisons);
    if of_passes {
        table
            .texts("pass", changes().map(|change| Some(&change.pass?.pass)))
            .meaning("As in a run's `passes`");
        table
            .texts("stage", changes().map(|change| Some(tables::stage_name(change.pass?.stage))))
            .meaning("Likewise");
    }
    table.texts("measure", changes().map(|change| Some(change.measure))).meaning("The compared column");
    table
        .numbers("baseline_value", changes().map(|change| Some(change.readings[0].estimate.value)))
        .meaning("Its value in the baseline");
    table
        .numbers("value", changes().map(|change| Some(change.readings[1].estimate.value)))
        .meaning("Its value in the new run");
    table
        .numbers("ratio", changes().map(|change| Some(change.judgement.ratio?.value)))
        .meaning("New / baseline. Null if either value is 0");
    table.numbers("ratio_low", changes().map(|change| Some(change.judgement.ratio?.interval?.0)));
    table.numbers("ratio_high", changes().map(|change| Some(change.judgement.ratio?.interval?.1)));
    table
        .texts("verdict", changes().map(|change| Some(change.word())))
        .meaning("The [verdict](compare.md#verdicts)");
    if !of_passes {
        table
            .flags("noise_limited", changes().map(|change| Some(change.is_noise_limited())))
            .meaning("Whether either error is noise-limited");
        table
            .flags("regression", changes().map(|change| Some(change.is_regression())))
            .meaning("Whether the row is a regression");
    }
    table
}

fn not_compared(comparisons: &[Comparison]) -> Table {
    let both = comparisons
        .iter()
        .flat_map(|each| listing::leftovers(each).into_iter().map(move |leftover| (each, leftover)));
    let (points, reasons): (Vec<_>, Vec<_>) =
        both.map(|(each, leftover)| ((each, leftover.rows), leftover.reason)).unzip();
    let mut table = identify(&points, comparisons);
    table.texts("reason", reasons.iter().map(Some)).meaning("Why the point has no verdict");
    table
}

/// Each point's ratio against its baseline value, for each measure. `place` is the run's on the command line.
fn figures(comparison: &Comparison, place: usize, minimum: MinimumEffect) -> Vec<Figure> {
    let figure = |changes: Vec<&Change>| {
        let Change { measure, quantity, .. } = *changes[0];
        let mark = |change: &&Change| {
            Some(Mark {
                point: change.rows[0].point,
                series: VERDICTS.iter().position(|verdict| *verdict == change.judgement.verdict)?,
                x: columns::in_unit(Estimate::exact(change.readings[0].estimate.value), measure),
                y: change.judgement.ratio?,
                noise_limited: change.is_noise_limited(),
            })
        };
        let marks: Vec<Mark> = changes.iter().filter_map(mark).collect();
        let least = 1.0 + if quantity == Quantity::Error { minimum.error_share } else { minimum.share };
        let each = if changes[0].pass.is_some() { "pass of each point" } else { "point" };
        let mut notes = vec![format!("{}. One mark for each {each}.", listing::heading(comparison))];
        notes.extend([listing::rule(minimum), "Lines: no change, and the smallest that counts.".to_owned()]);
        if marks.len() < changes.len() {
            notes.push(format!(
                "{} with a value of zero left out.",
                text::counted(changes.len() - marks.len(), "mark")
            ));
        }
        if marks.iter().any(|mark| mark.noise_limited) {
            notes.push("Hollow: noise-limited.".to_owned());
        }
        (!marks.is_empty()).then(|| Figure {
            name: format!("run{place}-{measure}"),
            title: format!("{}, against the baseline", columns::title(measure)),
            notes,
            x_label: format!("Baseline: {}", columns::label(measure)),
            y_label: "New / baseline".to_owned(),
            shape: Shape::Ratios { guides: vec![1.0 / least, 1.0, least] },
            legend: VERDICTS.map(|verdict| quantity.word(verdict).to_owned()).to_vec(),
            panels: vec![Panel { marks, ..Panel::default() }],
        })
    };
    let by_measure = comparison.by_measure().into_iter().filter_map(figure);
    spmv::figures(comparison, place).into_iter().chain(by_measure).collect()
}

fn section(comparison: &Comparison, figures: &[Figure], place: usize, folder: &Path) -> Result<Section> {
    let mut blocks: Vec<Block> = listing::notes(comparison).into_iter().map(Block::Warning).collect();
    for table in listing::page_tables(comparison) {
        let path = format!("{TABLES_FOLDER}/run{place}-{}", text::stem(&table.title));
        blocks.push(Block::saved_table(table, folder, &path)?);
    }
    blocks.push(Block::charts("charts", figures));
    Ok(Section::new(listing::heading(comparison), blocks))
}
