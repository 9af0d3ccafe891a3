//! The baseline that computes no `gi`.

use std::rc::Rc;

use crate::gpu::Pass;
use crate::method::{Frame, Frames, GiBuffer, Technique};
use crate::{Result, SceneSize, View, World};

pub struct DirectOnly;

impl Technique for DirectOnly {
    const NAME: &str = "direct";
    const SUMMARY: &str = "Baseline: direct light alone";

    type BuildSettings = ();
    type FrameSettings = ();

    fn build(_: &World, _: (), _: u32) -> Result<Self> {
        Ok(Self)
    }

    fn start(self: Rc<Self>, _: &View, _: &GiBuffer, _: (), _: u32) -> Result<Box<dyn Frames>> {
        Ok(Box::new(Self))
    }

    fn estimate_bytes(_: &SceneSize, _: u64, _: (), _: ()) -> u64 {
        0
    }
}

impl Frames for DirectOnly {
    fn passes(&mut self, _: &Frame) -> Vec<Pass> {
        Vec::new()
    }
}
