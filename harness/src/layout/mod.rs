//! What an experiment's file says to show of its points: image grids, charts, tables and claims.
//!
//! A layout is checked against planned points before they run, and applied to stored results afterwards.

mod chart;
pub mod column;
pub mod filter;
mod grid;
mod output;
pub mod pictures;
mod present;
mod sheet;
mod stored;
mod table;
#[cfg(test)]
pub(crate) mod tests;
mod tiles;
pub mod words;

use gibench_scenes::toml_file::{Error, Node, Place};
pub use present::{INDEX, present};
pub use stored::{LayoutFile, Layouts, Placed, needs};

use self::chart::DeclaredChart;
use self::filter::Filter;
use self::grid::Grid;
use self::table::DeclaredTable;
use crate::claims::Claim;
use crate::experiment::{Scale, Source};
use crate::plan::Point;

/// The top-level keys that are a layout's, and so change no point.
pub const KEYS: [&str; 6] = ["title", "caption", "grid", "chart", "table", "claim"];

#[derive(Debug)]
pub struct Layout {
    title: Option<String>,
    caption: Option<String>,
    grids: Vec<Grid>,
    charts: Vec<DeclaredChart>,
    tables: Vec<DeclaredTable>,
    pub claims: Vec<Claim>,
}

/// What grids, charts and tables all have.
#[derive(Debug)]
struct Heading {
    /// Ends the names of its files.
    name: String,
    title: Option<String>,
    filter: Filter,
    place: Place,
}

impl Layout {
    /// None if the file declares none.
    pub fn read(source: &Source, scale: Scale) -> Result<Option<Self>, Error> {
        let file = source.keys(scale)?;
        if KEYS.iter().all(|key| file.get(key).is_none()) {
            return Ok(None);
        }
        let numbered = |key| file.get(key).map(Node::items).unwrap_or_default().iter().zip(1..);
        let layout = Self {
            title: optional_text(&file, "title")?,
            caption: optional_text(&file, "caption")?,
            grids: numbered("grid").map(Grid::read).collect::<Result<_, _>>()?,
            charts: numbered("chart").map(DeclaredChart::read).collect::<Result<_, _>>()?,
            tables: numbered("table").map(DeclaredTable::read).collect::<Result<_, _>>()?,
            claims: numbered("claim").map(|(node, _)| Claim::read(node)).collect::<Result<_, _>>()?,
        };
        let headings = layout.grids.iter().map(|grid| &grid.heading);
        let headings = headings.chain(layout.charts.iter().map(|chart| &chart.heading));
        let mut names = std::collections::HashSet::new();
        for Heading { name, place, .. } in headings.chain(layout.tables.iter().map(|table| &table.heading)) {
            if !names.insert(name.to_lowercase()) {
                return Err(place.error(format!("another grid, chart or table is named `{name}`")));
            }
        }
        Ok(Some(layout))
    }

    /// Why each part that cannot be made of these points cannot.
    pub fn misfits(&self, points: &[Point]) -> Vec<Error> {
        let grids = self.grids.iter().map(|grid| grid.arrange(points).err());
        let charts = self.charts.iter().map(|chart| chart.check(points).err());
        let tables = self.tables.iter().map(|table| table.check(points).err());
        let claims = self.claims.iter().map(|claim| claim.check(points).err());
        grids.chain(charts).chain(tables).chain(claims).flatten().collect()
    }
}

impl Heading {
    /// Of the table that is number `number` of its `kind`, which may also have `other_keys`.
    fn read(node: &Node, kind: &str, number: u32, other_keys: &[&str]) -> Result<Self, Error> {
        node.allow_keys(&[&["name", "title", "filter"], other_keys].concat())?;
        let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "-_".contains(letter);
        let name = match node.get("name") {
            Some(name) if name.text()?.is_empty() || !name.text()?.chars().all(is_plain) => {
                return Err(name
                    .place
                    .error("`name` names a file, so it takes only letters, digits, - and _"));
            }
            Some(name) => name.text()?.to_owned(),
            None => format!("{kind}-{number}"),
        };
        let (title, filter) = (optional_text(node, "title")?, Filter::under(node, "filter")?);
        Ok(Self { name, title, filter, place: node.place.clone() })
    }
}

pub fn optional_text(table: &Node, key: &str) -> Result<Option<String>, Error> {
    table.get(key).map(|node| node.text().map(str::to_owned)).transpose()
}

/// Reads the list, or the one value, that a table may have under `key`.
pub fn each_of<T>(
    table: &Node,
    key: &str,
    read: impl Fn(&Node) -> Result<T, Error>,
) -> Result<Vec<T>, Error> {
    table.get(key).map(Node::items).unwrap_or_default().iter().map(read).collect()
}
