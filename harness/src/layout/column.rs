//! The results that a layout can name: the standard ones, a method's own, and those of single passes.

use std::collections::BTreeSet;

use gibench_kernels::parameter::Value;
use gibench_scenes::toml_file::{self, Error, Node};

use crate::outcome::{Outcome, Row};
use crate::report::columns;
use crate::report::standard::{self, STANDARD};
use crate::statistics::Estimate;
use crate::subject::Subject;

/// Marks a method's own column. Which ones a point has is known only once it has run.
const OWN: &str = "result.";
const PASS: &str = "pass.";
const PASS_ENDINGS: [&str; 2] = ["_ms", "_gb_per_s"];
/// The card's read bandwidth beyond its caches, in a run with an SpMV point.
const PEAK: &str = "peak_gb_per_s";
/// The number by which charts and `points.csv` name a point.
const POINT: &str = "point";

/// A result's name in the rows of [`widen`]. None for any other text.
pub fn result(text: &str) -> Option<String> {
    let is_pass = text.starts_with(PASS) && PASS_ENDINGS.iter().any(|ending| text.ends_with(ending));
    let is_known = is_pass || [PEAK, POINT].contains(&text) || standard::find(text).is_some();
    text.strip_prefix(OWN).or(is_known.then_some(text)).map(str::to_owned)
}

pub fn read_result(node: &Node) -> Result<String, Error> {
    result(node.text()?).ok_or_else(|| unknown(node, "result", []))
}

fn unknown(node: &Node, what: &str, settings: impl IntoIterator<Item = &'static str>) -> Error {
    let text = node.text().unwrap_or_default();
    let names: Vec<&str> =
        STANDARD.iter().map(|standard| standard.name).chain([PEAK, POINT]).chain(settings).collect();
    let others = "pass.NAME_ms, pass.NAME_gb_per_s, or result.NAME for a method's own column";
    let help = format!("{}, {others}", toml_file::suggestion(text, &names));
    node.place.error(format!("unknown {what} `{text}`")).with_help(help)
}

/// A setting or a result.
#[derive(Clone, Debug)]
pub enum Column {
    Setting(String),
    Result(String),
}

impl Column {
    pub fn read(node: &Node) -> Result<Self, Error> {
        match super::filter::setting(node) {
            Ok(key) => Ok(Self::Setting(key)),
            Err(_) => result(node.text()?).map(Self::Result).ok_or_else(|| {
                let settings = Subject::all().flat_map(Subject::parameters).map(|parameter| parameter.name);
                unknown(node, "setting or result", BTreeSet::from_iter(settings))
            }),
        }
    }

    pub fn name(&self) -> &String {
        match self {
            Self::Setting(name) | Self::Result(name) => name,
        }
    }
}

/// Adds the results of passes and the card's peak to each row, so that they read like any other.
pub fn widen(outcome: &mut Outcome) {
    // With several cards, no one peak holds for all rows.
    let only_card = outcome.ceilings.values().next().filter(|_| outcome.ceilings.len() == 1);
    let peak = only_card.and_then(|ceilings| Some(ceilings.plateau()?.read_gb_per_s));
    for row in &mut outcome.rows {
        row.results.insert(POINT.to_owned(), Value::Integer(row.point as i64));
        let mut added = Vec::new();
        added.extend(peak.map(|value| (PEAK.to_owned(), Estimate { value, interval: Some((value, value)) })));
        for pass in &row.passes {
            let time = Estimate { value: pass.median_ms, interval: pass.interval_ms };
            added.push((format!("{PASS}{}_ms", pass.pass), time));
            if let Some(bytes) = pass.bytes.filter(|_| time.value > 0.0) {
                let rate = |ms: f64| bytes as f64 / 1e6 / ms;
                let interval =
                    time.interval.filter(|(low, _)| *low > 0.0).map(|(low, high)| (rate(high), rate(low)));
                added.push((
                    format!("{PASS}{}_gb_per_s", pass.pass),
                    Estimate { value: rate(time.value), interval },
                ));
            }
        }
        added.into_iter().for_each(|(name, estimate)| columns::insert(&mut row.results, &name, estimate));
    }
}

/// A point's row, once it has been run.
pub fn row_of(outcome: &Outcome, point: usize) -> Option<&Row> {
    outcome.rows.iter().find(|row| row.point == point)
}

/// The first of `names` that no row has, which is most likely misspelt.
pub fn missing<'a>(rows: &[&Row], names: impl IntoIterator<Item = &'a String>) -> Option<&'a String> {
    let is_open = |name: &&String| standard::find(name).is_none();
    names.into_iter().filter(is_open).find(|name| rows.iter().all(|row| !row.results.contains_key(*name)))
}

/// Whether any of these results comes from a clock.
pub fn any_timing<'a>(names: impl IntoIterator<Item = &'a String>) -> bool {
    names.into_iter().any(|name| columns::is_timing(name))
}
