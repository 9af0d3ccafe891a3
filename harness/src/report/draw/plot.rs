//! A drawing as SVG and as PNG, by Plotters. The SVG's text stays text, so that it can be searched and edited.

use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ExtendedColorType, ImageEncoder};
use miette::{IntoDiagnostic, Result, miette};
use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::drawing::{self, Drawing, Item, Label, Place, Side};
use super::glyphs;

/// What an SVG asks its viewer for. Layout measures the first, which is the widest.
const FAMILIES: &str = "DejaVu Sans, Arial, sans-serif";

type Area<Backend> = DrawingArea<Backend, Shift>;
type Drawn<Backend> = Result<(), DrawingAreaErrorKind<<Backend as DrawingBackend>::ErrorType>>;

pub fn svg(drawing: &Drawing) -> Result<String> {
    let mut text = String::new();
    draw(SVGBackend::with_string(&mut text, size_of(drawing)), drawing, name_text)?;
    Ok(text)
}

pub fn png(drawing: &Drawing) -> Result<Vec<u8>> {
    let (width, height) = size_of(drawing);
    let mut pixels = vec![0; 3 * width as usize * height as usize];
    draw(BitMapBackend::with_buffer(&mut pixels, (width, height)), drawing, paint_text)?;
    let mut png = Vec::new();
    PngEncoder::new_with_quality(&mut png, CompressionType::Level(3), FilterType::Up)
        .write_image(&pixels, width, height, ExtendedColorType::Rgb8)
        .into_diagnostic()?;
    Ok(png)
}

fn size_of(drawing: &Drawing) -> (u32, u32) {
    (drawing.size.0 as u32, drawing.size.1 as u32)
}

fn ink([red, green, blue]: drawing::Color) -> RGBColor {
    RGBColor(red, green, blue)
}

fn rounded(&(x, y): &(f32, f32)) -> Place {
    (x.round() as i32, y.round() as i32)
}

fn draw<Backend: DrawingBackend>(
    backend: Backend,
    drawing: &Drawing,
    write: fn(&Area<Backend>, &Label) -> Drawn<Backend>,
) -> Result<()> {
    let area = backend.into_drawing_area();
    let draw_item = |item: &Item| match item {
        // Segment by segment, since Plotters' joins spike at sharp corners.
        Item::Line { places, color, width } => places
            .windows(2)
            .map(|pair| [rounded(&pair[0]), rounded(&pair[1])])
            .filter(|[from, to]| from != to)
            .try_for_each(|ends| area.draw(&PathElement::new(ends, ink(*color).stroke_width(*width as u32)))),
        Item::Polygon { corners, color } => {
            area.draw(&Polygon::new(Vec::from_iter(corners.iter().map(rounded)), ink(*color).filled()))
        }
        Item::Disc { middle, radius, color } => {
            area.draw(&Circle::new(rounded(middle), radius.round() as i32, ink(*color).filled()))
        }
        Item::Text(label) => write(&area, label),
    };
    area.fill(&WHITE)
        .and_then(|()| drawing.items.iter().try_for_each(draw_item))
        .and_then(|()| area.present())
        .map_err(|error| miette!("{error}"))
}

fn name_text<Backend: DrawingBackend>(area: &Area<Backend>, label: &Label) -> Drawn<Backend> {
    let turn = if label.lettering.is_turned { FontTransform::Rotate270 } else { FontTransform::None };
    let side = match label.side {
        Side::Left => HPos::Left,
        Side::Middle => HPos::Center,
        Side::Right => HPos::Right,
    };
    let style =
        (FAMILIES, label.lettering.size).into_font().transform(turn).color(&ink(label.lettering.color));
    area.draw_text(&label.text, &style.pos(Pos::new(side, VPos::Center)), label.place)
}

/// With the embedded font, so that a PNG is the same on every machine.
fn paint_text<Backend: DrawingBackend>(area: &Area<Backend>, label: &Label) -> Drawn<Backend> {
    // A pixel is named by its top left corner, which after a turn is the one further along.
    let start = label.start() + i32::from(label.lettering.is_turned);
    glyphs::coverage(&label.text, label.lettering.size).into_iter().try_for_each(|((along, down), share)| {
        area.draw_pixel(label.place_of((start + along, down)), &ink(label.lettering.color).mix(share.into()))
    })
}
