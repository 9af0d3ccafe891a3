//! One camera's picture of a world: the G-buffer and the direct light that all methods share.

use gibench_scenes::{Camera, Image, Projection};
use glam::{UVec2, Vec3};

use crate::gpu::{Bind, Buffer, Gpu, Pass, Role};
use crate::{Result, World, gpu_struct};

gpu_struct! {
    /// What a pixel's centre sees.
    pub struct Pixel {
        /// Lifted off the surface, so that rays can start here.
        position: Vec3,
        /// From the camera. Zero where the pixel sees the sky.
        distance: f32,
        albedo: Vec3,
        normal: u32,
    }
}

gpu_struct! {
    pub struct Lens {
        position: Vec3,
        forward: Vec3,
        /// Half the image's width and height: at distance 1, or at any distance if orthographic.
        right: Vec3,
        up: Vec3,
        is_orthographic: u32,
    }
}

/// Pixel kernels walk the image in square tiles of this side, so that a group's rays stay together.
const TILE: u32 = 8;

/// Clones share the device's buffers.
#[derive(Clone)]
pub struct View {
    pub world: World,
    pub size: UVec2,
    pub(crate) lens: Lens,
    pub(crate) gbuffer: Buffer<Pixel>,
    direct: Buffer<[f32; 3]>,
}

impl View {
    /// Renders the G-buffer and the direct light.
    pub fn new(world: &World, camera: &Camera, width: u32, height: u32) -> Result<Self> {
        let (half_height, is_orthographic) = match camera.projection {
            Projection::Perspective { fov_y_degrees } => ((fov_y_degrees.to_radians() / 2.0).tan(), 0),
            Projection::Orthographic { half_height } => (half_height, 1),
        };
        let pixels = width as usize * height as usize;
        let view = Self {
            world: world.clone(),
            size: UVec2::new(width, height),
            lens: Lens {
                position: camera.position - world.origin,
                forward: camera.forward,
                right: camera.forward.cross(camera.up) * half_height * (width as f32 / height as f32),
                up: camera.up * half_height,
                is_orthographic,
            },
            gbuffer: world.gpu.buffer("gbuffer", pixels)?,
            direct: world.gpu.buffer("direct", pixels)?,
        };
        world.gpu.run(&view.passes())?;
        Ok(view)
    }

    pub fn gpu(&self) -> &Gpu {
        &self.world.gpu
    }

    pub fn pixel_count(&self) -> usize {
        self.gbuffer.count()
    }

    /// Emitters and sky that the camera sees, and one bounce of the punctual lights.
    pub fn direct(&self) -> Result<Image> {
        self.image(&self.direct)
    }

    pub(crate) fn image(&self, pixels: &Buffer<[f32; 3]>) -> Result<Image> {
        Ok(Image { width: self.size.x, height: self.size.y, pixels: self.gpu().read(pixels)? })
    }

    /// A pass with one thread for each pixel, which `locate_pixel` finds.
    pub(crate) fn pixel_pass(&self, name: &str, shader: &'static str) -> Pass {
        let tiles = self.size.map(|side| side.div_ceil(TILE));
        Pass::new(name, shader).with(self).threads(tiles.element_product() * TILE * TILE)
    }

    pub(crate) fn passes(&self) -> Vec<Pass> {
        let pass = |name, shader| {
            self.pixel_pass(name, shader).with(&self.world).output("direct", &self.direct).role(Role::Shared)
        };
        let gbuffer = pass("gbuffer", "view/gbuffer.glsl").output("new_gbuffer", &self.gbuffer);
        [vec![gbuffer], self.world.for_light_batches(pass("direct", "view/direct.glsl"))].concat()
    }
}

impl Bind for View {
    fn bind(&self, pass: Pass) -> Pass {
        pass.define("TILE", TILE)
            .value("image_size", self.size)
            .value("lens", self.lens)
            .input("gbuffer", &self.gbuffer)
    }
}
