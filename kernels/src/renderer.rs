//! Drives any method over one view: renders its frames, reads its images and times its passes.

use gibench_scenes::Image;

use crate::gpu::{Cache, Flusher, Pass, PassTime};
use crate::method::{Build, Frames, GiBuffer};
use crate::parameter::Values;
use crate::{Error, Result, View, choices};

choices! {
    /// The images that a point has.
    pub enum Layer { Final = "final", Direct = "direct", Gi = "gi" }
}

pub struct Renderer {
    view: View,
    gi: GiBuffer,
    frames: Box<dyn Frames>,
    next_frame: u32,
    gi_bytes: u64,
    build_peak_bytes: u64,
    flusher: Option<Flusher>,
}

impl Renderer {
    /// `values` have been checked against the method's parameters.
    pub fn new(build: &Build, view: &View, values: &Values, seed: u32) -> Result<Self> {
        let gi = view.gpu().buffer("gi", view.pixel_count())?;
        let started = view.gpu().measure(|| (build.start)(view, &gi, values, seed))?;
        Ok(Self {
            view: view.clone(),
            gi,
            frames: started.value,
            next_frame: 0,
            gi_bytes: build.held_bytes + started.held_bytes,
            build_peak_bytes: build.peak_bytes,
            flusher: None,
        })
    }

    /// Renders until `frames` have followed cleared history, starting again if the method has to grow.
    pub fn render(&mut self, frames: u32) -> Result<()> {
        while self.next_frame < frames {
            self.view.gpu().time(&self.frames.passes(self.next_frame))?;
            self.finish_frame()?;
        }
        Ok(())
    }

    /// The last frame's image. Timing renders more frames, so read the scored image first.
    pub fn image(&self, layer: Layer) -> Result<Image> {
        let image = match layer {
            Layer::Direct => self.view.direct()?,
            Layer::Gi => self.view.image(&self.gi)?,
            Layer::Final => self.view.direct()?.plus(&self.view.image(&self.gi)?),
        };
        if !image.pixels.as_flattened().iter().all(|value| value.is_finite()) {
            return Err(Error::Invalid(format!("the {} image has pixels that are not finite", layer.name())));
        }
        Ok(image)
    }

    /// One sample of every pass of one more frame, the shared ones included.
    pub fn time_passes(&mut self, cache: Cache) -> Result<Vec<PassTime>> {
        let gpu = self.view.gpu().clone();
        self.sample(cache, |passes| gpu.run(passes))
    }

    /// One sample of one more whole frame, in milliseconds.
    pub fn time_frame(&mut self, cache: Cache) -> Result<f64> {
        let gpu = self.view.gpu().clone();
        self.sample(cache, |passes| gpu.time(passes))
    }

    /// The method's own columns of the `points` table, as of the last frame.
    pub fn figures(&self) -> Result<Values> {
        self.frames.figures()
    }

    /// The memory that the method holds between frames.
    pub fn gi_bytes(&self) -> u64 {
        self.gi_bytes
    }

    /// The most memory that it has held, with the scratch of its build.
    pub fn peak_bytes(&self) -> u64 {
        self.gi_bytes.max(self.build_peak_bytes)
    }

    fn sample<T>(&mut self, cache: Cache, time: impl Fn(&[Pass]) -> Result<T>) -> Result<T> {
        loop {
            let passes = [self.view.passes(), self.frames.passes(self.next_frame)].concat();
            if cache == Cache::Cold {
                let flusher = self.flusher.take().map_or_else(|| Flusher::new(self.view.gpu()), Ok)?;
                self.flusher.insert(flusher).flush(self.view.gpu())?;
            }
            let sample = time(&passes)?;
            drop(passes);
            let frames = self.next_frame;
            self.finish_frame()?;
            if self.next_frame > frames {
                return Ok(sample);
            }
            // A frame that ran out of room left work undone, so its time does not count.
            self.render(frames)?;
        }
    }

    fn finish_frame(&mut self) -> Result<()> {
        let before_bytes = self.view.gpu().held_bytes();
        self.next_frame = if self.frames.grow()? { 0 } else { self.next_frame + 1 };
        self.gi_bytes = self.gi_bytes + self.view.gpu().held_bytes() - before_bytes;
        Ok(())
    }
}
