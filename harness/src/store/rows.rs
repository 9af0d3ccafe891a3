//! From stored trials to the rows of a report.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use gibench_kernels::Column;
use gibench_kernels::bandwidth::Ceilings;
use gibench_kernels::parameter::{Parameters, Value, Values};
use rayon::prelude::*;

use super::{IMAGES, Manifest, Trial, read_trial, try_read_trial, usual_canaries_ms};
use crate::experiment::keys::Measuring;
use crate::outcome::{Outcome, PassRow, Row, Status};
use crate::plan::{Plan, Point};
use crate::report::columns::{insert, number};
use crate::report::text::rounded;
use crate::{spmv, statistics};

/// The results that are neither standard nor of one method.
pub const COLUMNS: &[Column] = &[
    ("card", "The UUID of the card, if the run used several"),
    ("chosen_tracer", "The [tracer](tracers.md) that cast the rays: `bvh` or `hardware`"),
    (
        "converge_bounces",
        "Bounces to come [within 1%](measuring.md#flicker-and-response) of the method's own solution",
    ),
    ("converge_ms", "That many at `solve_ms`"),
    ("drift", "How far the device's speed was off, as a share"),
    ("remeasured", "How many timings were discarded for that"),
    ("exposure", "The factor that brings the reference's mean luminance to 0.18. Saved PNGs use it too"),
    (
        "floor_ms",
        "The time of an empty pass, taken just before the point's samples: the [timing floor](measuring.md#times). A product has [another](#products)",
    ),
    ("repeats", "How many repeats the row combines"),
    ("timing_stop", "Why sampling ended: `precision`, `max_samples` or `budget`"),
];

/// Reads a run's folder. It takes no GPU and none of the run's inputs.
pub fn load(folder: &Path) -> miette::Result<Outcome> {
    load_with(folder, |root, key| Ok(read_trial(root, key)))
}

/// Fails if a trial is damaged. The tables may hold the last copy of its numbers, and must not be redrawn without.
pub fn load_whole(folder: &Path) -> miette::Result<Outcome> {
    let help = "run the experiment again to measure that point anew, or delete the file to do without it";
    load_with(folder, |root, key| {
        try_read_trial(root, key).map_err(|problem| miette::miette!(help = help, "{problem}"))
    })
}

fn load_with(
    folder: &Path,
    read: impl Fn(&Path, &str) -> miette::Result<Option<Trial>> + Sync,
) -> miette::Result<Outcome> {
    let manifest = Manifest::read(folder)?;
    let root = manifest.root(folder);
    let plan = Plan::new(&manifest.sweeps);
    let stored = |point: Point| -> miette::Result<Vec<Trial>> {
        let repeats = 0..point.sweep.repeats();
        repeats.filter_map(|repeat| read(&root, &manifest.trial_key(&point, repeat)).transpose()).collect()
    };
    let trials: Vec<Vec<Trial>> = plan.parallel_points().map(stored).collect::<miette::Result<_>>()?;

    let usual_ms = usual_canaries_ms(trials.iter().flatten().filter_map(Trial::canary));
    let ceilings = spmv::results::ceilings(trials.iter().flatten());
    let mut notes = Vec::new();
    if manifest.device_is_cpu {
        notes.push(format!("{} runs on the CPU: these times say nothing about a GPU.", manifest.device));
    }
    let unfinished = plan.points().zip(&trials).filter(|(point, trials)| !is_finished(point, trials));
    if let unfinished @ 1.. = unfinished.count() {
        let part = manifest.shard.as_ref().map_or("partial".to_owned(), |shard| format!("shard {shard}"));
        notes.push(format!(
            "This run is {part}: {unfinished} of the experiment's {} points are unfinished.",
            plan.len()
        ));
    }
    if usual_ms.len() > 1 {
        notes.push(format!(
            "Times come from {} cards of one model; the column `card` says which.",
            usual_ms.len()
        ));
    }

    let mut provenance = provenance(&manifest);
    let floor =
        floor_ms(trials.iter().flatten()).map(|ms| format!("{} µs for an empty pass", rounded(ms * 1e3)));
    provenance.extend(floor.map(|text| ("timing floor".to_owned(), text)));

    let finished = plan.parallel_points().zip(trials).filter(|(_, trials)| !trials.is_empty());
    let (rows, drifted): (Vec<Row>, Vec<bool>) = finished
        .map(|(point, trials)| {
            let tolerance = Value::Number(Measuring::read(&point.sweep.measuring).drift);
            let row = row(&manifest, point, trials, &usual_ms, &ceilings);
            let drifted = row.results.get("drift").is_some_and(|drift| *drift > tolerance);
            (row, drifted)
        })
        .unzip();
    if let drifted @ 1.. = drifted.into_iter().filter(|&drifted| drifted).count() {
        notes.push(format!(
            "The device's speed was unsteady for {drifted} of the points: see the column `drift`."
        ));
    }
    notes.extend(manifest.notes.iter().cloned());
    let mut outcome = Outcome {
        name: manifest.name.clone(),
        provenance,
        notes,
        parameters: plan.parameters(),
        rows,
        ceilings,
    };
    spmv::peers::join(&mut outcome, &root, plan.len());
    Ok(outcome)
}

/// Whether a point's stored trials settle it: all repeats are there, or one of them went wrong.
pub fn is_finished(point: &Point, trials: &[Trial]) -> bool {
    trials.len() == point.sweep.repeats() as usize || trials.iter().any(|trial| trial.status != Status::Ok)
}

