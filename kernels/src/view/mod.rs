//! One camera's picture of a world in one frame: the G-buffer and the direct light that all methods share.

mod flicker;

use gibench_scenes::{Camera, Image, Projection};
use glam::{UVec2, Vec3};

use crate::gpu::{Bind, Buffer, Data, Gpu, Pass, Role};
use crate::reference::spread_pixels;
use crate::world::{Lobe, ShadowSettings};
use crate::{Result, World, gpu_struct};
pub use flicker::Flicker;

gpu_struct! {
    /// What a pixel's centre sees.
    pub struct Pixel {
        /// Lifted off the surface, so that rays can start here.
        position: Vec3,
        /// From the camera. Zero where the pixel sees the sky.
        distance: f32,
        /// Of the Lambert part.
        albedo: Vec3,
        normal: u32,
    }
}

gpu_struct! {
    /// The rest of it, if materials have lobes.
    pub struct Gloss {
        lobe: Lobe,
        /// The lobe's part of the direct light.
        highlight: Vec3,
        face_normal: u32,
    }
}

gpu_struct! {
    #[derive(PartialEq)]
    pub struct Lens {
        position: Vec3,
        forward: Vec3,
        /// Half the image's width and height: at distance 1, or at any distance if orthographic.
        right: Vec3,
        up: Vec3,
        is_orthographic: u32,
    }
}

impl Lens {
    fn new(camera: &Camera, origin: Vec3, size: UVec2) -> Self {
        let (half_height, is_orthographic) = match camera.projection {
            Projection::Perspective { fov_y_degrees } => ((fov_y_degrees.to_radians() / 2.0).tan(), 0),
            Projection::Orthographic { half_height } => (half_height, 1),
        };
        let right = camera.forward.cross(camera.up) * half_height * (size.x as f32 / size.y as f32);
        Self {
            position: camera.position - origin,
            forward: camera.forward,
            right,
            up: camera.up * half_height,
            is_orthographic,
        }
    }
}

/// Pixel kernels walk the image in square tiles of this side, so that a group's rays stay together.
const TILE: u32 = 8;

/// Enough to judge what is in view.
const SURVEYED_PIXELS: u32 = 4096;

/// Clones share the device's buffers.
#[derive(Clone)]
pub struct View {
    /// Lit as in this frame.
    pub world: World,
    pub size: UVec2,
    camera: Camera,
    pub(crate) lens: Lens,
    pub(crate) gbuffer: Buffer<Pixel>,
    glosses: Buffer<Gloss>,
    pub(crate) direct: Buffer<[f32; 3]>,
}

impl View {
    /// Renders the G-buffer and the direct light of the first frame.
    pub fn new(world: &World, camera: &Camera, width: u32, height: u32) -> Result<Self> {
        Self::at_frame(world, camera, width, height, 0)
    }

    /// The same for any frame of a moving scene. Frames count from 0.
    pub fn at_frame(world: &World, camera: &Camera, width: u32, height: u32, frame: u32) -> Result<Self> {
        let pixels = width as usize * height as usize;
        let view = Self {
            world: world.clone(),
            size: UVec2::new(width, height),
            camera: camera.clone(),
            lens: Lens::default(),
            gbuffer: world.gpu.buffer("gbuffer", pixels)?,
            glosses: world.gpu.buffer("glosses", if world.is_glossy() { pixels } else { 0 })?,
            direct: world.gpu.buffer("direct", pixels)?,
        };
        let view = view.posed(frame, 1.0)?;
        world.gpu.run(&view.passes())?;
        Ok(view)
    }

    /// The first frame, in buffers of its own and with other shadows.
    pub(crate) fn fork(&self, shadows: &ShadowSettings) -> Result<Self> {
        let mut world = self.world.clone();
        world.lighting = world.lighting.with_shadows(self.gpu(), shadows)?;
        Self::new(&world, &self.camera, self.size.x, self.size.y)
    }

    /// Another frame, with all light multiplied by a scale. It shares this view's buffers, which its passes fill.
    pub(crate) fn posed(&self, frame: u32, light_scale: f32) -> Result<Self> {
        let mut view = self.clone();
        view.world.lighting = self.world.lighting.at(self.gpu(), frame, light_scale)?;
        view.lens = Lens::new(&self.camera.at(frame), self.world.origin, self.size);
        Ok(view)
    }

    pub(crate) fn looks_like(&self, other: &Self) -> bool {
        self.lens == other.lens && self.world.lighting.state == other.world.lighting.state
    }

    /// Whether the camera or any light has keys.
    pub fn moves(&self) -> bool {
        self.camera.moves() || self.world.lighting.moves()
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

    /// Some pixels of a buffer that has one element for each.
    pub(crate) fn pick<T: Data>(&self, all: &Buffer<T>, pixels: &[u32]) -> Result<Vec<T>> {
        assert!(pixels.iter().all(|&pixel| (pixel as usize) < all.count()));
        let gpu = self.gpu();
        let picked = gpu.buffer("picked", pixels.len())?;
        let pass = Pass::new("pick", "view/pick.glsl")
            .input("source", all)
            .input("pixels", &gpu.upload("pixels", pixels)?);
        gpu.run(&[pass.output("picked", &picked).role(Role::Check).built_in().threads(pixels.len() as u32)])?;
        gpu.read(&picked)
    }

    /// An even sample of the surface points in view.
    pub(crate) fn survey(&self) -> Result<Vec<Vec3>> {
        let pixels = self.pick(&self.gbuffer, &spread_pixels(self.size, SURVEYED_PIXELS))?;
        Ok(pixels.iter().filter(|pixel| pixel.distance > 0.0).map(|pixel| pixel.position).collect())
    }

    /// Whether every pixel shows the sky, so that all methods give the same picture.
    pub fn sees_nothing(&self) -> Result<bool> {
        // The survey nearly always settles it, and spares reading the whole G-buffer.
        Ok(self.survey()?.is_empty()
            && self.gpu().read(&self.gbuffer)?.iter().all(|pixel| pixel.distance == 0.0))
    }

    /// A pass with the view's and the world's arguments and a thread for each pixel, which `locate_pixel` finds.
    pub(crate) fn pixel_pass(&self, name: &str, shader: &'static str) -> Pass {
        Pass::new(name, shader).with(self).threads(self.pixel_threads())
    }

    /// The pixels, and those beyond the edge that fill the last tiles.
    pub(crate) fn pixel_threads(&self) -> u32 {
        self.size.map(|side| side.next_multiple_of(TILE)).element_product()
    }

    pub(crate) fn passes(&self) -> Vec<Pass> {
        let pass = |name, shader| {
            self.pixel_pass(name, shader).output("direct", &self.direct).output("new_glosses", &self.glosses)
        };
        let lighting = &self.world.lighting;
        let passes = [
            lighting.map_passes(Pass::new("shadow_maps", "world/shadow_map.glsl").with(&self.world)),
            vec![pass("gbuffer", "view/gbuffer.glsl").output("new_gbuffer", &self.gbuffer)],
            lighting.batches(pass("direct", "view/direct.glsl")),
        ];
        passes.into_iter().flatten().map(|pass| pass.role(Role::Shared).built_in()).collect()
    }
}

impl Bind for View {
    fn bind(&self, pass: Pass) -> Pass {
        pass.with(&self.world)
            .define("TILE", TILE)
            .value("image_size", self.size)
            .value("lens", self.lens)
            .gathered("gbuffer", &self.gbuffer)
            .input("glosses", &self.glosses)
    }
}
