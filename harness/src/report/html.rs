//! Pages that open offline. The templates' names end in `.html`, so every value in them is escaped.

use std::path::Path;

use miette::{IntoDiagnostic, Result};
use minijinja::value::{Serde, Value};
use minijinja::{Environment, UndefinedBehavior};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::ser::Error;
use serde::{Serialize, Serializer};

use super::text_table::{Cell, ColumnKind, TextTable};
use crate::atomic;

/// A browser takes seconds to lay out thousands of rows.
const ROWS_AT_ONCE: usize = 100;

const ESCAPED_IN_LINKS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

const TEMPLATES: [(&str, &str); 7] = [
    ("page.html", include_str!("templates/page.html")),
    ("blocks.html", include_str!("templates/blocks.html")),
    ("page.css", include_str!("templates/page.css")),
    ("tables.js", include_str!("templates/tables.js")),
    ("viewer.html", include_str!("templates/viewer.html")),
    ("viewer.css", include_str!("templates/viewer.css")),
    ("viewer.js", include_str!("templates/viewer.js")),
];

pub fn write(path: &Path, content: &impl Serialize) -> Result<()> {
    let mut environment = Environment::new();
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    environment.add_filter("link", |path: &str| Value::from_safe_string(link(path)));
    for (name, source) in TEMPLATES {
        environment.add_template(name, source).into_diagnostic()?;
    }
    let page = environment.get_template("page.html").and_then(|page| page.render(Serde(content)));
    atomic::write(path, page.into_diagnostic()?)
}

/// The leading "./" keeps any name from reading as another site.
pub fn link(path: &str) -> String {
    format!("./{}", utf8_percent_encode(path, ESCAPED_IN_LINKS))
}

/// As a string of JSON in which nothing can end the `script` element around it.
pub fn as_script<S: Serializer>(value: &impl Serialize, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&script(value).map_err(S::Error::custom)?)
}

fn script(value: &impl Serialize) -> serde_json::Result<String> {
    Ok(serde_json::to_string(value)?.replace('<', "\\u003c"))
}

/// As the first rows, which need no script, and if there are more, all of them as JSON.
pub fn paged<S: Serializer>(table: &TextTable, serializer: S) -> Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    struct Paged<'a> {
        title: &'a str,
        note: &'a str,
        headings: &'a [String],
        kinds: Vec<ColumnKind>,
        rows: &'a [Vec<Cell>],
        all_rows: Option<String>,
    }
    fn parts(cell: &Cell) -> Vec<&str> {
        if cell.detail.is_empty() { vec![&cell.text] } else { vec![&cell.text, &cell.detail] }
    }
    let TextTable { title, note, headings, rows } = table;
    let all = || script(&rows.iter().map(|row| row.iter().map(parts).collect()).collect::<Vec<Vec<_>>>());
    let all_rows = (rows.len() > ROWS_AT_ONCE).then(all).transpose().map_err(S::Error::custom)?;
    let rows = &rows[..rows.len().min(ROWS_AT_ONCE)];
    Paged { title, note, headings, kinds: table.kinds(), rows, all_rows }.serialize(serializer)
}
