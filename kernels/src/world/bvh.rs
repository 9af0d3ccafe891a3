//! The scene's BVH on the device, as `bvh.glsl` reads it.

use gibench_scenes::{Bvh, Scene};
use glam::{UVec4, Vec4};

use crate::Result;
use crate::gpu::{Bind, Buffer, Gpu, Pass};

/// Marks, in a leaf's triangle index, a triangle whose material has an alpha mask.
const MASKED_BIT: u32 = 1 << 31;

#[derive(Clone)]
pub struct Tree {
    nodes: Buffer<UVec4>,
    /// Three corners for each leaf slot. The first's w holds the triangle's index.
    leaves: Buffer<UVec4>,
    depth: u32,
}

impl Tree {
    pub fn new(gpu: &Gpu, scene: &Scene) -> Result<Self> {
        let bvh = Bvh::build(scene);
        let leaf = |&index: &u32| {
            let triangle = &scene.triangles[index as usize];
            let is_masked = scene.materials[triangle.material as usize].alpha_cutoff.is_some();
            let tag = if is_masked { index | MASKED_BIT } else { index };
            scene
                .corners(triangle)
                .map(|corner| bytemuck::cast::<Vec4, UVec4>(corner.extend(0.0)).with_w(tag))
        };
        let leaves: Vec<UVec4> = bvh.triangles.iter().flat_map(leaf).collect();
        Ok(Self {
            nodes: gpu.upload("nodes", bytemuck::cast_slice(&bvh.nodes))?,
            leaves: gpu.upload("leaves", &leaves)?,
            depth: bvh.depth,
        })
    }
}

impl Bind for Tree {
    fn bind(&self, pass: Pass) -> Pass {
        pass.define("BVH_STACK", self.depth.next_multiple_of(4))
            .define("MASKED_BIT", format_args!("{MASKED_BIT}u"))
            .input("bvh_nodes", &self.nodes)
            .input("bvh_leaves", &self.leaves)
    }
}
