//! One view of a scene with its reference, against which pictures are scored.

use std::collections::BTreeMap;

use gibench_kernels::metrics::Scorer;
use gibench_kernels::parameter::{Parameters, Value};
use gibench_kernels::reference::{Reference, Scored, Settings};
use gibench_kernels::{Error, Layer, Method, Renderer, View, World};
use gibench_scenes::{Camera, Encoding, Image};

use super::protocol::{Event, Job, Picture, Step};
use super::{Fault, announce, history, reference_cache, send};
use crate::digest;
use crate::experiment::keys::{Playback, Shot};
use crate::layout::pictures::{DIRECT, FINAL, GI, REFERENCE, REFERENCE_GI};
use crate::outcome::CHOSEN_TRACER;
use crate::scores::{SEES_NOTHING, named_scores};
use crate::store::Trial;
use crate::subject::{describes_target, select};

/// An earlier frame of a moving scene is scored on one in this many of `reference.pixels`, so that the default
/// number of them costs about as much as the last frame's scored pixels.
const FRAME_PIXEL_DIVISOR: u32 = 16;
const MIN_FRAME_PIXELS: u32 = 16;

pub struct Target {
    pub view: View,
    final_image: Image,
    encoding: Encoding,
    /// None if the reference is black.
    exposure: Option<f32>,
    /// Why every method would get a perfect score, if it would.
    emptiness: Option<&'static str>,
    scorer: Scorer,
    /// None for an outside reference without its direct light.
    parts: Option<Reference>,
    /// The frame that `parts` shows, if the scene moves.
    frame: Option<u32>,
    /// References for some of the frames before that one.
    earlier: BTreeMap<u32, Scored>,
}

/// The image file that `key` names, if the job has one.
pub fn read_input(job: &Job, key: &str) -> Result<Option<(Image, Encoding)>, Fault> {
    let Some(input) = job.inputs.get(key) else { return Ok(None) };
    let image = Image::read(&input.path)?;
    input.check_unchanged(&digest::of_file(&input.path)?)?;
    Ok(Some(image))
}

/// All light that is not direct.
pub fn indirect_part(final_image: &Image, direct: &Image) -> Image {
    let pixels = final_image.pixels.iter().zip(&direct.pixels);
    let pixels =
        pixels.map(|(all, direct)| std::array::from_fn(|channel| all[channel] - direct[channel])).collect();
    Image { width: final_image.width, height: final_image.height, pixels }
}

fn send_view(view: &str, image: Image, exposure: Option<f32>) {
    send(Event::Picture(Picture { view: Some(view.to_owned()), ..Picture::new(image, exposure, false) }));
}

impl Target {
    /// Jobs with the same key and world have the same target. Files count by their contents, and not by their names.
    pub fn key(job: &Job, camera: &Camera) -> u128 {
        digest::of(&(Self::key_of_any_frame(job, camera), job.reference_frame))
    }

    fn key_of_any_frame(job: &Job, camera: &Camera) -> u128 {
        let is_plain = |key: &str| {
            describes_target(key) && !["camera", "tracer"].contains(&key) && !job.inputs.contains_key(key)
        };
        let files =
            job.inputs.iter().filter(|(key, _)| describes_target(key)).map(|(key, input)| (key, &input.hash));
        digest::of(&(select(&job.values, is_plain), &camera.name, files.collect::<Vec<_>>()))
    }

    pub fn new(world: &World, camera: &Camera, job: &Job) -> Result<Self, Fault> {
        let (shot, frame) = (Shot::read(&job.values), job.reference_frame);
        let ((width, height), world) = (shot.size(), &world.shaded(shot.materials)?);
        let view = View::at_frame(world, camera, width, height, frame.map_or(0, |frame| frame - 1))?;
        announce(Step::Reference, None);
        let settings = Settings::read(&job.values);
        let (final_image, encoding, parts) = match read_input(job, "reference.file")? {
            Some((image, encoding)) => {
                let parts = read_input(job, "reference.direct_file")?.map(|(direct, _)| {
                    let gi = indirect_part(&image, &direct);
                    Reference::from_images(direct, gi, &settings)
                });
                (image, encoding, parts)
            }
            None => {
                let reference = reference_cache::get(&view, &settings, Self::key(job, camera))?;
                (reference.final_image(), Encoding::Linear, Some(reference))
            }
        };
        announce(Step::Score, None);
        let scorer = Scorer::new(&world.gpu, &final_image, encoding)?;
        let exposure = final_image.exposure();
        let is_black = exposure.is_none().then_some("the reference is black, so no light reaches the camera");
        Ok(Self {
            emptiness: view.sees_nothing()?.then_some(SEES_NOTHING).or(is_black),
            view,
            exposure,
            final_image,
            encoding,
            scorer,
            parts,
            frame,
            earlier: BTreeMap::new(),
        })
    }

