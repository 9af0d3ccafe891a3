//! The shader folders of one run, compared as if each were a run of its own.

use super::changes::{self, Comparison};
use super::listing;
use super::pairing::{Rules, Run};
use super::verdict::MinimumEffect;
use crate::experiment::keys::BUILT_IN_SHADERS;
use crate::outcome::{Outcome, Row};
use crate::report::settings;
use crate::report::text_table::TextTable;

const KEY: &str = "shaders";

/// For the terminal, one part for each method and shader folder.
pub fn summaries(outcome: &Outcome) -> Vec<String> {
    describe_each(outcome, listing::terminal)
}

/// Likewise for a page: a heading, and tables.
pub fn sections(outcome: &Outcome) -> Vec<(String, Vec<TextTable>)> {
    describe_each(outcome, |comparison| (listing::heading(comparison), listing::page_tables(comparison)))
}

pub fn rule() -> String {
    listing::rule(MinimumEffect::DEFAULT)
}

fn describe_each<T>(outcome: &Outcome, describe: impl Fn(&Comparison) -> T) -> Vec<T> {
    let rules = Rules { ignored: [KEY.to_owned()].into(), ..Rules::default() };
    let as_run = |rows: Vec<&Row>| Run {
        label: settings::describe(rows[0], &[KEY]),
        outcome: Outcome {
            name: outcome.name.clone(),
            provenance: Vec::new(),
            notes: Vec::new(),
            parameters: outcome.parameters.iter().filter(|name| *name != KEY).cloned().collect(),
            rows: rows.into_iter().cloned().collect(),
            ceilings: Default::default(),
        },
        // Folders take turns within one run, so no drift between runs comes into it.
        is_cpu: false,
        inputs: Default::default(),
    };
    let methods = settings::by_method(&outcome.rows.iter().collect::<Vec<_>>());
    let compare = |rows: &Vec<&Row>| {
        let mut folders = settings::by_keys(rows, &[KEY]);
        folders.sort_by_key(|rows| settings::show(rows[0], KEY) != BUILT_IN_SHADERS);
        let runs: Vec<Run> = folders.into_iter().map(as_run).collect();
        changes::compare(&runs, &rules, MinimumEffect::DEFAULT).iter().map(&describe).collect::<Vec<_>>()
    };
    methods.iter().filter(|rows| settings::varies(rows, KEY)).flat_map(compare).collect()
}
