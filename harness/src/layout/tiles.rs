//! From a grid and a stored run to the labelled sheet, and its files.

use gibench_kernels::parameter::{Parameters, Value, Values};
use gibench_scenes::toml_file::Error;
use miette::Result;

use super::grid::{Cell, Grid};
use super::output::{FOLDER, Made, Run};
use super::sheet::{Sheet, Tile};
use super::{Heading, column, pictures, words};
use crate::experiment::keys::Shot;
use crate::outcome::{Row, Status};
use crate::plan::Point;
use crate::program::say;
use crate::report::section::{Block, Link};
use crate::report::{columns, summary, tables};

/// A grid's JPEG is for pages and repositories, where its size counts.
const JPEG_QUALITY: u8 = 80;

impl Run<'_> {
    pub fn write_sheet(
        &self,
        sheet: &Sheet,
        heading: &Heading,
        stem: &str,
        made: &mut Made,
    ) -> Result<[Block; 2]> {
        let mut files = ["jpg", "png"].map(|ending| format!("{FOLDER}/{stem}.{ending}")).to_vec();
        let exists = |file: &String| self.folder.join(file).exists();
        // A published run may come without its pictures, and must not lose the grids that were made of them.
        if !self.manifest.root(self.folder).join(pictures::FOLDER).exists() && files.iter().any(exists) {
            say(format!("Keeping {FOLDER}/{stem} as it is, since the run has no {}/", pictures::FOLDER));
            files.retain(exists);
        } else {
            if sheet.tiles.iter().flatten().any(|tile| tile.file.is_err()) {
                made.warnings
                    .push(heading.place.error("some of this grid's pictures are missing").to_string());
            }
            let picture = sheet.draw();
            files
                .iter()
                .try_for_each(|file| pictures::save(&picture, &self.folder.join(file), JPEG_QUALITY))?;
        }
        let shown = Link { path: files[0].clone(), text: heading.title.clone().unwrap_or_default() };
        let links = files.iter().map(|file| Link { path: file.clone(), text: file.clone() }).collect();
        made.files.extend(files);
        Ok([Block::Pictures { columns: 1, pictures: vec![shown] }, Block::Links(links)])
    }

    pub fn sheet(&self, grid: &Grid, points: &[Point]) -> Result<Sheet, Error> {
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
