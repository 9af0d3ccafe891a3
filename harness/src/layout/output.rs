//! Makes one layout's files in `figures/`, and its section of the page.

use std::path::Path;

use miette::Result;

use super::stored::Placed;
use super::{Heading, column, words};
use crate::outcome::Outcome;
use crate::plan::Point;
use crate::report::figure::Figure;
use crate::report::section::{Block, Section};
use crate::report::text_table;
use crate::store::Manifest;

pub const FOLDER: &str = "figures";

pub struct Run<'a> {
    pub folder: &'a Path,
    pub manifest: &'a Manifest,
    /// With the results of [`column::widen`].
    pub outcome: &'a Outcome,
}

#[derive(Default)]
pub struct Made {
    pub sections: Vec<Section>,
    /// Yet to be drawn.
    pub charts: Vec<Figure>,
    /// The other files, relative to the run's folder.
    pub files: Vec<String>,
    pub warnings: Vec<String>,
}

impl Run<'_> {
    pub fn lay_out(&self, Placed { name, layout, points }: &Placed) -> Result<Made> {
        let is_plain = |letter: char| letter.is_ascii_alphanumeric() || letter == '-';
        let stem =
            |heading: &Heading| format!("{}-{}", name.replace(|letter| !is_plain(letter), "_"), heading.name);
        let rows = points.iter().filter_map(|point| column::row_of(self.outcome, point.number));
        let mut own = Outcome { rows: rows.cloned().collect(), ..self.outcome.clone() };
        own.parameters.retain(|key| points.iter().any(|point| point.values.contains_key(key)));
        let caveats = |heading: &Heading, shows_times: bool| {
            let shown = points.iter().filter(|point| heading.filter.admits(&point.values));
            self.caveats(shown, shows_times)
        };

        let (mut made, mut blocks) =
            (Made::default(), Vec::from_iter(layout.caption.clone().map(Block::Text)));
        for grid in &layout.grids {
            match self.sheet(grid, points) {
                Ok(sheet) => {
                    blocks.extend(self.write_sheet(&sheet, &grid.heading, &stem(&grid.heading), &mut made)?)
                }
                Err(misfit) => made.leave_out(&misfit),
            }
        }
        for chart in &layout.charts {
            match chart.figure(stem(&chart.heading), points, &own) {
                Ok(mut figure) => {
                    figure.notes.extend(caveats(&chart.heading, chart.shows_times()));
                    made.charts.push(figure);
                }
                Err(misfit) => made.leave_out(&misfit),
            }
        }
        blocks.extend((!made.charts.is_empty()).then(|| Block::charts(FOLDER, &made.charts)));
        for declared in &layout.tables {
            let Ok(mut table) = declared.fill(points, &own).inspect_err(|misfit| made.leave_out(misfit))
            else {
                continue;
            };
            table.note = words::paragraph(
                [table.note].into_iter().chain(caveats(&declared.heading, declared.shows_times())),
            );
            let path = format!("{FOLDER}/{}", stem(&declared.heading));
            blocks.push(Block::saved_table(table, self.folder, &path)?);
            made.add_table(&path);
        }
        blocks.extend(made.warnings.iter().cloned().map(Block::Warning));
        made.sections.push(Section::new(layout.title.clone().unwrap_or(name.clone()), blocks));
        Ok(made)
    }

    pub fn caveats<'a>(
        &self,
        points: impl IntoIterator<Item = &'a Point<'a>>,
        shows_times: bool,
    ) -> Vec<String> {
        let cpu = (shows_times && self.manifest.device_is_cpu).then(|| words::ON_A_CPU.to_owned());
        cpu.into_iter().chain(self.manifest.layouts.stand_in_note(points)).collect()
    }
}

impl Made {
    fn leave_out(&mut self, misfit: &impl std::fmt::Display) {
        self.warnings.push(format!("Left out: {misfit}"));
    }

    pub fn add_table(&mut self, path: &str) {
        self.files.extend(text_table::EXTENSIONS.map(|ending| format!("{path}.{ending}")));
    }
}
