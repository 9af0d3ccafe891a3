//! The frame of a panel. All panels of a figure share their scales, so that they can be compared by eye.

use super::drawing::{Lettering, Place, Side};
use super::glyphs::width_of;
use super::pen::{self, GRID, INK, LABEL_SIZE, NOTE_SIZE, Pen, font};
use super::scale::Scale;
use crate::report::figure::{Figure, Shape};
use crate::report::settings::grouped;
use crate::report::text;
use crate::statistics::Estimate;

/// Maps values to places in the figure.
pub struct Plot<'a> {
    pub across: &'a Scale,
    up: &'a Scale,
    pub left: i32,
    pub right: i32,
    pub top: i32,
    pub bottom: i32,
}

impl Plot<'_> {
    pub fn at(&self, x: f64, y: f64) -> Place {
        (self.across.map(x, (self.left, self.right)), self.up.map(y, (self.bottom, self.top)))
    }
}

/// Results that span this ratio get a logarithmic axis. Scattered points crowd sooner than lines and bars.
const LOG_RATIO: f64 = 30.0;
const SCATTER_LOG_RATIO: f64 = 10.0;

const TITLE_LINE: i32 = 46;
const TOP: i32 = 26;
const BOTTOM: i32 = 120;
const RIGHT: i32 = 44;
const TICK: i32 = 10;
/// The room beside the tick labels, for the ticks and the axis's name.
const LEFT: i32 = 86;

pub struct Axes {
    /// Of a whole panel, labels included.
    pub size: (i32, i32),
    horizontal: (Scale, String),
    vertical: (Scale, String),
    has_categories: bool,
    left: i32,
    top: i32,
}

impl Axes {
    pub fn of(figure: &Figure, width: i32) -> Self {
        let (xs, ys) = (figure.marks().map(|mark| mark.x), figure.marks().map(|mark| mark.y));
        let categories = |names: &[String]| {
            let fitted = names.iter().map(|name| pen::fitted(name, LABEL_SIZE, width * 2 / 5));
            Scale::of_categories(&fitted.collect::<Vec<_>>())
        };
        let (x, y) = match &figure.shape {
            Shape::Lines => (Scale::of_settings(xs.map(|x| x.value)), Scale::of_results(ys, LOG_RATIO)),
            Shape::TradeOff => {
                (Scale::of_results(xs, SCATTER_LOG_RATIO), Scale::of_results(ys, SCATTER_LOG_RATIO))
            }
            Shape::Ratios { guides } => {
                let ys = ys.chain(guides.iter().copied().map(Estimate::exact));
                (Scale::of_results(xs, SCATTER_LOG_RATIO), Scale::of_ratios(ys, SCATTER_LOG_RATIO))
            }
            Shape::Bars { categories: names } => (categories(names), Scale::of_results(ys, LOG_RATIO)),
            Shape::Stacks { categories: names } => {
                (categories(names), Scale::of_results(stack_ends(figure), f64::INFINITY))
            }
        };
        let bars_height = match &figure.shape {
            Shape::Bars { categories } => Some(categories.len() * (44 + 36 * figure.legend.len().max(1))),
            Shape::Stacks { categories } => Some(categories.len() * 84),
            _ => None,
        };
        let named = |scale: Scale, label: &str| {
            let label = if scale.is_log { format!("{label}, log scale") } else { label.to_owned() };
            (scale, label)
        };
        let (x, y) = (named(x, &figure.x_label), named(y, &figure.y_label));
        let (mut horizontal, vertical) = if bars_height.is_some() { (y, x) } else { (x, y) };
        let widest = vertical.0.ticks.iter().map(|(_, label)| width_of(label, LABEL_SIZE)).max();
        let left = LEFT + widest.unwrap_or(0);
        if bars_height.is_some() {
            let values = figure.marks().chain(figure.panels.iter().flat_map(|panel| &panel.totals));
            let widest = values.map(|mark| width_of(&text::rounded(mark.y.value), NOTE_SIZE)).max();
            // The scale's own padding holds the gap before the number.
            horizontal.0 =
                horizontal.0.with_room(f64::from(widest.unwrap_or(0)) / f64::from(width - left - RIGHT));
        }
        let title_lines =
            figure.panels.iter().map(|panel| title_lines(&panel.title, width - left).len()).max();
        let top = TOP + TITLE_LINE * title_lines.unwrap_or(0) as i32;
        let plot_height = bars_height.map_or(360 + width / 4, |height| height as i32);
        let plot_height = plot_height.max(width_of(&vertical.1, LABEL_SIZE).min(900));
        let size = (width, top + plot_height + BOTTOM);
        Self { size, horizontal, vertical, has_categories: bars_height.is_some(), left, top }
    }

