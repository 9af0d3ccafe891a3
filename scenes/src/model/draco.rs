//! Primitives under KHR_draco_mesh_compression.

use std::collections::HashMap;

use draco_core::{DecoderBuffer, MeshDecoder};
use gltf::{Accessor, Primitive, Semantic};
use serde::Deserialize;

use super::Checked;
use super::accessor::{Values, width};
use super::buffers::Buffers;

pub const EXTENSION: &str = "KHR_draco_mesh_compression";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Compressed {
    buffer_view: usize,
    attributes: HashMap<String, u32>,
}

pub struct Decoded {
    mesh: draco_core::Mesh,
    /// By glTF attribute name.
    attribute_ids: HashMap<String, u32>,
}

/// `None` if the primitive is not compressed.
pub fn decode(primitive: &Primitive, buffers: &Buffers) -> Checked<Option<Decoded>> {
    let Some(json) = primitive.extension_value(EXTENSION) else { return Ok(None) };
    let compressed = Compressed::deserialize(json).map_err(|error| format!("{EXTENSION}: {error}"))?;
    let mut mesh = draco_core::Mesh::new();
    MeshDecoder::new()
        .decode(&mut DecoderBuffer::new(buffers.view(compressed.buffer_view)?), &mut mesh)
        .map_err(|error| format!("its Draco data is damaged: {error}"))?;
    Ok(Some(Decoded { mesh, attribute_ids: compressed.attributes }))
}

impl Decoded {
    pub fn faces(&self) -> Vec<[u32; 3]> {
        self.mesh.faces().iter().map(|face| face.map(|point| point.0)).collect()
    }

    /// `None` if this attribute was left uncompressed.
    pub fn attribute(
        &self,
        semantic: &Semantic,
        accessor: &Accessor,
        widths: &[usize],
    ) -> Checked<Option<Values<'_>>> {
        let name = semantic.to_string();
        let Some(&id) = self.attribute_ids.get(&name) else { return Ok(None) };
        let width = width(accessor, widths).map_err(|fault| format!("{name}: {fault}"))?;
        let attribute = (self.mesh.attribute_by_unique_id(id))
            .filter(|attribute| usize::from(attribute.num_components()) == width)
            .ok_or_else(|| format!("its Draco data has no {name} of {width} components"))?;
        Ok(Some(Values::decoded(accessor, width, &attribute.read_f32s(self.mesh.num_points(), width))))
    }
}
