//! One view of a scene with its reference, against which pictures are scored.

use gibench_kernels::metrics::Scorer;
use gibench_kernels::parameter::{Parameters, Value};
use gibench_kernels::reference::{Reference, Settings};
use gibench_kernels::{View, World};
use gibench_scenes::{Camera, Encoding, Image};

use super::protocol::{Event, Job, Picture, Step};
use super::{Fault, announce, reference_cache, send};
use crate::digest;
use crate::experiment::keys::Shot;
use crate::scores::named_scores;
use crate::store::Trial;
use crate::subject::{describes_target, select};

pub struct Target {
    pub view: View,
    pub direct: Image,
    final_image: Image,
    encoding: Encoding,
    /// None if the reference is black.
    exposure: Option<f32>,
    scorer: Scorer,
    /// None for an outside reference without its direct light.
    parts: Option<Reference>,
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

impl Target {
    /// Jobs with the same key have the same target. Files count by their contents, and not by their names.
    pub fn key(job: &Job, camera: &Camera) -> u128 {
        let is_plain = |key: &str| describes_target(key) && key != "camera" && !job.inputs.contains_key(key);
        let files =
            job.inputs.iter().filter(|(key, _)| describes_target(key)).map(|(key, input)| (key, &input.hash));
        digest::of(&(select(&job.values, is_plain), &camera.name, files.collect::<Vec<_>>()))
    }

    pub fn new(world: &World, camera: &Camera, job: &Job) -> Result<Self, Fault> {
        let (width, height) = Shot::read(&job.values).size();
        let view = View::new(world, camera, width, height)?;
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
        Ok(Self {
            direct: view.direct()?,
            view,
            exposure: final_image.exposure(),
            final_image,
            encoding,
            scorer,
            parts,
        })
    }

    /// Adds a picture's errors to its trial, and sends the pictures that the job asks for.
    pub fn score(&self, job: &Job, image: Image, gi: Option<&Image>, trial: &mut Trial) -> Result<(), Fault> {
        announce(Step::Score, None);
        let mut scores = Vec::new();
        if self.exposure.is_some() {
            scores.extend(named_scores(&self.scorer.score(&image)?));
        } else {
            trial.reason =
                Some("not scored: the reference is black, so no light reaches the camera".to_owned());
        }
        if let Some((parts, gi)) = self.parts.as_ref().and_then(|parts| Some((parts, parts.gi_scores(gi?)?)))
        {
            scores.extend([
                ("gi_error", Some(gi.error)),
                ("gi_energy", Some(gi.energy)),
                ("reference_noise", parts.noise),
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

        let exposure = (self.encoding == Encoding::Linear).then(|| self.exposure.unwrap_or(1.0));
        if job.wants_reference_image {
            send(Event::Picture(Picture::new(self.final_image.clone(), exposure, true)));
        }
        if job.wants_image {
            send(Event::Picture(Picture::new(image, exposure, false)));
        }
        Ok(())
    }
}
