//! Rates, floors and speed-ups, from made-up times whose answers are known.

use std::collections::BTreeMap;

use gibench_kernels::bandwidth::{Ceilings, Probe, Rate};
use gibench_kernels::parameter::Value;
use serde_json::json;

use super::{peers, results};
use crate::outcome::{Outcome, Row, Status};
use crate::report::made_up::{self, values};
use crate::report::{self, columns};
use crate::store::{Conditions, Trial};
use crate::timing::Stop;

/// Three times as fast up to 8 MiB as beyond.
fn ceilings(gb_per_s: f64) -> Ceilings {
    let rate = |probe, power: u32| Rate {
        probe,
        working_set_bytes: 1 << power,
        gb_per_s: if power <= 23 { 3.0 * gb_per_s } else { gb_per_s },
    };
    Ceilings {
        rates: Probe::ALL
            .into_iter()
            .flat_map(|probe| (20..30).map(move |power| rate(probe, power)))
            .collect(),
    }
}

fn trial(format: &str, moved_bytes: u64, time_ms: f64) -> Trial {
    let facts =
        format!("rows=1000000 cols=1000000 nnz=48000000 moved_bytes={moved_bytes} chosen_format={format}");
    Trial {
        card: "ab12".to_owned(),
        facts: values(&facts),
        times_ms: [("spmv_ms".to_owned(), vec![time_ms; 10])].into(),
        ceilings: Some(ceilings(1000.0)),
        conditions: Some(Conditions {
            stop: Stop::Budget,
            canary_ms: 1.0,
            floor_ms: None,
            drift: 0.0,
            remeasured: 0,
        }),
        ..Trial::new(Status::Ok, None)
    }
}

fn row(settings: &str, trials: &[Trial]) -> Row {
    let parameters = values(&format!("method=spmv matrix=m precision=f32 vectors=one cache=warm {settings}"));
    let time_ms = trials[0].times_ms["spmv_ms"][0];
    let mut results = values(&format!("spmv_ms={time_ms} spmv_ms_low={time_ms} spmv_ms_high={time_ms}"));
    results.extend(trials[0].facts.clone());
    results.insert("matrix_hash".to_owned(), parameters["matrix"].clone());
    results.insert("lossy".to_owned(), Value::Flag(settings.contains("packed")));
    let mut row = Row { parameters, results, passes: Vec::new(), ..made_up::row("") };
    results::complete(&mut row, trials, &results::ceilings(trials.iter()));
    row
}

#[track_caller]
fn assert_results(row: &Row, expected: &str) {
    for (name, expected) in values(expected) {
        let found = row.results.get(&name);
        let numbers = found.and_then(columns::number).zip(columns::number(&expected));
        let is_close = numbers.is_some_and(|(found, expected)| (found / expected - 1.0).abs() < 1e-9);
        assert!(is_close || found == Some(&expected), "{name} is {found:?}, not {expected}");
    }
}

#[test]
fn rates_and_floors_follow_from_bytes_time_and_the_plateau() {
    let row = row("format=csr", &[trial("csr", 400_000_000, 0.5)]);
    assert_results(
        &row,
        "gb_per_s=800 peak_share=0.8 floor_ms=0.4 value_floor_ms=0.2 entries_per_s=96e9 cached=false",
    );
}

#[test]
fn a_matrix_under_four_times_the_cache_has_no_share_and_no_floor() {
    let row = row("format=csr", &[trial("csr", 30_000_000, 0.01)]);
    assert_results(&row, "gb_per_s=3000 cached=true");
    assert!(["peak_share", "floor_ms", "value_floor_ms"].iter().all(|name| !row.results.contains_key(*name)));
}

#[test]
fn a_time_is_never_divided_into_the_bytes_of_another_kernel() {
    let [wide, narrow] = [trial("csr", 400_000_000, 0.5), trial("compressed", 200_000_000, 0.4)];
    let repeats = row("format=auto", &[wide.clone(), narrow.clone(), narrow.clone()]);
    assert_results(
        &repeats,
        "gb_per_s=500 chosen_format=compressed moved_bytes=200000000 choice_varies=true",
    );

    let drifted = Trial { conditions: wide.conditions.map(|it| Conditions { drift: 0.5, ..it }), ..wide };
    let kept = drifted.with_steadier_timing(narrow, &BTreeMap::from([("ab12".to_owned(), 1.0)]));
    assert_results(&row("format=auto", &[kept]), "gb_per_s=500 chosen_format=compressed");
}

#[test]
fn each_measurement_of_the_ceilings_counts_once() {
    let measured = |gb_per_s| Trial { ceilings: Some(ceilings(gb_per_s)), ..trial("csr", 1, 1.0) };
    let trials = [900.0, 900.0, 900.0, 1000.0, 1200.0].map(measured);
    assert_eq!(results::ceilings(trials.iter())["ab12"], ceilings(1000.0));
}

fn with_peer(card: &str) -> Outcome {
    let timed = |settings, time_ms| row(settings, &[trial("csr", 400_000_000, time_ms)]);
    let rows = [
        timed("format=auto", 0.5),
        timed("format=csr", 0.4),
        timed("format=packed", 0.1),
        timed("format=auto matrix=n", 0.5),
    ];
    let mut outcome =
        Outcome { ceilings: [("ab12".to_owned(), ceilings(1000.0))].into(), ..made_up::outcome(rows) };
    let rows =
        [("m", "f32", 2.0), ("m", "f32", 1.0), ("m", "f64", 0.1), ("n", "f32", 4.0), ("other", "f32", 0.1)];
    let rows = rows.map(|(hash, precision, ms)| {
        json!({"matrix_hash": hash, "precision": precision, "vectors": 1, "algorithm": format!("a{ms}"),
               "samples_ms": vec![ms; 10], "bytes": 500_000_000})
    });
    let folder = tempfile::tempdir().unwrap();
    let file = json!({"library": "lib", "device": "any", "card": card, "rows": rows});
    crate::atomic::write(&folder.path().join("peers/lib.json"), file.to_string()).unwrap();
    peers::join(&mut outcome, folder.path(), 10);
    outcome
}

#[test]
fn speedups_are_over_the_fastest_peer_at_equal_precision() {
    let outcome = with_peer("GPU-AB-12");
    assert_eq!(Vec::from_iter(outcome.rows.iter().map(|row| row.point)), [0, 1, 2, 3, 10, 11, 12, 13]);
    assert_results(&outcome.rows[0], "speedup=2 peer_ms=1");
    assert_results(&outcome.rows[2], "speedup=10");
    assert_results(&outcome.rows[5], "spmv_ms=1 gb_per_s=500 peak_share=0.5");
    // Of `auto` alone: neither a faster format that was picked afterwards, nor the lossy one.
    let summary = report::summary(&outcome);
    assert!(summary.contains("geometric mean 4.00 over 2 products, from 2.00 to 8.00"), "{summary}");
    assert!(summary.contains("packed (lossy)"), "{summary}");
}

#[test]
fn a_peer_from_another_card_makes_no_ratio() {
    let outcome = with_peer("cd34");
    assert!(outcome.rows.len() == 4 && !outcome.rows[0].results.contains_key("speedup"));
    assert!(outcome.notes[0].contains("peers/lib.json is left out"), "{:?}", outcome.notes);
}
