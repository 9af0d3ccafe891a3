//! Bar charts whose bars are placed by name.

use gibench_scenes::matrix::Generator;

use crate::report::caption::WHISKERS;
use crate::report::figure::{Figure, MAX_BARS, MAX_SERIES, Mark, Panel, Shape};
use crate::report::settings::distinct;
use crate::statistics::Estimate;

/// The ladder's eight matrices, and a few more.
pub const MAX_PANELS: usize = 12;

/// A whisker that reaches this many times its bar would squeeze all other bars.
const WIDEST_WHISKER: f64 = 2.0;

pub struct Bar {
    pub panel: String,
    pub category: String,
    pub series: String,
    pub value: Estimate,
}

pub struct Caption {
    pub name: String,
    pub title: String,
    pub notes: Vec<String>,
    pub category_label: &'static str,
    pub value_label: &'static str,
}

/// A bar for each series in each category. None without bars.
pub fn side_by_side(caption: Caption, bars: &[Bar]) -> Option<Figure> {
    let mut figure = place(caption, bars, |categories| Shape::Bars { categories })?;
    for mark in figure.panels.iter_mut().flat_map(|panel| &mut panel.marks) {
        if mark.y.ends().1 > WIDEST_WHISKER * mark.y.value {
            (mark.y.interval, mark.noise_limited) = (None, true);
        }
    }
    if figure.marks().any(|mark| mark.noise_limited) {
        figure
            .notes
            .push(format!("Hollow: so unsteady that the interval passes {WIDEST_WHISKER} times the bar."));
    }
    Some(figure)
}

/// One bar in each category, on an axis that stays linear however slow the slowest is.
pub fn single(caption: Caption, bars: &[Bar]) -> Option<Figure> {
    let mut figure = place(caption, bars, |categories| Shape::Stacks { categories })?;
    figure.panels.iter_mut().for_each(|panel| panel.totals = panel.marks.clone());
    Some(figure)
}

/// Names take their places in order of first appearance.
fn place(caption: Caption, bars: &[Bar], shape: fn(Vec<String>) -> Shape) -> Option<Figure> {
    let Caption { name, title, mut notes, category_label, value_label } = caption;
    let mut names = |name: fn(&Bar) -> &String, limit: usize, noun: &str| {
        let all = distinct(bars.iter().map(name));
        notes.extend((all.len() > limit).then(|| format!("Only the first {limit} of {} {noun}.", all.len())));
        all.into_iter().take(limit).cloned().collect::<Vec<_>>()
    };
    let titles = names(|bar| &bar.panel, MAX_PANELS, "panels");
    let categories = names(|bar| &bar.category, MAX_BARS, "groups of bars");
    let legend = names(|bar| &bar.series, MAX_SERIES, "series");
    let mark = |(point, bar): (usize, &Bar)| {
        let x = Estimate::exact(categories.iter().position(|name| *name == bar.category)? as f64);
        let series = legend.iter().position(|name| *name == bar.series)?;
        Some(Mark { point, series, x, y: bar.value, noise_limited: false })
    };
    let panel = |title: &String| {
        let marks = bars.iter().filter(|bar| bar.panel == *title).enumerate().filter_map(mark).collect();
        // Spaces let a long spec wrap.
        Panel { title: title.replace(',', ", "), marks, ..Panel::default() }
    };
    let panels = titles.iter().map(panel).collect();

    let (labels, keys): (Vec<String>, Vec<Option<String>>) =
        categories.iter().map(|name| without_keys(name)).unzip();
    let keys = distinct(keys.into_iter().flatten());
    notes.extend((!keys.is_empty()).then(|| format!("Settings in order: {}.", keys.join("; "))));
    notes.push(WHISKERS.to_owned());
    let (x_label, y_label) = (category_label.to_owned(), value_label.to_owned());
    (!bars.is_empty()).then(|| Figure {
        name,
        title,
        notes,
        x_label,
        y_label,
        shape: shape(labels),
        legend,
        panels,
    })
}

/// A whole spec is too long for an axis, so it becomes "uniform 4M, 17" and "uniform rows, per_row".
fn without_keys(name: &str) -> (String, Option<String>) {
    let Some((family, settings)) = name.split_once(':').filter(|_| Generator::is_meant_by(name)) else {
        return (name.to_owned(), None);
    };
    let (keys, values): (Vec<&str>, Vec<&str>) =
        settings.split(',').filter_map(|setting| setting.split_once('=')).unzip();
    (format!("{family} {}", values.join(", ")), Some(format!("{family} {}", keys.join(", "))))
}
