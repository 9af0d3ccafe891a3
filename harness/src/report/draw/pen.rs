//! Text, lines and markers in the charts' style. Lengths are pixels of the PNG, which prints at 300 dpi.

use std::f64::consts::TAU;

use miette::{Result, miette};
use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::glyphs::{self, width_of};
use crate::report::figure::MAX_SERIES;
use crate::report::text;

pub type Place = (i32, i32);

pub const TITLE_SIZE: i32 = 48;
pub const LABEL_SIZE: i32 = 40;
pub const NOTE_SIZE: i32 = 32;
pub const MARKER_RADIUS: i32 = 12;
pub const INK: RGBColor = RGBColor(30, 30, 30);
pub const FAINT_INK: RGBColor = RGBColor(90, 90, 90);
pub const GRID: RGBColor = RGBColor(226, 226, 226);

/// Okabe and Ito's colours, which readers with any common colour blindness tell apart. Grey stands in for
/// their black, which would hide whiskers.
pub const PALETTE: [RGBColor; MAX_SERIES] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(230, 159, 0),
    RGBColor(204, 121, 167),
    RGBColor(86, 180, 233),
    RGBColor(240, 228, 66),
    RGBColor(140, 140, 140),
];

/// Each series' marker, for print without colour: corners, the first one's direction in turns, and size.
const MARKERS: [(u32, f64, f64); MAX_SERIES] = [
    (16, 0.0, 1.0),
    (4, 0.125, 1.25),
    (3, 0.0, 1.35),
    (4, 0.0, 1.3),
    (3, 0.5, 1.35),
    (5, 0.0, 1.15),
    (3, 0.25, 1.35),
    (3, 0.75, 1.35),
];

/// What an SVG asks its viewer for. Layout measures the first, which is the widest.
const FAMILIES: &str = "DejaVu Sans, Arial, sans-serif";

#[derive(Clone, Copy)]
pub struct Lettering {
    pub size: i32,
    pub color: RGBColor,
    /// Whether it reads from bottom to top.
    pub is_turned: bool,
}

pub fn font(size: i32) -> Lettering {
    Lettering { size, color: INK, is_turned: false }
}

/// The text, shortened until it fits.
pub fn fitted(full: &str, size: i32, width: i32) -> String {
    let mut candidates = (1..=full.chars().count().min(200)).rev().map(|limit| text::shortened(full, limit));
    candidates.find(|candidate| width_of(candidate, size) <= width).unwrap_or_default()
}

/// The text, broken at spaces into lines that fit.
pub fn wrapped(full: &str, size: i32, width: i32) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    // "key = value" stays on one line.
    for word in full.replace(" = ", "\u{a0}=\u{a0}").split(' ').filter(|word| !word.is_empty()) {
        let word = fitted(&word.replace('\u{a0}', " "), size, width);
        match lines.last_mut() {
            Some(line) if width_of(&format!("{line} {word}"), size) <= width => {
                *line = format!("{line} {word}")
            }
            _ => lines.push(word),
        }
    }
    lines
}

pub fn checked<T>(result: Result<T, impl std::fmt::Display>) -> Result<T> {
    result.map_err(|error| miette!("{error}"))
}

/// Draws on the whole figure.
pub struct Pen<Backend: DrawingBackend> {
    pub area: DrawingArea<Backend, Shift>,
    pub is_bitmap: bool,
}

impl<Backend: DrawingBackend> Pen<Backend> {
    /// Writes text so that the middle of its `side` is at `place`.
    pub fn text(&self, text: &str, place: Place, lettering: Lettering, side: HPos) -> Result<()> {
        let Lettering { size, color, is_turned } = lettering;
        let turn = if is_turned { FontTransform::Rotate270 } else { FontTransform::None };
        if !self.is_bitmap {
            let style = (FAMILIES, size).into_font().transform(turn).color(&color);
            return checked(self.area.draw_text(text, &style.pos(Pos::new(side, VPos::Center)), place));
        }
        let start = match side {
            HPos::Left => 0,
            HPos::Center => -width_of(text, size) / 2,
            HPos::Right => -width_of(text, size),
        };
        glyphs::coverage(text, size).into_iter().try_for_each(|((x, y), share)| {
            let (x, y) = turn.transform(start + x, y);
            checked(self.area.draw_pixel((place.0 + x, place.1 + y), &color.mix(share.into())))
        })
    }

    /// Segment by segment, since Plotters' joins spike at sharp corners.
    pub fn line(&self, places: &[Place], color: RGBColor, width: u32) -> Result<()> {
        let mut segments = places.windows(2).filter(|pair| pair[0] != pair[1]);
        segments
            .try_for_each(|pair| checked(self.area.draw(&PathElement::new(pair, color.stroke_width(width)))))
    }

    pub fn block(&self, corners: [Place; 2], color: RGBColor) -> Result<()> {
        checked(self.area.draw(&Rectangle::new(corners, color.filled())))
    }

    pub fn dot(&self, place: Place, radius: i32, color: RGBColor) -> Result<()> {
        checked(self.area.draw(&Circle::new(place, radius, color.filled())))
    }

    pub fn marker(&self, (x, y): Place, series: usize, radius: i32, is_hollow: bool) -> Result<()> {
        let (corners, turn, size) = MARKERS[series];
        let shape = |radius: f64, color: RGBColor| {
            if corners > 8 {
                return self.dot((x, y), radius.round() as i32, color);
            }
            let corner = |index| {
                let (sine, cosine) = (TAU * (turn + f64::from(index) / f64::from(corners))).sin_cos();
                (x + (radius * size * sine).round() as i32, y - (radius * size * cosine).round() as i32)
            };
            checked(
                self.area.draw(&Polygon::new((0..corners).map(corner).collect::<Vec<_>>(), color.filled())),
            )
        };
        shape(f64::from(radius), PALETTE[series])?;
        if is_hollow { shape(0.62 * f64::from(radius), WHITE) } else { Ok(()) }
    }

    /// A horizontal or vertical interval, with a cap at each end.
    pub fn whisker(&self, from: Place, to: Place, color: RGBColor, marker_radius: i32) -> Result<()> {
        // A shorter one would only deform its marker.
        if (to.0 - from.0).abs().max((to.1 - from.1).abs()) <= 2 * marker_radius + 4 {
            return Ok(());
        }
        let (across_x, across_y) = if from.0 == to.0 { (9, 0) } else { (0, 9) };
        let cap = |(x, y): Place| [(x - across_x, y - across_y), (x + across_x, y + across_y)];
        [[from, to], cap(from), cap(to)].iter().try_for_each(|line| self.line(line, color, 3))
    }
}
