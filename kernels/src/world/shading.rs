//! How surfaces reflect: Lambert alone, or with glTF's metallic-roughness lobe.

use glam::{Vec2, Vec3};

use crate::gpu::{Bind, Buffer, Gpu, Pass};
use crate::{Result, choices, gpu_struct};

choices! {
    pub enum Shading { Diffuse = "diffuse", Pbr = "pbr" }
}

gpu_struct! {
    /// A GGX lobe as seen from one direction. All zeros is no lobe.
    pub struct Lobe {
        /// Schlick's Fresnel factor runs from this at normal incidence to `grazing`.
        facing: Vec3,
        alpha: f32,
        grazing: Vec3,
        /// The share of uniform light that it reflects.
        albedo: Vec3,
    }
}

gpu_struct! {
    /// How a point reflects towards one viewer.
    pub struct Bsdf {
        normal: Vec3,
        to_viewer: Vec3,
        /// Of the Lambert part.
        albedo: Vec3,
        lobe: Lobe,
    }
}

/// Entries along each side of the table of a lobe's albedo, by the viewer's cosine and by roughness.
const TABLE_SIDE: u32 = 64;

/// The table, if surfaces have lobes.
#[derive(Clone, Default)]
pub struct Lobes(Option<Buffer<Vec2>>);

impl Lobes {
    pub fn new(gpu: &Gpu, shading: Shading) -> Result<Self> {
        if shading == Shading::Diffuse {
            return Ok(Self(None));
        }
        let table = gpu.buffer("lobe_albedos", TABLE_SIDE.pow(2) as usize)?;
        let pass = Pass::new("lobe_albedos", "world/lobe_albedos.glsl").define("TABLE_SIDE", TABLE_SIDE);
        gpu.run(&[pass.output("lobe_albedos", &table).built_in().threads(TABLE_SIDE.pow(2))])?;
        Ok(Self(Some(table)))
    }

    pub fn exist(&self) -> bool {
        self.0.is_some()
    }
}

impl Bind for Lobes {
    fn bind(&self, pass: Pass) -> Pass {
        let pass = pass.declare::<Bsdf>().flag("PBR", self.exist()).define("TABLE_SIDE", TABLE_SIDE);
        self.0.iter().fold(pass, |pass, table| pass.input("lobe_albedos", table))
    }
}
