//! What a file asks for that is not rendered.

use std::collections::BTreeSet;

use gltf::material::AlphaMode;
use gltf::mesh::Mode;
use gltf::{Document, Primitive, Semantic};

use super::materials::{color_textures, detail_textures};
use super::nodes::Placed;
use super::{draco, meshopt, nodes};

const READ: [&str; 8] = [
    "KHR_lights_punctual",
    "KHR_materials_emissive_strength",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
    draco::EXTENSION,
    meshopt::EXTENSIONS[0],
    meshopt::EXTENSIONS[1],
    nodes::INSTANCING,
];

/// These refine a glossy lobe, offer an alternative to data that is read, or are only metadata.
const HARMLESS: [&str; 12] = [
    "EXT_texture_avif",
    "EXT_texture_webp",
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_ior",
    "KHR_materials_iridescence",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_variants",
    "KHR_texture_basisu",
    "KHR_xmp",
    "KHR_xmp_json_ld",
];

/// Whether a file that requires this extension can be loaded. A material's only changes its look.
pub fn can_load(extension: &str) -> bool {
    READ.contains(&extension) || extension.starts_with("KHR_materials_")
}

/// One sentence for each kind of thing that is ignored and would change the picture.
pub fn warnings(document: &Document, placed: &[Placed]) -> Vec<String> {
    let mut found = BTreeSet::new();
    let mut note = |applies: bool, warning: &'static str| found.extend(applies.then_some(warning));
    note(document.animations().len() > 0, "animations are ignored: every node is at rest");
    for Placed { node, .. } in placed {
        let has_range = node.light().is_some_and(|light| light.range().is_some());
        note(has_range, "the range of lights is ignored: they reach any distance");
        let Some(mesh) = node.mesh() else { continue };
        note(
            document.as_json().nodes[node.index()].skin.is_some(),
            "skins are ignored: meshes are not posed",
        );
        let weights = node.weights().or(mesh.weights()).unwrap_or_default();
        note(
            weights.iter().any(|&weight| weight != 0.0),
            "morph targets are ignored: meshes have their base shape",
        );
        for primitive in mesh.primitives() {
            let material = primitive.material();
            let is_surface =
                matches!(primitive.mode(), Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan);
            note(!is_surface, "points and lines are ignored");
            note(
                material.alpha_mode() == AlphaMode::Blend,
                "alpha blending is ignored: those surfaces are opaque",
            );
            note(
                lacks_uvs(&primitive),
                "a textured mesh has no texture coordinates: it is sampled at (0, 0)",
            );
        }
    }
    let unread = document.extensions_used().filter(|name| !READ.contains(name) && !HARMLESS.contains(name));
    let extensions = unread.collect::<BTreeSet<_>>().into_iter().map(|name| match name {
        "KHR_materials_transmission" => format!("{name} is ignored: glass is opaque and blocks light"),
        _ => format!("{name} is ignored"),
    });
    found.into_iter().map(str::to_owned).chain(extensions).collect()
}

fn lacks_uvs(primitive: &Primitive) -> bool {
    let material = primitive.material();
    let mut textures = color_textures(&material).into_iter().chain(detail_textures(&material)).flatten();
    textures.any(|mapping| primitive.get(&Semantic::TexCoords(mapping.set)).is_none())
}
