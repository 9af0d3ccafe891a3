//! Base colour, emission and alpha masks.

use glam::{DAffine2, Vec2, Vec3};
use gltf::material::AlphaMode;
use gltf::texture::Info;

use super::buffers::Buffers;
use super::textures::TextureList;
use super::{Checked, label};
use crate::{Material, Scene};

const DEFAULT_ALPHA_CUTOFF: f32 = 0.5;

/// Gives the scene these materials, in this order, and the textures that they use.
pub fn add(scene: &mut Scene, materials: &[gltf::Material], buffers: &Buffers) -> Checked<()> {
    let mut textures = TextureList::default();
    for material in materials {
        let name = || label("material", material.index().unwrap_or_default(), material.name());
        scene.add_material(convert(material, &mut textures).map_err(|fault| format!("{}: {fault}", name()))?);
    }
    scene.textures = textures.decode(buffers)?;
    Ok(())
}

fn convert(material: &gltf::Material, textures: &mut TextureList) -> Checked<Material> {
    let base_color = material.pbr_metallic_roughness().base_color_factor();
    // A surface that reflects more than it receives has no finite solution. Exporters round 1 upwards.
    if !base_color.iter().all(|value| (0.0..=1.001).contains(value)) {
        return Err(format!("its base colour, {base_color:?}, is not between 0 and 1"));
    }
    let emission = emission(material);
    let cutoff = material.alpha_cutoff().unwrap_or(DEFAULT_ALPHA_CUTOFF);
    if !(emission.is_finite() && emission.min_element() >= 0.0 && (0.0..f32::INFINITY).contains(&cutoff)) {
        return Err("its emission or alpha cutoff is negative or not finite".to_owned());
    }
    let [base_color_texture, emission_texture] =
        textures_in_use(material).map(|info| Some(textures.index_of(&info?.texture())));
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
pub fn textures_in_use<'a>(material: &gltf::Material<'a>) -> [Option<Info<'a>>; 2] {
    let emissive = material.emissive_texture().filter(|_| emission(material) != Vec3::ZERO);
    [material.pbr_metallic_roughness().base_color_texture(), emissive]
}

/// Which of a primitive's UV sets a texture uses, and how KHR_texture_transform maps it.
pub struct TextureCoordinates {
    pub set: u32,
    pub transform: DAffine2,
}

impl TextureCoordinates {
    pub fn of(info: &Info) -> Self {
        let Some(given) = info.texture_transform() else {
            return Self { set: info.tex_coord(), transform: DAffine2::IDENTITY };
        };
        let [scale, offset] = [given.scale(), given.offset()].map(|pair| Vec2::from(pair).as_dvec2());
        // The rotation is counter-clockwise on the image, where v points down.
        let transform = DAffine2::from_scale_angle_translation(scale, -f64::from(given.rotation()), offset);
        Self { set: given.tex_coord().unwrap_or(info.tex_coord()), transform }
    }
}
