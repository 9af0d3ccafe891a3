use super::{arguments, runs};
use crate::compare::conclude;
use crate::outcome::{Outcome, Row};
use crate::report::made_up::{self, values};

/// Each point's matrix, its hash, the format and the time.
fn products(points: &[(&str, &str, &str, f64)]) -> Outcome {
    made_up::outcome(points.iter().map(|(matrix, hash, format, ms)| Row {
        parameters: values(&format!(
            "method=spmv matrix={matrix} format={format} precision=f32 vectors=one cache=warm"
        )),
        results: values(&format!(
            "matrix_hash={hash} spmv_ms={ms} spmv_ms_low={ms} spmv_ms_high={ms} rel_error={ms} lossy={}",
            *format == "packed"
        )),
        passes: Vec::new(),
        ..made_up::row("")
    }))
}

#[test]
fn same_and_best_kernels_are_apart_and_only_equal_matrices_pair() {
    let old =
        [("m", "a", "auto", 5.0), ("m", "a", "csr", 4.0), ("m", "a", "sell", 9.0), ("n", "b", "csr", 1.0)];
    let new =
        [("m", "a", "auto", 1.5), ("m", "a", "csr", 4.0), ("m", "a", "sell", 1.0), ("n", "c", "csr", 1.0)];
    let lossy = [("m", "a", "packed", 0.1)];
    let runs = runs(products(&old), products(&[&new[..], &lossy].concat()));
    let (text, _) = conclude(&runs, &arguments(&[]).unwrap()).unwrap();
    let (best, same) = text.split_once("Same kernel").unwrap();
    assert!(best.contains("csr / sell") && best.contains("geometric mean 4.00 over 1 product,"), "{text}");
    assert!(same.contains("geometric mean 3.00 over 2 products, from 1.00 to 9.00"), "{text}");
    assert!(text.contains("the matrices differ") && !text.contains("rel_error"), "{text}");
}