/// The median time of an empty pass beside these trials.
fn floor_ms<'a>(trials: impl IntoIterator<Item = &'a Trial>) -> Option<f64> {
    let floors_ms: Vec<f64> = trials.into_iter().filter_map(|trial| trial.conditions?.floor_ms).collect();
    (!floors_ms.is_empty()).then(|| statistics::median(&floors_ms))
}

fn provenance(manifest: &Manifest) -> Vec<(String, String)> {
    let entries = [
        ("version", Some(&manifest.version)),
        ("commit", manifest.commit.as_ref()),
        ("build", Some(&manifest.build)),
        ("device", Some(&manifest.device)),
        ("driver", Some(&manifest.driver)),
        ("command", Some(&manifest.command)),
        ("started", Some(&manifest.started)),
    ];
    let mut provenance: Vec<_> =
        entries.into_iter().filter_map(|(label, text)| Some((label.to_owned(), text?.clone()))).collect();
    for (key, hashes) in &manifest.inputs {
        provenance.extend(hashes.iter().map(|(name, hash)| (format!("{key} {name}"), hash.clone())));
    }
    provenance
}

fn row(
    manifest: &Manifest,
    point: Point,
    mut trials: Vec<Trial>,
    usual_ms: &BTreeMap<String, f64>,
    ceilings: &BTreeMap<String, Ceilings>,
) -> Row {
    // One bad repeat spoils the point: the others alone would be a biased sample.
    let with_status = |status| trials.iter().find(|trial| trial.status == status);
    let leading = with_status(Status::Failed).or(with_status(Status::Skipped)).unwrap_or(&trials[0]);
    let image_path =
        |name: &Option<String>| name.as_ref().map(|name| format!("{}{IMAGES}/{name}", manifest.root));
    let mut row = Row {
        point: point.number,
        status: leading.status,
        reason: leading.reason.clone(),
        device: manifest.device.clone(),
        parameters: point.values,
        results: Values::new(),
        passes: Vec::new(),
        frame_samples_ms: Vec::new(),
        frames: Vec::new(),
        buffers: Vec::new(),
        image: image_path(&leading.image),
        reference_image: image_path(&leading.reference_image),
    };
    if row.status == Status::Ok {
        row.results = results(&trials, usual_ms);
        row.passes = passes(&trials);
        spmv::results::complete(&mut row, &trials, ceilings);
        row.buffers = std::mem::take(&mut trials[0].buffers);
        row.frames = trials.iter_mut().map(|trial| std::mem::take(&mut trial.frames)).collect();
        row.frame_samples_ms =
            trials.into_iter().filter_map(|mut trial| trial.times_ms.remove("frame_ms")).collect();
    }
    row
}

fn results(trials: &[Trial], usual_ms: &BTreeMap<String, f64>) -> Values {
    let mut results = trials[0].facts.clone();
    for name in trials[0].times_ms.keys() {
        let repeats: Vec<_> = trials.iter().filter_map(|trial| trial.times_ms.get(name).cloned()).collect();
        insert(&mut results, name, statistics::repeated_median(&repeats));
    }
    for name in trials[0].scores.keys() {
        if let Some(scores) =
            trials.iter().map(|trial| trial.scores.get(name).copied()).collect::<Option<Vec<_>>>()
        {
            insert(&mut results, name, statistics::mean(&scores));
        }
    }
    let products = [
        ("response_ms", ["response_frames", "gi_ms"]),
        ("converge_ms", ["converge_bounces", "solve_ms"]),
        ("converge_ms_low", ["converge_bounces", "solve_ms_low"]),
        ("converge_ms_high", ["converge_bounces", "solve_ms_high"]),
    ];
    for (product, factors) in products {
        if let [Some(count), Some(ms)] = factors.map(|name| results.get(name).and_then(number)) {
            results.insert(product.to_owned(), Value::Number(count * ms));
        }
    }

    let timed: Vec<_> = trials.iter().filter_map(|trial| Some((&trial.card, trial.conditions?))).collect();
    // The least satisfying reason speaks for all repeats.
    if let Some(stop) = timed.iter().map(|(_, conditions)| conditions.stop).max() {
        let drifts = trials.iter().filter_map(|trial| trial.drift(usual_ms));
        let remeasured = timed.iter().map(|(_, conditions)| i64::from(conditions.remeasured)).sum();
        results.insert("timing_stop".to_owned(), Value::Text(stop.name().to_owned()));
        results.insert("drift".to_owned(), Value::Number(drifts.fold(0.0, f64::max)));
        results.insert("remeasured".to_owned(), Value::Integer(remeasured));
        results.extend(floor_ms(trials).map(|ms| ("floor_ms".to_owned(), Value::Number(ms))));
        if usual_ms.len() > 1 {
            let cards: BTreeSet<&str> = timed.iter().map(|(card, _)| card.as_str()).collect();
            results.insert("card".to_owned(), Value::Text(Vec::from_iter(cards).join(" ")));
        }
    }
    results.insert("repeats".to_owned(), Value::Integer(trials.len() as i64));
    results
}

fn passes(trials: &[Trial]) -> Vec<PassRow> {
    let row = |first: &super::PassSamples| {
        let all = trials.iter().flat_map(|trial| &trial.passes);
        let same = all.filter(|pass| pass.name == first.name && pass.stage == first.stage);
        let samples_ms: Vec<Vec<f64>> = same.map(|pass| pass.samples_ms.clone()).collect();
        let median = statistics::repeated_median(&samples_ms);
        PassRow {
            pass: first.name.clone(),
            stage: first.stage,
            median_ms: median.value,
            interval_ms: median.interval,
            outliers: samples_ms.iter().map(|samples| statistics::outliers(samples)).sum(),
            bytes: first.bytes,
            samples_ms,
        }
    };
    trials[0].passes.iter().map(row).collect()
}
