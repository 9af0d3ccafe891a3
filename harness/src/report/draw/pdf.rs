//! A drawing as a one-page vector PDF. It embeds the glyphs that it uses, as publishers require.

use std::collections::BTreeMap;
use std::io::Write;

use ab_glyph::Font;
use flate2::Compression;
use flate2::write::ZlibEncoder;
use miette::{IntoDiagnostic, Result};
use pdf_writer::types::{CidFontType, FontFlags, LineJoinStyle, SystemInfo, UnicodeCmap};
use pdf_writer::{Content, Filter, Name, Pdf, Rect, Ref, Str, TextStr};
use subsetter::GlyphRemapper;

use super::drawing::{Color, Drawing, Item, Label, Lettering, PIXELS_PER_INCH};
use super::glyphs::{self, FONT};

pub const POINTS_PER_PIXEL: f32 = 72.0 / PIXELS_PER_INCH;
const FONT_KEY: Name = Name(b"F");
const BY_GLYPH: SystemInfo =
    SystemInfo { registry: Str(b"Adobe"), ordering: Str(b"Identity"), supplement: 0 };

pub fn encode(drawing: &Drawing) -> Result<Vec<u8>> {
    let [width, height] = <[i32; 2]>::from(drawing.size).map(|pixels| pixels as f32 * POINTS_PER_PIXEL);
    let (mut content, mut letters) = (Content::new(), Letters::default());
    content.transform([POINTS_PER_PIXEL, 0.0, 0.0, -POINTS_PER_PIXEL, 0.0, height]);
    content.set_line_join(LineJoinStyle::RoundJoin);
    for item in &drawing.items {
        draw(&mut content, item, &mut letters);
    }

    let mut pdf = Pdf::new();
    // The newest that pdfLaTeX includes without a warning.
    pdf.set_version(1, 5);
    let mut next = Ref::new(1);
    let [catalog, tree, page, stream, info] = [(); 5].map(|()| next.bump());
    let font = letters.embed(&mut pdf, &mut next)?;
    pdf.catalog(catalog).pages(tree);
    pdf.pages(tree).kids([page]).count(1);
    pdf.page(page)
        .parent(tree)
        .media_box(Rect::new(0.0, 0.0, width, height))
        .contents(stream)
        .resources()
        .fonts()
        .pair(FONT_KEY, font);
    pdf.stream(stream, &deflated(&content.finish())?).filter(Filter::FlateDecode);
    pdf.document_info(info).title(TextStr(&drawing.title)).producer(TextStr("gibench"));
    Ok(pdf.finish())
}

fn draw(content: &mut Content, item: &Item, letters: &mut Letters) {
    let shares = |color: &Color| color.map(|channel| f32::from(channel) / 255.0);
    let trace = |content: &mut Content, places: &[(f32, f32)]| {
        for (index, &(x, y)) in places.iter().enumerate() {
            if index == 0 {
                content.move_to(x, y)
            } else {
                content.line_to(x, y)
            };
        }
    };
    let (Item::Line { color, .. }
    | Item::Polygon { color, .. }
    | Item::Disc { color, .. }
    | Item::Text(Label { lettering: Lettering { color, .. }, .. })) = item;
    let [red, green, blue] = shares(color);
    match item {
        Item::Line { places, width, .. } => {
            trace(content.set_stroke_rgb(red, green, blue).set_line_width(*width), places);
            content.stroke();
        }
        Item::Polygon { corners, .. } => {
            trace(content.set_fill_rgb(red, green, blue), corners);
            content.fill_nonzero();
        }
        &Item::Disc { middle: (x, y), radius, .. } => {
            // How far along its tangent a cubic's handle lies, for a quarter of a circle.
            const HANDLE: f32 = 0.5523;
            content.set_fill_rgb(red, green, blue).move_to(x + radius, y);
            for (a, b) in [(radius, 0.0), (0.0, radius), (-radius, 0.0), (0.0, -radius)] {
                let (c, d) = (-b, a);
                let [first, second] = [(a + HANDLE * c, b + HANDLE * d), (c + HANDLE * a, d + HANDLE * b)];
                content.cubic_to(x + first.0, y + first.1, x + second.0, y + second.1, x + c, y + d);
            }
            content.fill_nonzero();
        }
        Item::Text(label) => {
            let size = label.lettering.size;
            let (x, y) = label.place_of((label.start(), glyphs::baseline(size)));
            let [a, b, c, d] =
                if label.lettering.is_turned { [0.0, -1.0, -1.0, 0.0] } else { [1.0, 0.0, 0.0, -1.0] };
            content.set_fill_rgb(red, green, blue).begin_text().set_font(FONT_KEY, glyphs::em(size));
            content.set_text_matrix([a, b, c, d, x as f32, y as f32]);
            content.show(Str(&letters.codes(&label.text))).end_text();
        }
    }
}

