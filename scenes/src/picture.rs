//! An RGB image in memory.

/// RGB pixels, row by row, with the first row on top.
#[derive(Clone, Debug, PartialEq)]
pub struct Image {
    pub width: u32,
    pub height: u32,
    pub pixels: Vec<[f32; 3]>,
}

impl Image {
    /// The mean over all pixels and channels.
    pub fn mean(&self) -> f64 {
        let values = self.pixels.as_flattened();
        values.iter().map(|&value| f64::from(value)).sum::<f64>() / values.len() as f64
    }

    /// The pixel-by-pixel sum of two images of one size.
    pub fn plus(&self, other: &Image) -> Image {
        assert_eq!((self.width, self.height), (other.width, other.height));
        let sums =
            self.pixels.iter().zip(&other.pixels).map(|(a, b)| [a[0] + b[0], a[1] + b[1], a[2] + b[2]]);
        Image { width: self.width, height: self.height, pixels: sums.collect() }
    }
}
