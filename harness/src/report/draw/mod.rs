//! Draws a figure with Plotters: title, legend, panels and notes, from top to bottom.

mod axes;
mod glyphs;
mod marks;
mod pen;
mod scale;

use image::ImageEncoder;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use miette::{IntoDiagnostic, Result};
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use self::axes::Axes;
use self::glyphs::width_of;
use self::pen::{
    FAINT_INK, LABEL_SIZE, Lettering, MARKER_RADIUS, NOTE_SIZE, PALETTE, Pen, Place, TITLE_SIZE, checked,
    font,
};
use super::figure::{Figure, Shape};

const WIDTH: i32 = 1800;
const MARGIN: i32 = 30;
const TEXT_WIDTH: i32 = WIDTH - 2 * MARGIN;
const TITLE_LINE: i32 = 58;
const LEGEND_LINE: i32 = 50;
const NOTE_LINE: i32 = 38;
/// The room for a legend entry's symbol.
const SYMBOL_WIDTH: i32 = 44;

pub fn svg(figure: &Figure) -> Result<String> {
    let layout = Layout::of(figure);
    let mut svg = String::new();
    layout.draw(Pen { area: SVGBackend::with_string(&mut svg, layout.size()).into(), is_bitmap: false })?;
    Ok(svg)
}

pub fn png(figure: &Figure) -> Result<Vec<u8>> {
    let layout = Layout::of(figure);
    let (width, height) = layout.size();
    let mut pixels = vec![0; (3 * width * height) as usize];
    layout.draw(Pen {
        area: BitMapBackend::with_buffer(&mut pixels, (width, height)).into(),
        is_bitmap: true,
    })?;
    let mut png = Vec::new();
    PngEncoder::new_with_quality(&mut png, CompressionType::Level(3), FilterType::Up)
        .write_image(&pixels, width, height, image::ExtendedColorType::Rgb8)
        .into_diagnostic()?;
    Ok(png)
}

/// Every part has room of its own, so that no text covers data. The height follows from the content.
struct Layout<'a> {
    figure: &'a Figure,
    title: Vec<String>,
    legend: Vec<(Place, String)>,
    panels_top: i32,
    columns: i32,
    axes: Axes,
    notes_top: i32,
    notes: Vec<String>,
}

impl<'a> Layout<'a> {
    fn of(figure: &'a Figure) -> Self {
        let title = pen::wrapped(&figure.title, TITLE_SIZE, TEXT_WIDTH);
        let legend_top = MARGIN + TITLE_LINE * title.len() as i32;
        let legend = flowed(&figure.legend, legend_top + LEGEND_LINE / 2 + 6);
        let panels_top = legend.last().map_or(legend_top, |((_, y), _)| y + LEGEND_LINE / 2);
        let columns = figure.panels.len().clamp(1, 2);
        let axes = Axes::of(figure, TEXT_WIDTH / columns as i32);
        let notes_top =
            panels_top + axes.size.1 * figure.panels.len().div_ceil(columns) as i32 + NOTE_LINE / 2;
        let mut notes = figure.notes.clone();
        if figure.panels.iter().any(|panel| marks::is_crowded(&panel.marks)) {
            notes.push("Crowded panels omit whiskers, and marks that others hide.".to_owned());
        }
        let notes = pen::wrapped(&notes.join(" "), NOTE_SIZE, TEXT_WIDTH);
        Self { figure, title, legend, panels_top, columns: columns as i32, axes, notes_top, notes }
    }

    fn size(&self) -> (u32, u32) {
        (WIDTH as u32, (self.notes_top + NOTE_LINE * self.notes.len() as i32 + MARGIN) as u32)
    }

    fn draw(&self, pen: Pen<impl DrawingBackend>) -> Result<()> {
        checked(pen.area.fill(&WHITE))?;
        let paragraph = |lines: &[String], top: i32, line_height: i32, lettering: Lettering| {
            let place = |index| (MARGIN, top + index * line_height + line_height / 2);
            lines
                .iter()
                .zip(0..)
                .try_for_each(|(line, index)| pen.text(line, place(index), lettering, HPos::Left))
        };
        paragraph(&self.title, MARGIN, TITLE_LINE, font(TITLE_SIZE))?;
        for (series, &((x, y), ref name)) in self.legend.iter().enumerate() {
            match self.figure.shape {
                Shape::Bars { .. } | Shape::Stacks { .. } if !self.axes.has_log_bars() => {
                    pen.block([(x + 2, y - 14), (x + 30, y + 14)], PALETTE[series])?
                }
                _ => pen.marker((x + 16, y), series, MARKER_RADIUS, false)?,
            }
            pen.text(name, (x + SYMBOL_WIDTH, y), font(LABEL_SIZE), HPos::Left)?;
        }
        for (panel, index) in self.figure.panels.iter().zip(0..) {
            let (column, row) = (index % self.columns, index / self.columns);
            let corner = (MARGIN + column * self.axes.size.0, self.panels_top + row * self.axes.size.1);
            let plot = self.axes.draw(&pen, corner, &panel.title)?;
            marks::draw(&pen, &plot, &self.figure.shape, panel)?;
        }
        paragraph(&self.notes, self.notes_top, NOTE_LINE, Lettering { color: FAINT_INK, ..font(NOTE_SIZE) })?;
        checked(pen.area.present())
    }
}

/// Places legend entries like words in a paragraph.
fn flowed(names: &[String], first_y: i32) -> Vec<(Place, String)> {
    let (mut x, mut y) = (MARGIN, first_y);
    let place = |name: &String| {
        let name = pen::fitted(name, LABEL_SIZE, TEXT_WIDTH - SYMBOL_WIDTH);
        let width = SYMBOL_WIDTH + width_of(&name, LABEL_SIZE);
        if x + width > WIDTH - MARGIN {
            (x, y) = (MARGIN, y + LEGEND_LINE);
        }
        let place = (x, y);
        x += width + SYMBOL_WIDTH;
        (place, name)
    };
    names.iter().map(place).collect()
}
