//! Drives any method over one view: renders its frames, reads its images and times its passes.

use gibench_scenes::Image;

use crate::gpu::{Cache, Flusher, Holdings, Pass, PassTime};
use crate::method::{Build, Frame, Frames, GiBuffer, Room};
use crate::parameter::{Parameters, Values};
use crate::reference::spread_pixels;
use crate::{Error, Result, ShadowSettings, View, choices};

choices! {
    /// The images that every method has.
    pub enum Layer { Final = "final", Direct = "direct", Gi = "gi" }
}

/// The step of [`Renderer::response_frames`]. Light that was quite off would spare the shadow rays.
const DIMMED: f32 = 1.0 / 1024.0;

/// The share of a step that may be left once a method has settled.
const SETTLED: f64 = 0.05;

const RESPONSE_PIXELS: u32 = 4096;

fn checked(image: Image, layer: Layer) -> Result<Image> {
    if !image.pixels.as_flattened().iter().all(|value| value.is_finite()) {
        return Err(Error::Invalid(format!("the {} image has pixels that are not finite", layer.name())));
    }
    Ok(image)
}

pub struct Renderer {
    /// As of the last frame.
    view: View,
    gi: GiBuffer,
    frames: Box<dyn Frames>,
    next_frame: u32,
    last_gi_ms: Option<f64>,
    /// Camera and lights stand still from this frame on.
    last_pose: u32,
    /// From which frames on the light has which scales. With this, frames can be rendered again.
    light_scales: Vec<(u32, f32)>,
    buffers: Holdings,
    build_peak_bytes: u64,
    flusher: Flusher,
}

impl Renderer {
    /// Starts at the first frame of `view`'s camera and world, and leaves `view` as it is. `values` have
    /// been checked against the method's parameters and [`ShadowSettings`].
    pub fn new(build: &Build, view: &View, values: &Values, seed: u32) -> Result<Self> {
        let view = view.fork(&ShadowSettings::read(values))?;
        let gi = view.gpu().buffer("gi", view.pixel_count())?;
        let started = view.gpu().measure(|| (build.start)(&view, &gi, values, seed))?;
        Ok(Self {
            view,
            gi,
            frames: started.value,
            next_frame: 0,
            last_gi_ms: None,
            last_pose: u32::MAX,
            light_scales: vec![(0, 1.0)],
            buffers: build.buffers.plus(&started.buffers),
            build_peak_bytes: build.peak_bytes,
            flusher: Flusher::default(),
        })
    }

    /// Renders until `frames` have followed cleared history, starting again if the method has to grow.
    pub fn render(&mut self, frames: u32) -> Result<()> {
        while self.next_frame < frames {
            let gpu = self.view.gpu().clone();
            if self.pose()? {
                gpu.run(&self.view.passes())?;
            }
            let passes = self.method_passes(false);
            self.last_gi_ms = (!passes.is_empty()).then(|| gpu.time(&passes)).transpose()?;
            drop(passes);
            self.finish_frame()?;
        }
        Ok(())
    }

    /// Multiplies all the scene's light by this, from the next frame on.
    pub fn scale_light(&mut self, scale: f32) {
        self.light_scales.push((self.next_frame, scale));
    }

    /// One sample of what the method's passes took in the last frame of [`Self::render`]. None if it had none.
    pub fn last_gi_ms(&self) -> Option<f64> {
        self.last_gi_ms
    }

    /// The last frame's image. Measuring time or response renders more frames, so read the scored image first.
    pub fn image(&self, layer: Layer) -> Result<Image> {
        match layer {
            Layer::Direct => checked(self.view.direct()?, layer),
            Layer::Gi => checked(self.view.image(&self.gi)?, layer),
            Layer::Final => Ok(self.final_and_gi()?.0),
        }
    }

    /// Both images, with one read of `gi` from the device.
    pub fn final_and_gi(&self) -> Result<(Image, Image)> {
        let gi = self.view.image(&self.gi)?;
        // A sum is finite only if its terms are.
        Ok((checked(self.view.direct()?.plus(&gi), Layer::Final)?, gi))
    }

    /// The last frame's `gi` at some pixels.
    pub fn gi_at(&self, pixels: &[u32]) -> Result<Vec<[f32; 3]>> {
        self.view.pick(&self.gi, pixels)
    }

    /// The last frame in one of the method's [`views`](crate::Method::views).
    pub fn debug_view(&self, name: &str) -> Result<Image> {
        let pixels = self.view.gpu().buffer("debug_view", self.view.pixel_count())?;
        self.frames.draw(name, &self.view, &pixels)?;
        self.view.image(&pixels)
    }

