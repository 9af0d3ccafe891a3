//! The tables that sum up a run's products, for the terminal and for the page.

use gibench_kernels::parameter::Value;
use indicatif::HumanBytes;

use super::{Case, conditions, is_auto, kernel_name, matrix_name};
use crate::outcome::{Outcome, Row};
use crate::report::settings::grouped;
use crate::report::text_table::{Cell, TextTable};
use crate::report::{columns, summary, text};
use crate::spmv::results::is_lossy;
use crate::statistics::geometric_mean;

const TERMINAL_ROWS: usize = 24;
const PAGE_ROWS: usize = 500;

/// A table in words.
pub struct Listing {
    pub title: String,
    pub headings: Vec<&'static str>,
    pub rows: Vec<Vec<String>>,
    pub note: String,
}

impl Listing {
    fn note_for(&self, limit: usize) -> String {
        let omission =
            (self.rows.len() > limit).then(|| format!("The first {limit} of {} rows. ", self.rows.len()));
        omission.unwrap_or_default() + &self.note
    }

    pub fn for_terminal(&self) -> String {
        let headings = self.headings.iter().map(|heading| (*heading).to_owned()).collect();
        let cells: Vec<Vec<String>> =
            [headings].into_iter().chain(self.rows.iter().take(TERMINAL_ROWS).cloned()).collect();
        let note = text::printable(&self.note_for(TERMINAL_ROWS));
        format!("{}\n", format!("{}\n{}{note}", self.title, text::aligned(&cells)).trim_end())
    }

    pub fn for_page(&self) -> TextTable {
        TextTable {
            title: self.title.clone(),
            note: self.note_for(PAGE_ROWS),
            headings: self.headings.iter().map(|heading| (*heading).to_owned()).collect(),
            rows: self.rows.iter().take(PAGE_ROWS).map(|row| row.iter().map(Cell::from).collect()).collect(),
        }
    }

    /// A product's `peak_share`, or why it has none.
    pub fn share_cell(row: &Row) -> String {
        let is_cached = row.results.get("cached") == Some(&Value::Flag(true));
        if is_cached { "cached".to_owned() } else { summary::cell(row, "peak_share") }
    }

    /// "Geometric mean 1.42 over 8 products, from 1.01 to 2.10."
    pub fn mean_of(speedups: &[f64]) -> Option<String> {
        let [least, most] = [f64::min, f64::max].map(|pick| speedups.iter().copied().reduce(pick));
        let [mean, least, most] = [geometric_mean(speedups)?, least?, most?].map(text::rounded);
        Some(format!(
            "geometric mean {mean} over {}, from {least} to {most}.",
            text::counted(speedups.len(), "product")
        ))
    }
}

/// The ceilings, then a table for each precision and number of vectors. None in a run without products.
pub fn listings(outcome: &Outcome) -> Vec<Listing> {
    let cases = Case::all(outcome);
    let groups = grouped(&cases, |case| conditions(case.ours[0]));
    let mut listings: Vec<Listing> = groups.iter().map(|cases| products(cases)).collect();
    if let (Some(last), Some(mean), 2..) =
        (listings.last_mut(), speedup_note(&Vec::from_iter(&cases)), groups.len())
    {
        last.note += &format!(" Over all tables: {mean}");
    }
    (!outcome.ceilings.is_empty()).then(|| ceilings(outcome)).into_iter().chain(listings).collect()
}

fn ceilings(outcome: &Outcome) -> Listing {
    let row = |(card, ceilings): (&String, &gibench_kernels::bandwidth::Ceilings)| {
        let cells = ceilings.plateau().map_or_else(
            || vec!["-".to_owned(); 4],
            |found| {
                let rates =
                    [found.read_gb_per_s, found.copy_gb_per_s, found.gather_gb_per_s].map(text::rounded);
                [rates.to_vec(), vec![HumanBytes(found.cache_bytes).to_string()]].concat()
            },
        );
        [cells, vec![card.clone()]].concat()
    };
    let is_complete = outcome.ceilings.values().all(|ceilings| ceilings.plateau().is_some());
    let lack = "No plateau was found beyond the caches, so there is no peak_share and no floor.";
    Listing {
        title: "Ceilings beyond the caches, in GB/s".to_owned(),
        headings: vec!["read", "copy", "gather", "last cache step", "card"],
        rows: outcome.ceilings.iter().map(row).collect(),
        note: if is_complete { String::new() } else { lack.to_owned() },
    }
}

/// Only exact formats count.
fn speedup_note(cases: &[&Case]) -> Option<String> {
    let leads = cases.iter().filter_map(|case| case.lead());
    let speedups: Vec<f64> = leads.filter_map(|row| Some(columns::estimate(row, "speedup")?.value)).collect();
    Listing::mean_of(&speedups)
}

fn products(cases: &[&Case]) -> Listing {
    let shown: Vec<&Row> =
        cases.iter().flat_map(|case| [case.lead(), case.fastest_where(is_lossy)]).flatten().collect();
    let candidates =
        ["spmv_ms", "floor_ms", "value_floor_ms", "gb_per_s", "peak_share", "peer_ms", "speedup", "peer"];
    let is_shown =
        |column: &&str| *column == "peak_share" || shown.iter().any(|row| row.results.contains_key(*column));
    let results: Vec<&str> = candidates.into_iter().filter(is_shown).collect();
    let cells = |row: &&Row| {
        let result = |column: &&str| match (*column, row.results.get(*column)) {
            ("peak_share", _) => Listing::share_cell(row),
            (_, Some(Value::Text(name))) => text::shortened(name, 40),
            _ => summary::cell(row, column),
        };
        [matrix_name(row), kernel_name(row)].into_iter().chain(results.iter().map(result)).collect()
    };
    let is_picked =
        |case: &&Case| case.ours.len() > 1 && case.ours.iter().filter(|row| is_auto(row)).count() != 1;
    let notes = [
        cases.iter().any(is_picked).then(|| "Of several points, the fastest is shown.".to_owned()),
        speedup_note(cases).map(|mean| format!("Speed-up of exact formats over the fastest peer: {mean}")),
    ];
    Listing {
        title: format!("Products: {}", conditions(cases[0].ours[0])),
        headings: [&["matrix", "format"], &results[..]].concat(),
        rows: shown.iter().map(cells).collect(),
        note: notes.into_iter().flatten().collect::<Vec<_>>().join(" "),
    }
}
