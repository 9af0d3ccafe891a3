//! Fills a chart with a run's numbers. Every mark is one point: nothing is averaged.

use std::collections::HashMap;

use miette::{Result, bail};

use super::chart::{Chart, Kind};
use super::columns;
use super::figure::{Figure, MAX_BARS, MAX_PANELS, MAX_SERIES, Mark, Panel, Shape, pareto_front};
use super::{caption, settings};
use crate::outcome::{Outcome, Row, Stage};
use crate::statistics::Estimate;

/// Rows sorted into a bounded number of groups.
struct Groups<'a> {
    /// One row of each group.
    examples: Vec<&'a Row>,
    /// Each point's group.
    places: HashMap<usize, usize>,
}

impl<'a> Groups<'a> {
    /// Removes the rows that do not fit, and says so in `notes`.
    fn new(rows: &mut Vec<&'a Row>, keys: &[String], limit: usize, notes: &mut Vec<String>) -> Self {
        let mut groups = settings::by_keys(rows, keys);
        if groups.len() > limit {
            notes.push(format!("Only {limit} of the {} values of {}.", groups.len(), keys.join(", ")));
            groups = settings::spread(&groups, limit);
        }
        let places = groups
            .iter()
            .enumerate()
            .flat_map(|(place, rows)| rows.iter().map(move |row| (row.point, place)));
        let places: HashMap<usize, usize> = places.collect();
        rows.retain(|row| places.contains_key(&row.point));
        Self { examples: groups.iter().map(|rows| rows[0]).collect(), places }
    }

    fn names(&self, keys: &[String]) -> Vec<String> {
        let name = |row: &&Row| match keys {
            [key] if key == "method" => settings::show(row, key),
            _ => settings::describe(row, keys),
        };
        self.examples.iter().map(name).collect()
    }
}

/// None if no point has the chart's numbers. An error if a mark would stand for several points.
pub fn figure(chart: &Chart, outcome: &Outcome) -> Result<Option<Figure>> {
    let mut rows = settings::ok_rows(outcome);
    rows.retain(|row| chart.admits(row) && columns::estimate(row, &chart.y).is_some());
    match chart.kind {
        Kind::Sweep => {}
        Kind::Passes => rows.retain(|row| row.passes.iter().any(|pass| pass.stage == stage(chart))),
        Kind::TradeOff => rows.retain(|row| columns::estimate(row, &chart.x).is_some()),
    }
    if rows.is_empty() {
        return Ok(None);
    }

    // A stack's colours are its passes, so its series get bars of their own.
    let x_key = std::slice::from_ref(&chart.x);
    let (bar_keys, series_keys) = match chart.kind {
        Kind::Passes => ([x_key, &chart.series].concat(), &[][..]),
        _ => (x_key.to_vec(), &chart.series[..]),
    };
    let mut omissions = Vec::new();
    let panels = Groups::new(&mut rows, &chart.panel, MAX_PANELS, &mut omissions);
    let series = Groups::new(&mut rows, series_keys, MAX_SERIES, &mut omissions);
    let is_numeric = rows.iter().all(|row| settings::number(row, &chart.x).is_some());
    let has_bars = chart.kind == Kind::Passes || chart.kind == Kind::Sweep && !is_numeric;
    let bars = has_bars.then(|| Groups::new(&mut rows, &bar_keys, MAX_BARS, &mut omissions));
    if chart.kind != Kind::TradeOff {
        refuse_pooling(chart, &rows)?;
    }

    let mark = |row: &Row| {
        let x = match (&bars, chart.kind) {
            (Some(bars), _) => Estimate::exact(bars.places[&row.point] as f64),
            (None, Kind::TradeOff) => columns::shown(row, &chart.x)?,
            (None, _) => Estimate::exact(settings::number(row, &chart.x)?),
        };
        let (y, noise_limited) = (columns::shown(row, &chart.y)?, columns::is_marked(row, &chart.y));
        Some(Mark { point: row.point, series: series.places[&row.point], x, y, noise_limited })
    };
    let legend = match chart.kind {
        Kind::Passes => pass_names(&rows, stage(chart)),
        _ if series_keys.is_empty() => Vec::new(),
        _ => series.names(series_keys),
    };
    let titled = |title| Panel { title, ..Panel::default() };
    let mut filled: Vec<Panel> = panels.names(&chart.panel).into_iter().map(titled).collect();
    for (row, mark) in rows.iter().filter_map(|row| Some((row, mark(row)?))) {
        let panel = &mut filled[panels.places[&row.point]];
        if chart.kind == Kind::Passes {
            panel.marks.extend(stack(row, mark, stage(chart), &legend));
            panel.totals.push(mark);
        } else {
            panel.marks.push(mark);
        }
    }
    if chart.kind == Kind::TradeOff {
        filled.iter_mut().for_each(|panel| panel.front = pareto_front(&panel.marks));
    }

    let category =
        |row: &&Row| bar_keys.iter().map(|key| settings::show(row, key)).collect::<Vec<_>>().join(", ");
    let categories = bars.map(|bars| bars.examples.iter().map(category).collect());
    Ok(Some(Figure {
        name: chart.name.clone(),
        title: caption::title(chart, &rows),
        notes: [caption::notes(chart, &rows, outcome), omissions].concat(),
        x_label: columns::label(&bar_keys.join(", ")),
        y_label: columns::label(&chart.y),
        shape: match (chart.kind, categories) {
            (Kind::Passes, Some(categories)) => Shape::Stacks { categories },
            (_, Some(categories)) => Shape::Bars { categories },
            (Kind::TradeOff, None) => Shape::TradeOff,
            (_, None) => Shape::Lines,
        },
        legend,
        panels: filled,
    }))
}

