//! The baseline that path traces a few samples each frame, and averages all its frames.

use std::rc::Rc;

use crate::gpu::{Pass, Role};
use crate::method::{Frames, GiBuffer, Technique};
use crate::{Result, SceneSize, View, World, parameters};

parameters! {
    pub struct Settings {
        /// Paths for each pixel in each frame.
        samples: u32 = 1, 1..=1024;
    }
}

pub struct PathTracer;

impl Technique for PathTracer {
    const NAME: &str = "path";
    const SUMMARY: &str = "Baseline: path tracing, averaged over all frames";
    const SHARED_SHADERS: &[&str] = &["reference"];

    type BuildSettings = ();
    type FrameSettings = Settings;

    fn build(_: &World, _: (), _: u32) -> Result<Self> {
        Ok(Self)
    }

    fn start(
        self: Rc<Self>,
        view: &View,
        gi: &GiBuffer,
        settings: Settings,
        seed: u32,
    ) -> Result<Box<dyn Frames>> {
        let pass = view.pixel_pass("path", "methods/path/sample.glsl").with(&view.world).output("gi", gi);
        Ok(Box::new(Sampler { pass: pass.value("seed", seed).role(Role::Trace), samples: settings.samples }))
    }

    fn estimate_bytes(_: &SceneSize, _: u64, _: (), _: Settings) -> u64 {
        0
    }
}

struct Sampler {
    pass: Pass,
    samples: u32,
}

impl Frames for Sampler {
    fn passes(&self, frame: u32) -> Vec<Pass> {
        let first = frame.wrapping_mul(self.samples);
        (0..self.samples)
            .map(|sample| self.pass.clone().value("number", first.wrapping_add(sample)))
            .collect()
    }
}
