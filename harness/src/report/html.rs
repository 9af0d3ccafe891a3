//! Pages that open offline. The templates' names end in `.html`, so every value in them is escaped.

use std::path::Path;

use miette::{IntoDiagnostic, Result};
use minijinja::value::Serde;
use minijinja::{Environment, UndefinedBehavior};
use serde::Serialize;

use super::figure::Figure;
use crate::atomic;

#[derive(Serialize)]
pub struct HtmlTable {
    pub title: String,
    pub note: String,
    pub headings: Vec<String>,
    pub rows: Vec<Vec<Cell>>,
}

#[derive(Default, Serialize)]
pub struct Cell {
    pub text: String,
    /// Shown smaller, after the text.
    pub detail: String,
}

impl<T: ToString> From<T> for Cell {
    fn from(text: T) -> Self {
        Self { text: text.to_string(), detail: String::new() }
    }
}

#[derive(Serialize)]
pub struct ChartLink<'a> {
    name: &'a str,
    title: &'a str,
}

pub fn chart_links(figures: &[Figure]) -> Vec<ChartLink<'_>> {
    figures.iter().map(|figure| ChartLink { name: &figure.name, title: &figure.title }).collect()
}

/// Writes a page whose template extends `base.html`.
pub fn write(path: &Path, template: &str, content: &impl Serialize) -> Result<()> {
    let mut environment = Environment::new();
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    environment.add_template("base.html", include_str!("templates/base.html")).into_diagnostic()?;
    environment.add_template("parts.html", include_str!("templates/parts.html")).into_diagnostic()?;
    let page = environment.render_named_str("page.html", template, Serde(content)).into_diagnostic()?;
    atomic::write(path, page)
}
