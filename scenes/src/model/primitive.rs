//! A glTF mesh's primitives as triangles in the mesh's own space.

use glam::{DAffine2, DVec4, Vec2, Vec4, Vec4Swizzles};
use gltf::accessor::DataType;
use gltf::mesh::Mode;
use gltf::{Primitive, Semantic};
use rayon::prelude::*;

use super::accessor::Values;
use super::buffers::Buffers;
use super::materials::{Mapping, color_textures, detail_textures};
use super::{Checked, draco, label};
use crate::mesh::Mesh;
use crate::{Vertex, VertexDetail};

/// As the file declares it, before any data is read. Points and lines have none, nor has a primitive without positions.
pub fn triangle_count(primitive: &Primitive) -> usize {
    let positions = primitive.get(&Semantic::Positions);
    let corners = positions.map_or(0, |positions| primitive.indices().unwrap_or(positions).count());
    match primitive.mode() {
        Mode::Triangles => corners / 3,
        Mode::TriangleStrip | Mode::TriangleFan => corners.saturating_sub(2),
        Mode::Points | Mode::Lines | Mode::LineLoop | Mode::LineStrip => 0,
    }
}

pub struct Part<'a> {
    pub mesh: Mesh,
    pub material: gltf::Material<'a>,
    pub warning: Option<String>,
}

/// Those whose material is not `hidden`.
pub fn shown<'a>(mesh: &gltf::Mesh<'a>, hidden: &[&str]) -> impl Iterator<Item = Primitive<'a>> {
    mesh.primitives()
        .filter(|primitive| !primitive.material().name().is_some_and(|name| hidden.contains(&name)))
}

/// Every primitive that is shown and has triangles.
pub fn read_all<'a>(mesh: &gltf::Mesh<'a>, hidden: &[&str], buffers: &Buffers) -> Checked<Vec<Part<'a>>> {
    let name = label("mesh", mesh.index(), mesh.name());
    let primitives: Vec<_> = shown(mesh, hidden).filter(|primitive| triangle_count(primitive) > 0).collect();
    let parts = primitives.par_iter().map(|primitive| {
        let (mesh, fault) = read(primitive, buffers).map_err(|fault| format!("{name}: {fault}"))?;
        let warning = fault.map(|fault| {
            format!("{name}: its normal and metallic-roughness textures are sampled at (0, 0): {fault}")
        });
        Ok(Part { mesh, material: primitive.material(), warning })
    });
    parts.collect()
}

/// Reads the attribute that has one of these widths, if the primitive has it.
type Attributes<'a> = &'a dyn Fn(Semantic, &[usize]) -> Checked<Option<Values<'a>>>;

/// The mesh, and why it lacks its details if they are faulty.
fn read(primitive: &Primitive, buffers: &Buffers) -> Checked<(Mesh, Option<String>)> {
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
    let positions = attribute(Semantic::Positions, &[3])?.expect("it has triangles");
    let normals = attribute(Semantic::Normals, &[3])?;
    let colors = attribute(Semantic::Colors(0), &[3, 4])?;
    let has_alpha =
        primitive.get(&Semantic::Colors(0)).is_some_and(|colors| colors.dimensions().multiplicity() == 4);
    let uv_sets = UvSets::read(color_textures(&primitive.material()), &attribute)?;

    let vertex = |index: usize| {
        let normal = normals.as_ref().map_or(DVec4::ZERO, |normals| normals.get(index));
        let color = colors.as_ref().map_or(Vec4::ONE, |colors| colors.get(index).as_vec4());
        let [uv, emission_uv] = uv_sets.at(index);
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
    let vertices = used.iter().copied().map(vertex).collect::<Checked<_>>()?;
    let details = details(&primitive.material(), &attribute, &used);
    let fault = details.as_ref().err().cloned();
    Ok((Mesh { vertices, details: details.unwrap_or_default(), faces }, fault))
}

/// Of the `used` vertices, or none if the material has no texture that needs them.
fn details(material: &gltf::Material, attribute: Attributes, used: &[usize]) -> Checked<Vec<VertexDetail>> {
    let textures = detail_textures(material);
    if textures.iter().all(Option::is_none) {
        return Ok(Vec::new());
    }
    let uv_sets = UvSets::read(textures, attribute)?;
    // glTF says to ignore the tangents of a mesh without normals.
    let has_normals = attribute(Semantic::Normals, &[3])?.is_some();
    let tangents = attribute(Semantic::Tangents, &[4])?.filter(|_| has_normals);
    let detail = |&index: &usize| {
        let [normal_uv, metallic_roughness_uv] = uv_sets.at(index);
        if !(normal_uv.is_finite() && metallic_roughness_uv.is_finite()) {
            return Err(format!("vertex {index} has a value that is not finite"));
        }
        // Exporters leave zeros or NaN where UVs have no area. Those count as absent.
        let given = tangents.as_ref().map_or(DVec4::ZERO, |tangents| tangents.get(index));
        let handedness = if given.w < 0.0 { -1.0 } else { 1.0 };
        let tangent =
            given.xyz().try_normalize().map_or(Vec4::ZERO, |along| along.as_vec3().extend(handedness));
        Ok(VertexDetail {
            tangent: tangent.into(),
            normal_uv: normal_uv.into(),
            metallic_roughness_uv: metallic_roughness_uv.into(),
        })
    };
    used.iter().map(detail).collect()
}

/// The coordinates into two textures. They are zero where there is no texture or no such set.
struct UvSets<'a>([Option<(Values<'a>, DAffine2)>; 2]);

impl<'a> UvSets<'a> {
    fn read(textures: [Option<Mapping>; 2], attribute: Attributes<'a>) -> Checked<Self> {
        let [first, second] = textures.map(|texture| -> Checked<_> {
            let Some(Mapping { set, transform, .. }) = texture else { return Ok(None) };
            Ok(attribute(Semantic::TexCoords(set), &[2])?.map(|values| (values, transform)))
        });
        Ok(Self([first?, second?]))
    }

    fn at(&self, index: usize) -> [Vec2; 2] {
        self.0.each_ref().map(|set| match set {
            Some((values, transform)) => transform.transform_point2(values.get(index).xy()).as_vec2(),
            None => Vec2::ZERO,
        })
    }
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