    /// Stops all motion, dims all light, and counts the frames until the mean `gi` has made 95% of that step.
    /// None if that takes more than `limit`, or if `gi` is black. The light is then restored.
    pub fn response_frames(&mut self, limit: u32, mut progress: impl FnMut(u32)) -> Result<Option<u32>> {
        let pixels = spread_pixels(self.view.size, RESPONSE_PIXELS);
        let brightness = |renderer: &Self| -> Result<f64> {
            Ok(renderer.gi_at(&pixels)?.as_flattened().iter().copied().map(f64::from).sum())
        };
        let (before, first_frame, scale) =
            (brightness(self)?, self.next_frame, self.view.world.lighting.state.scale);
        if before <= 0.0 {
            return Ok(None);
        }
        let settled = before * (f64::from(DIMMED) + SETTLED * f64::from(1.0 - DIMMED));
        self.stand_still();
        self.scale_light(scale * DIMMED);
        let mut response = None;
        for frames in 1..=limit {
            self.render(first_frame + frames)?;
            progress(frames);
            if brightness(self)? <= settled {
                response = Some(frames);
                break;
            }
        }
        self.scale_light(scale);
        Ok(response)
    }

    /// Stops all motion, and takes one sample of every pass of one more frame, the shared ones included.
    pub fn time_passes(&mut self, cache: Cache) -> Result<Vec<PassTime>> {
        let gpu = self.view.gpu().clone();
        self.sample(cache, |passes| gpu.run(passes))
    }

    /// The same for the whole frame, in milliseconds.
    pub fn time_frame(&mut self, cache: Cache) -> Result<f64> {
        let gpu = self.view.gpu().clone();
        self.sample(cache, |passes| gpu.time(passes))
    }

    /// The method's own columns of the `points` table, as of the last frame.
    pub fn figures(&self) -> Result<Values> {
        self.frames.figures(&self.view)
    }

    /// What the user should know about these settings on this view.
    pub fn warnings(&self) -> Result<Vec<String>> {
        self.frames.warnings(&self.view)
    }

    /// The memory that the method holds between frames, by buffer.
    pub fn buffers(&self) -> &Holdings {
        &self.buffers
    }

    pub fn gi_bytes(&self) -> u64 {
        self.buffers.bytes()
    }

    /// The most memory that it has held, with the scratch of its build.
    pub fn peak_bytes(&self) -> u64 {
        self.gi_bytes().max(self.build_peak_bytes)
    }

    pub(crate) fn view(&self) -> &View {
        &self.view
    }

    pub(crate) fn gi(&self) -> &GiBuffer {
        &self.gi
    }

    fn stand_still(&mut self) {
        self.last_pose = self.last_pose.min(self.next_frame.saturating_sub(1));
    }

    /// Sets camera and lights for the next frame. True if that changes the picture.
    fn pose(&mut self) -> Result<bool> {
        let scale = self
            .light_scales
            .iter()
            .rfind(|(from, _)| *from <= self.next_frame)
            .map_or(1.0, |(_, scale)| *scale);
        let view = self.view.posed(self.next_frame.min(self.last_pose), scale)?;
        Ok(!std::mem::replace(&mut self.view, view).looks_like(&self.view))
    }

    fn method_passes(&mut self, is_timed: bool) -> Vec<Pass> {
        self.frames.passes(&Frame { view: &self.view, number: self.next_frame, is_timed })
    }

    fn sample<T>(&mut self, cache: Cache, time: impl Fn(&[Pass]) -> Result<T>) -> Result<T> {
        self.stand_still();
        loop {
            self.pose()?;
            let passes = [self.view.passes(), self.method_passes(true)].concat();
            if cache == Cache::Cold {
                self.flusher.flush(self.view.gpu())?;
            }
            let sample = time(&passes)?;
            drop(passes);
            let frames = self.next_frame;
            if self.finish_frame()? == Room::Enough {
                return Ok(sample);
            }
            // A frame that ran out of room left work undone, so its time does not count.
            self.render(frames)?;
        }
    }

    fn finish_frame(&mut self) -> Result<Room> {
        let gpu = self.view.gpu();
        let before = gpu.holdings();
        let room = self.frames.finish(gpu)?;
        self.buffers = self.buffers.plus(&gpu.holdings()).minus(&before);
        self.next_frame = if room == Room::Enough { self.next_frame + 1 } else { 0 };
        Ok(room)
    }
}
