//! The reference and the image on the device, and the checks that both must pass.

use gibench_scenes::{Encoding, Image};

use crate::gpu::{Bind, Buffer, Pass};
use crate::{Error, Gpu, Result};

/// The largest magnitude that is scored, before and after exposure. It leaves room in an `f32` for a
/// difference, divided by the least denominator of `rel_mse`.
const MAX_VALUE: f32 = 1e36;

pub struct Pair {
    pub width: u32,
    pub height: u32,
    pub encoding: Encoding,
    pub exposure: Option<f32>,
    /// The largest magnitude that a pixel may have.
    pub max_value: f32,
    pub reference: Buffer<[f32; 3]>,
    pub image: Buffer<[f32; 3]>,
}

impl Pair {
    pub fn new(gpu: &Gpu, reference: &Image, encoding: Encoding) -> Result<Self> {
        check_pixel_count("reference", reference)?;
        let exposure = if encoding == Encoding::Linear { reference.exposure() } else { None };
        let max_value = MAX_VALUE / exposure.unwrap_or(1.0).max(1.0);
        if let Some(error) = first_out_of_range("reference", reference, max_value) {
            return Err(error);
        }
        Ok(Self {
            width: reference.width,
            height: reference.height,
            encoding,
            exposure,
            max_value,
            reference: gpu.upload("metrics.reference", &reference.pixels)?,
            image: gpu.buffer("metrics.image", reference.pixels.len())?,
        })
    }

    pub fn pixel_count(&self) -> u32 {
        self.reference.count() as u32
    }

    /// Whether the values can be brought to a known brightness, which a black linear reference prevents.
    pub fn has_scale(&self) -> bool {
        self.encoding == Encoding::Display || self.exposure.is_some()
    }

    /// The values are left for a kernel to check: on the host, that would take as long as all the metrics.
    pub fn set_image(&self, gpu: &Gpu, image: &Image) -> Result<()> {
        if (image.width, image.height) != (self.width, self.height) {
            return Err(Error::Invalid(format!(
                "the image's size is {}x{}, but the reference's is {}x{}",
                image.width, image.height, self.width, self.height
            )));
        }
        check_pixel_count("image", image)?;
        gpu.write(&self.image, &image.pixels)
    }

    /// The error for an image in which the kernel found a value beyond `max_value`.
    pub fn out_of_range(&self, image: &Image) -> Error {
        first_out_of_range("image", image, self.max_value)
            .unwrap_or_else(|| Error::Invalid("the image changed on its way to the device".into()))
    }
}

impl Bind for Pair {
    fn bind(&self, pass: Pass) -> Pass {
        pass.input("reference", &self.reference)
            .input("image", &self.image)
            .value("exposure", self.exposure.unwrap_or(1.0))
            .value("is_linear", u32::from(self.encoding == Encoding::Linear))
    }
}

fn check_pixel_count(name: &str, image: &Image) -> Result<()> {
    let (width, height, count) = (image.width, image.height, image.pixels.len());
    if count == 0 || count as u64 != u64::from(width) * u64::from(height) {
        return Err(Error::Invalid(format!(
            "the {name}'s size is {width}x{height}, and it has {count} pixels"
        )));
    }
    Ok(())
}

fn first_out_of_range(name: &str, image: &Image, max_value: f32) -> Option<Error> {
    let values = image.pixels.as_flattened();
    let index = values.iter().position(|value| value.is_nan() || value.abs() > max_value)?;
    let (x, y) = (index / 3 % image.width as usize, index / 3 / image.width as usize);
    let fault = match values[index] {
        value if value.is_finite() => format!("too large to score: {value:e} is beyond {max_value:e}"),
        value => format!("not finite: {value}"),
    };
    Some(Error::Invalid(format!("pixel ({x}, {y}) of the {name} is {fault}")))
}
