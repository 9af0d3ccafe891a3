//! A table for people: on a page, and as CSV, Markdown and LaTeX. Every cell stays text in all of them.

use std::path::Path;

use miette::Result;
use serde::Serialize;

use super::{latex, text};
use crate::atomic;

pub const EXTENSIONS: [&str; 3] = ["csv", "md", "tex"];
/// What a cell holds where no value applies.
pub const ABSENT: &str = "-";
/// A column with a longer cell of several words is prose, which may break into lines.
const PROSE_CHARACTERS: usize = 40;

/// Each row has one cell for each heading.
#[derive(Clone, Debug, Default)]
pub struct TextTable {
    pub title: String,
    /// Printed under the table.
    pub note: String,
    pub headings: Vec<String>,
    pub rows: Vec<Vec<Cell>>,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Cell {
    pub text: String,
    /// Shown smaller and in brackets after the text, as an interval is.
    pub detail: String,
}

impl<T: ToString> From<T> for Cell {
    fn from(text: T) -> Self {
        Self { text: text.to_string(), detail: String::new() }
    }
}

impl Cell {
    pub fn in_full(&self) -> String {
        if self.detail.is_empty() { self.text.clone() } else { format!("{} ({})", self.text, self.detail) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ColumnKind {
    Numbers,
    Words,
    Prose,
}

impl TextTable {
    /// Writes `NAME.csv`, `NAME.md` and `NAME.tex`.
    pub fn write(&self, folder: &Path, name: &str) -> Result<()> {
        EXTENSIONS
            .into_iter()
            .zip([self.csv(), self.markdown(), latex::table(self)])
            .try_for_each(|(ending, text)| atomic::write(&folder.join(format!("{name}.{ending}")), text))
    }

    pub fn column(&self, index: usize) -> impl Iterator<Item = &Cell> {
        self.rows.iter().filter_map(move |row| row.get(index))
    }

    pub fn kinds(&self) -> Vec<ColumnKind> {
        let kind = |index| {
            if self
                .column(index)
                .any(|cell| cell.text.contains(' ') && cell.text.chars().count() > PROSE_CHARACTERS)
            {
                ColumnKind::Prose
            } else if self.column(index).all(|cell| text::is_number(&cell.text)) {
                ColumnKind::Numbers
            } else {
                ColumnKind::Words
            }
        };
        (0..self.headings.len()).map(kind).collect()
    }

    /// Details get a column of their own, so that numbers stay numbers.
    pub fn csv(&self) -> String {
        let has_details: Vec<bool> = (0..self.headings.len())
            .map(|index| self.column(index).any(|cell| !cell.detail.is_empty()))
            .collect();
        let line = |cells: &Vec<Cell>| {
            let fields = cells.iter().zip(&has_details).flat_map(|(cell, has_detail)| {
                [Some(&cell.text), has_detail.then_some(&cell.detail)].into_iter().flatten()
            });
            fields.map(|field| csv_field(field)).collect::<Vec<_>>().join(",") + "\n"
        };
        let heading = |name: &String| Cell { text: name.clone(), detail: format!("{name} detail") };
        [&self.headings.iter().map(heading).collect()].into_iter().chain(&self.rows).map(line).collect()
    }

    pub fn markdown(&self) -> String {
        let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
        let rule = |kind| if kind == ColumnKind::Numbers { "---:" } else { "---" }.to_owned();
        let mut table = line(self.headings.iter().map(|name| markdown_text(name)).collect());
        table += &line(self.kinds().into_iter().map(rule).collect());
        for row in &self.rows {
            table += &line(row.iter().map(|cell| markdown_text(&cell.in_full())).collect());
        }
        let paragraph = |text: &str, mark: &str| {
            (!text.trim().is_empty()).then(|| format!("{mark}{}{mark}\n", markdown_text(text.trim())))
        };
        let parts = [paragraph(&self.title, "**"), Some(table), paragraph(&self.note, "")];
        parts.into_iter().flatten().collect::<Vec<_>>().join("\n")
    }
}

fn csv_field(field: &str) -> String {
    let field = match field {
        ABSENT => String::new(),
        _ if text::is_formula(field) && field.parse::<f64>().is_err() => format!("'{field}"),
        _ => text::count_in(field).map_or_else(|| field.to_owned(), |count| count.to_string()),
    };
    if field.contains([',', '"', '\n', '\r']) { format!("\"{}\"", field.replace('"', "\"\"")) } else { field }
}

fn markdown_text(raw: &str) -> String {
    let letters: Vec<char> = text::printable(raw).chars().collect();
    let is_word = |index: usize| letters.get(index).is_some_and(|letter| letter.is_alphanumeric());
    let escaped = letters.iter().enumerate().flat_map(|(index, &letter)| {
        // An underscore inside a word is no markup, and most column names have one.
        let is_markup = "\\`*[]<>|&~$#".contains(letter)
            || letter == '_' && !(is_word(index.wrapping_sub(1)) && is_word(index + 1));
        is_markup.then_some('\\').into_iter().chain([letter])
    });
    escaped.collect()
}
