//! What a report adds for SpMV points: one line for each matrix, the ceilings, and charts of both.

pub mod bars;
pub mod charts;
mod headline;

use gibench_kernels::parameter::Value;
pub use headline::{Listing, listings};

use super::chart::{Chart, Kind};
use super::table::Table;
use super::{columns, settings};
use crate::outcome::{Outcome, Row};
use crate::spmv::results::is_lossy;
use crate::spmv::{SCENE_KEYS, peers};

pub const CEILINGS_TABLE: &str = "ceilings";

/// Besides the matrix, what two products must share to be rivals.
pub const CONDITIONS: [&str; 3] = ["precision", "vectors", "cache"];

/// The finished rows that compute the same product.
pub struct Case<'a> {
    pub ours: Vec<&'a Row>,
    pub peers: Vec<&'a Row>,
}

pub fn time_ms(row: &Row) -> Option<f64> {
    columns::estimate(row, "spmv_ms").map(|time| time.value)
}

pub fn fastest<'a>(rows: &[&'a Row]) -> Option<&'a Row> {
    let timed = rows.iter().filter_map(|row| Some((*row, time_ms(row)?)));
    timed.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(row, _)| row)
}

pub fn is_peer(row: &Row) -> bool {
    settings::show(row, "method") == peers::METHOD
}

pub fn is_auto(row: &Row) -> bool {
    settings::show(row, "format") == "auto"
}

/// Equal for rows that compute the same product, in any run.
pub fn identity(row: &Row) -> (Option<String>, Vec<Option<String>>) {
    (row.results.get("matrix_hash").map(Value::to_string), settings::identity(row, &CONDITIONS))
}

/// "sponza N=256 R=384" for a scene's.
pub fn matrix_name(row: &Row) -> String {
    let shape = SCENE_KEYS
        .iter()
        .zip(["N", "R"])
        .filter_map(|(key, symbol)| Some(format!(" {symbol}={}", row.parameters.get(*key)?)));
    let name = row.parameters.get("matrix").map(Value::to_string).unwrap_or_default();
    super::text::shortened(&name, 72) + &shape.collect::<String>()
}

/// "auto: csr", "packed (lossy)" or "cuSPARSE CSR_ALG2".
pub fn kernel_name(row: &Row) -> String {
    let format = settings::show(row, "format");
    match row.results.get("chosen_format") {
        Some(chosen) if is_auto(row) => format!("{format}: {chosen}"),
        _ if is_peer(row) => format!("{} {format}", settings::show(row, "library")),
        _ if is_lossy(row) => format!("{format} (lossy)"),
        _ => format,
    }
}

/// "f32, rgb, warm".
pub fn conditions(row: &Row) -> String {
    CONDITIONS.map(|key| settings::show(row, key)).join(", ")
}

impl<'a> Case<'a> {
    /// Those that have a row of ours.
    pub fn all(outcome: &'a Outcome) -> Vec<Self> {
        let timed = outcome.rows.iter().filter(|row| time_ms(row).is_some());
        let split = |rows: Vec<&'a Row>| {
            let (peers, ours) = rows.into_iter().partition(|row| is_peer(row));
            Some(Self { ours, peers }).filter(|case| !case.ours.is_empty())
        };
        settings::grouped(timed, |row| identity(row)).into_iter().filter_map(split).collect()
    }

    pub fn fastest_where(&self, keep: impl Fn(&Row) -> bool) -> Option<&'a Row> {
        fastest(&self.ours.iter().copied().filter(|row| keep(row)).collect::<Vec<_>>())
    }

    /// What a user gets by default, if that was run, and else the fastest exact format.
    pub fn lead(&self) -> Option<&'a Row> {
        self.fastest_where(is_auto).or_else(|| self.fastest_where(|row| !is_lossy(row)))
    }
}

/// Whether the charts of this module already show what a general one would.
pub(super) fn replaces(chart: &Chart) -> bool {
    let is_product = ["spmv_ms", "gb_per_s", "matrix_bytes", "rel_error"].contains(&chart.y.as_str());
    let is_covered = ["matrix", "format", "library", "precision", "vectors"].contains(&chart.x.as_str());
    is_product && (is_covered || chart.kind == Kind::TradeOff || chart.name.starts_with(peers::METHOD))
}

pub fn ceilings_table(outcome: &Outcome) -> Table {
    let rates =
        || outcome.ceilings.iter().flat_map(|(card, set)| set.rates.iter().map(move |rate| (card, rate)));
    let mut table = Table::default();
    table.texts("card", rates().map(|(card, _)| Some(card))).meaning("The card's UUID");
    table
        .texts("probe", rates().map(|(_, rate)| Some(rate.probe.name())))
        .meaning("`read`, `copy` or `gather`");
    table
        .integers("working_set_bytes", rates().map(|(_, rate)| Some(rate.working_set_bytes)))
        .meaning("The memory that the probe went over");
    table.numbers("gb_per_s", rates().map(|(_, rate)| Some(rate.gb_per_s))).meaning("Its bandwidth");
    table
}
