//! A chart with its numbers filled in: all that drawing needs, and nothing about runs.

use crate::statistics::Estimate;

/// More than these cannot be read. A figure that leaves any out says so.
pub const MAX_SERIES: usize = 8;
pub const MAX_PANELS: usize = 6;
pub const MAX_BARS: usize = 24;

#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    /// Marks, joined within each series.
    Lines,
    /// Marks, and each panel's Pareto front.
    TradeOff,
    /// Marks whose y is a ratio, and horizontal guides at these values.
    Ratios { guides: Vec<f64> },
    /// For each category, one horizontal bar per series. A mark's x is its category's index.
    Bars { categories: Vec<String> },
    /// Likewise, with the series end to end.
    Stacks { categories: Vec<String> },
}

#[derive(Clone, Debug)]
pub struct Figure {
    /// The files' name, without an extension.
    pub name: String,
    pub title: String,
    /// Printed under the panels: what is held, what marks mean, what is left out.
    pub notes: Vec<String>,
    pub x_label: String,
    pub y_label: String,
    pub shape: Shape,
    /// Each series' name. Empty when there is only one and it needs none.
    pub legend: Vec<String>,
    pub panels: Vec<Panel>,
}

#[derive(Clone, Debug, Default)]
pub struct Panel {
    pub title: String,
    pub marks: Vec<Mark>,
    /// The Pareto front, from left to right.
    pub front: Vec<Mark>,
    /// Each stack's measured total.
    pub totals: Vec<Mark>,
}

#[derive(Clone, Copy, Debug)]
pub struct Mark {
    pub point: usize,
    pub series: usize,
    pub x: Estimate,
    pub y: Estimate,
    pub noise_limited: bool,
}

impl Figure {
    pub fn marks(&self) -> impl Iterator<Item = &Mark> + Clone {
        self.panels.iter().flat_map(|panel| &panel.marks)
    }
}

/// The marks that no other beats in both x and y, where less is better. It ends at the first noise-limited
/// one, since no lower error can be told from that.
pub fn pareto_front(marks: &[Mark]) -> Vec<Mark> {
    let mut sorted = marks.to_vec();
    sorted.sort_by(|a, b| a.x.value.total_cmp(&b.x.value).then(a.y.value.total_cmp(&b.y.value)));
    let mut front: Vec<Mark> = Vec::new();
    for mark in sorted {
        if front.last().is_none_or(|best| !best.noise_limited && mark.y.value < best.y.value) {
            front.push(mark);
        }
    }
    front
}
