//! Charts of the ceilings and the products.

use gibench_kernels::bandwidth::{Ceilings, Probe};

use super::{Case, conditions, fastest, is_peer, kernel_name, matrix_name};
use crate::outcome::{Outcome, Row};
use crate::report::figure::{Figure, MAX_BARS, MAX_SERIES, Mark, Panel, Shape};
use crate::report::settings::{self, grouped};
use crate::report::{columns, text};
use crate::spmv::results::is_lossy;
use crate::statistics::Estimate;

/// The ladder's eight matrices, and a few more.
const MAX_PANELS: usize = 12;
const WHISKERS: &str = "Whiskers: 95% confidence intervals, where wide enough to see.";

/// One bar, by the names of its place in a chart.
pub struct Bar {
    pub panel: String,
    pub category: String,
    pub series: String,
    pub value: Estimate,
}

/// The words of a bar chart.
pub struct Caption {
    pub name: String,
    pub title: String,
    pub notes: Vec<String>,
    pub category_label: &'static str,
    pub value_label: &'static str,
}

/// Names take their places in order of first appearance. None without bars.
pub fn bar_chart(caption: Caption, bars: &[Bar]) -> Option<Figure> {
    let Caption { name, title, mut notes, category_label, value_label } = caption;
    let mut names = |name: fn(&Bar) -> &String, limit: usize, noun: &str| {
        let mut names: Vec<String> =
            grouped(bars, |bar| name(bar)).iter().map(|same| name(same[0]).clone()).collect();
        notes.extend(
            (names.len() > limit).then(|| format!("Only the first {limit} of {} {noun}.", names.len())),
        );
        names.truncate(limit);
        names
    };
    let titles = names(|bar| &bar.panel, MAX_PANELS, "panels");
    let categories = names(|bar| &bar.category, MAX_BARS, "groups of bars");
    let mut legend = names(|bar| &bar.series, MAX_SERIES, "series");
    let mark = |(point, bar): (usize, &Bar)| {
        let x = Estimate::exact(categories.iter().position(|name| *name == bar.category)? as f64);
        let series = legend.iter().position(|name| *name == bar.series)?;
        Some(Mark { point, series, x, y: bar.value, noise_limited: false })
    };
    let panel = |title: String| {
        let marks = bars.iter().filter(|bar| bar.panel == title).enumerate().filter_map(mark).collect();
        Panel { title, marks, ..Panel::default() }
    };
    let panels = titles.into_iter().map(panel).collect();
    legend.retain(|name| !name.is_empty());
    notes.push(WHISKERS.to_owned());
    let (x_label, y_label) = (category_label.to_owned(), value_label.to_owned());
    let shape = Shape::Bars { categories };
    (!bars.is_empty()).then_some(Figure { name, title, notes, x_label, y_label, shape, legend, panels })
}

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
        let lead = "Each bar is `auto`, or the fastest exact format where `auto` was not run.";
        let notes = vec![device.clone(), lead.to_owned(), note.to_owned()];
        let caption = Caption {
            name: format!("spmv-{column}"),
            title: title.to_owned(),
            notes,
            category_label: "Matrix",
            value_label,
        };
        bar_chart(caption, &cases.iter().filter_map(|case| bar(case.lead()?)).collect::<Vec<_>>())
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

/// Entries a second, which is fair to formats that move different bytes. Only colours would not fit them all.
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
            Some(Bar { panel: matrix_name(case.ours[0]), category: name(row), series: String::new(), value })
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
    bar_chart(caption, &cases.iter().flat_map(bars_of).collect::<Vec<_>>())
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
