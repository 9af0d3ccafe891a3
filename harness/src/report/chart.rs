//! What a chart shows, said in column names alone.

use std::collections::BTreeMap;

use super::settings::{self, Level};
use crate::outcome::Row;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// The result `y` against the setting `x`: lines if the setting is a number, else bars.
    Sweep,
    /// One bar for each value of the setting `x`, split into the passes of `y`: `gi_ms` or `init_ms`.
    Passes,
    /// The result `y` against the result `x`: one mark for each point, and the Pareto front.
    TradeOff,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Chart {
    /// The files' name, without an extension.
    pub name: String,
    pub kind: Kind,
    pub x: String,
    pub y: String,
    /// The settings that get a colour for each combination of their values.
    pub series: Vec<String>,
    /// The settings that get a panel likewise.
    pub panel: Vec<String>,
    /// The values that a point must have to be shown.
    pub filter: BTreeMap<String, Vec<Level>>,
}

impl Chart {
    pub fn admits(&self, row: &Row) -> bool {
        self.filter.iter().all(|(key, allowed)| {
            let value = settings::get(row, key);
            allowed.iter().any(|level| level.as_ref() == value.as_deref())
        })
    }
}
