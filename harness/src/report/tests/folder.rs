//! The files that a report writes.

use std::fs::{self, File};
use std::path::Path;

use gibench_kernels::parameter::Value;
use polars::prelude::{AnyValue, DataFrame, DataType, ParquetReader, SerReader};
use tempfile::TempDir;

use super::unfinished;
use crate::outcome::{Outcome, Row, Stage, Status};
use crate::report::made_up::{outcome, pass, row, run, values};
use crate::report::{self, tables};

fn parquet(folder: &Path, name: &str) -> DataFrame {
    ParquetReader::new(File::open(folder.join(format!("{name}.parquet"))).unwrap()).finish().unwrap()
}

fn cell(table: &DataFrame, column: &str, row: usize) -> AnyValue<'static> {
    table.column(column).unwrap().get(row).unwrap().into_static()
}

fn tabled(outcome: &Outcome) -> TempDir {
    let folder = TempDir::new().unwrap();
    tables::write(outcome, folder.path()).unwrap();
    folder
}

#[test]
fn rows_with_different_columns_share_one_table() {
    let cascades = "gi_ms=2 gi_error=0.05 reference_noise=0.02 probes=7 seed=3";
    let cascades = Row { results: values(cascades), ..row("method=cascades lod_bias=-1 seed=1") };
    let folder =
        tabled(&outcome([row("voxels=64"), cascades, unfinished("voxels=9", Status::Skipped, "too big")]));
    let points = parquet(folder.path(), "points");
    let names: Vec<&str> = points.get_column_names().into_iter().map(|name| name.as_str()).collect();
    assert_eq!(names[..6], ["point", "status", "reason", "device", "method", "scene"]);
    assert_eq!(names[names.len() - 3..], ["probes", "result.seed", "solid_voxels"]);
    let column = |name| [0, 1, 2].map(|row| cell(&points, name, row));
    assert_eq!(column("probes"), [AnyValue::Null, AnyValue::Int64(7), AnyValue::Null]);
    assert_eq!(column("lod_bias"), [AnyValue::Null, AnyValue::Int64(-1), AnyValue::Null]);
    assert_eq!(column("noise_limited"), [AnyValue::Boolean(false), AnyValue::Boolean(true), AnyValue::Null]);
    assert_eq!(cell(&points, "gi_ms", 1), AnyValue::Float64(2.0));
    let csv = fs::read_to_string(folder.path().join("points.csv")).unwrap();
    assert!(csv.lines().all(|line| line.split(',').count() == names.len()));
    assert!(csv.contains("\n2,skipped,too big,") && csv.contains(",-1,"), "{csv}");
}

#[test]
fn standard_columns_keep_their_types_when_empty() {
    let (full, empty) = (tabled(&run(&["rays=1"])), tabled(&outcome([])));
    for name in ["points", "passes", "samples", "frames", "buffers"] {
        let (full, empty) = (parquet(full.path(), name), parquet(empty.path(), name));
        let mut columns =
            empty.columns().iter().filter(|column| !["method", "scene"].contains(&column.name().as_str()));
        assert!(columns.all(|column| full.column(column.name()).unwrap().dtype() == column.dtype()));
    }
    let points = parquet(empty.path(), "points");
    let types =
        ["spmv_ms", "gi_ms_low", "gi_bytes", "reason"].map(|name| points.column(name).unwrap().dtype());
    assert_eq!(types, [&DataType::Float64, &DataType::Float64, &DataType::Int64, &DataType::String]);
}

