//! The runs in `results/` and `tests/stored/` were stored by earlier builds, and must stay readable.

use std::path::Path;

#[test]
fn every_published_run_opens_whole() {
    let results = Path::new(env!("CARGO_MANIFEST_DIR")).join("../results");
    let names = [
        "../harness/tests/stored/format-1",
        "baselines-h100",
        "glossy-h100",
        "reproduce-h100",
        "spmv-h100",
        "spmv-h200",
        "spmv-sponza",
        "spmv-sponza-storage",
        "sponza-h100",
    ];
    for folder in names.map(|name| results.join(name)) {
        let outcome = gibench::store::load(&folder).unwrap();
        let table = std::fs::read_to_string(folder.join("points.csv")).unwrap();
        assert_eq!(outcome.rows.len(), table.lines().count() - 1, "{folder:?}");
        for (row, line) in outcome.rows.iter().zip(table.lines().skip(1)) {
            let cells: Vec<f64> = line.split(',').filter_map(|cell| cell.parse().ok()).collect();
            for (column, value) in &row.results {
                let Ok(number) = value.to_string().parse::<f64>() else { continue };
                assert!(cells.contains(&number), "{folder:?}, point {}: {column} is now {number}", row.point);
            }
        }
    }
}
