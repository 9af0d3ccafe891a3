//! The two ways to cast rays, and the choice between them.

use std::collections::BTreeMap;

use gibench_scenes::Scene;
use glam::{UVec3, Vec3};

use super::bvh::Tree;
use crate::gpu::{Bind, Buffer, Feature, Gpu, Pass, Structure};
use crate::{Error, Result, choices};

choices! {
    pub enum RayTracer { Auto = "auto", Bvh = "bvh", Hardware = "hardware" }
}

const HARDWARE_SHADER: &str = "world/hardware.glsl";

impl RayTracer {
    /// Opens a device as [`Gpu::open`] does, with what this tracer needs of it.
    pub fn open(self, selector: Option<&str>) -> Result<Gpu> {
        if self == Self::Hardware { Gpu::open_for_rays(selector) } else { Gpu::open(selector) }
    }

    /// What it means on this device, which is never `Auto`.
    pub fn on(self, gpu: &Gpu) -> Result<Self> {
        match self {
            Self::Auto if gpu.has_ray_cores() => Ok(Self::Hardware),
            Self::Auto | Self::Bvh => Ok(Self::Bvh),
            Self::Hardware => gpu.require(Feature::RayPipelines).map(|()| self),
        }
    }

    /// Refuses a user's change to the other tracer alone, which would pass for tested.
    pub fn check_shaders(self, replaced: &BTreeMap<String, String>) -> Result<()> {
        let shaders = [(Self::Bvh, "world/bvh.glsl"), (Self::Hardware, HARDWARE_SHADER)];
        let changed: Vec<_> = shaders.into_iter().filter(|(_, path)| replaced.contains_key(*path)).collect();
        match changed[..] {
            [(other, path)] if other != self => Err(Error::BeyondLimit(format!(
                "the shader folder changes {path}, which the {} tracer does not use: set `tracer` to \"{}\"",
                self.name(),
                other.name()
            ))),
            _ => Ok(()),
        }
    }
}

/// What a tracer has built of a scene.
#[derive(Clone)]
pub enum Geometry {
    Bvh(Tree),
    Hardware {
        structure: Structure,
        /// The scene's index of each triangle in the structure, opaque ones first.
        triangles: Buffer<u32>,
        opaque_count: u32,
    },
}

impl Geometry {
    pub fn new(gpu: &Gpu, scene: &Scene, tracer: RayTracer) -> Result<Self> {
        if tracer.on(gpu)? == RayTracer::Bvh {
            return Ok(Self::Bvh(Tree::new(gpu, scene)?));
        }
        let triangle = |index: &u32| &scene.triangles[*index as usize];
        // Vulkan promises to miss only some triangles without area, and a hit on one would have no normal.
        let has_area = |index: &u32| scene.has_area(triangle(index));
        let is_opaque =
            |index: &u32| scene.materials[triangle(index).material as usize].alpha_cutoff.is_none();
        let (opaque, masked): (Vec<u32>, Vec<u32>) =
            (0..scene.triangles.len() as u32).filter(has_area).partition(is_opaque);
        let corners = |indices: &[u32]| -> Vec<UVec3> {
            indices.iter().map(|index| triangle(index).vertices.into()).collect()
        };
        let positions: Vec<Vec3> = scene.vertices.iter().map(|vertex| vertex.position).collect();
        Ok(Self::Hardware {
            structure: gpu.structure(&positions, &corners(&opaque), &corners(&masked))?,
            triangles: gpu.upload_pieces("structure_triangles", &[&opaque, &masked])?,
            opaque_count: opaque.len() as u32,
        })
    }

    pub fn tracer(&self) -> RayTracer {
        if let Self::Bvh(_) = self { RayTracer::Bvh } else { RayTracer::Hardware }
    }
}

impl Bind for Geometry {
    fn bind(&self, pass: Pass) -> Pass {
        let pass = pass.flag("HARDWARE_RAYS", self.tracer() == RayTracer::Hardware);
        match self {
            Self::Bvh(tree) => pass.with(tree),
            Self::Hardware { structure, triangles, opaque_count } => pass
                .structure(structure, (triangles.count() > *opaque_count as usize).then_some(HARDWARE_SHADER))
                .input("hardware_triangles", triangles)
                .value("hardware_opaque_count", *opaque_count),
        }
    }
}
