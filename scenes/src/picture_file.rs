//! Reading EXR, HDR and PNG files, and writing EXR and PNG.

use std::io::Read;
use std::path::Path;
use std::sync::LazyLock;

use ::exr::prelude::{self as exr, WritableImage};
use image::codecs::hdr::HdrDecoder;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{DynamicImage, ImageDecoder, ImageEncoder};
use rayon::prelude::*;

use crate::files::{extension, open_regular};
use crate::limits::MAX_IMAGE_SIDE;
use crate::{Error, Image, Result};

/// What the numbers in an image file mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    /// Radiance.
    Linear,
    /// Values from 0 to 1 that are ready for a screen.
    Display,
}

const MIDDLE_GREY: f64 = 0.18;
/// The weights of red, green and blue.
pub const REC_709_LUMINANCE: [f64; 3] = [0.2126, 0.7152, 0.0722];

/// The sRGB byte for each 16-bit linear value. A power per channel would cost more than the compression.
static SRGB_BYTES: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let encode = |x: f32| if x <= 0.003_130_8 { 12.92 * x } else { 1.055 * x.powf(1.0 / 2.4) - 0.055 };
    (0..=u16::MAX).map(|step| to_byte(encode(f32::from(step) / f32::from(u16::MAX)))).collect()
});

/// The cast saturates, so values outside 0 to 1 are clamped.
fn to_byte(value: f32) -> u8 {
    (value * 255.0 + 0.5) as u8
}

impl Image {
    /// Reads an EXR, Radiance HDR or PNG file, without its alpha channel.
    pub fn read(path: impl AsRef<Path>) -> Result<(Image, Encoding)> {
        let path = path.as_ref();
        let (image, encoding) = match extension(path).as_str() {
            "exr" => (read_exr(path).map_err(|error| Error::in_file(path, error))?, Encoding::Linear),
            "hdr" => (read_hdr(path).map_err(|error| Error::in_file(path, error))?, Encoding::Linear),
            "png" => (read_png(path).map_err(|error| Error::in_file(path, error))?, Encoding::Display),
            _ => return Err(Error::in_file(path, "an image must be an .exr, .hdr or .png file")),
        };
        if image.pixels.is_empty() {
            return Err(Error::in_file(path, "it has no pixels"));
        }
        if let Some(index) = image.pixels.iter().position(|pixel| !pixel.iter().all(|x| x.is_finite())) {
            let (x, y) = (index % image.width as usize, index / image.width as usize);
            return Err(Error::in_file(path, format!("pixel ({x}, {y}) is not finite")));
        }
        Ok((image, encoding))
    }

    /// The factor that brings the mean luminance to middle grey, or `None` if the image is black.
    pub fn exposure(&self) -> Option<f32> {
        let luminance = |pixel: &[f32; 3]| -> f64 {
            pixel.iter().zip(REC_709_LUMINANCE).map(|(&value, weight)| f64::from(value) * weight).sum()
        };
        let mean = self.pixels.iter().map(luminance).sum::<f64>() / self.pixels.len() as f64;
        Some((MIDDLE_GREY / mean) as f32).filter(|exposure| exposure.is_finite() && *exposure > 0.0)
    }

    /// Writes 32-bit floats without loss.
    pub fn write_exr(&self, path: impl AsRef<Path>) -> Result<()> {
        let (width, height) = (self.width as usize, self.height as usize);
        let pixel = |at: exr::Vec2<usize>| <(f32, f32, f32)>::from(self.pixels[at.y() * width + at.x()]);
        let channels = exr::SpecificChannels::rgb(pixel);
        let file =
            exr::Image::from_encoded_channels((width, height), exr::Encoding::SMALL_LOSSLESS, channels);
        file.write().to_file(&path).map_err(|error| Error::in_file(path.as_ref(), error))
    }

    /// Writes radiance for viewing: times `exposure`, then x / (1 + x), then sRGB.
    pub fn write_png(&self, path: impl AsRef<Path>, exposure: f32) -> Result<()> {
        self.write_bytes(path.as_ref(), &self.screen_bytes(Some(exposure)))
    }

    /// Writes values from 0 to 1 as they are.
    pub fn write_display_png(&self, path: impl AsRef<Path>) -> Result<()> {
        self.write_bytes(path.as_ref(), &self.screen_bytes(None))
    }

    /// The pixels of [`Self::write_png`], or without an exposure those of [`Self::write_display_png`].
    pub fn screen_bytes(&self, exposure: Option<f32>) -> Vec<u8> {
        let Some(exposure) = exposure else { return self.encoded(to_byte) };
        let srgb_bytes = SRGB_BYTES.as_slice();
        self.encoded(|radiance| {
            // In this form, infinity maps to white.
            let compressed = 1.0 - 1.0 / (1.0 + (radiance * exposure).max(0.0));
            srgb_bytes[(compressed * f32::from(u16::MAX) + 0.5) as usize]
        })
    }

