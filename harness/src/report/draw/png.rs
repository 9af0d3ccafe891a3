//! A drawing as PNG, with smooth edges.

use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ExtendedColorType, ImageEncoder};
use miette::{IntoDiagnostic, Result, miette};
use tiny_skia::{FillRule, LineJoin, Paint, Path, PathBuilder, Pixmap, Stroke, Transform};

use super::drawing::{Color, Drawing, Item, Label};
use super::glyphs;

pub fn encode(drawing: &Drawing) -> Result<Vec<u8>> {
    let (width, height) = (drawing.size.0 as u32, drawing.size.1 as u32);
    let mut pixmap = Pixmap::new(width, height).ok_or_else(|| miette!("it is {width} by {height} pixels"))?;
    pixmap.data_mut().fill(u8::MAX);
    for item in &drawing.items {
        draw(&mut pixmap, item);
    }
    // Some journals refuse an alpha channel.
    let opaque: Vec<[u8; 3]> =
        pixmap.data().as_chunks().0.iter().map(|&[red, green, blue, _]| [red, green, blue]).collect();
    let mut png = Vec::new();
    PngEncoder::new_with_quality(&mut png, CompressionType::Level(3), FilterType::Up)
        .write_image(opaque.as_flattened(), width, height, ExtendedColorType::Rgb8)
        .into_diagnostic()?;
    Ok(png)
}

/// None for a shape without extent.
fn draw(pixmap: &mut Pixmap, item: &Item) -> Option<()> {
    let paint = |&[red, green, blue]: &Color| {
        let mut paint = Paint::default();
        paint.set_color_rgba8(red, green, blue, u8::MAX);
        paint
    };
    let mut fill = |path: Path, color| {
        pixmap.fill_path(&path, &paint(color), FillRule::Winding, Transform::identity(), None)
    };
    match item {
        Item::Polygon { corners, color } => fill(through(corners)?, color),
        Item::Disc { middle: (x, y), radius, color } => {
            fill(PathBuilder::from_circle(*x, *y, *radius)?, color)
        }
        Item::Line { places, color, width } => {
            let stroke = Stroke { width: *width, line_join: LineJoin::Round, ..Stroke::default() };
            pixmap.stroke_path(&through(places)?, &paint(color), &stroke, Transform::identity(), None);
        }
        Item::Text(label) => write(pixmap, label),
    }
    Some(())
}

fn through(places: &[(f32, f32)]) -> Option<Path> {
    let (&(x, y), rest) = places.split_first()?;
    let mut path = PathBuilder::new();
    path.move_to(x, y);
    rest.iter().for_each(|&(x, y)| path.line_to(x, y));
    path.finish()
}

fn write(pixmap: &mut Pixmap, label: &Label) {
    let (width, height) = (pixmap.width() as i32, pixmap.height() as i32);
    let (pixels, start) = (pixmap.data_mut().as_chunks_mut::<4>().0, label.start());
    for ((along, down), share) in glyphs::coverage(&label.text, label.lettering.size) {
        // A pixel is named by its top left corner, which after a turn is the one further along.
        let (x, y) = label.place_of((start + along + i32::from(label.lettering.is_turned), down));
        if (0..width).contains(&x) && (0..height).contains(&y) {
            for (channel, ink) in pixels[(y * width + x) as usize].iter_mut().zip(label.lettering.color) {
                *channel = (f32::from(*channel) * (1.0 - share) + f32::from(ink) * share + 0.5) as u8;
            }
        }
    }
}
