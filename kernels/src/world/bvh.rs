//! The scene's BVH on the device, as `bvh.glsl` reads it.

use gibench_scenes::{Bvh, Scene};
use glam::UVec4;

use crate::Result;
use crate::gpu::{Bind, Buffer, Gpu, Pass};

#[derive(Clone)]
pub struct Tree {
    /// Four for each node or leaf.
    rows: Buffer<UVec4>,
    stack_size: u32,
    is_on_cpu: bool,
}

impl Tree {
    pub fn new(gpu: &Gpu, scene: &Scene) -> Result<Self> {
        let bvh = Bvh::build(scene);
        Ok(Self {
            rows: gpu.upload("bvh", bytemuck::cast_slice(&bvh.records))?,
            stack_size: bvh.stack_size,
            is_on_cpu: gpu.info().is_cpu,
        })
    }
}

impl Bind for Tree {
    fn bind(&self, pass: Pass) -> Pass {
        // Rounded up, so that scenes share compiled kernels.
        pass.define("BVH_STACK", self.stack_size.next_multiple_of(16))
            .flag("BVH_ON_CPU", self.is_on_cpu)
            .gathered("bvh_rows", &self.rows)
    }
}
