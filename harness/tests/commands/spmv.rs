//! Products from end to end: the suite, matrix files and scenes, export, import and compare.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, assert_says, number};

const QUICK: &str = "--set timing.warmup_s=0 --set timing.budget_s=0 --set timing.min_samples=6";
const SMALL_FILE: &str = "%%MatrixMarket matrix coordinate real symmetric\n3 3 3\n1 1 2\n3 1 -0.5\n3 2 4\n";

fn info(sandbox: &Sandbox, matrix: &str) -> Value {
    serde_json::from_str(&sandbox.run_without_gpu(&format!("info {matrix} --json"), 0).stdout).unwrap()
}

#[test]
fn a_suite_is_run_resumed_joined_by_a_peer_and_compared() {
    let sandbox = Sandbox::new();
    sandbox.write("m.mtx", SMALL_FILE);
    let shape = "--set voxels=12 --set rays=16";
    let suite = format!(
        "spmv m.mtx stencil:side=6 box --out run {shape} {QUICK} --set format=csr --set precision=f32 --set vectors=one"
    );
    sandbox.run(&suite, 0);
    assert_says(&sandbox.run(&suite, 0).stderr, "0 to run, 3 already stored");
    sandbox.run(&format!("export box {shape} --out box.mtx"), 0);
    let outcome = sandbox.outcome("run");
    assert_eq!(outcome.rows.len(), 3);
    for (row, matrix) in outcome.rows.iter().zip(["m.mtx", "stencil:side=6", "box.mtx"]) {
        let facts = info(&sandbox, matrix);
        assert_eq!(
            (json!(row.results["matrix_hash"]), json!(row.results["nnz"])),
            (facts["hash"].clone(), facts["nnz"].clone())
        );
        assert_eq!(row.parameters.contains_key("voxels"), matrix == "box.mtx");
        assert!(number(row, "rel_error") < 1e-5);
        assert!(["peak_share", "floor_ms"].iter().all(|name| !row.results.contains_key(*name)), "{row:?}");
        let bytes = number(row, "gb_per_s") * number(row, "spmv_ms") * 1e6 / number(row, "moved_bytes");
        assert!((bytes - 1.0).abs() < 1e-6, "{row:?}");
    }
    assert_says(&sandbox.read("run/ceilings.csv"), ",gather,");
    assert_says(&sandbox.read("run/report.html"), "charts/ceilings.svg");

    let peer = |device: &str, hash: &Value| {
        let row = json!({"matrix_hash": hash, "precision": "f32", "vectors": 1, "algorithm": "=<b>", "samples_ms": [8.0]});
        sandbox.write("peer.json", &json!({"library": "lib", "device": device, "rows": [row]}).to_string());
    };
    let (device, hash) = (&outcome.rows[0].device, info(&sandbox, "m.mtx")["hash"].clone());
    peer("Another GPU", &hash);
    assert_says(&sandbox.run_without_gpu("import run peer.json", 2).stderr, "Another GPU");
    peer(device, &json!("00"));
    assert_says(
        &sandbox.run_without_gpu("import run peer.json", 2).stderr,
        "no row with one of the run's matrices",
    );
    peer(device, &hash);
    assert_says(&sandbox.run_without_gpu("import run peer.json", 0).stdout, "geometric mean");
    let ours = &sandbox.outcome("run").rows[0];
    assert_eq!(number(ours, "speedup"), 8.0 / number(ours, "spmv_ms"));
    assert!(
        sandbox.read("run/points.csv").contains("'=<b>") && !sandbox.read("run/report.html").contains("=<b>")
    );

    sandbox.run_without_gpu("merge run --out merged", 0);
    assert_eq!(number(&sandbox.outcome("merged").rows[0], "peer_ms"), 8.0);
    peer(device, &info(&sandbox, "box.mtx")["hash"]);
    sandbox.run_without_gpu("import merged peer.json", 0);
    assert_says(&sandbox.run_without_gpu("merge run merged --out both", 1).stderr, "merged/peers/lib.json");

    let compared = sandbox.run_without_gpu("compare run run --out same --fail-on-regression", 0);
    assert_says(&compared.stdout, "geometric mean 1.00 over 3 products");
    assert_eq!(sandbox.read("same/spmv.csv").lines().count(), 1 + 2 * 3);
}

#[test]
fn matrices_are_described_exported_and_planned_without_a_gpu() {
    let sandbox = Sandbox::new();
    sandbox.write("m.mtx", SMALL_FILE);
    let facts = info(&sandbox, "m.mtx");
    assert_eq!(json!(["rows", "cols", "nnz", "sum"].map(|key| &facts[key])), json!([3, 3, 5, 9.0]));
    sandbox.run_without_gpu("export uniform:rows=100,per_row=4 --out u.mtx", 0);
    assert_eq!(info(&sandbox, "u.mtx"), info(&sandbox, "uniform:per_row=4,rows=100"));
    let listed = sandbox.run_without_gpu("spmv --dry-run --set format=auto --set precision=f32", 0).stdout;
    assert_says(&listed, "\n16 points");
    assert_says(&listed, "564.58 MiB");
}

#[test]
fn bad_matrices_stop_before_anything_runs() {
    let sandbox = Sandbox::new();
    sandbox.write("m.mtx", SMALL_FILE);
    sandbox.write("bad.mtx", &SMALL_FILE.replace("3 2 4", "4 2 4"));
    sandbox.write("mixed.toml", "method = 'spmv'\nmatrix = ['box', 'stencil']\n");
    for (line, words) in [
        ("spmv bad.mtx", "bad.mtx: line 5: expected a row from 1 to 3"),
        ("spmv missing.mtx", "cannot find"),
        ("spmv stencl:side=4", "did you mean `stencil`"),
        ("spmv --set lanes=[2,3]", "Allowed: 1, 2, 4, 8, 16, 32, 64, 128"),
        ("spmv --set scene=box", "does not apply"),
        ("run mixed.toml", "scenes need a [[sweep]]"),
        ("export m.mtx --out ./m.mtx", "own file"),
        ("export m.mtx --out m.txt", ".mtx or .npz"),
    ] {
        assert_says(&sandbox.run_without_gpu(line, 2).stderr, words);
    }
    assert!(!sandbox.path("results").exists());
}
