//! The buffers that each point holds: the `buffers` table, and the same on the page.

use super::sweep::Sweep;
use super::table::Table;
use super::text_table::{Cell, TextTable};
use super::{columns, settings, summary, text};
use crate::outcome::Row;
use crate::statistics::Estimate;

const ROWS_PER_METHOD: usize = 100;
/// A method's column with the memory that its article's formula gives.
const ARTICLE_BYTES: &str = "article_bytes";

pub fn table(rows: &[Row]) -> Table {
    let all = || rows.iter().flat_map(|row| row.buffers.iter().map(move |buffer| (row.point, buffer)));
    let mut table = Table::default();
    table.integers("point", all().map(|(point, _)| Some(point))).meaning("The point, as in `points`");
    table.texts("buffer", all().map(|(_, (name, _))| Some(name))).meaning("The buffer's name");
    table.integers("bytes", all().map(|(_, &(_, bytes))| Some(bytes))).meaning(
        "Its size. The page shows it beside `gi_bytes`, and beside `article_bytes` where a method has that",
    );
    table
}

/// None if the method holds no buffer.
pub fn page_table(sweep: &Sweep) -> Option<TextTable> {
    let rows = settings::spread(&sweep.rows, ROWS_PER_METHOD);
    let names = rows.iter().flat_map(|row| &row.buffers).map(|(name, _)| name.as_str());
    let names = settings::distinct(names);
    let keys: Vec<&str> = sweep.axes.iter().flat_map(|axis| axis.keys.iter().copied()).collect();
    let totals = [ARTICLE_BYTES, "gi_bytes"].map(|total| columns::first_present(&[total], &rows));
    let totals = || totals.into_iter().flatten();

    let cells = |row: &&Row| {
        let size = |name: &&str| {
            let bytes = row.buffers.iter().find(|(held, _)| held == name).map(|&(_, bytes)| bytes as f64);
            let shown = |bytes| text::rounded(columns::in_unit(Estimate::exact(bytes), "_bytes").value);
            bytes.map_or("-".to_owned(), shown)
        };
        let values = keys.iter().map(|key| settings::show(row, key));
        let sizes = totals().map(|total| summary::cell(row, total)).chain(names.iter().map(size));
        [row.point.to_string()].into_iter().chain(values).chain(sizes).map(Cell::from).collect()
    };
    let mut note = "In MiB: the measured total, and then each buffer.".to_owned();
    if totals().any(|total| total == ARTICLE_BYTES) {
        note += " article_MiB is what the article's formula gives.";
    }
    if rows.len() < sweep.rows.len() {
        note +=
            &format!(" {} of {} points, evenly spread; buffers.csv has all.", rows.len(), sweep.rows.len());
    }
    let headings =
        ["point"].iter().chain(&keys).map(ToString::to_string).chain(totals().map(summary::heading));
    (!names.is_empty()).then(|| TextTable {
        title: sweep.method(),
        note,
        headings: headings.chain(names.iter().map(ToString::to_string)).collect(),
        rows: rows.iter().map(cells).collect(),
    })
}
