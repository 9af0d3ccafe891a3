//! The baseline that path traces a few samples each frame, and averages all its frames from one camera pose.

use std::rc::Rc;

use crate::gpu::{Pass, Role};
use crate::method::{Frame, Frames, GiBuffer, Technique};
use crate::reference::Path;
use crate::view::Lens;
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
        _: &View,
        gi: &GiBuffer,
        settings: Settings,
        seed: u32,
    ) -> Result<Box<dyn Frames>> {
        Ok(Box::new(Sampler {
            gi: gi.clone(),
            seed,
            samples: settings.samples,
            lens: Lens::default(),
            first_frame: 0,
        }))
    }

    fn estimate_bytes(_: &SceneSize, _: u64, _: (), _: Settings) -> u64 {
        0
    }
}

struct Sampler {
    gi: GiBuffer,
    seed: u32,
    samples: u32,
    /// The camera's pose, and the frame in which it took it. Before that, pixels showed other points.
    lens: Lens,
    first_frame: u32,
}

impl Frames for Sampler {
    fn passes(&mut self, frame: &Frame) -> Vec<Pass> {
        if frame.view.lens != self.lens {
            (self.lens, self.first_frame) = (frame.view.lens, frame.number);
        }
        let pass = frame.view.pixel_pass("path", "methods/path/sample.glsl").declare::<Path>();
        let pass = pass.value("seed", self.seed).output("gi", &self.gi).role(Role::Trace);
        let number = |frames: u32, sample| frames.wrapping_mul(self.samples).wrapping_add(sample);
        let sample = |sample| {
            let averaged = number(frame.number - self.first_frame, sample);
            pass.clone().value("number", number(frame.number, sample)).value("averaged", averaged)
        };
        (0..self.samples).map(sample).collect()
    }
}
