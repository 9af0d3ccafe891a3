//! The one way to read an accessor: any component type, interleaved or sparse, with every bound checked.

use std::borrow::Cow;
use std::collections::HashMap;

use glam::DVec4;
use gltf::Accessor;
use gltf::accessor::DataType;
use gltf::accessor::sparse::IndexType;

use super::Checked;
use super::buffers::{Buffers, span};
use crate::limits::MAX_VERTICES;

/// An accessor's elements. They are converted on demand, since many primitives may share one accessor.
pub struct Values<'a> {
    pub count: usize,
    /// Absent when all that is not sparse is zero.
    dense: Option<Elements<'a>>,
    /// Replacements, and for each replaced index, where its replacement is.
    sparse: Option<(Elements<'a>, HashMap<usize, usize>)>,
    /// The integer that stands for 1, if the accessor is normalized.
    unit: Option<f64>,
}

impl<'a> Values<'a> {
    /// `widths` are the numbers of components that the caller can use.
    pub fn read(accessor: &Accessor, widths: &[usize], buffers: &'a Buffers) -> Checked<Self> {
        Self::checked(accessor, widths, buffers)
            .map_err(|fault| format!("accessor {}: {fault}", accessor.index()))
    }

    fn checked(accessor: &Accessor, widths: &[usize], buffers: &'a Buffers) -> Checked<Self> {
        let (count, width, kind) = (accessor.count(), width(accessor, widths)?, accessor.data_type());
        if count > MAX_VERTICES {
            return Err(format!("it has {count} elements, and the limit is {MAX_VERTICES}"));
        }
        let elements = |view: gltf::buffer::View, offset, count: usize, width: usize, kind: DataType| {
            let size_bytes = width * kind.size();
            let stride_bytes = view.stride().unwrap_or(size_bytes);
            if stride_bytes < size_bytes {
                return Err(format!("elements of {size_bytes} bytes are only {stride_bytes} bytes apart"));
            }
            let length = count.checked_sub(1).map_or(0, |last| last * stride_bytes + size_bytes);
            let bytes = (buffers.view(view.index())?.get(span(offset, length)))
                .ok_or_else(|| format!("it runs past the end of buffer view {}", view.index()))?;
            Ok(Elements { bytes: bytes.into(), stride_bytes, width, kind })
        };
        let dense =
            accessor.view().map(|view| elements(view, accessor.offset(), count, width, kind)).transpose()?;
        let Some(sparse) = accessor.sparse() else {
            return Ok(Self { count, dense, sparse: None, unit: unit(accessor) });
        };
        if sparse.count() > count {
            return Err("it has more sparse elements than elements".to_owned());
        }
        let index_kind = match sparse.indices().index_type() {
            IndexType::U8 => DataType::U8,
            IndexType::U16 => DataType::U16,
            IndexType::U32 => DataType::U32,
        };
        let indices =
            elements(sparse.indices().view(), sparse.indices().offset(), sparse.count(), 1, index_kind)?;
        let values = elements(sparse.values().view(), sparse.values().offset(), sparse.count(), width, kind)?;
        let places: HashMap<_, _> =
            (0..sparse.count()).map(|place| (indices.get(place).x as usize, place)).collect();
        if places.keys().any(|&index| index >= count) {
            return Err("a sparse index is out of range".to_owned());
        }
        Ok(Self { count, dense, sparse: Some((values, places)), unit: unit(accessor) })
    }

    /// Numbers that a decompressor produced for `accessor`, `width` to an element and not yet normalized.
    pub fn decoded(accessor: &Accessor, width: usize, numbers: &[f32]) -> Self {
        let bytes = numbers.iter().flat_map(|number| number.to_le_bytes()).collect();
        let dense = Elements { bytes, stride_bytes: 4 * width, width, kind: DataType::F32 };
        Self { count: numbers.len() / width, dense: Some(dense), sparse: None, unit: unit(accessor) }
    }

    /// Element `index`, which is below `count`. The components that it lacks are zero.
    pub fn get(&self, index: usize) -> DVec4 {
        let replaced =
            self.sparse.as_ref().and_then(|(values, places)| Some(values.get(*places.get(&index)?)));
        let stored = replaced.or_else(|| Some(self.dense.as_ref()?.get(index))).unwrap_or_default();
        self.unit.map_or(stored, |unit| (stored / unit).max(DVec4::NEG_ONE))
    }
}

/// The accessor's number of components, which must be one of `allowed`.
pub fn width(accessor: &Accessor, allowed: &[usize]) -> Checked<usize> {
    Some(accessor.dimensions().multiplicity())
        .filter(|width| allowed.contains(width))
        .ok_or_else(|| format!("its type, {:?}, does not suit its use", accessor.dimensions()))
}

fn unit(accessor: &Accessor) -> Option<f64> {
    match accessor.data_type() {
        _ if !accessor.normalized() => None,
        DataType::I8 => Some(i8::MAX.into()),
        DataType::U8 => Some(u8::MAX.into()),
        DataType::I16 => Some(i16::MAX.into()),
        DataType::U16 => Some(u16::MAX.into()),
        DataType::U32 => Some(u32::MAX.into()),
        DataType::F32 => None,
    }
}

struct Elements<'a> {
    bytes: Cow<'a, [u8]>,
    stride_bytes: usize,
    width: usize,
    kind: DataType,
}

impl Elements<'_> {
    fn get(&self, index: usize) -> DVec4 {
        fn convert<T: Into<f64>, const N: usize>(bytes: &[u8], parse: impl Fn([u8; N]) -> T) -> DVec4 {
            let mut components = [0.0; 4];
            for (component, &chunk) in components.iter_mut().zip(bytes.as_chunks().0) {
                *component = parse(chunk).into();
            }
            components.into()
        }
        let bytes = &self.bytes[span(index * self.stride_bytes, self.width * self.kind.size())];
        match self.kind {
            DataType::I8 => convert(bytes, i8::from_le_bytes),
            DataType::U8 => convert(bytes, u8::from_le_bytes),
            DataType::I16 => convert(bytes, i16::from_le_bytes),
            DataType::U16 => convert(bytes, u16::from_le_bytes),
            DataType::U32 => convert(bytes, u32::from_le_bytes),
            DataType::F32 => convert(bytes, f32::from_le_bytes),
        }
    }
}
