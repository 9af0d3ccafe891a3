//! Runs what a plan still lacks, on one worker process for each device.

mod lane;
mod process;
mod progress;
mod repair;
mod saving;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, mpsc};

use gibench_kernels::parameter::Parameters;
use lane::Lane;
use progress::Progress;
use rayon::prelude::*;

use crate::experiment::keys::Measuring;
use crate::inputs::Inputs;
use crate::interrupt;
use crate::layout::pictures::{self, Wishes};
use crate::outcome::Status;
use crate::plan::{Plan, Point};
use crate::program::{Program, say};
use crate::schedule::{Batch, Ticket};
use crate::store::{self, Manifest, Store};
use crate::timing::change;

pub struct Runner<'a> {
    pub program: &'a Program,
    pub plan: &'a Plan<'a>,
    pub inputs: &'a Inputs,
    pub manifest: &'a Manifest,
    pub store: &'a Store,
    /// The views that layouts show.
    pub pictures: &'a Wishes,
    pub fail_fast: bool,
}

/// What the threads of one pass over the batches share.
struct Round<'a> {
    runner: &'a Runner<'a>,
    progress: &'a Progress,
    /// The parameters that name a point in messages.
    varying: Vec<String>,
    queue: Mutex<VecDeque<Batch>>,
    /// The tickets that had a good result before this run.
    stored: &'a BTreeSet<Ticket>,
    /// When trials are run a second time: the canary time that each card should be at.
    usual_ms: Option<BTreeMap<String, f64>>,
    /// The card and canary time of each trial that was timed.
    canaries: Mutex<BTreeMap<Ticket, (String, f64)>>,
    /// Points with a skipped or failed repeat, whose other repeats would be of no use.
    spoilt: Mutex<BTreeSet<usize>>,
    stopped: AtomicBool,
    /// The first fault that is no single point's, such as a full disk.
    fault: Mutex<Option<miette::Report>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().expect("no holder panics")
}

fn keep_tickets(batches: &[Batch], keep: impl Fn(&Ticket) -> bool + Sync) -> Vec<Batch> {
    let kept = batches.par_iter().map(|batch| batch.iter().copied().filter(&keep).collect::<Batch>());
    kept.filter(|batch| !batch.is_empty()).collect()
}

fn count(batches: &[Batch]) -> usize {
    batches.iter().map(Vec::len).sum()
}

impl Runner<'_> {
    fn is_stored(&self, ticket: &Ticket) -> bool {
        let key = self.manifest.trial_key(&self.plan.point(ticket.point), ticket.repeat);
        store::read_trial(&self.store.folder, &key).is_some_and(|trial| trial.status == Status::Ok)
    }

    fn picture_path(&self, point: &Point, view: &str) -> PathBuf {
        pictures::path(&self.store.folder, self.manifest, point, view)
    }

    /// Pictures show a point's first repeat.
    fn missing_views(&self, point: &Point, repeat: u32) -> Vec<String> {
        let wanted = self.pictures.get(&point.number).filter(|_| repeat == 0).into_iter().flatten();
        wanted.filter(|view| !self.picture_path(point, view).exists()).cloned().collect()
    }

    /// Runs each ticket that has no good result in the store, or lacks a picture. Skipped and failed ones get
    /// another try.
    pub fn run(&self, batches: &[Batch], devices: &[usize]) -> miette::Result<()> {
        let good: &BTreeSet<Ticket> =
            &keep_tickets(batches, |ticket| self.is_stored(ticket)).into_iter().flatten().collect();
        let lacking = self.lacking_images(good)?;
        let missing = keep_tickets(batches, |ticket| !good.contains(ticket) || lacking.contains(ticket));
        let (to_run, stored) = (count(&missing), count(batches) - count(&missing));
        say(format!(
            "{}: {to_run} to run, {stored} already stored, on {}",
            self.manifest.name, self.manifest.device
        ));
        let progress = Progress::new(to_run);
        let mut lanes: Vec<Lane> = devices.iter().map(|&device| Lane::new(device)).collect();
        let Some(canaries) = self.round(&mut lanes, missing.clone(), good, None, &progress)? else {
            return Ok(());
        };

        // Only now is it known at what speed each card usually ran.
        let usual_ms = store::usual_canaries_ms(canaries.values().cloned());
        let unusual = keep_tickets(&missing, |ticket| {
            let rule = Measuring::read(&self.plan.point(ticket.point).sweep.measuring);
            let is_off = |(card, canary_ms): &(String, f64)| change(*canary_ms, usual_ms[card]) > rule.drift;
            rule.retries_on(self.manifest.device_is_cpu) > 0 && canaries.get(ticket).is_some_and(is_off)
        });
        if !unusual.is_empty() {
            progress.say(&format!("Measuring {} again: the device was off its usual speed", count(&unusual)));
            progress.add(count(&unusual));
            self.round(&mut lanes, unusual, good, Some(usual_ms), &progress)?;
        }
        Ok(())
    }

    /// Returns the canaries, or None if it was stopped early.
    fn round(
        &self,
        lanes: &mut [Lane],
        batches: Vec<Batch>,
        stored: &BTreeSet<Ticket>,
        usual_ms: Option<BTreeMap<String, f64>>,
        progress: &Progress,
    ) -> miette::Result<Option<BTreeMap<Ticket, (String, f64)>>> {
        let round = &Round {
            runner: self,
            progress,
            varying: self.plan.varying(),
            queue: Mutex::new(batches.into()),
            stored,
            usual_ms,
            canaries: Mutex::default(),
            spoilt: Mutex::default(),
            stopped: AtomicBool::new(false),
            fault: Mutex::new(None),
        };
        let (sender, receiver) = mpsc::sync_channel(0);
        let receiver = &Mutex::new(receiver);
        std::thread::scope(move |scope| {
            for _ in 0..saving::THREADS {
                scope.spawn(|| saving::save_all(self.store, receiver, |fault| round.abort(fault)));
            }
            for lane in lanes {
                let sender = sender.clone();
                scope.spawn(move || lane.work(round, &sender).unwrap_or_else(|fault| round.abort(fault)));
            }
        });
        match lock(&round.fault).take() {
            Some(fault) => Err(fault),
            None => Ok((!round.is_stopped()).then(|| std::mem::take(&mut *lock(&round.canaries)))),
        }
    }
}

impl Round<'_> {
    fn stop(&self) {
        self.stopped.store(true, Ordering::SeqCst);
    }

    fn abort(&self, fault: miette::Report) {
        lock(&self.fault).get_or_insert(fault);
        self.stop();
    }

    fn is_stopped(&self) -> bool {
        self.stopped.load(Ordering::SeqCst) || interrupt::requested()
    }

    fn next_batch(&self) -> Option<Batch> {
        lock(&self.queue).pop_front()
    }
}
