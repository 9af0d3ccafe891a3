//! The runs in `results/` and `tests/stored/` were stored by earlier builds, and must stay readable.

use std::path::Path;

use polars::prelude::{CsvReadOptions, SerReader};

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
        let as_text = CsvReadOptions::default().with_infer_schema_length(Some(0));
        let table = as_text
            .try_into_reader_with_file_path(Some(folder.join("points.csv")))
            .unwrap()
            .finish()
            .unwrap();
        assert_eq!(outcome.rows.len(), table.height(), "{folder:?}");
        for column in table.columns() {
            let name = column.name().as_str();
            if name == "point" || outcome.parameters.iter().any(|parameter| parameter == name) {
                continue;
            }
            for (row, cell) in outcome.rows.iter().zip(column.str().unwrap().iter()) {
                let now = row.results.get(name.trim_start_matches("result.")).map(ToString::to_string);
                let [now, then] = [now.as_deref(), cell].map(|text| text?.parse::<f64>().ok());
                assert_eq!(now, then, "{folder:?}, point {}: {name}", row.point);
            }
        }
    }
}
