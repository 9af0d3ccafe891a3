//! Which charts a run gets, from the axes that vary in it.

use std::collections::{BTreeMap, HashSet};

use super::chart::{Chart, Kind};
use super::columns::{self, ERROR, MEMORY, TIME};
use super::figure::{MAX_BARS, MAX_SERIES};
use super::settings::{self, DEVICE, Level, grouped};
use super::sweep::Sweep;
use super::{effect, text};
use crate::outcome::Row;

/// What is being rendered or multiplied. These get panels.
const SUBJECTS: [&str; 3] = ["scene", "camera", "matrix"];
/// With the subjects and the `reference.` keys, what two points must share for one to beat the other.
const CONDITIONS: [&str; 4] = ["resolution", "materials", "cache", DEVICE];

/// Every chart worth drawing, the most useful first.
pub fn charts(sweeps: &[Sweep], keys: &[&str]) -> Vec<Chart> {
    let mut ranked: Vec<(usize, Chart)> =
        trade_offs(sweeps, keys).into_iter().map(|chart| (0, chart)).collect();
    for sweep in sweeps {
        let before = ranked.len();
        let mut seen = HashSet::new();
        for axis in 0..sweep.axes.len() {
            let view = View::of(sweep, axis);
            let mut moving = [view.companions.as_slice(), &[axis]].concat();
            moving.sort_unstable();
            if seen.insert(moving) {
                ranked.extend(view.charts());
            }
        }
        if !ranked[before..].iter().any(|(_, chart)| chart.kind == Kind::Passes && chart.y == "gi_ms") {
            ranked.push((1, one_bar_of_passes(sweep)));
        }
    }
    ranked.sort_by_key(|(rank, _)| *rank);
    ranked.into_iter().map(|(_, chart)| chart).collect()
}

pub fn is_condition(key: &str) -> bool {
    SUBJECTS.contains(&key) || CONDITIONS.contains(&key) || key.starts_with("reference.")
}

/// Error against time, over all methods that have both.
fn trade_offs(sweeps: &[Sweep], keys: &[&str]) -> Vec<Chart> {
    let all: Vec<&Row> = sweeps.iter().flat_map(|sweep| sweep.rows.iter().copied()).collect();
    let trade_off = |x: &str| {
        let rows: Vec<&Row> = all.iter().copied().filter(|row| row.results.contains_key(x)).collect();
        let y = columns::first_present(&ERROR, &rows)?;
        let methods = settings::by_method(&rows);
        // More frames cost no time per frame, so they would always win. Methods may still differ in `frames`.
        let swept = |key: &str| methods.iter().any(|rows| settings::varies(rows, key));
        let splits =
            |key: &str| is_condition(key) && settings::varies(&rows, key) || key == "frames" && swept(key);
        let panel = keys.iter().copied().filter(|key| splits(key)).map(str::to_owned).collect();
        let series = match sweeps {
            [sweep] => telling_axis(sweep, y, splits).unwrap_or("method"),
            _ => "method",
        };
        let (x, y, series) = (x.to_owned(), y.to_owned(), vec![series.to_owned()]);
        Some(Chart {
            name: format!("{y}-{x}"),
            kind: Kind::TradeOff,
            x,
            y,
            series,
            panel,
            filter: BTreeMap::new(),
        })
    };
    TIME.into_iter().filter_map(trade_off).collect()
}

/// The first axis that fits as series and moves `y`.
fn telling_axis<'a>(sweep: &Sweep<'a>, y: &str, is_taken: impl Fn(&'a str) -> bool) -> Option<&'a str> {
    let fitting = sweep.axes.iter().enumerate().filter(|(_, axis)| axis.level_count() <= MAX_SERIES);
    let mut free = fitting.filter(|(_, axis)| !axis.keys.iter().any(|key| is_taken(key)));
    free.find(|(index, _)| effect::moves(sweep, &sweep.lines(*index), y)).map(|(_, axis)| axis.name())
}

fn one_bar_of_passes(sweep: &Sweep) -> Chart {
    let row = if sweep.axes.is_empty() { 0 } else { sweep.fullest_line(0)[0] };
    Chart {
        name: format!("{}-gi_ms_passes", text::slug(&sweep.method())),
        kind: Kind::Passes,
        x: "method".to_owned(),
        y: "gi_ms".to_owned(),
        series: Vec::new(),
        panel: Vec::new(),
        filter: holding(sweep, row, &[]),
    }
}

/// The filter that holds the method, and every axis but the `free` ones, as they are in `row`.
fn holding(sweep: &Sweep, row: usize, free: &[usize]) -> BTreeMap<String, Vec<Level>> {
    let held = sweep.axes.iter().enumerate().filter(|(axis, _)| !free.contains(axis));
    let keys = held.map(|(_, axis)| axis.name()).chain(["method"]);
    keys.map(|key| (key.to_owned(), vec![settings::level(sweep.rows[row], key)])).collect()
}

/// Where to stand in a sweep to look along one axis.
struct View<'a> {
    sweep: &'a Sweep<'a>,
    axis: usize,
    /// The row whose values the other axes are held at.
    anchor: usize,
    /// The axes without which this one never changes. They become series, so that no line joins across them.
    companions: Vec<usize>,
    panel: Option<usize>,
}

