//! What happened in each frame up to the scored one: the `frames` table, and charts against the frame.

use super::columns::{self, ERROR};
use super::figure::{Figure, MAX_PANELS, MAX_SERIES, Mark, Panel, Shape};
use super::sweep::Sweep;
use super::table::Table;
use super::{caption, choose, settings, text};
use crate::outcome::{FrameRecord, Outcome, Row};
use crate::statistics::Estimate;

/// More marks on one line would only make the file larger.
const FRAMES_PER_LINE: usize = 200;

/// With more, a line is named by how it differs from the first.
const KEYS_IN_LEGEND: usize = 3;

/// One result of a frame.
type Read = fn(&FrameRecord) -> Option<f64>;

const TIME: (&str, Read) = ("gi_ms", |record| record.gi_ms);
const GI_ERROR: (&str, Read) = (ERROR[0], |record| record.gi_error);
const COLUMNS: [((&str, Read), &str); 5] = [
    (
        TIME,
        "GPU time of the method's passes in that frame: one sample, of the work that the frame really did",
    ),
    (GI_ERROR, "As in `points`. In a moving scene, only [some frames](measuring.md#frame-by-frame) have it"),
    (("gi_energy", |record| record.gi_energy), "Likewise"),
    (("reference_noise", |record| record.reference_noise), "Likewise"),
    (("flicker", |record| record.flicker), "The change since the frame before. Null in frame 1"),
];

pub fn table(rows: &[Row]) -> Table {
    let mut all = Vec::new();
    for row in rows {
        for (repeat, records) in row.frames.iter().enumerate() {
            all.extend((1_u32..).zip(records).map(|(frame, record)| (row.point, repeat, frame, record)));
        }
    }
    let mut table = Table::default();
    table.integers("point", all.iter().map(|&(point, ..)| Some(point))).meaning("The point, as in `points`");
    table.integers("repeat", all.iter().map(|&(_, repeat, ..)| Some(repeat))).meaning("The repeat, from 0");
    table.integers("frame", all.iter().map(|&(_, _, frame, _)| Some(frame))).meaning("The frame, from 1");
    for ((name, read), meaning) in COLUMNS {
        table.numbers(name, all.iter().map(|(.., record)| read(record))).meaning(meaning);
    }
    table
}

/// Error and time against the frame, for each method that has them for more than one frame.
pub fn figures(sweeps: &[Sweep], outcome: &Outcome) -> Vec<Figure> {
    let of_sweep = |sweep| [GI_ERROR, TIME].map(|column| figure(sweep, column, outcome));
    sweeps.iter().flat_map(of_sweep).flatten().collect()
}

fn figure(sweep: &Sweep, (column, read): (&str, Read), outcome: &Outcome) -> Option<Figure> {
    let has_line =
        |row: &&Row| row.frames.first().is_some_and(|all| all.iter().filter_map(read).nth(1).is_some());
    let candidates: Vec<&Row> = sweep.rows.iter().copied().filter(has_line).collect();
    let varying = settings::distinguishing(&candidates, &settings::keys(outcome));
    let (panel_keys, series_keys): (Vec<&str>, Vec<&str>) =
        varying.iter().partition(|key| choose::is_condition(key));
    let panels = settings::spread(&settings::by_keys(&candidates, &panel_keys), MAX_PANELS);
    let series = settings::spread(&settings::by_keys(&panels.concat(), &series_keys), MAX_SERIES);
    let example = *series.first()?.first()?;

    let mut shown = Vec::new();
    let mut panel = |rows: &Vec<&Row>| {
        let identity = settings::identity(rows[0], &panel_keys);
        let mut marks = Vec::new();
        for (index, alike) in series.iter().enumerate() {
            let row = alike.iter().copied().find(|row| settings::identity(row, &panel_keys) == identity);
            marks.extend(row.into_iter().flat_map(|row| line(row, index, (column, read))));
            shown.extend(row);
        }
        Panel { title: settings::describe(rows[0], &panel_keys), marks, ..Panel::default() }
    };
    let panels: Vec<Panel> = panels.iter().map(&mut panel).collect();

    let held = caption::held(&shown, &varying, outcome);
    let mut notes = vec![format!("At {}.", settings::describe(example, &held))];
    notes.push("Each mark is one frame of the first repeat.".to_owned());
    if shown.len() < candidates.len() {
        notes.push(format!("Only {} of {} points; frames.csv has all.", shown.len(), candidates.len()));
    }
    if shown.iter().any(|row| row.frames[0].iter().filter_map(read).count() > FRAMES_PER_LINE) {
        notes.push(format!("At most {FRAMES_PER_LINE} frames of each, evenly spread."));
    }
    if panels.iter().flat_map(|panel| &panel.marks).any(|mark| mark.noise_limited) {
        notes.push(caption::HOLLOW.to_owned());
    }
    // With many keys, full names would bury where they differ.
    let has_base = series_keys.len() > KEYS_IN_LEGEND;
    if has_base {
        notes.push(format!("The base has {}.", settings::describe(example, &series_keys)));
    }
    let name = |rows: &Vec<&Row>| {
        let is_named = |key: &&str| !has_base || rows[0].parameters.get(*key) != example.parameters.get(*key);
        let keys: Vec<&str> = series_keys.iter().copied().filter(is_named).collect();
        if has_base && keys.is_empty() { "base".to_owned() } else { settings::describe(rows[0], &keys) }
    };
    let names = series.iter().map(name);
    Some(Figure {
        name: format!("{}-{column}_history", text::slug(&sweep.method())),
        title: format!("{}: {}, frame by frame", sweep.method(), columns::title(column)),
        notes,
        x_label: "Frame".to_owned(),
        y_label: columns::label(column),
        shape: Shape::Lines,
        legend: names.filter(|name| !name.is_empty()).collect(),
        panels,
    })
}

fn line(row: &Row, series: usize, (column, read): (&str, Read)) -> Vec<Mark> {
    let mark = |(frame, record): (u32, &FrameRecord)| {
        let value = read(record)?;
        let noise = record.reference_noise.filter(|_| column == GI_ERROR.0);
        let noise_limited = noise.is_some_and(|noise| columns::is_within_noise(value, noise));
        let (x, y) = (Estimate::exact(frame.into()), Estimate::exact(value));
        Some(Mark { point: row.point, series, x, y, noise_limited })
    };
    settings::spread(&(1..).zip(&row.frames[0]).filter_map(mark).collect::<Vec<_>>(), FRAMES_PER_LINE)
}
