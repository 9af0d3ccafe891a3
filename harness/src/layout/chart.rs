//! `[[chart]]`: a chart that the file declares, in the terms of the report's own.

use gibench_kernels::parameter::Values;
use gibench_scenes::toml_file::{Error, Node};

use super::column::{self, Column};
use super::{Heading, each_of, filter, optional_text, words};
use crate::outcome::{Outcome, Status};
use crate::plan::Point;
use crate::report::chart::{Chart, Kind};
use crate::report::figure::{Figure, Mark, Shape};
use crate::report::{fill, history, summary};

/// As `x`: every frame up to the scored one.
const FRAME: &str = "frame";
const BY_FRAME: [&str; 2] = ["gi_error", "gi_ms"];
const BY_PASS: [&str; 2] = ["gi_ms", "init_ms"];

#[derive(Debug)]
pub struct DeclaredChart {
    pub heading: Heading,
    /// Without its name and filter.
    chart: Chart,
    x_label: Option<String>,
    y_label: Option<String>,
}

impl DeclaredChart {
    pub fn read((node, number): (&Node, u32)) -> Result<Self, Error> {
        let keys = ["x", "y", "series", "panel", "passes", "x_label", "y_label"];
        let heading = Heading::read(node, "chart", number, &keys)?;
        let (x_node, y_node) = (node.require("x")?, node.require("y")?);
        let y = column::read_result(y_node)?;
        let x =
            if x_node.text()? == FRAME { Column::Setting(FRAME.to_owned()) } else { Column::read(x_node)? };
        let is_stacked = node.get("passes").map_or(Ok(false), Node::flag)?;
        let kind = match &x {
            Column::Setting(key) if key != FRAME && is_stacked => Kind::Passes,
            _ if is_stacked => return Err(x_node.place.error("with `passes`, `x` must be a setting")),
            Column::Setting(_) => Kind::Sweep,
            Column::Result(_) => Kind::TradeOff,
        };
        if is_stacked {
            y_node.choice(&BY_PASS)?;
        } else if x.name() == FRAME {
            y_node.choice(&BY_FRAME)?;
            if let Some(extra) = node.get("series").or(node.get("panel")) {
                return Err(extra
                    .place
                    .error("against the frame, each point is a series and each scene a panel"));
            }
        }
        let (series, panel) =
            (each_of(node, "series", filter::setting)?, each_of(node, "panel", filter::setting)?);
        let (name, x, filter) = (String::new(), x.name().clone(), Default::default());
        Ok(Self {
            heading,
            chart: Chart { name, kind, x, y, series, panel, filter },
            x_label: optional_text(node, "x_label")?,
            y_label: optional_text(node, "y_label")?,
        })
    }

    /// Refuses points of which one mark would stand for several.
    pub fn check(&self, points: &[Point]) -> Result<(), Error> {
        let (chart, place) = (&self.chart, &self.heading.place);
        let points = self.heading.filter.select(points, place)?;
        let mut keys = [chart.series.clone(), chart.panel.clone()].concat();
        keys.extend((chart.kind != Kind::TradeOff && chart.x != FRAME).then(|| chart.x.clone()));
        filter::check_present(&points, &keys, place)?;
        let mut differences =
            filter::by_keys(&points, &chart.panel).into_iter().flat_map(|it| filter::differences(&it));
        let crowded = filter::by_keys(&points, &keys).into_iter().find(|points| points.len() > 1);
        let problem = match chart.kind {
            _ if chart.x == FRAME => (filter::differences(&points).contains(&"method".to_owned()))
                .then(|| "a chart against the frame shows one method".to_owned()),
            // Errors of different pictures cannot share a Pareto front.
            Kind::TradeOff => (differences.find(|key| crate::subject::describes_target(key)))
                .map(|key| format!("the points of one panel differ in {key}")),
            _ => crowded.map(|points| filter::crowding(&points, "one mark")),
        };
        let help = "make that a series, a panel or a filter";
        problem.map_or(Ok(()), |problem| Err(place.error(problem).with_help(help)))
    }

    /// `outcome` has the rows of `points`.
    pub fn figure(&self, name: String, points: &[Point], outcome: &Outcome) -> miette::Result<Figure> {
        self.check(points)?;
        let mut outcome = outcome.clone();
        outcome.rows.retain(|row| row.status == Status::Ok && self.heading.filter.admits(&row.parameters));
        // A preset stands for the values that it fills, which would otherwise all be listed.
        let placed =
            [&self.chart.series[..], &self.chart.panel, std::slice::from_ref(&self.chart.x)].concat();
        let rows = &outcome.rows;
        let needed = |key: &String| {
            rows.iter()
                .any(|row| row.parameters.contains_key(key) && !words::is_implied(&row.parameters, key))
        };
        outcome.parameters.retain(|key| placed.contains(key) || needed(key));
        let figure = if self.chart.x == FRAME {
            let label = crate::report::columns::label(&self.chart.y);
            let figures = history::figures(&summary::sweeps(&outcome), &outcome);
            figures.into_iter().find(|figure| figure.y_label == label)
        } else {
            fill::figure(&self.chart, &outcome)?
        };
        let Chart { x, y, .. } = &self.chart;
        let mut figure =
            figure.ok_or_else(|| self.heading.place.error(format!("no finished point has {y} and {x}")))?;
        if self.chart.x != FRAME {
            self.shorten_names(&mut figure, &outcome);
        }

        // The report states only settings that vary in a run, and a figure's preset seldom does.
        let all: Vec<&Values> = outcome.rows.iter().map(|row| &row.parameters).collect();
        let mut unsaid = words::shared_keys(&all);
        unsaid.retain(|key| !placed.iter().any(|placed| placed == key));
        unsaid.retain(|key| {
            *key != "method" && !figure.notes.iter().any(|note| note.contains(&format!(" {key} = ")))
        });
        if let Some(rest) = figure.notes.first().and_then(|note| note.strip_prefix("At ")) {
            let pairs = words::pairs(all[0], &unsaid).into_iter().chain([rest.to_owned()]);
            figure.notes[0] = format!("At {}", pairs.collect::<Vec<_>>().join(", "));
        }
        Ok(Figure {
            name,
            title: self.heading.title.clone().unwrap_or(figure.title.clone()),
            x_label: self.x_label.clone().unwrap_or(figure.x_label.clone()),
            y_label: self.y_label.clone().unwrap_or(figure.y_label.clone()),
            ..figure
        })
    }

    pub fn shows_times(&self) -> bool {
        column::any_timing([&self.chart.x, &self.chart.y])
    }

    /// Leaves out of the legend and the panels' titles the settings that a method lacks.
    fn shorten_names(&self, figure: &mut Figure, outcome: &Outcome) {
        let name = |mark: Option<&Mark>, keys: &[String]| {
            Some(words::describe(&column::row_of(outcome, mark?.point)?.parameters, keys))
        };
        if !matches!(figure.shape, Shape::Stacks { .. }) {
            for series in 0..figure.legend.len() {
                let short = name(figure.marks().find(|mark| mark.series == series), &self.chart.series);
                short
                    .into_iter()
                    .filter(|name| !name.is_empty())
                    .for_each(|name| figure.legend[series] = name);
            }
        }
        for panel in &mut figure.panels {
            panel.title = name(panel.marks.first(), &self.chart.panel).unwrap_or_default();
        }
    }
}
