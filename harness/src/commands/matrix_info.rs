//! What `gibench info` says of a matrix.

use gibench_scenes::matrix;
use serde_json::{Value, json};

pub fn facts(spec: &str) -> miette::Result<Vec<(&'static str, Value)>> {
    let matrix = matrix::load(spec)?;
    let lengths = || matrix.row_starts.windows(2).map(|row| row[1] - row[0]);
    let add = |(zeros, sum, sum_abs): (usize, f64, f64), value: &f64| {
        (zeros + usize::from(*value == 0.0), sum + value, sum_abs + value.abs())
    };
    let (hash, (zeros, sum, sum_abs)) =
        rayon::join(|| matrix.content_hash(), || matrix.values.iter().fold((0, 0.0, 0.0), add));
    Ok(vec![
        ("rows", json!(matrix.rows)),
        ("cols", json!(matrix.cols)),
        ("nnz", json!(matrix.values.len())),
        ("stored_zeros", json!(zeros)),
        ("sum", json!(sum)),
        ("sum_abs", json!(sum_abs)),
        ("shortest_row", json!(lengths().min())),
        ("longest_row", json!(lengths().max())),
        ("hash", json!(hash)),
    ])
}
