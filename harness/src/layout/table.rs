//! `[[table]]`: one row for each point, with the columns that the file names.

use gibench_kernels::parameter::{Value, Values};
use gibench_scenes::toml_file::{Error, Node};

use super::column::{self, Column};
use super::{Heading, each_of, filter, words};
use crate::experiment::grouped;
use crate::outcome::{Outcome, Row, Status};
use crate::plan::Point;
use crate::report::text_table::{ABSENT, Cell, TextTable};
use crate::report::{columns, summary};

#[derive(Debug)]
pub struct DeclaredTable {
    pub heading: Heading,
    columns: Vec<Column>,
    headings: Vec<String>,
}

impl DeclaredTable {
    pub fn read((node, number): (&Node, u32)) -> Result<Self, Error> {
        let heading = Heading::read(node, "table", number, &["columns", "headings"])?;
        let columns = each_of(node, "columns", Column::read)?;
        if columns.is_empty() {
            return Err(node.place.error("a table needs `columns`"));
        }
        let headings = match node.get("headings") {
            Some(given) if given.items().len() != columns.len() => {
                return Err(given.expected(&format!("{} headings, one for each column", columns.len())));
            }
            Some(_) => each_of(node, "headings", |node| node.text().map(str::to_owned))?,
            None => columns.iter().map(|column| summary::heading(column.name())).collect(),
        };
        Ok(Self { heading, columns, headings })
    }

    fn names(&self, of_settings: bool) -> Vec<String> {
        let kept = self.columns.iter().filter(|column| matches!(column, Column::Setting(_)) == of_settings);
        kept.map(|column| column.name().clone()).collect()
    }

    /// Refuses points whose rows could not be told apart.
    pub fn check(&self, points: &[Point]) -> Result<(), Error> {
        let (place, keys) = (&self.heading.place, self.names(true));
        let points = self.heading.filter.select(points, place)?;
        filter::check_present(&points, &keys, place)?;
        match filter::by_keys(&points, &keys).iter().find(|points| points.len() > 1) {
            Some(alike) => Err(place
                .error(filter::crowding(alike, "one row"))
                .with_help("make that a column or a filter")),
            None => Ok(()),
        }
    }

    pub fn fill(&self, points: &[Point], outcome: &Outcome) -> Result<TextTable, Error> {
        self.check(points)?;
        let points = self.heading.filter.select(points, &self.heading.place)?;
        let finished =
            |point: &Point| column::row_of(outcome, point.number).filter(|row| row.status == Status::Ok);
        let rows: Vec<&Row> = points.iter().filter_map(|point| finished(point)).collect();
        let results = self.names(false);
        if let Some(name) = column::missing(&rows, &results) {
            return Err(self.heading.place.error(format!("no finished point has the result `{name}`")));
        }
        let line = |point: &&Point| {
            let cell = |column: &Column| match column {
                Column::Setting(key) => point.values.get(key).map(|value| words::shown(value).into()),
                Column::Result(name) => result(finished(point)?, name),
            };
            self.columns.iter().map(|column| cell(column).unwrap_or(ABSENT.into())).collect()
        };
        let lines: Vec<Vec<Cell>> = points.iter().map(line).collect();

        let all: Vec<&Values> = points.iter().map(|point| &point.values).collect();
        let said = |is_so: bool, sentence: &str| if is_so { sentence.to_owned() } else { String::new() };
        let is_marked = rows.iter().any(|row| results.iter().any(|name| columns::is_marked(row, name)));
        let device = rows.first().map(|row| format!("On {}.", row.device)).unwrap_or_default();
        let note = words::paragraph([
            words::conditions(&all),
            said(self.shows_times(), &device),
            said(lines.iter().flatten().any(|cell| !cell.detail.is_empty()), "In brackets: 95% intervals."),
            said(is_marked, columns::NOISE_NOTE),
            said(rows.len() < points.len(), "Rows without results did not finish."),
        ]);
        let title = self.heading.title.clone().unwrap_or_default();
        Ok(TextTable { title, note, headings: self.headings.clone(), rows: lines })
    }

    pub fn shows_times(&self) -> bool {
        column::any_timing(&self.names(false))
    }
}

pub fn result(row: &Row, name: &str) -> Option<Cell> {
    Some(match row.results.get(name)? {
        &Value::Integer(count) if count >= 0 && columns::unit(name).is_none() => grouped(count as u64).into(),
        text @ (Value::Text(_) | Value::Flag(_)) => text.into(),
        _ => Cell { text: summary::cell(row, name), detail: words::interval(columns::shown(row, name)?) },
    })
}