fn refuse_pooling(chart: &Chart, rows: &[&Row]) -> Result<()> {
    let keys = [std::slice::from_ref(&chart.x), &chart.series, &chart.panel].concat();
    if let Some(shared) = settings::by_keys(rows, &keys).iter().find(|rows| rows.len() > 1) {
        bail!(
            help = "make the settings in which they differ a series, a panel or a filter",
            "the chart {} would draw points {} and {} as one",
            chart.name,
            shared[0].point,
            shared[1].point
        );
    }
    Ok(())
}

fn stage(chart: &Chart) -> Stage {
    if chart.y == "init_ms" { Stage::Init } else { Stage::Gi }
}

/// The passes in the order that they run. If colours run out, the shortest share the last one.
fn pass_names(rows: &[&Row], stage: Stage) -> Vec<String> {
    let passes = rows.iter().flat_map(|row| &row.passes).filter(|pass| pass.stage == stage);
    let groups = settings::grouped(passes, |pass| &pass.pass);
    let total_ms = |place: usize| groups[place].iter().map(|pass| pass.median_ms).sum::<f64>();
    let mut places: Vec<usize> = (0..groups.len()).collect();
    let mut rest = None;
    if places.len() > MAX_SERIES {
        places.sort_by(|&a, &b| total_ms(b).total_cmp(&total_ms(a)));
        rest = Some(format!("{} other passes", places.split_off(MAX_SERIES - 1).len()));
        places.sort_unstable();
    }
    places.into_iter().map(|place| groups[place][0].pass.clone()).chain(rest).collect()
}

fn stack(row: &Row, total: Mark, stage: Stage, names: &[String]) -> Vec<Mark> {
    let mut times_ms = vec![0.0; names.len()];
    for pass in row.passes.iter().filter(|pass| pass.stage == stage) {
        times_ms[names.iter().position(|name| *name == pass.pass).unwrap_or(names.len() - 1)] +=
            pass.median_ms;
    }
    let part = |(series, time_ms)| Mark { series, y: Estimate::exact(time_ms), ..total };
    times_ms.into_iter().enumerate().map(part).collect()
}
