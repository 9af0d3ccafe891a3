//! A glTF mesh's primitives as triangles in the mesh's own space.

use glam::{DVec4, Vec4, Vec4Swizzles};
use gltf::accessor::DataType;
use gltf::mesh::Mode;
use gltf::{Primitive, Semantic};
use rayon::prelude::*;

use super::accessor::Values;
use super::buffers::Buffers;
use super::materials::{TextureCoordinates, textures_in_use};
use super::{Checked, draco, label};
use crate::Vertex;
use crate::mesh::Mesh;

/// As the file declares it, before any data is read. Points and lines have none.
pub fn triangle_count(primitive: &Primitive) -> usize {
    let listed = primitive.indices().or_else(|| primitive.get(&Semantic::Positions));
    let corners = listed.map_or(0, |accessor| accessor.count());
    match primitive.mode() {
        Mode::Triangles => corners / 3,
        Mode::TriangleStrip | Mode::TriangleFan => corners.saturating_sub(2),
        Mode::Points | Mode::Lines | Mode::LineLoop | Mode::LineStrip => 0,
    }
}

/// Every primitive that has triangles, with its material.
pub fn read_all<'a>(mesh: &gltf::Mesh<'a>, buffers: &Buffers) -> Checked<Vec<(Mesh, gltf::Material<'a>)>> {
    let primitives: Vec<_> = mesh.primitives().filter(|primitive| triangle_count(primitive) > 0).collect();
    let parts = primitives.par_iter().map(|primitive| Ok((read(primitive, buffers)?, primitive.material())));
    let parts: Checked<_> = parts.collect();
    parts.map_err(|fault| format!("{}: {fault}", label("mesh", mesh.index(), mesh.name())))
}

fn read(primitive: &Primitive, buffers: &Buffers) -> Checked<Mesh> {
    let draco = draco::decode(primitive, buffers)?;
    let mut faces = match &draco {
        Some(decoded) => decoded.faces(),
        None => faces(primitive, buffers)?,
    };
    // The limit on triangles was checked against the declared count.
    if faces.len() > triangle_count(primitive) {
        return Err("its Draco data has more triangles than it declares".to_owned());
    }
    let last_index = faces.as_flattened().iter().max().map_or(0, |&index| index as usize);

    let attribute = |semantic: Semantic, widths: &[usize]| -> Checked<Option<Values>> {
        let Some(accessor) = primitive.get(&semantic) else { return Ok(None) };
        let decoded =
            draco.as_ref().map(|draco| draco.attribute(&semantic, &accessor, widths)).transpose()?;
        let values = decoded.flatten().map_or_else(|| Values::read(&accessor, widths, buffers), Ok)?;
        if last_index >= values.count {
            let (name, count) = (semantic.to_string(), values.count);
            return Err(format!("index {last_index} is out of range: {name} has {count} elements"));
        }
        Ok(Some(values))
    };
    let positions = attribute(Semantic::Positions, &[3])?.ok_or("it has no positions")?;
    let normals = attribute(Semantic::Normals, &[3])?;
    let colors = attribute(Semantic::Colors(0), &[3, 4])?;
    let has_alpha =
        primitive.get(&Semantic::Colors(0)).is_some_and(|colors| colors.dimensions().multiplicity() == 4);
    let [base_uvs, emission_uvs] = textures_in_use(&primitive.material()).map(|texture| -> Checked<_> {
        let Some(TextureCoordinates { set, transform }) = texture.as_ref().map(TextureCoordinates::of) else {
            return Ok(None);
        };
        Ok(attribute(Semantic::TexCoords(set), &[2])?.map(|values| (values, transform)))
    });
    let uv_sets = [base_uvs?, emission_uvs?];

    let vertex = |index: usize| {
        let normal = normals.as_ref().map_or(DVec4::ZERO, |normals| normals.get(index));
        let color = colors.as_ref().map_or(Vec4::ONE, |colors| colors.get(index).as_vec4());
        let [uv, emission_uv] = uv_sets.each_ref().map(|set| match set {
            Some((values, transform)) => transform.transform_point2(values.get(index).xy()).as_vec2(),
            None => glam::Vec2::ZERO,
        });
        let position = positions.get(index).xyz().as_vec3();
        if !(position.is_finite()
            && normal.is_finite()
            && color.is_finite()
            && uv.is_finite()
            && emission_uv.is_finite())
        {
            return Err(format!("vertex {index} has a value that is not finite"));
        }
        let color = if has_alpha { color } else { color.with_w(1.0) };
        Ok(Vertex {
            position,
            normal: normal.xyz().normalize_or_zero().as_vec3(),
            uv: uv.into(),
            emission_uv: emission_uv.into(),
            color: color.clamp(Vec4::ZERO, Vec4::ONE).into(),
        })
    };
    let used = renumber(&mut faces, last_index);
    Ok(Mesh { vertices: used.into_iter().map(vertex).collect::<Checked<_>>()?, faces })
}

fn faces(primitive: &Primitive, buffers: &Buffers) -> Checked<Vec<[u32; 3]>> {
    let is_unsigned = |indices: &gltf::Accessor| {
        matches!(indices.data_type(), DataType::U8 | DataType::U16 | DataType::U32) && !indices.normalized()
    };
    if primitive.indices().is_some_and(|indices| !is_unsigned(&indices)) {
        return Err("its indices are not unsigned integers".to_owned());
    }
    let indices = primitive.indices().map(|accessor| Values::read(&accessor, &[1], buffers)).transpose()?;
    let index =
        |corner: usize| indices.as_ref().map_or(corner as u32, |indices| indices.get(corner).x as u32);
    let mode = primitive.mode();
    let corners = |face: usize| match mode {
        Mode::TriangleStrip => [face, face + 1 + face % 2, face + 2 - face % 2],
        Mode::TriangleFan => [face + 1, face + 2, 0],
        _ => [3 * face, 3 * face + 1, 3 * face + 2],
    };
    Ok((0..triangle_count(primitive)).map(|face| corners(face).map(index)).collect())
}

/// Numbers the vertices that `faces` use from zero, and returns their old indices. Primitives often share one
/// large accessor, and each would otherwise copy all of it.
fn renumber(faces: &mut [[u32; 3]], last_index: usize) -> Vec<usize> {
    let mut used = Vec::new();
    // Zero means unused, so that the pages of a long table stay untouched.
    let mut ordinals = vec![0u32; last_index + 1];
    for index in faces.as_flattened_mut() {
        let ordinal = &mut ordinals[*index as usize];
        if *ordinal == 0 {
            used.push(*index as usize);
            *ordinal = used.len() as u32;
        }
        *index = *ordinal - 1;
    }
    used
}
