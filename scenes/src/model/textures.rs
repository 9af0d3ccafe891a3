//! Decodes the textures that materials use, and no others.

use std::borrow::Cow;
use std::io::Cursor;

use gltf::texture::WrappingMode;
use rayon::prelude::*;

use super::buffers::{Buffers, short_uri};
use super::{Checked, label};
use crate::limits::{MAX_IMAGE_SIDE, MAX_TEXELS};
use crate::{Texture, Wrap, picture_file};

/// The distinct pairs of image and wrapping. Exporters often list one pair as many textures.
#[derive(Default)]
pub struct TextureList(Vec<(usize, [Wrap; 2])>);

impl TextureList {
    pub fn index_of(&mut self, texture: &gltf::Texture) -> u32 {
        let wrap = [texture.sampler().wrap_s(), texture.sampler().wrap_t()].map(|mode| match mode {
            WrappingMode::Repeat => Wrap::Repeat,
            WrappingMode::ClampToEdge => Wrap::Clamp,
            WrappingMode::MirroredRepeat => Wrap::Mirror,
        });
        let pair = (texture.source().index(), wrap);
        self.0.iter().position(|listed| *listed == pair).unwrap_or_else(|| {
            self.0.push(pair);
            self.0.len() - 1
        }) as u32
    }

    pub fn decode(self, buffers: &Buffers) -> Checked<Vec<Texture>> {
        self.decode_each(buffers, &[]).into_iter().collect()
    }

    /// Each texture or its fault. They share the limit on texels with those that are `held` already.
    pub fn decode_each(self, buffers: &Buffers, held: &[Texture]) -> Vec<Checked<Texture>> {
        let files: Vec<_> = self.0.par_iter().map(|&(image, _)| ImageFile::read(image, buffers)).collect();
        let counts = files.iter().flatten().map(|file| file.texel_count);
        let texels: u64 = counts.chain(held.iter().map(|texture| texture.texels.len() as u64)).sum();
        let decode = |(file, (_, wrap)): (Checked<ImageFile>, _)| {
            if texels > MAX_TEXELS {
                return Err(format!(
                    "its textures have {texels} texels in all, and the limit is {MAX_TEXELS}"
                ));
            }
            file?.decode(wrap)
        };
        files.into_par_iter().zip(self.0).map(decode).collect()
    }
}

struct ImageFile<'a> {
    name: String,
    bytes: Cow<'a, [u8]>,
    texel_count: u64,
}

impl<'a> ImageFile<'a> {
    fn read(index: usize, buffers: &'a Buffers) -> Checked<Self> {
        // From the JSON, because the crate's getter panics on an image without a source or a MIME type.
        let image = &buffers.document.as_json().images[index];
        let name = label("image", index, image.uri.as_deref().map(short_uri).or(image.name.as_deref()));
        let bytes: Cow<[u8]> = match (&image.uri, image.buffer_view) {
            (_, Some(view)) => buffers.view(view.value())?.into(),
            (Some(uri), None) => buffers.fetch(uri)?.into(),
            (None, None) => return Err(format!("{name} has no data")),
        };
        let size = || image::ImageReader::new(Cursor::new(&bytes)).with_guessed_format()?.into_dimensions();
        let (width, height) =
            size().map_err(|error| format!("{name} is not a readable PNG or JPEG: {error}"))?;
        if width.max(height) > MAX_IMAGE_SIDE {
            return Err(format!("{name} is {width}x{height}, and the limit is {MAX_IMAGE_SIDE} a side"));
        }
        Ok(Self { name, bytes, texel_count: u64::from(width) * u64::from(height) })
    }

    fn decode(self, wrap: [Wrap; 2]) -> Checked<Texture> {
        if is_truncated_jpeg(&self.bytes) {
            return Err(format!("{} is truncated", self.name));
        }
        let image = picture_file::decode(&self.bytes)
            .map_err(|error| format!("{} is damaged: {error}", self.name))?;
        let (width, height) = (image.width(), image.height());
        Ok(Texture { width, height, texels: image.into_rgba8().as_chunks().0.to_vec(), wrap })
    }
}

/// The decoder would fill in the missing rows without a word.
fn is_truncated_jpeg(bytes: &[u8]) -> bool {
    const START_OF_IMAGE: [u8; 2] = [0xff, 0xd8];
    const END_OF_IMAGE: [u8; 2] = [0xff, 0xd9];
    let Some(mut rest) = bytes.strip_prefix(&START_OF_IMAGE) else { return false };
    // Application segments may hold a thumbnail, which has an end marker of its own.
    while let [0xff, 0xe0..=0xef, high, low, ..] = *rest {
        rest = rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default();
    }
    !rest.array_windows().rev().any(|pair| *pair == END_OF_IMAGE)
}
