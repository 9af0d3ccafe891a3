//! What a file asks for that is not rendered.

use std::collections::{BTreeMap, BTreeSet};

use gltf::material::AlphaMode;
use gltf::mesh::Mode;
use gltf::texture::MagFilter;
use gltf::{Document, Material, Primitive, Semantic};

use super::materials::{color_textures, detail_textures};
use super::nodes::Placed;
use super::{draco, meshopt, nodes, primitive};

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

/// These offer an alternative to data that is read, or are only metadata.
const HARMLESS: [&str; 6] = [
    "EXT_texture_avif",
    "EXT_texture_webp",
    "KHR_materials_variants",
    "KHR_texture_basisu",
    "KHR_xmp",
    "KHR_xmp_json_ld",
];

/// These refine a glossy lobe.
const GLOSS: [&str; 6] = [
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_ior",
    "KHR_materials_iridescence",
    "KHR_materials_sheen",
    "KHR_materials_specular",
];

const OF_MATERIALS: &str = "KHR_materials_";
const TRANSMISSION: &str = "KHR_materials_transmission";

/// Whether a file that requires this extension can be loaded. A material's only changes its look.
pub fn can_load(extension: &str) -> bool {
    READ.contains(&extension) || extension.starts_with(OF_MATERIALS)
}

/// One sentence for each kind of thing that is shown, is ignored, and would change the picture.
pub fn warnings(document: &Document, placed: &[Placed], hidden: &[&str]) -> Vec<String> {
    let mut found = BTreeSet::new();
    let mut note = |applies: bool, warning: &'static str| found.extend(applies.then_some(warning));
    let mut materials = BTreeMap::new();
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
        for primitive in primitive::shown(&mesh, hidden) {
            let is_surface =
                matches!(primitive.mode(), Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan);
            note(!is_surface, "points and lines are ignored");
            note(primitive.get(&Semantic::Positions).is_none(), "a mesh without positions is ignored");
            note(
                lacks_uvs(&primitive),
                "a textured mesh has no texture coordinates: it is sampled at (0, 0)",
            );
            let material = primitive.material();
            note(is_pixelated(&material), "nearest-texel filtering is ignored: textures are bilinear");
            materials.insert(material.index(), material);
        }
    }
    let materials: Vec<Material> = materials.into_values().collect();
    let blends = |material: &Material| material.alpha_mode() == AlphaMode::Blend;
    let opaque =
        [opacity("alpha blending", &materials, blends), opacity("transmission", &materials, transmits)];
    let found = found.into_iter().map(str::to_owned);
    found.chain(opaque.into_iter().flatten()).chain(unread_extensions(document, &materials)).collect()
}

fn transmits(material: &Material) -> bool {
    let factor = material.extension_value(TRANSMISSION).and_then(|json| json["transmissionFactor"].as_f64());
    factor.is_some_and(|factor| factor > 0.0)
}

/// Names the materials that should let light through, as `hide` takes them.
fn opacity(what: &str, materials: &[Material], is_clear: impl Fn(&Material) -> bool) -> Option<String> {
    let clear: Vec<_> = materials.iter().filter(|material| is_clear(material)).collect();
    let names: BTreeSet<_> = clear.iter().filter_map(|material| material.name()).collect();
    let remedy = format!(
        ". To remove them, put `hide = {}` in a scene file",
        toml::Value::from(Vec::from_iter(names.iter().copied()))
    );
    let remedy = if names.is_empty() { "" } else { &remedy };
    (!clear.is_empty())
        .then(|| format!("{what} is ignored: those surfaces are opaque, and block light{remedy}"))
}

fn unread_extensions(document: &Document, materials: &[Material]) -> Vec<String> {
    let of_materials = materials.iter().filter_map(Material::extensions).flat_map(|json| json.keys());
    let others = document.extensions_used().filter(|name| !name.starts_with(OF_MATERIALS));
    let is_unread = |name: &&str| !READ.contains(name) && !HARMLESS.contains(name) && *name != TRANSMISSION;
    let unread: BTreeSet<_> = of_materials.map(String::as_str).chain(others).filter(is_unread).collect();
    let (gloss, rest): (Vec<_>, Vec<_>) = unread.into_iter().partition(|name| GLOSS.contains(name));
    let gloss = (!gloss.is_empty()).then(|| format!("`materials = \"pbr\"` ignores {}", gloss.join(", ")));
    rest.into_iter().map(|name| format!("{name} is ignored")).chain(gloss).collect()
}

fn is_pixelated(material: &Material) -> bool {
    let mut textures = color_textures(material).into_iter().flatten();
    textures.any(|mapping| mapping.texture.sampler().mag_filter() == Some(MagFilter::Nearest))
}

fn lacks_uvs(primitive: &Primitive) -> bool {
    let material = primitive.material();
    let mut textures = color_textures(&material).into_iter().chain(detail_textures(&material)).flatten();
    textures.any(|mapping| primitive.get(&Semantic::TexCoords(mapping.set)).is_none())
}
