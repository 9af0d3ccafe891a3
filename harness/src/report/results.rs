//! The page's tables of points: the range of each method, all points together, and each method's own.

use super::columns::{self, ERROR, MEMORY, TIME};
use super::sweep::Sweep;
use super::text_table::{ABSENT, Cell, TextTable};
use super::{settings, summary, text};
use crate::outcome::Row;

const INTERVALS: &str = "Times are medians. Brackets hold 95% confidence intervals.";

/// What each method's points span. None without finished points.
pub fn ranges(sweeps: &[Sweep]) -> Option<TextTable> {
    let all: Vec<&Row> = sweeps.iter().flat_map(|sweep| sweep.rows.iter().copied()).collect();
    let results: Vec<&str> = [&TIME[..], &ERROR, &MEMORY]
        .iter()
        .filter_map(|choices| columns::first_present(choices, &all))
        .collect();
    let cells = |sweep: &Sweep| {
        let range = |column: &&str| {
            let values =
                || sweep.rows.iter().filter_map(|row| Some((columns::estimate(row, column)?.value, row)));
            let ends =
                [values().min_by(|a, b| a.0.total_cmp(&b.0)), values().max_by(|a, b| a.0.total_cmp(&b.0))];
            let [least, most] =
                ends.map(|end| end.map_or(ABSENT.to_owned(), |(_, row)| summary::cell(row, column)));
            if least == most { least } else { format!("{least} to {most}") }
        };
        let axes: Vec<&str> = sweep.axes.iter().map(|axis| axis.name()).collect();
        let axes = if axes.is_empty() { ABSENT.to_owned() } else { axes.join(", ") };
        let words =
            [sweep.method(), sweep.rows.len().to_string()].into_iter().chain(results.iter().map(range));
        words.chain([axes]).map(Cell::from).collect()
    };
    let headings = ["method", "points"].iter().chain(&results).chain(&["swept over"]);
    let noise = if summary::has_marks(&all) { columns::NOISE_NOTE } else { "" };
    (!sweeps.is_empty()).then(|| TextTable {
        title: String::new(),
        note: format!("The least and the most of each result, over all of a method's points. {noise}"),
        headings: headings.map(|name| summary::heading(name)).collect(),
        rows: sweeps.iter().map(cells).collect(),
    })
}

/// Methods have different settings, so those come after the results that they all have.
pub fn of_all(rows: &[&Row], varying: &[&str]) -> TextTable {
    let is_leading = |key: &&str| *key == "method" || super::choose::is_condition(key);
    let (leading, trailing): (Vec<&str>, Vec<&str>) = varying.iter().copied().partition(is_leading);
    table("All points".to_owned(), rows, [&leading, &trailing], None)
}

pub fn of_method(sweep: &Sweep, keys: &[&str]) -> TextTable {
    let mut held = format!("All at {}.", settings::shared(&sweep.rows, keys));
    let mut varying = Vec::new();
    for axis in &sweep.axes {
        match axis.keys[..] {
            // A preset sets so many that the table would fit no page.
            ["preset", _, _, ..] => {
                varying.push("preset");
                held += &format!(" {} change with preset; points.csv has them.", axis.keys[1..].join(", "));
            }
            _ => varying.extend(&axis.keys),
        }
    }
    table(sweep.method(), &sweep.rows, [&varying, &[]], Some(held))
}

/// The settings of `before` and `after` stand on either side of the results.
fn table(title: String, rows: &[&Row], [before, after]: [&[&str]; 2], held: Option<String>) -> TextTable {
    let results = summary::headline_columns(rows);
    let cells = |row: &&Row| {
        let result = |column: &&str| {
            let interval = columns::shown(row, column).and_then(|found| found.interval);
            let detail =
                interval.map(|(low, high)| format!("{} to {}", text::rounded(low), text::rounded(high)));
            Cell { text: summary::cell(row, column), detail: detail.unwrap_or_default() }
        };
        let setting = |key: &&str| {
            settings::get(row, key).map_or(ABSENT.into(), |value| text::printable(&value.to_string()).into())
        };
        let cells =
            before.iter().map(setting).chain(results.iter().map(result)).chain(after.iter().map(setting));
        [row.point.into()].into_iter().chain(cells).collect()
    };
    let names = |keys: &[&str]| keys.iter().map(|key| (*key).to_owned()).collect::<Vec<_>>();
    let result_names = results.iter().map(|column| summary::heading(column)).collect();
    let notes = [Some(INTERVALS), summary::has_marks(rows).then_some(columns::NOISE_NOTE), held.as_deref()];
    TextTable {
        title,
        note: notes.into_iter().flatten().collect::<Vec<_>>().join(" "),
        headings: [names(&["point"]), names(before), result_names, names(after)].concat(),
        rows: rows.iter().map(cells).collect(),
    }
}
