//! The data inside a panel.

use std::collections::HashSet;

use super::axes::Plot;
use super::drawing::{Place, Side};
use super::glyphs::width_of;
use super::pen::{FAINT_INK, INK, MARKER_RADIUS, NOTE_SIZE, PALETTE, Pen, WHITE, font};
use crate::report::figure::{Mark, Panel, Shape};
use crate::report::settings::grouped;
use crate::report::text;

const CROWD: usize = 400;
const CROWDED_RADIUS: i32 = 7;
/// The share of a category's height that its bars fill.
const BAR_SHARE: f64 = 0.72;

pub fn is_crowded(marks: &[Mark]) -> bool {
    marks.len() > CROWD
}

pub fn draw(pen: &mut Pen, plot: &Plot, shape: &Shape, panel: &Panel) {
    match shape {
        Shape::Lines => {
            for mut line in grouped(&panel.marks, |mark| mark.series) {
                line.sort_by(|a, b| a.x.value.total_cmp(&b.x.value));
                let mut places: Vec<Place> = line.iter().map(|mark| place(plot, mark)).collect();
                places.dedup_by_key(|place| cell(*place));
                pen.line(&places, PALETTE[line[0].series], 5);
            }
            markers(pen, plot, &panel.marks)
        }
        Shape::Ratios { guides } => {
            for (_, y) in guides.iter().map(|&guide| plot.at(0.0, guide)) {
                pen.line(&[(plot.left, y), (plot.right, y)], FAINT_INK, 2);
            }
            markers(pen, plot, &panel.marks)
        }
        Shape::TradeOff => {
            // Steps, since nothing was measured between two points of the front.
            let corners = panel.front.windows(2).flat_map(|pair| {
                let (from, to) = (place(plot, &pair[0]), place(plot, &pair[1]));
                [from, (to.0, from.1), to]
            });
            let steps: Vec<Place> = corners.collect();
            pen.line(&steps, FAINT_INK, 3);
            markers(pen, plot, &panel.marks);
            number_front(pen, plot, panel)
        }
        Shape::Bars { .. } => bars(pen, plot, &panel.marks),
        Shape::Stacks { .. } => stacks(pen, plot, panel),
    }
}

fn place(plot: &Plot, mark: &Mark) -> Place {
    plot.at(mark.x.value, mark.y.value)
}

/// Marks in one cell all but hide each other. Drawing one of them bounds an SVG's size.
fn cell((x, y): Place) -> Place {
    (x / CROWDED_RADIUS, y / CROWDED_RADIUS)
}

fn markers(pen: &mut Pen, plot: &Plot, marks: &[Mark]) {
    if is_crowded(marks) {
        let mut taken = HashSet::new();
        let visible = marks.iter().filter(|mark| taken.insert((cell(place(plot, mark)), mark.series)));
        return visible
            .for_each(|mark| pen.marker(place(plot, mark), mark.series, CROWDED_RADIUS, mark.noise_limited));
    }
    for mark in marks {
        let (at, color) = (|x, y| plot.at(x, y), PALETTE[mark.series]);
        pen.whisker(
            at(mark.x.ends().0, mark.y.value),
            at(mark.x.ends().1, mark.y.value),
            color,
            MARKER_RADIUS,
        );
        pen.whisker(
            at(mark.x.value, mark.y.ends().0),
            at(mark.x.value, mark.y.ends().1),
            color,
            MARKER_RADIUS,
        );
    }
    marks
        .iter()
        .for_each(|mark| pen.marker(place(plot, mark), mark.series, MARKER_RADIUS, mark.noise_limited))
}

