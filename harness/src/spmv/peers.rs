//! Other libraries' times for the same matrices. They lie in a run's `peers/` and become rows of its tables.

use std::path::{Path, PathBuf};

use gibench_kernels::Column;
use gibench_kernels::parameter::{Value, Values};
use gibench_kernels::spmv::Vectors;
use miette::{IntoDiagnostic, Result, WrapErr, ensure};
use serde::{Deserialize, Serialize};

use super::results::{self, Timing};
use crate::atomic;
use crate::compare::spmv::speedups;
use crate::outcome::{Outcome, PassRow, Row, Stage, Status};
use crate::report::spmv::{Case, fastest};
use crate::report::{columns, text};
use crate::statistics::{outliers, series_median};

/// The `method` of their rows.
pub const METHOD: &str = "peer";
pub const FOLDER: &str = "peers";
const MAX_FILE_BYTES: u64 = 64 << 20;

pub const COLUMNS: &[Column] = &[
    ("peer", "The fastest [imported](spmv-suite.md#other-libraries) library and algorithm"),
    ("peer_ms", "Its time"),
    ("speedup", "That over `spmv_ms`"),
    ("library", "In an imported row, whose `method` is `peer`: the library's name"),
];

#[derive(Serialize, Deserialize)]
pub struct Peer {
    pub library: String,
    version: Option<String>,
    device: String,
    card: Option<String>,
    pub rows: Vec<PeerRow>,
}

#[derive(Serialize, Deserialize)]
pub struct PeerRow {
    matrix_hash: String,
    precision: String,
    vectors: usize,
    algorithm: String,
    samples_ms: Vec<f64>,
    bytes: Option<u64>,
    matrix_bytes: Option<u64>,
    rel_error: Option<f64>,
    convert_ms: Option<f64>,
    cache: Option<String>,
}

impl PeerRow {
    fn cache(&self) -> &str {
        self.cache.as_deref().unwrap_or("warm")
    }

    fn check(&self) -> Result<()> {
        ensure!(["f32", "f64"].contains(&self.precision.as_str()), "`precision` is f32 or f64");
        ensure!([1, 3].contains(&self.vectors), "`vectors` is 1 or 3");
        ensure!(["warm", "cold"].contains(&self.cache()), "`cache` is warm or cold");
        let are_times = !self.samples_ms.is_empty() && self.samples_ms.iter().all(|&ms| ms > 0.0);
        ensure!(are_times, "`samples_ms` holds one or more times above zero");
        Ok(())
    }

    /// One of our finished points with the same matrix.
    pub fn sibling<'a>(&self, outcome: &'a Outcome) -> Option<&'a Row> {
        let hash = Value::Text(self.matrix_hash.to_lowercase());
        outcome.rows.iter().find(|row| row.results.get("matrix_hash") == Some(&hash))
    }
}

impl Peer {
    pub fn read(path: &Path) -> Result<Self> {
        let read = || {
            let metadata = path.metadata().into_diagnostic()?;
            ensure!(metadata.is_file(), "not a regular file");
            ensure!(metadata.len() <= MAX_FILE_BYTES, "it is over the limit of {MAX_FILE_BYTES} bytes");
            let text = std::fs::read_to_string(path).into_diagnostic()?;
            let peer: Self = serde_json::from_str(text.trim_start_matches('\u{feff}')).into_diagnostic()?;
            ensure!(!peer.library.trim().is_empty(), "`library` is empty");
            for (row, number) in peer.rows.iter().zip(1..) {
                row.check().wrap_err(format!("in row {number} of `rows`"))?;
            }
            Ok(peer)
        };
        read().wrap_err_with(|| format!("cannot read {}", path.display()))
    }

    /// Where a run keeps this library's times.
    pub fn path(&self, root: &Path) -> PathBuf {
        root.join(FOLDER).join(format!("{}.json", text::slug(&self.library)))
    }

