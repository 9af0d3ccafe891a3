//! How much `gi` changes from one frame to the next at the same points of the surfaces.

use glam::{DVec2, Vec2, Vec3};

use super::Lens;
use crate::gpu::{Buffer, Pass, Role};
use crate::reference::spread_pixels;
use crate::{Renderer, Result, gpu_struct};

gpu_struct! {
    /// What a pixel showed in the frame before.
    struct Memory { position: Vec3, normal: u32, gi: Vec3, albedo: Vec3 }
}

const WATCHED_PIXELS: u32 = 32_768;

pub struct Flicker {
    pixels: Buffer<u32>,
    /// For each watched pixel, the change in its `gi` and its `gi`. Zeros if its point was not in view before.
    changes: Buffer<Vec2>,
    memories: Buffer<Memory>,
    last_lens: Option<Lens>,
}

impl Flicker {
    pub fn new(renderer: &Renderer) -> Result<Self> {
        let (view, gpu) = (renderer.view(), renderer.view().gpu());
        let pixels = gpu.upload("pixels", &spread_pixels(view.size, WATCHED_PIXELS))?;
        let (changes, memories) =
            (gpu.buffer("changes", pixels.count())?, gpu.buffer("memories", view.pixel_count())?);
        Ok(Self { pixels, changes, memories, last_lens: None })
    }

    /// Call it after every frame. The mean absolute change over the mean `gi`; None at first, and if `gi` is black.
    pub fn observe(&mut self, renderer: &Renderer) -> Result<Option<f64>> {
        let (view, gpu) = (renderer.view(), renderer.view().gpu());
        let common = |pass: Pass| {
            pass.input("gi", renderer.gi()).output("memories", &self.memories).role(Role::Check).built_in()
        };
        let remember = common(view.pixel_pass("flicker", "view/remember.glsl"));
        let Some(last_lens) = self.last_lens.replace(view.lens) else {
            return gpu.run(&[remember]).map(|_| None);
        };

        let compare = common(view.pixel_pass("flicker", "view/flicker.glsl"))
            .value("last_lens", last_lens)
            .value("camera_moved", u32::from(last_lens != view.lens))
            .input("pixels", &self.pixels)
            .output("changes", &self.changes);
        gpu.run(&[compare.threads(self.pixels.count() as u32), remember])?;
        let sums: DVec2 = gpu.read(&self.changes)?.into_iter().map(Vec2::as_dvec2).sum();
        Ok((sums.y > 0.0).then(|| sums.x / sums.y))
    }
}
