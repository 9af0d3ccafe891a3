//! Makes one layout's files in `figures/`, and its section of the page.

use std::path::Path;

use gibench_kernels::parameter::{Parameters, Value, Values};
use gibench_scenes::toml_file::Error;
use miette::Result;

use super::grid::{Cell, Grid};
use super::sheet::{Sheet, Tile};
use super::stored::Placed;
use super::{Heading, column, pictures, words};
use crate::experiment::keys::Shot;
use crate::outcome::{Outcome, Row, Status};
use crate::plan::Point;
use crate::report::figure::Figure;
use crate::report::section::{Block, Link, Section};
use crate::report::{columns, summary, tables};
use crate::store::Manifest;

pub const FOLDER: &str = "figures";
/// A grid's JPEG is for pages and repositories, where its size counts.
const JPEG_QUALITY: u8 = 80;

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
            let Ok(sheet) = self.sheet(grid, points).inspect_err(|misfit| made.leave_out(misfit)) else {
                continue;
            };
            if sheet.tiles.iter().flatten().any(|tile| tile.file.is_err()) {
                made.warnings
                    .push(grid.heading.place.error("some of this grid's pictures are missing").to_string());
            }
            let (picture, path) = (sheet.draw(), format!("{FOLDER}/{}", stem(&grid.heading)));
            let [png, jpeg] = ["png", "jpg"].map(|ending| format!("{path}.{ending}"));
            [&png, &jpeg]
                .iter()
                .try_for_each(|file| pictures::save(&picture, &self.folder.join(file), JPEG_QUALITY))?;
            let text = grid.heading.title.clone().unwrap_or_default();
            blocks.push(Block::Pictures { columns: 1, pictures: vec![Link { path: jpeg.clone(), text }] });
            blocks.push(Block::Links(vec![Link { path: png.clone(), text: png.clone() }]));
            made.files.extend([png, jpeg]);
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

    fn caveats<'a>(&self, points: impl IntoIterator<Item = &'a Point<'a>>, shows_times: bool) -> Vec<String> {
        let cpu = (shows_times && self.manifest.device_is_cpu).then(|| words::ON_A_CPU.to_owned());
        cpu.into_iter().chain(self.manifest.layouts.stand_in_note(points)).collect()
    }

    fn sheet(&self, grid: &Grid, points: &[Point]) -> Result<Sheet, Error> {
        let arranged = grid.arrange(points)?;
        let cells: Vec<&Cell> = arranged.cells.iter().flatten().collect();
        let (references, methods): (Vec<&Cell>, Vec<&Cell>) =
            cells.iter().partition(|cell| pictures::is_reference(&cell.view));
        let all: Vec<&Values> = if methods.is_empty() { &references } else { &methods }
            .iter()
            .map(|cell| &cell.point.values)
            .collect();
        let shown: Vec<(&Row, &String)> = (methods.iter())
            .filter_map(|cell| Some((self.finished(cell).ok()?, cell.look.results.as_ref()?)))
            .flat_map(|(row, names)| names.iter().map(move |name| (row, name)))
            .collect();
        let has_times = column::any_timing(shown.iter().map(|(_, name)| *name));
        let gain =
            cells[0].look.gain.filter(|_| cells.iter().all(|cell| cell.look.gain == cells[0].look.gain));
        let samples = references.first().and_then(|cell| cell.point.values.get("reference.samples"));
        let sentences = [
            Some(words::conditions(&all)),
            gain.map(|gain| format!("Exposure × {gain}.")),
            samples.map(|samples| format!("The reference is shown at {samples} paths a pixel.")),
            (methods.iter().any(|cell| cell.look.crop.is_some() && cell.look.results.is_some()))
                .then(|| "Numbers are of the whole picture.".to_owned()),
            has_times.then(|| format!("On {}.", self.manifest.device)),
            Some(words::paragraph(self.caveats(cells.iter().map(|cell| cell.point), has_times))),
            shown
                .iter()
                .any(|(row, name)| columns::is_marked(row, name))
                .then(|| columns::NOISE_NOTE.to_owned()),
        ];
        Ok(Sheet {
            tiles: arranged
                .cells
                .iter()
                .map(|cell| Some(self.tile(cell.as_ref()?, gain.is_some())))
                .collect(),
            note: words::paragraph(sentences.into_iter().flatten()),
            row_labels: arranged.row_labels,
            column_labels: arranged.column_labels,
        })
    }

    /// The cell's row, or what became of it.
    fn finished(&self, cell: &Cell) -> Result<&Row, String> {
        let row = column::row_of(self.outcome, cell.point.number).ok_or("not run yet")?;
        if row.status == Status::Ok { Ok(row) } else { Err(tables::status_name(row.status).to_owned()) }
    }

    fn tile(&self, cell: &Cell, is_gain_stated: bool) -> Tile {
        let path = pictures::path(&self.manifest.root(self.folder), self.manifest, cell.point, &cell.view);
        let row = self.finished(cell);
        let file = match &row {
            Err(reason) if !(pictures::is_reference(&cell.view) && path.exists()) => Err(reason.clone()),
            _ if path.exists() => Ok(path),
            _ => Err("not stored: run again".to_owned()),
        };
        let (width, height) = Shot::read(&cell.point.values).size();
        let [left, top, across, down] = cell.look.crop.unwrap_or([0.0, 0.0, 1.0, 1.0]);
        let span = |start: f64, length: f64, size: u32| {
            let length = ((length * f64::from(size)).round() as u32).clamp(1, size);
            (((start * f64::from(size)).round() as u32).min(size - length), length)
        };
        let ((left, width), (top, height)) = (span(left, across, width), span(top, down, height));

        let names = cell.look.results.iter().flatten().filter(|_| !pictures::is_reference(&cell.view));
        let mut parts: Vec<String> = names.filter_map(|name| result_text(row.as_ref().ok()?, name)).collect();
        parts.extend(cell.look.gain.filter(|_| !is_gain_stated).map(|gain| format!("exposure × {gain}")));
        Tile { file, region: [left, top, width, height], gain: cell.look.gain, caption: parts.join(", ") }
    }
}

/// "error 0.35", "1.07 ms" or "52,100 probes".
fn result_text(row: &Row, name: &str) -> Option<String> {
    let value = super::table::result(row, name)?.text;
    let title = name.strip_prefix("gi_").unwrap_or(name);
    Some(match columns::unit(name) {
        Some(unit) if name.starts_with("gi_") => format!("{value} {unit}"),
        Some(unit) => {
            format!("{} {value} {unit}", summary::heading(name).trim_end_matches(unit).trim_end_matches('_'))
        }
        None if matches!(row.results[name], Value::Integer(_)) => {
            format!(
                "{value} {}",
                title.trim_end_matches(|it: char| it.is_ascii_digit() || it == '_').replace('_', " ")
            )
        }
        None => format!("{} {value}", title.replace('_', " ")),
    })
}

impl Made {
    fn leave_out(&mut self, misfit: &impl std::fmt::Display) {
        self.warnings.push(format!("Left out: {misfit}"));
    }

    pub fn add_table(&mut self, path: &str) {
        self.files.extend(["csv", "md", "tex"].map(|ending| format!("{path}.{ending}")));
    }
}
