//! Buffer views under EXT_meshopt_compression or KHR_meshopt_compression.

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use serde::Deserialize;

use super::Checked;
use super::buffers::span;

pub const EXTENSIONS: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];

/// The codec's best case is one byte for 256 repeats of a word.
const MAX_RATIO: usize = 1024;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Compressed {
    buffer: usize,
    #[serde(default)]
    byte_offset: usize,
    byte_length: usize,
    byte_stride: usize,
    count: usize,
    mode: String,
    filter: Option<String>,
}

/// Whether this buffer only serves readers that cannot decompress. It often has no data.
pub fn is_fallback(buffer: &gltf::Buffer) -> bool {
    EXTENSIONS.iter().filter_map(|name| buffer.extension_value(name)).any(|value| value["fallback"] == true)
}

/// The view's bytes, or `None` if it is not compressed.
pub fn decompress(view: &gltf::buffer::View, buffers: &[Vec<u8>]) -> Checked<Option<Vec<u8>>> {
    let Some(json) = EXTENSIONS.iter().find_map(|name| view.extension_value(name)) else { return Ok(None) };
    let Compressed { buffer, byte_offset, byte_length, byte_stride, count, mode, filter } =
        Compressed::deserialize(json).map_err(|error| error.to_string())?;
    let encoded = (buffers.get(buffer).and_then(|buffer| buffer.get(span(byte_offset, byte_length))))
        .ok_or("its meshopt data runs past the end of the buffer")?;
    if count.saturating_mul(byte_stride) > MAX_RATIO * encoded.len() {
        return Err(format!("{byte_length} bytes of meshopt data cannot hold {count} elements"));
    }
    // The C++ decoders abort the process on a stride or a count that these patterns exclude.
    let decoded = match (mode.as_str(), byte_stride, count % 3) {
        ("TRIANGLES", 2, 0) => meshopt::decode_index_buffer::<u16>(encoded, count).map(bytes),
        ("TRIANGLES", 4, 0) => meshopt::decode_index_buffer::<u32>(encoded, count).map(bytes),
        ("INDICES", 2, _) => meshopt::decode_index_sequence::<u16>(encoded, count).map(bytes),
        ("INDICES", 4, _) => meshopt::decode_index_sequence::<u32>(encoded, count).map(bytes),
        ("ATTRIBUTES", 4..=256, _) if byte_stride % 4 == 0 => {
            match ATTRIBUTE_DECODERS[byte_stride / 4 - 1](encoded, count) {
                Ok(words) => Ok(bytes(unfiltered(words, filter.as_deref().unwrap_or("NONE"), byte_stride)?)),
                Err(error) => Err(error),
            }
        }
        _ => return Err(format!("meshopt mode {mode} cannot have {count} elements of {byte_stride} bytes")),
    };
    decoded.map(Some).map_err(|_| "its meshopt data is damaged".to_owned())
}

fn bytes<T: Pod>(values: Vec<T>) -> Vec<u8> {
    cast_slice(&values).to_vec()
}

fn unfiltered(mut words: Vec<u32>, filter: &str, stride_bytes: usize) -> Checked<Vec<u32>> {
    match (filter, stride_bytes) {
        ("NONE", _) => {}
        ("OCTAHEDRAL", 4) => meshopt::decode_filter_oct::<i8>(cast_slice_mut(&mut words)),
        ("OCTAHEDRAL", 8) => meshopt::decode_filter_oct::<i16>(cast_slice_mut(&mut words)),
        ("QUATERNION", 8) => meshopt::decode_filter_quat(cast_slice_mut(&mut words)),
        ("EXPONENTIAL", _) => meshopt::decode_filter_exp::<1>(cast_slice_mut(&mut words)),
        ("COLOR", 4) => meshopt::decode_filter_color::<u8>(cast_slice_mut(&mut words)),
        ("COLOR", 8) => meshopt::decode_filter_color::<u16>(cast_slice_mut(&mut words)),
        _ => return Err(format!("meshopt has no filter {filter} for elements of {stride_bytes} bytes")),
    }
    Ok(words)
}

/// The crate's safe decoder takes the stride from a type, so each stride needs one.
#[derive(Clone)]
struct Element<const WORDS: usize>([u32; WORDS]);

impl<const WORDS: usize> Default for Element<WORDS> {
    fn default() -> Self {
        Self([0; WORDS])
    }
}

fn decode_attributes<const WORDS: usize>(encoded: &[u8], count: usize) -> meshopt::Result<Vec<u32>> {
    let elements = meshopt::decode_vertex_buffer::<Element<WORDS>>(encoded, count)?;
    Ok(elements.into_iter().flat_map(|element| element.0).collect())
}

type AttributeDecoder = fn(&[u8], usize) -> meshopt::Result<Vec<u32>>;

macro_rules! decoders {
    ($($words:literal)*) => { [$(decode_attributes::<$words>),*] };
}

const ATTRIBUTE_DECODERS: [AttributeDecoder; 64] = decoders!(
    1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32
    33 34 35 36 37 38 39 40 41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59 60 61 62 63 64
);
