//! The column reference, against the tables that gibench writes.

use std::collections::BTreeSet;
use std::path::Path;

use gibench::outcome::Outcome;
use gibench_kernels::METHODS;

use super::pages::{Page, repository};
use super::stand_ins::{provide_run, spmv_run};
use crate::sandbox::Sandbox;

const REFERENCE: &str = "docs/columns.md";
const COMMON: [&str; 2] = ["points", "further-results"];

type Names = BTreeSet<String>;

fn explained(anchors: &[&str]) -> Names {
    let sections = Page::read(REFERENCE).sections().into_iter();
    sections.filter(|section| anchors.contains(&&*section.anchor)).flat_map(|section| section.keys).collect()
}

fn own_columns(method: &str) -> Names {
    explained(&[&if method == "spmv" { "products".to_owned() } else { format!("method--{method}") }])
}

/// As the reference writes it: without an interval's ending, and with N for a number.
fn listed_as(column: &str) -> String {
    match column.rsplit_once('_') {
        Some((name, "low" | "high")) => name.to_owned(),
        Some((name, number)) if number.parse::<u32>().is_ok() => format!("{name}_N"),
        _ => column.trim_start_matches("result.").to_owned(),
    }
}

fn header(table: &Path) -> Names {
    std::fs::read_to_string(table).unwrap().lines().next().unwrap().split(',').map(listed_as).collect()
}

#[track_caller]
fn assert_explained(columns: Names, known: &[&Names], place: &str) {
    let missing =
        Vec::from_iter(columns.iter().filter(|name| known.iter().all(|list| !list.contains(*name))));
    assert!(missing.is_empty(), "{place} lacks the columns {missing:?}");
}

fn parameters(outcome: &Outcome) -> Names {
    outcome.parameters.iter().cloned().collect()
}

#[test]
fn every_column_of_every_method_is_explained() {
    let names = Vec::from_iter(METHODS.iter().map(|method| method.name));
    let sandbox = Sandbox::with_sweep(&format!(
        "frames = 8\nresponse_limit = 8\nrays = 16\nvoxels = 8\nquality = 1\npatch_budget = 1000\nprobe_grid = 4\n{}\
         [[sweep]]\nmethod = 'spmv'\nmatrix = 'stencil:side=4'\nformat = 'csr'",
        String::from_iter(names.iter().map(|name| format!("[[sweep]]\nmethod = '{name}'\n")))
    ));
    sandbox.run("run sweep.toml --out run", 0);
    let outcome = sandbox.outcome("run");
    assert_eq!(outcome.rows.len(), names.len() + 1);

    let common = explained(&COMMON);
    let mut all = parameters(&outcome);
    for row in &outcome.rows {
        let method = row.parameters["method"].to_string();
        let own = own_columns(&method);
        let columns = row.results.keys().map(|name| listed_as(name)).collect();
        assert_explained(columns, &[&common, &own], &format!("the reference of `{method}`"));
        all.extend(own);
    }
    assert_explained(header(&sandbox.path("run/points.csv")), &[&common, &all], REFERENCE);
    for table in ["passes", "samples", "frames", "buffers", "ceilings"] {
        assert_eq!(header(&sandbox.path(&format!("run/{table}.csv"))), explained(&[table]), "{table}");
    }
}

/// They have what a tiny run cannot: other settings, other libraries, and a GPU's ceilings.
#[test]
fn every_column_of_the_published_runs_is_explained() {
    let mut known = explained(&COMMON);
    known.extend(own_columns("spmv"));
    known.extend(METHODS.iter().flat_map(|method| own_columns(method.name)));
    known.extend(Page::read("docs/parameters.md").sections().into_iter().flat_map(|section| section.keys));
    let of_run = |run| header(&repository().join(format!("results/{run}/points.csv")));
    let written: Names =
        ["reproduce-h100", "baselines-h100", "spmv-h100"].into_iter().flat_map(of_run).collect();
    assert_explained(written.clone(), &[&known], REFERENCE);
    for method in METHODS {
        assert_explained(own_columns(method.name), &[&written], "every published run");
    }
}

#[test]
fn every_column_of_a_comparison_is_explained() {
    let sandbox = Sandbox::new();
    provide_run(&spmv_run(), &sandbox.path("run"));
    sandbox.run_without_gpu("compare run run --out both", 0);
    let parameters = parameters(&sandbox.outcome("run"));
    let tables = sandbox.files("both", "csv");
    assert_eq!(tables.len(), 4);
    for table in tables.keys() {
        let name = table.file_stem().unwrap().to_str().unwrap();
        assert_eq!(&header(table) | &parameters, &explained(&[name]) | &parameters, "{name}");
    }
}