/// Numbers the front's points where there is room, by choice below and left of them, where no other point can be.
fn number_front(pen: &mut Pen, plot: &Plot, panel: &Panel) {
    let &Plot { left, right, top, bottom, .. } = plot;
    let footprint = |mark: &Mark| {
        let (left, bottom) = plot.at(mark.x.ends().0, mark.y.ends().0);
        let (right, top) = plot.at(mark.x.ends().1, mark.y.ends().1);
        let reach = (MARKER_RADIUS.max((right - left) / 2), MARKER_RADIUS.max((bottom - top) / 2));
        ((left.midpoint(right), top.midpoint(bottom)), reach)
    };
    // Middles and half sizes: of each mark with its whiskers, and of the numbers so far.
    let mut taken: Vec<(Place, Place)> = panel.marks.iter().map(footprint).collect();
    for mark in &panel.front {
        let label = mark.point.to_string();
        let half = (width_of(&label, NOTE_SIZE) / 2 + 3, NOTE_SIZE / 2);
        let (x, y) = place(plot, mark);
        let (beside, beyond) = (half.0 + MARKER_RADIUS + 2, half.1 + MARKER_RADIUS + 4);
        let is_free = |&(x, y): &Place| {
            let is_clear = |&(other, reach): &(Place, Place)| {
                (other.0 - x).abs() >= reach.0 + half.0 || (other.1 - y).abs() >= reach.1 + half.1
            };
            (left + half.0..right - half.0).contains(&x)
                && (top + half.1..bottom - half.1).contains(&y)
                && taken.iter().all(is_clear)
        };
        let places = [(x - beside, y + beyond / 2), (x, y + beyond), (x + beside, y - beyond)];
        if let Some(free) = places.into_iter().find(is_free) {
            pen.text(&label, free, font(NOTE_SIZE), Side::Middle);
            taken.push((free, half));
        }
    }
}

fn bars(pen: &mut Pen, plot: &Plot, marks: &[Mark]) {
    let categories = grouped(marks, |mark| mark.x.value as usize);
    let thickness = BAR_SHARE / categories.iter().map(Vec::len).max().unwrap_or(1) as f64;
    for mut category in categories {
        category.sort_by_key(|mark| mark.series);
        for (index, mark) in category.iter().enumerate() {
            let middle = mark.x.value + thickness * (index as f64 - (category.len() - 1) as f64 / 2.0);
            let at = |value, offset: f64| plot.at(value, middle + offset * thickness);
            if plot.across.is_log {
                pen.marker(at(mark.y.value, 0.0), mark.series, MARKER_RADIUS, mark.noise_limited);
            } else {
                let [from, to] = [at(0.0, -0.46), at(mark.y.value, 0.46)];
                pen.block([from, to], PALETTE[mark.series]);
                if mark.noise_limited && to.0 - from.0 > 8 {
                    pen.block([(from.0 + 4, from.1 + 4), (to.0 - 4, to.1 - 4)], WHITE);
                }
            }
            pen.whisker(at(mark.y.ends().0, 0.0), at(mark.y.ends().1, 0.0), INK, 0);
            state_value(pen, mark, at(mark.y.ends().1.max(mark.y.value), 0.0));
        }
    }
}

fn stacks(pen: &mut Pen, plot: &Plot, panel: &Panel) {
    for stack in grouped(&panel.marks, |mark| mark.point) {
        let mut start = 0.0;
        for mark in stack.into_iter().filter(|mark| mark.y.value > 0.0) {
            let at = |value, side: f64| plot.at(value, mark.x.value + side * BAR_SHARE / 2.0);
            pen.block([at(start, -1.0), at(start + mark.y.value, 1.0)], PALETTE[mark.series]);
            start += mark.y.value;
        }
    }
    for total in &panel.totals {
        let at = |value| plot.at(value, total.x.value);
        pen.whisker(at(total.y.ends().0), at(total.y.ends().1), INK, CROWDED_RADIUS);
        pen.dot(at(total.y.value), CROWDED_RADIUS, INK);
        let parts = panel.marks.iter().filter(|mark| mark.point == total.point).map(|mark| mark.y.value);
        state_value(pen, total, at(total.y.ends().1.max(total.y.value).max(parts.sum())));
    }
}

/// Writes a bar's number beyond its end.
fn state_value(pen: &mut Pen, mark: &Mark, (x, y): Place) {
    pen.text(&text::rounded(mark.y.value), (x + MARKER_RADIUS + 6, y), font(NOTE_SIZE), Side::Left);
}