    /// For each byte of [`Self::write_png`], what it would have been at `gain` times the exposure.
    pub fn brightening(gain: f32) -> Vec<u8> {
        let radiance = |byte: u8| {
            let [first, end] =
                [SRGB_BYTES.partition_point(|&it| it < byte), SRGB_BYTES.partition_point(|&it| it <= byte)];
            let compressed = (first + end - 1) as f32 / 2.0 / f32::from(u16::MAX);
            if byte == 0 { 0.0 } else { compressed / (1.0 - compressed) }
        };
        let ramp =
            Image { width: 256, height: 1, pixels: (0..=255).map(|byte| [radiance(byte); 3]).collect() };
        ramp.screen_bytes(Some(gain)).into_iter().step_by(3).collect()
    }

    fn encoded(&self, encode: impl Fn(f32) -> u8 + Sync) -> Vec<u8> {
        const VALUES_PER_TASK: usize = 1 << 16;
        let values = self.pixels.as_flattened();
        let mut bytes = vec![0; values.len()];
        let tasks = bytes.par_chunks_mut(VALUES_PER_TASK).zip(values.par_chunks(VALUES_PER_TASK));
        tasks.for_each(|(bytes, values)| {
            for (byte, &value) in bytes.iter_mut().zip(values) {
                *byte = encode(value);
            }
        });
        bytes
    }

    fn write_bytes(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        let mut file = Vec::new();
        PngEncoder::new_with_quality(&mut file, CompressionType::Fast, FilterType::Up)
            .write_image(bytes, self.width, self.height, image::ExtendedColorType::Rgb8)
            .map_err(|error| Error::in_file(path, error))?;
        std::fs::write(path, file).map_err(|error| Error::in_file(path, error))
    }
}

fn read_exr(path: &Path) -> exr::Result<Image> {
    // The reader allocates whatever the header asks for.
    let headers = exr::MetaData::read_from_unbuffered(open_regular(path)?, false)?.headers;
    let too_large = |size: exr::Vec2<usize>| size.width().max(size.height()) > MAX_IMAGE_SIDE as usize;
    if headers.iter().any(|header| too_large(header.layer_size)) {
        return Err(exr::Error::NotSupported(format!("more than {MAX_IMAGE_SIDE} pixels a side").into()));
    }
    let file = exr::read_first_rgba_layer_from_file(
        path,
        |size, _| Image {
            width: size.width() as u32,
            height: size.height() as u32,
            pixels: vec![[f32::NAN; 3]; size.area()],
        },
        |image: &mut Image, at, (red, green, blue, _): (f32, f32, f32, f32)| {
            image.pixels[at.y() * image.width as usize + at.x()] = [red, green, blue];
        },
    )?;
    Ok(file.layer_data.channel_data.pixels)
}

fn read_hdr(path: &Path) -> image::ImageResult<Image> {
    // The strict reader refuses the signature `#?RGBE`, which many programs write.
    let decoder = HdrDecoder::new_nonstrict(std::io::BufReader::new(open_regular(path)?))?;
    let (width, height) = decoder.dimensions();
    if width.max(height) > MAX_IMAGE_SIDE {
        let problem = format!("it is {width}x{height}, and the limit is {MAX_IMAGE_SIDE} a side");
        return Err(std::io::Error::other(problem).into());
    }
    DynamicImage::from_decoder(decoder).map(rgb_floats)
}

fn read_png(path: &Path) -> image::ImageResult<Image> {
    let mut bytes = Vec::new();
    open_regular(path)?.read_to_end(&mut bytes)?;
    decode(&bytes).map(rgb_floats)
}

fn rgb_floats(decoded: DynamicImage) -> Image {
    let (width, height) = (decoded.width(), decoded.height());
    Image { width, height, pixels: decoded.into_rgb32f().as_chunks().0.to_vec() }
}

/// Decodes a PNG or JPEG file, refusing an oversized one before any memory is taken for it.
pub(crate) fn decode(bytes: &[u8]) -> image::ImageResult<DynamicImage> {
    let mut limits = image::Limits::no_limits();
    (limits.max_image_width, limits.max_image_height) = (Some(MAX_IMAGE_SIDE), Some(MAX_IMAGE_SIDE));
    let mut reader = image::ImageReader::new(std::io::Cursor::new(bytes)).with_guessed_format()?;
    reader.limits(limits);
    reader.decode()
}
