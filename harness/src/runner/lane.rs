//! One device's share of a run: hands tickets to its worker, and replaces the worker after a fault.

use std::sync::mpsc::SyncSender;

use gibench_kernels::parameter::{Parameters, Value};

use super::process::{Answer, WorkerProcess};
use super::saving::{Parcel, save_picture};
use super::{Round, Runner, lock};
use crate::experiment::keys::{Images, Measuring, Supervision};
use crate::outcome::Status;
use crate::plan::{Point, repeat_seed};
use crate::schedule::Ticket;
use crate::store::{self, Trial};
use crate::worker::protocol::{Job, Step};

pub struct Lane {
    device: usize,
    worker: Option<WorkerProcess>,
}

impl Lane {
    pub fn new(device: usize) -> Self {
        Self { device, worker: None }
    }

    pub fn work(&mut self, round: &Round, parcels: &SyncSender<Parcel>) -> miette::Result<()> {
        while let Some(batch) = round.next_batch() {
            // A build that hangs would otherwise cost the time limit once for each point that shares it.
            let mut bad_build: Option<(Option<Value>, Trial)> = None;
            for ticket in batch {
                if round.is_stopped() {
                    return Ok(());
                }
                if lock(&round.spoilt).contains(&ticket.point) {
                    round.progress.forgo_one();
                    continue;
                }
                let point = round.runner.plan.point(ticket.point);
                let shaders = point.values.get("shaders").cloned();
                let answer = match &bad_build {
                    Some((variant, trial)) if *variant == shaders => {
                        Some(Answer { trial: trial.clone(), pictures: Vec::new(), step: Step::Build })
                    }
                    _ => self.ask(round, &point, ticket.repeat)?,
                };
                let Some(answer) = answer else { return Ok(()) };
                if answer.trial.status != Status::Ok && answer.step == Step::Build {
                    bad_build = Some((shaders, answer.trial.clone()));
                }
                parcels.send(receive(round, &point, ticket, answer)?).expect("the savers outlive the lanes");
            }
        }
        Ok(())
    }

    /// None if the run is interrupted meanwhile.
    fn ask(&mut self, round: &Round, point: &Point, repeat: u32) -> miette::Result<Option<Answer>> {
        let limits = Supervision::read(&point.sweep.supervision);
        if self.worker.is_none() {
            self.worker = WorkerProcess::start(round.runner.program, self.device, &limits, round.progress)?;
        }
        let Some(worker) = &mut self.worker else { return Ok(None) };
        let answer = worker.run(&job(round, point, repeat), &limits, round.progress)?;
        // After a failure the device may be lost, or its memory overwritten by a stray kernel.
        if answer.as_ref().is_none_or(|answer| answer.trial.status == Status::Failed) {
            self.worker = None;
        }
        Ok(answer)
    }
}

fn reference_stem(runner: &Runner, point: &Point) -> String {
    let frame = runner.inputs.reference_frame(&point.values);
    format!("reference-{}", runner.manifest.reference_key(point, frame))
}

fn has_images(runner: &Runner, stem: &str, images: Images) -> bool {
    ["png", images.name()].iter().all(|ending| runner.store.image_path(&format!("{stem}.{ending}")).exists())
}

fn job(round: &Round, point: &Point, repeat: u32) -> Job {
    let runner = round.runner;
    let mut values = point.values.clone();
    if let Some(Value::Integer(seed)) = values.get_mut("seed") {
        *seed = repeat_seed(*seed as u32, repeat).into();
    }
    let images = Measuring::read(&point.sweep.measuring).images;
    let wants_image = repeat == 0 && images != Images::None && round.usual_ms.is_none();
    Job {
        measuring: point.sweep.measuring.clone(),
        wants_image,
        wants_reference_image: wants_image && !has_images(runner, &reference_stem(runner, point), images),
        views: if round.usual_ms.is_none() { runner.missing_views(point, repeat) } else { Vec::new() },
        ..runner.inputs.job(values)
    }
}

/// Takes note of an answer, and returns what is to be stored of it.
fn receive(round: &Round, point: &Point, ticket: Ticket, answer: Answer) -> miette::Result<Parcel> {
    let (runner, Answer { mut trial, mut pictures, .. }) = (round.runner, answer);
    let key = runner.manifest.trial_key(point, ticket.repeat);
    let repeat = if ticket.repeat > 0 { format!(", repeat {}", ticket.repeat + 1) } else { String::new() };
    round
        .progress
        .count(&format!("point {}{repeat} ({})", point.number, point.short_label(&round.varying)), &trial);

    let images = Measuring::read(&point.sweep.measuring).images;
    let with_exr = images == Images::Exr;
    let stem = reference_stem(runner, point);
    for picture in pictures.extract_if(.., |picture| picture.is_reference) {
        save_picture(runner.store, &stem, picture, with_exr)?;
    }
    let views = pictures.extract_if(.., |picture| picture.view.is_some());
    let views = views
        .filter_map(|picture| Some((runner.picture_path(point, picture.view.as_ref()?), picture)))
        .collect();
    let picture = pictures.pop();
    trial.reference_image = picture.is_some().then(|| format!("{stem}.png"));

    if let Some(usual_ms) = &round.usual_ms {
        let first = store::read_trial(&runner.store.folder, &key);
        let trial = first.map(|first| first.with_steadier_timing(trial, usual_ms));
        return Ok(Parcel { key, trial, picture: None, views, with_exr });
    }
    // It ran only for its pictures. A change of layout must not change a number.
    if round.stored.contains(&ticket) {
        let picture = picture.filter(|_| !has_images(runner, &key, images));
        return Ok(Parcel { key, trial: None, picture, views, with_exr });
    }
    lock(&round.canaries).extend(trial.canary().map(|canary| (ticket, canary)));
    lock(&round.spoilt).extend((trial.status != Status::Ok).then_some(ticket.point));
    if runner.fail_fast && trial.status == Status::Failed {
        round.stop();
    }
    Ok(Parcel { key, trial: Some(trial), picture, views, with_exr })
}
