//! Text, lines and markers in the charts' style.

use std::f32::consts::TAU;

use super::drawing::{Color, Item, Label, Lettering, Place, Side};
use super::glyphs::width_of;
use crate::report::figure::MAX_SERIES;
use crate::report::text;

pub const TITLE_SIZE: i32 = 48;
pub const LABEL_SIZE: i32 = 40;
pub const NOTE_SIZE: i32 = 32;
pub const MARKER_RADIUS: i32 = 12;
pub const INK: Color = [30, 30, 30];
pub const FAINT_INK: Color = [90, 90, 90];
pub const WHITE: Color = [255; 3];
pub const GRID: Color = [226, 226, 226];

/// Okabe and Ito's colours, which readers with any common colour blindness tell apart. Grey stands in for
/// their black, which would hide whiskers.
pub const PALETTE: [Color; MAX_SERIES] = [
    [0, 114, 178],
    [213, 94, 0],
    [0, 158, 115],
    [230, 159, 0],
    [204, 121, 167],
    [86, 180, 233],
    [240, 228, 66],
    [140, 140, 140],
];

/// Each series' marker, for print without colour: corners, the first one's direction in turns, and size.
const MARKERS: [(u8, f32, f32); MAX_SERIES] = [
    (0, 0.0, 1.0),
    (4, 0.125, 1.25),
    (3, 0.0, 1.35),
    (4, 0.0, 1.3),
    (3, 0.5, 1.35),
    (5, 0.0, 1.15),
    (3, 0.25, 1.35),
    (3, 0.75, 1.35),
];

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

#[derive(Default)]
pub struct Pen {
    pub items: Vec<Item>,
}

fn exact((x, y): Place) -> (f32, f32) {
    (x as f32, y as f32)
}

impl Pen {
    pub fn text(&mut self, text: &str, place: Place, lettering: Lettering, side: Side) {
        self.items.push(Item::Text(Label { text: text.to_owned(), place, lettering, side }));
    }

    pub fn line(&mut self, places: &[Place], color: Color, width: u8) {
        if places.len() > 1 {
            let places = places.iter().copied().map(exact).collect();
            self.items.push(Item::Line { places, color, width: width.into() });
        }
    }

    pub fn block(&mut self, [from, to]: [Place; 2], color: Color) {
        let corners = [from, (to.0, from.1), to, (from.0, to.1)].map(exact).into();
        self.items.push(Item::Polygon { corners, color });
    }

    pub fn dot(&mut self, place: Place, radius: i32, color: Color) {
        self.items.push(Item::Disc { middle: exact(place), radius: radius as f32, color });
    }

    pub fn marker(&mut self, place: Place, series: usize, radius: i32, is_hollow: bool) {
        let ((x, y), (corners, turn, size)) = (exact(place), MARKERS[series]);
        let shape = |radius: f32, color| {
            let corner = |index| {
                let (sine, cosine) = (TAU * (turn + f32::from(index) / f32::from(corners))).sin_cos();
                (x + radius * size * sine, y - radius * size * cosine)
            };
            match corners {
                0 => Item::Disc { middle: (x, y), radius, color },
                _ => Item::Polygon { corners: (0..corners).map(corner).collect(), color },
            }
        };
        self.items.push(shape(radius as f32, PALETTE[series]));
        self.items.extend(is_hollow.then(|| shape(0.625 * radius as f32, WHITE)));
    }

    /// A horizontal or vertical interval, with a cap at each end.
    pub fn whisker(&mut self, from: Place, to: Place, color: Color, marker_radius: i32) {
        // A shorter one would only deform its marker.
        if (to.0 - from.0).abs().max((to.1 - from.1).abs()) <= 2 * marker_radius + 4 {
            return;
        }
        let (across_x, across_y) = if from.0 == to.0 { (9, 0) } else { (0, 9) };
        let cap = |(x, y): Place| [(x - across_x, y - across_y), (x + across_x, y + across_y)];
        [[from, to], cap(from), cap(to)].iter().for_each(|line| self.line(line, color, 3));
    }
}
