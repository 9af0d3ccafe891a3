//! Writes all that is drawn from a stored run: its tables and report, with its layouts and claims.

use std::path::{Component, Path, PathBuf};

use miette::Result;
use rayon::prelude::*;

use super::output::{self, Made, Run};
use super::{Placed, column, words};
use crate::atomic;
use crate::claims::{self, Judged};
use crate::experiment::Scale;
use crate::outcome::Outcome;
use crate::program::say;
use crate::report::section::{self, Block, Section};
use crate::report::{self, gallery, summary, tables, text};
use crate::store::Manifest;

pub const INDEX: &str = "index.html";
/// Lists the files that layouts made, so that those of a removed grid, table or claim do not linger.
const WRITTEN: &str = ".laid-out";
const REASONS: usize = 20;

pub struct Presented {
    pub page: PathBuf,
    /// For the terminal.
    pub summary: String,
}

pub fn present(
    outcome: &Outcome,
    folder: &Path,
    manifest: &Manifest,
    layouts: &[Placed],
) -> Result<Presented> {
    if layouts.is_empty() && !manifest.layouts.is_index {
        if folder.join(WRITTEN).exists() {
            keep_only(&Made::default(), folder)?;
        }
        report::write(outcome, folder)?;
        return Ok(Presented { page: folder.join("report.html"), summary: report::summary(outcome) });
    }
    if manifest.layouts.is_index {
        // The numbers first: they outlive any trouble with a picture.
        tables::write(outcome, folder)?;
    }

    let mut widened = outcome.clone();
    column::widen(&mut widened);
    let run = Run { folder, manifest, outcome: &widened };
    let mut judged: Vec<Judged> = Vec::new();
    for placed in layouts {
        let judge =
            |claim| claims::judge(claim, &placed.name, &placed.points, &widened, manifest.device_is_cpu);
        judged.extend(placed.layout.claims.iter().map(judge));
    }
    let mut all = Made::default();
    if !judged.is_empty() {
        let stand_in = manifest.layouts.stand_in_note(layouts.iter().flat_map(|placed| &placed.points));
        let set: String = manifest.layouts.assignments.iter().map(|it| format!(", with {it}")).collect();
        let context =
            [Some(format!("Measured on {}{set}.", manifest.device)), scale_note(manifest), stand_in];
        let context = words::paragraph(context.into_iter().flatten());
        let mut blocks = Vec::new();
        for (name, table) in claims::tables(&judged, &context) {
            blocks.push(Block::saved_table(table, folder, name)?);
            all.add_table(name);
        }
        all.sections.push(Section::new("Claims", blocks));
    }
    for made in layouts.par_iter().map(|placed| run.lay_out(placed)).collect::<Result<Vec<_>>>()? {
        made.warnings.iter().for_each(|warning| say(format!("Warning: {}", text::printable(warning))));
        all.sections.extend(made.sections);
        all.charts.extend(made.charts);
        all.files.extend(made.files);
    }
    keep_only(&all, folder)?;

    let verdicts = claims::summary(&judged);
    if manifest.layouts.is_index {
        let sections = [vec![opening(outcome, manifest)], all.sections].concat();
        section::write_page(&folder.join(INDEX), &outcome.name, &sections)?;
        let notes = text::lines(&remarks(outcome, manifest)).unwrap_or_default();
        Ok(Presented {
            page: folder.join(INDEX),
            summary: format!("{verdicts}\n{}\n{notes}", summary::tally(outcome)),
        })
    } else {
        report::write_with(outcome, folder, all.sections)?;
        Ok(Presented {
            page: folder.join("report.html"),
            summary: format!("{}\n{verdicts}", report::summary(outcome)),
        })
    }
}

/// Draws the charts, and removes the files that only earlier layouts made.
fn keep_only(made: &Made, folder: &Path) -> Result<()> {
    let listed = std::fs::read_to_string(folder.join(WRITTEN)).unwrap_or_default();
    let is_inside =
        |name: &str| Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
    for name in listed.lines().filter(|name| is_inside(name) && made.files.iter().all(|file| file != name)) {
        // It may be gone already.
        std::fs::remove_file(folder.join(name)).ok();
    }
    atomic::write(&folder.join(WRITTEN), made.files.join("\n"))?;
    gallery::write(&made.charts, &folder.join(output::FOLDER))
}

fn scale_note(manifest: &Manifest) -> Option<String> {
    let note =
        "The scale is small: these figures and verdicts are about coarse settings, not the articles' own.";
    (manifest.layouts.scale == Scale::Small).then(|| note.to_owned())
}

/// What a reader must know before the figures.
fn remarks(outcome: &Outcome, manifest: &Manifest) -> Vec<String> {
    let problems = summary::problems(outcome);
    let problems = problems.iter().take(REASONS).map(|rows| {
        let (status, reason) =
            (tables::status_name(rows[0].status), rows[0].reason.as_deref().unwrap_or_default());
        format!("{} ({status}): {}", summary::point_list(rows, 5), text::shortened(reason, 400))
    });
    scale_note(manifest).into_iter().chain(outcome.notes.iter().cloned()).chain(problems).collect()
}

fn opening(outcome: &Outcome, manifest: &Manifest) -> Section {
    let warnings = [remarks(outcome, manifest), summary::warnings(outcome)].concat();
    let mut blocks = vec![Block::Text(summary::tally(outcome))];
    blocks.extend(warnings.into_iter().map(Block::Warning));
    blocks.push(Block::Facts(outcome.provenance.clone()));
    blocks.push(Block::downloads(&tables::NAMES));
    Section::new("The run", blocks)
}
