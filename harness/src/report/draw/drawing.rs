//! A chart as plain shapes and lines of text. Lengths are pixels of the PNG.

use super::glyphs::width_of;

pub type Place = (i32, i32);
/// Red, green and blue, in sRGB.
pub type Color = [u8; 3];

pub const PIXELS_PER_INCH: f32 = 300.0;

/// What every file format is written from. Later items cover earlier ones.
pub struct Drawing {
    pub title: String,
    pub size: (i32, i32),
    /// The height of the title at the top, and of the notes at the bottom.
    pub margins: (i32, i32),
    pub items: Vec<Item>,
}

pub enum Item {
    Line { places: Vec<(f32, f32)>, color: Color, width: f32 },
    Polygon { corners: Vec<(f32, f32)>, color: Color },
    Disc { middle: (f32, f32), radius: f32, color: Color },
    Text(Label),
}

#[derive(Clone, Copy)]
pub enum Side {
    Left,
    Middle,
    Right,
}

#[derive(Clone, Copy)]
pub struct Lettering {
    pub size: i32,
    pub color: Color,
    /// Whether it reads from bottom to top.
    pub is_turned: bool,
}

/// One line of text, with the middle of its `side` at `place`.
pub struct Label {
    pub text: String,
    pub place: Place,
    pub lettering: Lettering,
    pub side: Side,
}

impl Label {
    /// Where the text starts, along its line from `place`.
    pub fn start(&self) -> i32 {
        let halves = match self.side {
            Side::Left => 0,
            Side::Middle => 1,
            Side::Right => 2,
        };
        -width_of(&self.text, self.lettering.size) * halves / 2
    }

    /// What lies so far along the line from `place`, and so far below it.
    pub fn place_of(&self, (along, down): Place) -> Place {
        let (x, y) = self.place;
        if self.lettering.is_turned { (x + down, y - along) } else { (x + along, y + down) }
    }
}
