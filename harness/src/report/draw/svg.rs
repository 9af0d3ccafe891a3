//! A drawing as SVG. Its text stays text, so that it can be searched and edited.

use super::drawing::{Color, Drawing, Item, Lettering, PIXELS_PER_INCH, Side};
use super::glyphs;

/// Layout measures the first, which is the widest.
const FAMILIES: &str = "DejaVu Sans, Arial, sans-serif";

pub fn encode(drawing: &Drawing) -> String {
    let (width, height) = drawing.size;
    let [inches_across, inches_up] = [width, height].map(|pixels| pixels as f32 / PIXELS_PER_INCH);
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{inches_across}in\" height=\"{inches_up}in\" \
         viewBox=\"0 0 {width} {height}\" font-family=\"{FAMILIES}\" stroke-linejoin=\"round\">\n\
         <title>{}</title>\n<rect width=\"{width}\" height=\"{height}\" fill=\"#fff\"/>\n{}</svg>\n",
        escaped(&drawing.title),
        drawing.items.iter().map(element).collect::<String>()
    )
}

fn element(item: &Item) -> String {
    let points = |places: &[(f32, f32)]| {
        let tenths = |length: f32| (10.0 * length).round() / 10.0;
        places.iter().map(|&(x, y)| format!("{},{}", tenths(x), tenths(y))).collect::<Vec<_>>().join(" ")
    };
    match item {
        Item::Line { places, color, width } => format!(
            "<polyline points=\"{}\" fill=\"none\" stroke=\"{}\" stroke-width=\"{width}\"/>\n",
            points(places),
            hex(*color)
        ),
        Item::Polygon { corners, color } => {
            format!("<polygon points=\"{}\" fill=\"{}\"/>\n", points(corners), hex(*color))
        }
        Item::Disc { middle: (x, y), radius, color } => {
            format!("<circle cx=\"{x}\" cy=\"{y}\" r=\"{radius}\" fill=\"{}\"/>\n", hex(*color))
        }
        Item::Text(label) => {
            let (Lettering { size, color, is_turned }, (x, y)) = (label.lettering, label.place);
            let anchor = match label.side {
                Side::Left => "",
                Side::Middle => " text-anchor=\"middle\"",
                Side::Right => " text-anchor=\"end\"",
            };
            let turn = if is_turned { format!(" transform=\"rotate(-90 {x} {y})\"") } else { String::new() };
            format!(
                "<text x=\"{x}\" y=\"{}\" font-size=\"{}\" fill=\"{}\"{anchor}{turn}>{}</text>\n",
                y + glyphs::baseline(size),
                glyphs::em(size),
                hex(color),
                escaped(&label.text)
            )
        }
    }
}

fn hex([red, green, blue]: Color) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