    /// The run's card that the library ran on. Times from any other would make false ratios.
    pub fn card<'a>(&self, outcome: &'a Outcome) -> Result<&'a String> {
        let mut cards = outcome.ceilings.keys();
        let (Some(first), Some(row)) = (cards.clone().next(), outcome.rows.first()) else {
            miette::bail!("the run has no finished SpMV point");
        };
        let Some(card) = &self.card else {
            let is_same = row.device.eq_ignore_ascii_case(self.device.trim());
            ensure!(is_same, "it is from {:?}, and the run from {:?}", self.device, row.device);
            return Ok(first);
        };
        let digits = card.to_lowercase().replace("gpu", "").replace('-', "");
        let found = cards.find(|ours| **ours == digits);
        found.ok_or_else(|| miette::miette!("it is from the card {card:?}, and the run from {first}"))
    }

    fn row(&self, given: &PeerRow, outcome: &Outcome, card: &str) -> Option<Row> {
        let sibling = given.sibling(outcome)?;
        let vectors = if given.vectors == 1 { Vectors::One } else { Vectors::Rgb };
        let texts = [
            ("method", METHOD),
            ("library", &self.library),
            ("format", &given.algorithm),
            ("precision", &given.precision),
            ("vectors", vectors.name()),
            ("cache", given.cache()),
        ];
        let mut parameters = sibling.parameters.clone();
        parameters.retain(|key, _| super::describes_matrix(key));
        parameters.extend(texts.map(|(key, text)| (key.to_owned(), Value::Text(text.to_owned()))));

        let count = |count: Option<u64>| Some(Value::Integer(count?.try_into().ok()?));
        let own = [
            ("moved_bytes", count(given.bytes)),
            ("matrix_bytes", count(given.matrix_bytes)),
            ("rel_error", given.rel_error.map(Value::Number)),
            ("convert_ms", given.convert_ms.map(Value::Number)),
        ];
        let shared =
            ["matrix_hash", "rows", "cols", "nnz"].map(|name| (name, sibling.results.get(name).cloned()));
        let mut results: Values = own
            .into_iter()
            .chain(shared)
            .filter_map(|(name, value)| Some((name.to_owned(), value?)))
            .collect();
        let time = series_median(&given.samples_ms);
        columns::insert(&mut results, "spmv_ms", time);
        let pass = PassRow {
            pass: "product".to_owned(),
            stage: Stage::Product,
            median_ms: time.value,
            interval_ms: time.interval,
            outliers: outliers(&given.samples_ms),
            bytes: given.bytes,
            samples_ms: vec![given.samples_ms.clone()],
        };
        let mut row = Row { status: Status::Ok, parameters, results, passes: vec![pass], ..sibling.clone() };
        let (moved_bytes, ceilings) = (given.bytes.map(|bytes| bytes as f64), outcome.ceilings.get(card));
        results::add_rates(&mut row, &[Timing { samples_ms: &given.samples_ms, moved_bytes, ceilings }]);
        Some(row)
    }
}

/// Adds the rows of every imported library, numbered from `first_point`, and our speed-ups over the fastest.
pub fn join(outcome: &mut Outcome, root: &Path, first_point: usize) {
    let mut rows = Vec::new();
    for path in atomic::whole_files(&root.join(FOLDER)) {
        match Peer::read(&path).and_then(|peer| Ok((peer.card(outcome)?.clone(), peer))) {
            Ok((card, peer)) => {
                rows.extend(peer.rows.iter().filter_map(|given| peer.row(given, outcome, &card)));
                let version = peer.version.as_deref().unwrap_or("version unknown");
                outcome.provenance.push((format!("peer {}", peer.library), version.to_owned()));
            }
            Err(error) => {
                let name = path.file_name().unwrap_or_default().display();
                outcome.notes.push(format!("{FOLDER}/{name} is left out: {}.", error.root_cause()));
            }
        }
    }
    if !rows.is_empty() {
        outcome.parameters.push("library".to_owned());
        outcome.rows.extend(rows.into_iter().zip(first_point..).map(|(row, point)| Row { point, ..row }));
        add_speedups(outcome);
    }
}

fn add_speedups(outcome: &mut Outcome) {
    let cases = Case::all(outcome);
    let against_fastest = |case: &Case<'_>| {
        let peer = fastest(&case.peers)?;
        let label = format!("{} {}", peer.parameters["library"], peer.parameters["format"]);
        let pairs: Vec<[&Row; 2]> = case.ours.iter().map(|ours| [peer, ours]).collect();
        let added = pairs.iter().zip(speedups(&pairs)).map(|([_, ours], speedup)| {
            let mut added = Values::from([
                ("peer".to_owned(), Value::Text(label.clone())),
                ("peer_ms".to_owned(), peer.results["spmv_ms"].clone()),
            ]);
            speedup.into_iter().for_each(|speedup| columns::insert(&mut added, "speedup", speedup));
            (ours.point, added)
        });
        Some(added.collect::<Vec<_>>())
    };
    let mut added: std::collections::HashMap<usize, Values> =
        cases.iter().filter_map(against_fastest).flatten().collect();
    for row in &mut outcome.rows {
        row.results.extend(added.remove(&row.point).unwrap_or_default());
    }
}