/// The letters that a page has used so far, by their glyph's number in the embedded part of the font.
#[derive(Default)]
struct Letters {
    glyphs: GlyphRemapper,
    by_code: BTreeMap<u16, char>,
}

impl Letters {
    fn codes(&mut self, text: &str) -> Vec<u8> {
        let code = |letter: char| {
            let code = self.glyphs.remap(FONT.glyph_id(letter).0);
            self.by_code.insert(code, letter);
            code.to_be_bytes()
        };
        text.chars().flat_map(code).collect()
    }

    fn embed(&self, pdf: &mut Pdf, next: &mut Ref) -> Result<Ref> {
        let [font, descendant, descriptor, file, meanings] = [(); 5].map(|()| next.bump());
        let subset = subsetter::subset(FONT.font_data(), 0, &self.glyphs).into_diagnostic()?;
        // Six capitals tell this subset from those of a paper's other figures.
        let tag =
            blake3::hash(&subset).as_bytes()[..6].iter().map(|byte| b'A' + byte % 26).collect::<Vec<_>>();
        let name = [&tag, &b"+DejaVuSans"[..]].concat();
        let thousandths = |units: f32| 1000.0 * glyphs::in_ems(units);
        let (ascent, descent) = (thousandths(FONT.ascent_unscaled()), thousandths(FONT.descent_unscaled()));
        let advance = |glyph| thousandths(FONT.h_advance_unscaled(ab_glyph::GlyphId(glyph)));

        pdf.type0_font(font)
            .base_font(Name(&name))
            .encoding_predefined(Name(b"Identity-H"))
            .descendant_font(descendant)
            .to_unicode(meanings);
        pdf.cid_font(descendant)
            .subtype(CidFontType::Type2)
            .base_font(Name(&name))
            .system_info(BY_GLYPH)
            .font_descriptor(descriptor)
            .cid_to_gid_map_predefined(Name(b"Identity"))
            .widths()
            .consecutive(0, self.glyphs.remapped_gids().map(advance));
        // The box, capitals and stems are rough: a viewer needs them only to replace a font that is not embedded.
        pdf.font_descriptor(descriptor)
            .name(Name(&name))
            .flags(FontFlags::SYMBOLIC)
            .bbox(Rect::new(-1000.0, descent, 2000.0, ascent))
            .italic_angle(0.0)
            .ascent(ascent)
            .descent(descent)
            .cap_height(ascent)
            .stem_v(90.0)
            .font_file2(file);
        pdf.stream(file, &deflated(&subset)?)
            .filter(Filter::FlateDecode)
            .pair(Name(b"Length1"), subset.len() as i32);
        let mut map = UnicodeCmap::new(Name(b"Letters"), BY_GLYPH);
        self.by_code.iter().for_each(|(&code, &letter)| map.pair(code, letter));
        pdf.cmap(meanings, &map.finish());
        Ok(font)
    }
}

fn deflated(bytes: &[u8]) -> Result<Vec<u8>> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes).and_then(|()| encoder.finish()).into_diagnostic()
}