    pub fn draw(&self, pen: &mut Pen, corner: Place, title: &str) -> Plot<'_> {
        for (line, index) in title_lines(title, self.size.0 - self.left).iter().zip(0..) {
            let place = (corner.0 + self.left, corner.1 + TOP + index * TITLE_LINE + LABEL_SIZE / 2);
            pen.text(line, place, font(LABEL_SIZE), Side::Left);
        }
        let (left, right) = (corner.0 + self.left, corner.0 + self.size.0 - RIGHT);
        let (top, bottom) = (corner.1 + self.top, corner.1 + self.size.1 - BOTTOM);
        let ((across, across_name), (up, up_name)) = (&self.horizontal, &self.vertical);
        for x in across.minor_ticks().into_iter().map(|value| across.map(value, (left, right))) {
            pen.line(&[(x, bottom), (x, bottom + TICK / 2)], INK, 2);
        }
        for y in up.minor_ticks().into_iter().map(|value| up.map(value, (bottom, top))) {
            pen.line(&[(left - TICK / 2, y), (left, y)], INK, 2);
        }
        let stride = label_stride(across, (left, right));
        for (index, (value, label)) in across.ticks.iter().enumerate() {
            let x = across.map(*value, (left, right));
            pen.line(&[(x, top), (x, bottom)], GRID, 2);
            pen.line(&[(x, bottom), (x, bottom + TICK)], INK, 2);
            if index % stride == 0 && x + width_of(label, LABEL_SIZE) / 2 <= right + RIGHT {
                pen.text(label, (x, bottom + TICK + 30), font(LABEL_SIZE), Side::Middle);
            }
        }
        for (value, label) in &up.ticks {
            let y = up.map(*value, (bottom, top));
            if !self.has_categories {
                pen.line(&[(left, y), (right, y)], GRID, 2);
            }
            pen.line(&[(left - TICK, y), (left, y)], INK, 2);
            pen.text(label, (left - 2 * TICK, y), font(LABEL_SIZE), Side::Right);
        }
        pen.line(&[(left, top), (left, bottom), (right, bottom)], INK, 2);

        let name = pen::fitted(across_name, LABEL_SIZE, right - left + 2 * RIGHT);
        pen.text(&name, (left.midpoint(right), bottom + 88), font(LABEL_SIZE), Side::Middle);
        let name = pen::fitted(up_name, LABEL_SIZE, bottom - top + TOP);
        let turned = Lettering { is_turned: true, ..font(LABEL_SIZE) };
        pen.text(&name, (corner.0 + LABEL_SIZE / 2, top.midpoint(bottom)), turned, Side::Middle);
        Plot { across, up, left, right, top, bottom }
    }

    /// On a logarithmic axis a bar's length would mean nothing, so markers stand in for bars.
    pub fn has_log_bars(&self) -> bool {
        self.has_categories && self.horizontal.0.is_log
    }
}

/// Every so many ticks get a label, so that none touches the next.
fn label_stride(scale: &Scale, ends: (i32, i32)) -> usize {
    let fits = |stride: &usize| {
        let labelled = || scale.ticks.iter().step_by(*stride);
        labelled().zip(labelled().skip(1)).all(|((a, first), (b, second))| {
            let widths = width_of(first, LABEL_SIZE) + width_of(second, LABEL_SIZE);
            scale.map(*b, ends) - scale.map(*a, ends) >= (widths + LABEL_SIZE) / 2
        })
    };
    (1..).find(fits).unwrap_or(1)
}

fn title_lines(title: &str, width: i32) -> Vec<String> {
    pen::wrapped(title, LABEL_SIZE, width)
}

fn stack_ends(figure: &Figure) -> impl Iterator<Item = Estimate> + Clone {
    let stacks = figure.panels.iter().flat_map(|panel| grouped(&panel.marks, |mark| mark.point));
    let ends = stacks.map(|stack| Estimate::exact(stack.iter().map(|mark| mark.y.value).sum()));
    let totals = figure.panels.iter().flat_map(|panel| &panel.totals).map(|total| total.y);
    ends.chain(totals).collect::<Vec<_>>().into_iter()
}
