//! Materials and their textures on the device.
//!
//! Texels lie in one buffer and are filtered by the shader, since not every driver can index images.

use gibench_scenes::{Scene, Wrap};
use glam::{UVec4, Vec3, Vec4};

use crate::gpu::{Bind, Buffer, Gpu, Pass};
use crate::{Result, gpu_struct};

gpu_struct! {
    struct Material {
        base_color: Vec4,
        /// First texel, width, height, and two bits of wrap mode for each of u and v. Zeros for none.
        base_color_texture: UVec4,
        emission_texture: UVec4,
        metallic_roughness_texture: UVec4,
        normal_texture: UVec4,
        emission: Vec3,
        /// Zero for an opaque material.
        alpha_cutoff: f32,
        emits_behind: u32,
        metallic: f32,
        roughness: f32,
        normal_scale: f32,
    }
}

gpu_struct! {
    struct VertexDetail { tangent: Vec4, normal_uv: [f32; 2], metallic_roughness_uv: [f32; 2] }
}

pub struct Materials {
    pub brightest_emission: f32,
    materials: Buffer<Material>,
    texels: Buffer<u32>,
    details: Buffer<VertexDetail>,
    /// Kernels leave out the code for what the scene does not use.
    uses: [(&'static str, bool); 5],
}

impl Materials {
    pub fn new(gpu: &Gpu, scene: &Scene) -> Result<Self> {
        let mut texels: Vec<u32> = Vec::new();
        let mut textures = Vec::new();
        for texture in &scene.textures {
            let [wrap_u, wrap_v] = texture.wrap.map(|wrap| match wrap {
                Wrap::Repeat => 0,
                Wrap::Clamp => 1,
                Wrap::Mirror => 2,
            });
            textures.push(UVec4::new(
                texels.len() as u32,
                texture.width,
                texture.height,
                wrap_u | wrap_v << 2,
            ));
            texels.extend(texture.texels.iter().copied().map(u32::from_le_bytes));
        }
        let texture = |index: Option<u32>| index.map_or(UVec4::ZERO, |index| textures[index as usize]);
        let material = |material: &gibench_scenes::Material| Material {
            base_color: material.base_color.into(),
            base_color_texture: texture(material.base_color_texture),
            emission_texture: texture(material.emission_texture),
            emission: material.emission,
            alpha_cutoff: material.alpha_cutoff.unwrap_or(0.0),
            emits_behind: material.double_sided.into(),
            metallic_roughness_texture: texture(material.metallic_roughness_texture),
            normal_texture: texture(material.normal_texture),
            metallic: material.metallic,
            roughness: material.roughness,
            normal_scale: material.normal_scale,
        };
        let detail = |detail: &gibench_scenes::VertexDetail| VertexDetail {
            tangent: detail.tangent.into(),
            normal_uv: detail.normal_uv,
            metallic_roughness_uv: detail.metallic_roughness_uv,
        };
        let any = |test: fn(&gibench_scenes::Material) -> bool| scene.materials.iter().any(test);
        Ok(Self {
            brightest_emission: scene
                .materials
                .iter()
                .map(|material| material.emission.max_element())
                .fold(0.0, f32::max),
            materials: gpu.upload("materials", &scene.materials.iter().map(material).collect::<Vec<_>>())?,
            texels: gpu.upload("texels", &texels)?,
            details: gpu.upload("details", &scene.details.iter().map(detail).collect::<Vec<_>>())?,
            uses: [
                ("HAS_DETAILS", !scene.details.is_empty()),
                ("HAS_COLOR_TEXTURES", any(|material| material.base_color_texture.is_some())),
                ("HAS_EMISSION_TEXTURES", any(|material| material.emission_texture.is_some())),
                ("HAS_MASKS", any(|material| material.alpha_cutoff.is_some())),
                ("HAS_VERTEX_COLORS", scene.vertices.iter().any(|vertex| vertex.color != [1.0; 4])),
            ],
        })
    }
}

impl Bind for Materials {
    fn bind(&self, pass: Pass) -> Pass {
        let pass = self.uses.iter().fold(pass, |pass, (name, is_used)| pass.flag(name, *is_used));
        pass.gathered("materials", &self.materials)
            .gathered("texels", &self.texels)
            .gathered("details", &self.details)
    }
}
