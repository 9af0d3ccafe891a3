//! Results: their units and labels, and how to read one from a row.

use gibench_kernels::parameter::{Value, Values};

use super::standard;
use crate::outcome::Row;
use crate::statistics::Estimate;

/// An error under this many times `reference_noise` says more about the reference than about the method.
const NOISE_FACTOR: f64 = 3.0;
pub const NOISE_NOTE: &str = "* Noise-limited: under three times reference_noise.";
const MEBIBYTE: f64 = 1024.0 * 1024.0;

/// A point's headline time, error and memory: of each list, the first that it has.
pub const TIME: [&str; 2] = ["gi_ms", "spmv_ms"];
pub const ERROR: [&str; 3] = ["gi_error", "flip", "rel_error"];
pub const MEMORY: [&str; 2] = ["gi_bytes", "matrix_bytes"];

impl Estimate {
    pub fn exact(value: f64) -> Self {
        Self { value, interval: None }
    }

    /// The interval's ends, or the value twice.
    pub fn ends(self) -> (f64, f64) {
        self.interval.unwrap_or((self.value, self.value))
    }

    pub fn over(self, unit: f64) -> Self {
        Self {
            value: self.value / unit,
            interval: self.interval.map(|(low, high)| (low / unit, high / unit)),
        }
    }
}

pub fn number(value: &Value) -> Option<f64> {
    match *value {
        Value::Integer(integer) => Some(integer as f64),
        Value::Number(number) if number.is_finite() => Some(number),
        _ => None,
    }
}

pub fn estimate(row: &Row, column: &str) -> Option<Estimate> {
    let read = |name: &str| row.results.get(name).and_then(number);
    let value = read(column)?;
    Some(Estimate { value, interval: read(&format!("{column}_low")).zip(read(&format!("{column}_high"))) })
}

/// Writes `NAME`, `NAME_low` and `NAME_high`. A rate over a time of zero is left out.
pub fn insert(results: &mut Values, name: &str, Estimate { value, interval }: Estimate) {
    let parts =
        [("", Some(value)), ("_low", interval.map(|ends| ends.0)), ("_high", interval.map(|ends| ends.1))];
    for (suffix, number) in parts {
        let number = number.filter(|number| number.is_finite());
        results.extend(number.map(|number| (format!("{name}{suffix}"), Value::Number(number))));
    }
}

/// A result in the [`unit`] that people read it in.
pub fn shown(row: &Row, column: &str) -> Option<Estimate> {
    estimate(row, column).map(|found| in_unit(found, column))
}

pub fn in_unit(estimate: Estimate, column: &str) -> Estimate {
    if column.ends_with("_bytes") { estimate.over(MEBIBYTE) } else { estimate }
}

pub fn unit(column: &str) -> Option<&'static str> {
    [("_ms", "ms"), ("_bytes", "MiB"), ("gb_per_s", "GB/s"), ("psnr", "dB")]
        .into_iter()
        .find_map(|(ending, unit)| column.ends_with(ending).then_some(unit))
}

/// What a chart calls a result. Any other name stands for itself.
pub fn title(column: &str) -> &str {
    let other = if column == "median_ms" { "Pass time" } else { column };
    standard::find(column).map_or(other, |standard| standard.title)
}

/// The title with its unit.
pub fn label(column: &str) -> String {
    unit(column).map_or_else(|| title(column).to_owned(), |unit| format!("{} ({unit})", title(column)))
}

/// The first of `choices` that any of the rows has.
pub fn first_present<'a>(choices: &[&'a str], rows: &[&Row]) -> Option<&'a str> {
    choices.iter().copied().find(|column| rows.iter().any(|row| row.results.contains_key(*column)))
}

/// None without both `gi_error` and `reference_noise`.
pub fn noise_limited(row: &Row) -> Option<bool> {
    Some(is_within_noise(estimate(row, "gi_error")?.value, estimate(row, "reference_noise")?.value))
}

pub fn is_within_noise(gi_error: f64, reference_noise: f64) -> bool {
    gi_error < NOISE_FACTOR * reference_noise
}

/// Whether this result of this row is to be marked as noise-limited.
pub fn is_marked(row: &Row, column: &str) -> bool {
    column == "gi_error" && noise_limited(row) == Some(true)
}

/// Whether a result comes from a clock, and so never repeats exactly.
pub fn is_timing(column: &str) -> bool {
    column.ends_with("_ms") || column.ends_with("_per_s") || column == "peak_share"
}

/// Whether a column is one end of another's interval.
pub fn is_interval_end(column: &str) -> bool {
    column.ends_with("_low") || column.ends_with("_high")
}