    /// Gets the references for the frames of a moving scene that a job scores before its last.
    pub fn prepare_frames(&mut self, job: &Job, camera: &Camera) -> Result<(), Fault> {
        let Some(last) = self.frame.filter(|_| !job.inputs.contains_key("reference.file")) else {
            return Ok(());
        };
        let mut settings = Settings::read(&job.values);
        settings.pixels = (settings.pixels / FRAME_PIXEL_DIVISOR).max(MIN_FRAME_PIXELS);
        let mut frames = history::spaced_frames(last, Playback::read(&job.values).reference_frames);
        frames.pop();
        self.earlier.retain(|frame, _| frames.contains(frame));
        frames.retain(|frame| !self.earlier.contains_key(frame));
        let subject = digest::of(&(Self::key_of_any_frame(job, camera), settings.pixels));
        for frame in frames {
            self.earlier
                .insert(frame, reference_cache::get_frame(&self.view, camera, &settings, subject, frame)?);
        }
        Ok(())
    }

    /// What the `gi` of a frame is scored against, if anything. Frames count from 1.
    pub fn scored_at(&self, frame: u32) -> Option<&Scored> {
        match self.frame {
            Some(last) if frame != last => self.earlier.get(&frame),
            _ => self.parts.as_ref().map(|parts| &parts.scored),
        }
    }

    fn shown_exposure(&self) -> Option<f32> {
        (self.encoding == Encoding::Linear).then(|| self.exposure.unwrap_or(1.0))
    }

    /// Sends those of a job's views that only the renderer has, of its last frame.
    pub fn send_own_views(&self, job: &Job, method: &Method, renderer: &Renderer) -> Result<(), Fault> {
        if job.views.iter().any(|view| view == DIRECT) {
            send_view(DIRECT, renderer.image(Layer::Direct)?, self.shown_exposure());
        }
        for view in method.views.iter().filter(|view| job.views.iter().any(|name| name == view.name)) {
            match renderer.debug_view(view.name) {
                // A view that these settings lack is no reason to lose the point.
                Err(Error::Invalid(problem)) => send(Event::Notice(format!("Warning: {problem}"))),
                image => send_view(view.name, image?, self.shown_exposure().filter(|_| view.is_radiance)),
            }
        }
        Ok(())
    }

    /// Adds a picture's errors to its trial, and sends the pictures that the job asks for.
    pub fn score(&self, job: &Job, image: Image, gi: Option<&Image>, trial: &mut Trial) -> Result<(), Fault> {
        announce(Step::Score, None);
        trial.facts.insert(CHOSEN_TRACER.to_owned(), Value::Text(self.view.world.tracer().name().to_owned()));
        let mut scores = Vec::new();
        match self.emptiness {
            Some(cause) => trial.reason = Some(format!("not scored: {cause}")),
            None => scores.extend(named_scores(&self.scorer.score(&image)?)),
        }
        if let Some((parts, gi)) = self.parts.as_ref().and_then(|parts| Some((parts, parts.gi_scores(gi?)?)))
        {
            scores.extend([
                ("gi_error", Some(gi.error)),
                ("gi_energy", Some(gi.energy)),
                ("reference_noise", parts.scored.noise),
            ]);
        }
        for (name, score) in scores {
            let Some(score) = score.filter(|score| score.is_finite()) else { continue };
            // These two describe the reference, and do not vary between repeats.
            if matches!(name, "exposure" | "reference_noise") {
                trial.facts.insert(name.to_owned(), Value::Number(score));
            } else {
                trial.scores.insert(name.to_owned(), score);
            }
        }

        let exposure = self.shown_exposure();
        let reference_gi = self.parts.as_ref().map(|parts| &parts.gi);
        let views = [
            (FINAL, Some(&image)),
            (GI, gi),
            (REFERENCE, Some(&self.final_image)),
            (REFERENCE_GI, reference_gi),
        ];
        for (view, image) in views.into_iter().filter(|(view, _)| job.views.iter().any(|it| it == view)) {
            image.into_iter().for_each(|image| send_view(view, image.clone(), exposure));
        }
        if job.wants_reference_image {
            send(Event::Picture(Picture::new(self.final_image.clone(), exposure, true)));
        }
        if job.wants_image {
            send(Event::Picture(Picture::new(image, exposure, false)));
        }
        Ok(())
    }
}