impl<'a> View<'a> {
    fn of(sweep: &'a Sweep, axis: usize) -> Self {
        let (anchor, companions) = match sweep.fullest_line(axis)[..] {
            [anchor, _, ..] => (anchor, Vec::new()),
            _ => sweep.companions(axis),
        };
        let view = Self { sweep, axis, anchor, companions, panel: None };
        let is_subject = |other: &usize| sweep.axes[*other].keys.iter().any(|key| SUBJECTS.contains(key));
        let panel = view.others().filter(is_subject).find(|&other| view.lines_across(other).len() > 1);
        Self { panel, ..view }
    }

    fn others(&self) -> impl Iterator<Item = usize> {
        (0..self.sweep.axes.len()).filter(|other| *other != self.axis && !self.companions.contains(other))
    }

    /// The lines along the axis at each level of `other`, the rest being held.
    fn lines_across(&self, other: usize) -> Vec<Vec<usize>> {
        let free = [self.companions.as_slice(), &[self.axis, other]].concat();
        let held = self.sweep.held(self.anchor, &free);
        let rows = (0..self.sweep.rows.len()).filter(|&row| self.sweep.held(row, &free) == held);
        let mut lines = grouped(rows, |&row| self.sweep.axes[other].levels[row]);
        lines.retain(|line| line.len() > 1);
        lines
    }

    /// Of the axes that fit as series, the one that spreads `y` most.
    fn series(&self, y: &str) -> Option<usize> {
        let spread = |other: usize| {
            let lines = self.lines_across(other);
            let bars = self.sweep.axes[other].level_count() * self.sweep.axes[self.axis].level_count();
            let is_line = settings::number(self.sweep.rows[self.anchor], self.name()).is_some();
            let fits = self.sweep.axes[other].level_count() <= MAX_SERIES && (is_line || bars <= MAX_BARS);
            let across = grouped(lines.concat(), |&row| self.sweep.axes[self.axis].levels[row]);
            let range = |rows: &Vec<usize>| {
                let values = rows.iter().filter_map(|&row| columns::estimate(self.sweep.rows[row], y));
                let values = values.map(|estimate| estimate.value);
                values.clone().fold(f64::MIN, f64::max) - values.fold(f64::MAX, f64::min)
            };
            let is_useful = fits && effect::moves(self.sweep, &across, y);
            is_useful.then(|| (other, across.iter().map(range).fold(0.0, f64::max)))
        };
        let candidates = self.others().filter(|other| Some(*other) != self.panel).filter_map(spread);
        candidates.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(other, _)| other)
    }

    fn name(&self) -> &str {
        self.sweep.axes[self.axis].name()
    }

    /// This axis's charts, each with its rank: low ones survive when a run has too many.
    fn charts(&self) -> Vec<(usize, Chart)> {
        let lines = self.sweep.lines(self.axis);
        let moves = |y| !self.companions.is_empty() || effect::moves(self.sweep, &lines, y);
        let present = |choices: &[&'static str]| columns::first_present(choices, &self.sweep.rows);
        let if_moved = |y| present(&[y]).filter(|y| moves(*y));
        let wanted = [
            (1, Kind::Sweep, present(&TIME)),
            (1, Kind::Sweep, present(&ERROR)),
            (2, Kind::Sweep, present(&MEMORY)),
            (2, Kind::Sweep, present(&["gb_per_s"])),
            (2, Kind::Passes, if_moved("gi_ms")),
            (3, Kind::Sweep, if_moved("flicker")),
            (3, Kind::Sweep, if_moved("init_ms")),
            (3, Kind::Passes, if_moved("init_ms")),
        ];
        wanted.into_iter().filter_map(|(rank, kind, y)| Some((rank, self.chart(kind, y?)))).collect()
    }

    fn chart(&self, kind: Kind, y: &str) -> Chart {
        let series = match kind {
            Kind::Sweep if self.companions.is_empty() => self.series(y).into_iter().collect(),
            _ => self.companions.clone(),
        };
        let panel = self.panel.as_slice();
        let names =
            |axes: &[usize]| axes.iter().map(|&axis| self.sweep.axes[axis].name().to_owned()).collect();
        let suffix = if kind == Kind::Passes { "_passes" } else { "" };
        Chart {
            name: format!("{}-{y}{suffix}-{}", text::slug(&self.sweep.method()), text::slug(self.name())),
            kind,
            x: self.name().to_owned(),
            y: y.to_owned(),
            series: names(&series),
            panel: names(panel),
            filter: holding(self.sweep, self.anchor, &[&series, panel, &[self.axis]].concat()),
        }
    }
}
