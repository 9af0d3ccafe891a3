//! Lets a solver rest once it has converged under still light.

use crate::Result;
use crate::gpu::{Bind, Buffer, Gpu, Pass};
use crate::method::Frame;
use crate::world::LightState;

pub struct Rest {
    /// The last frame in which any light changed, plus one.
    changed: Buffer<u32>,
    /// The last frame that ran the solver, and its light.
    solved: Option<(u32, LightState)>,
    has_converged: bool,
}

impl Rest {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        Ok(Self { changed: gpu.buffer("changed", 1)?, solved: None, has_converged: false })
    }

    /// Whether the solver must run in this frame. If so, it is taken to.
    pub fn wakes_for(&mut self, frame: &Frame) -> bool {
        let light = &frame.view.world.lighting.state;
        let is_still = self.solved.as_ref().is_some_and(|(_, last_light)| last_light == light);
        let wakes = frame.is_timed || !(is_still && self.has_converged);
        if wakes {
            self.solved = Some((frame.number, light.clone()));
        }
        wakes
    }

    /// Once the frame has run.
    pub fn finish(&mut self, gpu: &Gpu) -> Result<()> {
        let changed = gpu.read_one(&self.changed, 0)?;
        self.has_converged = self.solved.as_ref().is_some_and(|(frame, _)| changed <= *frame);
        Ok(())
    }
}

impl Bind for Rest {
    fn bind(&self, pass: Pass) -> Pass {
        let frame = self.solved.as_ref().map_or(0, |(frame, _)| *frame);
        pass.value("frame", frame).output("changed", &self.changed)
    }
}
