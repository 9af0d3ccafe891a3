//! Lays a figure out, as title, legend, panels and notes from top to bottom, and writes it in each format.

mod axes;
mod drawing;
pub mod glyphs;
mod marks;
mod pdf;
mod pen;
mod plot;
mod scale;
#[cfg(test)]
mod tests;

use miette::Result;

use self::axes::Axes;
use self::drawing::{Drawing, Lettering, Place, Side};
use self::glyphs::width_of;
pub use self::pen::wrapped;
use self::pen::{FAINT_INK, LABEL_SIZE, MARKER_RADIUS, NOTE_SIZE, PALETTE, Pen, TITLE_SIZE, font};
use super::figure::{Figure, Shape};
use super::{latex, text};

const WIDTH: i32 = 1800;
const MARGIN: i32 = 30;
const TEXT_WIDTH: i32 = WIDTH - 2 * MARGIN;
const TITLE_LINE: i32 = 58;
const LEGEND_LINE: i32 = 50;
const NOTE_LINE: i32 = 38;
/// The room for a legend entry's symbol.
const SYMBOL_WIDTH: i32 = 44;

pub const EXTENSIONS: [&str; 4] = ["svg", "png", "pdf", "tex"];

/// The figure's file for each of the [`EXTENSIONS`].
pub fn files(figure: &Figure) -> Result<[Vec<u8>; 4]> {
    let drawing = drawing(figure);
    let margins_bp = <[i32; 2]>::from(drawing.margins).map(|pixels| pixels as f32 * pdf::POINTS_PER_PIXEL);
    let tex = latex::figure(&figure.name, &figure.title, &notes(figure), margins_bp);
    Ok([plot::svg(&drawing)?.into(), plot::png(&drawing)?, pdf::encode(&drawing)?, tex.into()])
}

#[cfg(test)]
pub fn svg(figure: &Figure) -> String {
    plot::svg(&drawing(figure)).unwrap()
}

fn notes(figure: &Figure) -> String {
    let is_crowded = figure.panels.iter().any(|panel| marks::is_crowded(&panel.marks));
    let crowding = is_crowded.then_some("Crowded panels omit whiskers, and marks that others hide.");
    figure.notes.iter().map(String::as_str).chain(crowding).collect::<Vec<_>>().join(" ")
}

/// Every part has room of its own, so that no text covers data. The height follows from the content.
fn drawing(figure: &Figure) -> Drawing {
    let mut pen = Pen::default();
    let columns = figure.panels.len().clamp(1, 2);
    let axes = Axes::of(figure, TEXT_WIDTH / columns as i32);
    let legend_top = paragraph(&mut pen, &figure.title, MARGIN, TITLE_LINE, font(TITLE_SIZE));
    let has_blocks =
        matches!(figure.shape, Shape::Bars { .. } | Shape::Stacks { .. }) && !axes.has_log_bars();
    let panels_top = legend(&mut pen, &figure.legend, legend_top, has_blocks);
    for (index, panel) in figure.panels.iter().enumerate() {
        let (column, row) = ((index % columns) as i32, (index / columns) as i32);
        let corner = (MARGIN + column * axes.size.0, panels_top + row * axes.size.1);
        let plot = axes.draw(&mut pen, corner, &panel.title);
        marks::draw(&mut pen, &plot, &figure.shape, panel);
    }
    let panels_bottom = panels_top + axes.size.1 * figure.panels.len().div_ceil(columns) as i32;
    let faint = Lettering { color: FAINT_INK, ..font(NOTE_SIZE) };
    let height =
        paragraph(&mut pen, &notes(figure), panels_bottom + NOTE_LINE / 2, NOTE_LINE, faint) + MARGIN;
    Drawing {
        title: text::printable(&figure.title),
        size: (WIDTH, height),
        margins: (legend_top, height - panels_bottom),
        items: pen.items,
    }
}

/// Returns where it ends.
fn paragraph(pen: &mut Pen, words: &str, top: i32, line_height: i32, lettering: Lettering) -> i32 {
    wrapped(words, lettering.size, TEXT_WIDTH).iter().fold(top, |top, line| {
        pen.text(line, (MARGIN, top + line_height / 2), lettering, Side::Left);
        top + line_height
    })
}

/// Places the entries like words in a paragraph, and returns where they end. A long one is never cut short,
/// since it may differ from the next only there.
fn legend(pen: &mut Pen, names: &[String], top: i32, has_blocks: bool) -> i32 {
    let (mut x, mut y): Place = (MARGIN, top + LEGEND_LINE / 2 + 6);
    for (series, name) in names.iter().enumerate() {
        let lines = wrapped(name, LABEL_SIZE, TEXT_WIDTH - SYMBOL_WIDTH);
        let width = match &lines[..] {
            [] | [_] => SYMBOL_WIDTH + width_of(&lines.concat(), LABEL_SIZE),
            _ => TEXT_WIDTH,
        };
        if x + width > WIDTH - MARGIN {
            (x, y) = (MARGIN, y + LEGEND_LINE);
        }
        if has_blocks {
            pen.block([(x + 2, y - 14), (x + 30, y + 14)], PALETTE[series]);
        } else {
            pen.marker((x + 16, y), series, MARKER_RADIUS, false);
        }
        for (index, line) in lines.iter().enumerate() {
            y += if index > 0 { LEGEND_LINE } else { 0 };
            pen.text(line, (x + SYMBOL_WIDTH, y), font(LABEL_SIZE), Side::Left);
        }
        x += width + SYMBOL_WIDTH;
    }
    if names.is_empty() { top } else { y + LEGEND_LINE / 2 }
}