#[test]
fn passes_and_samples_keep_every_number() {
    let (mut solve, mut instant) = (pass("solve", Stage::Gi, 2.0), pass("instant", Stage::Init, 0.0));
    (solve.bytes, solve.samples_ms) = (Some(3_000_000_000), vec![vec![2.5, 1.5], vec![2.0]]);
    (instant.bytes, instant.interval_ms, instant.samples_ms) = (Some(8), None, vec![vec![0.0]]);
    let folder = tabled(&outcome([Row {
        passes: vec![solve, instant],
        frame_samples_ms: vec![vec![3.0]],
        ..row("")
    }]));
    let lines = |name| {
        fs::read_to_string(folder.path().join(name)).unwrap().lines().skip(1).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(
        lines("passes.csv"),
        "0,solve,gi,2.0,1.95,2.05,3,0,3000000000,1500.0 0,instant,init,0.0,,,1,0,8,"
    );
    assert_eq!(
        lines("samples.csv"),
        "0,solve,gi,0,0,2.5 0,solve,gi,0,1,1.5 0,solve,gi,1,0,2.0 0,instant,init,0,0,0.0 0,frame,frame,0,0,3.0"
    );
}

#[test]
fn samples_that_are_written_in_parts_are_all_there() {
    let point =
        |index: i32| Row { passes: Vec::new(), frame_samples_ms: vec![vec![index.into()]], ..row("") };
    let folder = tabled(&outcome((0..450).map(point)));
    let samples = parquet(folder.path(), "samples");
    assert_eq!((samples.height(), cell(&samples, "time_ms", 449)), (450, AnyValue::Float64(449.0)));
    assert_eq!(fs::read_to_string(folder.path().join("samples.csv")).unwrap().lines().count(), 451);
}

#[test]
fn users_text_stays_text() {
    let hostile = "=cmd|<script>alert(1)</script>\"&\u{1}";
    let mut rows = [row("rays=1"), unfinished("rays=2", Status::Failed, hostile)];
    rows[0].parameters.insert("scene".to_owned(), Value::Text(hostile.to_owned()));
    rows[0].image = Some("images/a#b\"c.png".to_owned());
    rows[0].passes[3].pass = hostile.to_owned();
    let outcome = Outcome { name: hostile.to_owned(), notes: vec![hostile.to_owned()], ..outcome(rows) };
    let folder = TempDir::new().unwrap();
    crate::atomic::write(&folder.path().join("images/a#b\"c.png"), "").unwrap();
    report::write(&outcome, folder.path()).unwrap();
    let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    for name in ["report.html", "charts/radiosity-gi_ms_passes.svg"] {
        assert!(!read(name).contains("<script>alert") && read(name).contains("&lt;script"), "{name}");
    }
    assert!(!read("charts/radiosity-gi_ms_passes.svg").contains('\u{1}'));
    assert!(read("report.html").contains("a%23b%22c.png"));
    for name in ["points.csv", "passes.csv", "samples.csv"] {
        assert_eq!(read(name).matches("=cmd").count(), read(name).matches("\"'=cmd").count(), "{name}");
    }
    assert_eq!(cell(&parquet(folder.path(), "points"), "scene", 0).get_str(), Some(hostile));
}

#[test]
fn a_new_report_removes_its_own_stale_charts_and_tables_and_no_others() {
    let folder = TempDir::new().unwrap();
    let charts = folder.path().join("charts");
    report::write(&run(&["rays=1"]), folder.path()).unwrap();
    let picture = image::open(charts.join("gi_error-gi_ms.png")).unwrap().into_rgb8();
    assert!(picture.pixels().any(|pixel| pixel.0 == [0, 114, 178]), "the PNG shows its one point");

    assert!(folder.path().join("tables/radiosity.tex").exists());
    for name in ["charts/mine.svg", "tables/mine.tex", "outside.svg"] {
        fs::write(folder.path().join(name), "mine").unwrap();
    }
    let manifest = fs::read_to_string(charts.join(".drawn")).unwrap();
    fs::write(charts.join(".drawn"), format!("{manifest}\n../outside")).unwrap();
    report::write(&outcome([unfinished("rays=1", Status::Failed, "device lost")]), folder.path()).unwrap();
    let mut left: Vec<_> = fs::read_dir(&charts).unwrap().map(|entry| entry.unwrap().file_name()).collect();
    left.sort();
    assert_eq!(left, [".drawn", "mine.svg"]);
    let exist = ["outside.svg", "tables/mine.tex", "tables/radiosity.tex"]
        .map(|name| folder.path().join(name).exists());
    assert_eq!(exist, [true, true, false]);
    let page = fs::read_to_string(folder.path().join("report.html")).unwrap();
    assert!(page.contains("0 ok, 1 failed") && page.contains("device lost"));
}
