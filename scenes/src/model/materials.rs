//! Base colour, emission, alpha masks, metalness, roughness and normal maps.

use glam::{DAffine2, Vec2, Vec3};
use gltf::json::extensions::texture::TextureTransform;
use gltf::material::{AlphaMode, NormalTexture};
use gltf::texture::Info;

use super::buffers::Buffers;
use super::textures::TextureList;
use super::{Checked, Warnings, label};
use crate::limits::as_light;
use crate::{Material, Scene, VertexDetail};

const DEFAULT_ALPHA_CUTOFF: f32 = 0.5;

/// Gives the scene these materials, in this order, and the textures that they use.
pub fn add(
    scene: &mut Scene,
    materials: &[gltf::Material],
    buffers: &Buffers,
    warnings: &mut Warnings,
) -> Checked<()> {
    let mut textures = TextureList::default();
    for material in materials {
        scene.add_material(
            convert(material, &mut textures).map_err(|fault| format!("{}: {fault}", name(material)))?,
        );
    }
    scene.textures = textures.decode(buffers)?;
    add_finishes(scene, materials, buffers, warnings);
    Ok(())
}

fn name(material: &gltf::Material) -> String {
    label("material", material.index().unwrap_or_default(), material.name())
}

/// Adds what only glossy rendering uses. A fault in it is no reason to refuse a diffuse picture.
fn add_finishes(scene: &mut Scene, materials: &[gltf::Material], buffers: &Buffers, warnings: &mut Warnings) {
    let mut maps = TextureList::default();
    let wanted = |material| detail_textures(material).map(|map| Some(maps.index_of(&map?.texture)));
    let wanted: Vec<_> = materials.iter().map(wanted).collect();
    let mut indices = Vec::new();
    for map in maps.decode_each(buffers, &scene.textures) {
        indices.push(map.is_ok().then_some(scene.textures.len() as u32));
        match map {
            Ok(map) => scene.textures.push(map),
            Err(fault) => {
                warnings.extend([format!("a normal or metallic-roughness texture is ignored: {fault}")])
            }
        }
    }
    for ((material, source), wanted) in scene.materials.iter_mut().zip(materials).zip(wanted) {
        [material.normal_texture, material.metallic_roughness_texture] =
            wanted.map(|map| indices[map? as usize]);
        let pbr = source.pbr_metallic_roughness();
        let given = [pbr.metallic_factor(), pbr.roughness_factor()];
        [material.metallic, material.roughness] = given.map(|factor| factor.clamp(0.0, 1.0));
        if !given.iter().all(is_share) {
            warnings
                .insert(format!("{}: its metallic or roughness factor is clamped to 0 to 1", name(source)));
        }
        match source.normal_texture().map(|map| map.scale()) {
            Some(scale) if scale.is_finite() => material.normal_scale = scale,
            Some(_) => {
                warnings.extend([format!("{}: its normal scale is not finite, and is ignored", name(source))])
            }
            None => {}
        }
    }
    let has_maps = indices.iter().any(Option::is_some);
    scene.details.resize(if has_maps { scene.vertices.len() } else { 0 }, VertexDetail::default());
}

/// From 0 to 1, which exporters round upwards.
fn is_share(value: &f32) -> bool {
    (0.0..=1.001).contains(value)
}

fn convert(material: &gltf::Material, textures: &mut TextureList) -> Checked<Material> {
    let base_color = material.pbr_metallic_roughness().base_color_factor();
    // A surface that reflects more than it receives has no finite solution.
    if !base_color.iter().all(is_share) {
        return Err(format!("its base colour, {base_color:?}, is not between 0 and 1"));
    }
    let emission = as_light(emission(material)).map_err(|fault| format!("its emitted {fault}"))?;
    let cutoff = material.alpha_cutoff().unwrap_or(DEFAULT_ALPHA_CUTOFF);
    if !(0.0..f32::INFINITY).contains(&cutoff) {
        return Err("its alpha cutoff is negative or not finite".to_owned());
    }
    let [base_color_texture, emission_texture] =
        color_textures(material).map(|map| Some(textures.index_of(&map?.texture)));
    Ok(Material {
        base_color: base_color.map(|value| value.min(1.0)),
        base_color_texture,
        emission,
        emission_texture,
        alpha_cutoff: (material.alpha_mode() == AlphaMode::Mask).then_some(cutoff),
        double_sided: material.double_sided(),
        ..Material::diffuse(Vec3::ONE)
    })
}

fn emission(material: &gltf::Material) -> Vec3 {
    Vec3::from(material.emissive_factor()) * material.emissive_strength().unwrap_or(1.0)
}

/// For base colour and for emission.
pub fn color_textures<'a>(material: &gltf::Material<'a>) -> [Option<Mapping<'a>>; 2] {
    let emissive = material.emissive_texture().filter(|_| emission(material) != Vec3::ZERO);
    [material.pbr_metallic_roughness().base_color_texture(), emissive].map(|info| info.map(Mapping::of))
}

/// For normals, and for metalness and roughness.
pub fn detail_textures<'a>(material: &gltf::Material<'a>) -> [Option<Mapping<'a>>; 2] {
    let metallic_roughness = material.pbr_metallic_roughness().metallic_roughness_texture();
    [material.normal_texture().map(Mapping::of_normals), metallic_roughness.map(Mapping::of)]
}

/// A texture, which of a primitive's UV sets it uses, and how KHR_texture_transform maps that set.
pub struct Mapping<'a> {
    pub texture: gltf::Texture<'a>,
    pub set: u32,
    pub transform: DAffine2,
}

impl<'a> Mapping<'a> {
    fn of(info: Info<'a>) -> Self {
        let plain = Self { texture: info.texture(), set: info.tex_coord(), transform: DAffine2::IDENTITY };
        let Some(given) = info.texture_transform() else { return plain };
        plain.transformed(given.tex_coord(), given.scale(), given.rotation(), given.offset())
    }

    /// The crate leaves this texture's transform as JSON.
    fn of_normals(info: NormalTexture<'a>) -> Self {
        let plain = Self { texture: info.texture(), set: info.tex_coord(), transform: DAffine2::IDENTITY };
        let json = info.extension_value("KHR_texture_transform").cloned();
        let given = json.and_then(|json| serde_json::from_value::<TextureTransform>(json).ok());
        let Some(given) = given else { return plain };
        plain.transformed(given.tex_coord, given.scale.0, given.rotation.0, given.offset.0)
    }

    fn transformed(self, set: Option<u32>, scale: [f32; 2], rotation: f32, offset: [f32; 2]) -> Self {
        let [scale, offset] = [scale, offset].map(|pair| Vec2::from(pair).as_dvec2());
        // The rotation is counter-clockwise on the image, where v points down.
        let transform = DAffine2::from_scale_angle_translation(scale, -f64::from(rotation), offset);
        Self { set: set.unwrap_or(self.set), transform, ..self }
    }
}
