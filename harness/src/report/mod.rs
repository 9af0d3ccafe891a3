//! A run's tables, charts, page and terminal summary.
//!
//! A chart goes through three steps that know nothing of each other: `choose` describes it in column names,
//! `fill` adds the numbers, and `draw` turns those into SVG, PNG and PDF.

mod caption;
pub(crate) mod chart;
mod choose;
pub(crate) mod columns;
mod difference;
pub(crate) mod draw;
mod effect;
pub(crate) mod figure;
pub(crate) mod fill;
pub(crate) mod gallery;
pub(crate) mod history;
mod html;
mod latex;
#[cfg(test)]
pub(crate) mod made_up;
mod memory;
mod page;
mod results;
pub mod section;
pub(crate) mod settings;
pub(crate) mod spmv;
pub(crate) mod standard;
pub(crate) mod summary;
mod sweep;
pub(crate) mod table;
pub(crate) mod tables;
#[cfg(test)]
mod tests;
pub(crate) mod text;
pub mod text_table;
pub(crate) mod viewer;

use std::path::Path;

use miette::Result;
use rayon::prelude::*;

pub use self::summary::{WARNING, summary};
use crate::outcome::Outcome;

const MAX_CHARTS: usize = 60;

/// Writes the tables, `charts/` and `report.html` into a run's folder, replacing those of an earlier report.
pub fn write(outcome: &Outcome, folder: &Path) -> Result<()> {
    write_with(outcome, folder, Vec::new())
}

/// The same, with further sections on the page.
pub fn write_with(outcome: &Outcome, folder: &Path, sections: Vec<section::Section>) -> Result<()> {
    // The numbers first: they outlive any trouble with a picture.
    tables::write(outcome, folder)?;

    let sweeps = summary::sweeps(outcome);
    let mut charts = choose::charts(&sweeps, &settings::keys(outcome));
    charts.retain(|chart| !spmv::replaces(chart));
    let histories = history::figures(&sweeps, outcome);
    let omitted = charts.split_off(charts.len().min(MAX_CHARTS.saturating_sub(histories.len()))).len();
    let figures: Result<Vec<_>> =
        charts.par_iter().filter_map(|chart| fill::figure(chart, outcome).transpose()).collect();
    let figures = [spmv::charts::figures(outcome), figures?, histories].concat();
    gallery::write(&figures, &folder.join("charts"))?;
    page::write(outcome, &sweeps, &figures, omitted, sections, folder)
}
