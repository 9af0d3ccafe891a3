//! What `gibench info` says of a matrix.

use gibench_scenes::matrix;
use serde_json::{Value, json};

pub fn facts(spec: &str) -> miette::Result<Vec<(&'static str, Value)>> {
    let matrix = matrix::load(spec)?;
    let lengths = || matrix.row_starts.windows(2).map(|row| row[1] - row[0]);
    let values = || matrix.values.iter().copied();
    Ok(vec![
        ("rows", json!(matrix.rows)),
        ("cols", json!(matrix.cols)),
        ("nnz", json!(matrix.values.len())),
        ("stored_zeros", json!(values().filter(|value| *value == 0.0).count())),
        // An empty sum is -0.
        ("sum", json!(values().sum::<f64>() + 0.0)),
        ("sum_abs", json!(values().map(f64::abs).sum::<f64>() + 0.0)),
        ("shortest_row", json!(lengths().min())),
        ("longest_row", json!(lengths().max())),
        ("hash", json!(matrix.content_hash())),
    ])
}
