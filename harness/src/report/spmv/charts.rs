//! Charts of the ceilings and the products.

use gibench_kernels::bandwidth::{Ceilings, Probe};

use super::bars::{self, Bar, Caption, MAX_PANELS};
use super::{Case, conditions, fastest, is_peer, kernel_name, matrix_name};
use crate::outcome::{Outcome, Row};
use crate::report::figure::{Figure, Mark, Panel, Shape};
use crate::report::settings::{self, grouped};
use crate::report::{columns, text};
use crate::spmv::results::is_lossy;
use crate::statistics::Estimate;

/// Part of a file name, such as `f32-rgb-warm`.
pub fn conditions_slug(row: &Row) -> String {
    conditions(row).split(", ").map(text::slug).collect::<Vec<_>>().join("-")
}

pub(in crate::report) fn figures(outcome: &Outcome) -> Vec<Figure> {
    let cases = Case::all(outcome);
    let Some(first) = cases.first() else { return Vec::new() };
    let device = format!("On {}.", text::printable(&first.ours[0].device));
    let overview = |column: &str, title: &str, value_label, note: &str| {
        let bar = |row: &Row| {
            let (category, series) = (matrix_name(row), conditions(row));
            Some(Bar { panel: String::new(), category, series, value: columns::estimate(row, column)? })
        };
        let lead = "Each bar is the format auto, or the fastest exact one where that was not run.";
        let notes = vec![device.clone(), lead.to_owned(), note.to_owned()];
        let caption = Caption {
            name: format!("spmv-{column}"),
            title: title.to_owned(),
            notes,
            category_label: "Matrix",
            value_label,
        };
        bars::side_by_side(caption, &cases.iter().filter_map(|case| bar(case.lead()?)).collect::<Vec<_>>())
    };
    let overviews = [
        overview(
            "speedup",
            "Speed-up over the fastest peer",
            "Peer's time / our time",
            "Above 1, ours is faster.",
        ),
        overview(
            "peak_share",
            "Share of the measured read bandwidth",
            "Share",
            "Cached matrices have no bar.",
        ),
        overview(
            "gb_per_s",
            "Bandwidth of the product",
            "Bandwidth (GB/s)",
            "Bytes are the matrix, x once and y once.",
        ),
    ];
    let by_format =
        grouped(&cases, |case| conditions(case.ours[0])).into_iter().map(|cases| formats(&cases, &device));
    ceilings(outcome, &device).into_iter().chain(overviews.into_iter().chain(by_format).flatten()).collect()
}

/// Entries a second, which is fair to formats that move different bytes.
fn formats(cases: &[&Case], device: &str) -> Option<Figure> {
    let bars_of = |case: &&Case| {
        let name = |row: &Row| match is_peer(row) {
            true => settings::show(row, "library"),
            false if is_lossy(row) => kernel_name(row),
            false => settings::show(row, "format"),
        };
        let bar = |rows: &Vec<&Row>| {
            let row = fastest(rows)?;
            let value = columns::estimate(row, "entries_per_s")?.over(1e9);
            let kinds = [(is_peer(row), "another library"), (is_lossy(row), "gibench, lossy")];
            let series =
                kinds.iter().find(|(is, _)| *is).map_or("gibench, exact", |(_, kind)| kind).to_owned();
            Some(Bar { panel: matrix_name(case.ours[0]), category: name(row), series, value })
        };
        let rows = case.ours.iter().chain(&case.peers).copied();
        grouped(rows, |row| name(row)).iter().filter_map(bar).collect::<Vec<_>>()
    };
    let first = cases[0].ours[0];
    let note =
        "A format or library with several points is shown at its fastest. One that did not run has no bar.";
    let caption = Caption {
        name: format!("spmv-formats-{}", conditions_slug(first)),
        title: format!("Speed of each format: {}", conditions(first)),
        notes: vec![device.to_owned(), note.to_owned()],
        category_label: "Format",
        value_label: "Billion entries a second",
    };
    bars::single(caption, &cases.iter().flat_map(bars_of).collect::<Vec<_>>())
}

fn ceilings(outcome: &Outcome, device: &str) -> Option<Figure> {
    let panel = |(card, ceilings): (&String, &Ceilings)| {
        let marks = ceilings.rates.iter().enumerate().filter_map(|(point, rate)| {
            let x = columns::in_unit(Estimate::exact(rate.working_set_bytes as f64), "working_set_bytes");
            let series = Probe::ALL.iter().position(|probe| *probe == rate.probe)?;
            Some(Mark { point, series, x, y: Estimate::exact(rate.gb_per_s), noise_limited: false })
        });
        let title = if outcome.ceilings.len() > 1 { format!("card {card}") } else { String::new() };
        Panel { title, marks: marks.collect(), ..Panel::default() }
    };
    let counting =
        "A copy counts bytes read and written. A gather counts its four-byte words, not their cache lines.";
    (!outcome.ceilings.is_empty()).then(|| Figure {
        name: "ceilings".to_owned(),
        title: "Bandwidth against working set".to_owned(),
        notes: vec![device.to_owned(), counting.to_owned()],
        x_label: "Working set (MiB)".to_owned(),
        y_label: columns::label("gb_per_s"),
        shape: Shape::Lines,
        legend: Probe::ALL.map(|probe| probe.name().to_owned()).to_vec(),
        panels: outcome.ceilings.iter().take(MAX_PANELS).map(panel).collect(),
    })
}
