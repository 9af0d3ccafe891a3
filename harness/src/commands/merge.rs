//! `gibench merge`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use miette::{IntoDiagnostic, WrapErr};

use super::{FAILED, after_checks, report};
use crate::layout::pictures;
use crate::outcome::Status;
use crate::plan::Plan;
use crate::program::say;
use crate::spmv::peers;
use crate::store::{self, EXPERIMENT_FILE, IMAGES, Manifest, Store, Trial};
use crate::{atomic, program};

/// Two runs of one trial may differ by this share in an error, since atomics reorder.
const SCORE_TOLERANCE: f64 = 0.01;

/// A longer list would bury the rest of the message.
const POINTS_TO_NAME: usize = 20;

#[derive(clap::Args)]
pub struct Arguments {
    /// The shards' folders, which are left as they are
    #[arg(required = true, value_name = "RUN")]
    runs: Vec<PathBuf>,
    /// The folder of the joined run
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

pub fn run(Arguments { runs, out }: Arguments) -> miette::Result<ExitCode> {
    let manifests = runs.iter().map(|run| Manifest::read(run)).collect::<miette::Result<Vec<_>>>()?;
    for (run, manifest) in runs.iter().zip(&manifests) {
        let differences = manifests[0].differences(manifest);
        miette::ensure!(
            differences.is_empty(),
            help = "`gibench compare` sets such runs side by side",
            "{} and {} conflict, and are no parts of one run. They differ in: {}",
            runs[0].display(),
            run.display(),
            differences.join(", ")
        );
    }
    let path = runs[0].join(EXPERIMENT_FILE);
    let text = std::fs::read_to_string(&path)
        .into_diagnostic()
        .wrap_err(format!("cannot read {}", path.display()))?;
    let command = format!("{}; {}", manifests[0].command, program::command_line()?);
    let manifest = Manifest { shard: None, root: String::new(), command, ..manifests[0].clone() };
    let store = Store::open(&out)?;
    store.begin(&manifest, &text)?;
    // What the folder already holds comes first, so that merging replaces no result.
    let roots = runs.iter().zip(&manifests).map(|(run, manifest)| manifest.root(run));
    after_checks(merge(&[out.clone()].into_iter().chain(roots).collect::<Vec<_>>(), manifest, &store))
}

fn merge(roots: &[PathBuf], mut manifest: Manifest, store: &Store) -> miette::Result<ExitCode> {
    let (mut missing, mut conflicting) = (Vec::new(), Vec::new());
    let plan = Plan::new(&manifest.sweeps);
    let varying = plan.varying();
    for point in plan.points() {
        let (mut trials, mut conflicts) = (Vec::new(), false);
        for key in (0..point.sweep.repeats()).map(|repeat| manifest.trial_key(&point, repeat)) {
            let mut found: Vec<_> =
                roots.iter().filter_map(|root| Some((root, store::read_trial(root, &key)?))).collect();
            found.sort_by_key(|(_, trial)| trial.status != Status::Ok);
            let Some((root, trial)) = found.first() else { continue };
            conflicts |= found.iter().any(|(_, other)| other.status == Status::Ok && disagree(trial, other));
            copy_images(trial, root, store)?;
            store.save(&key, trial)?;
            trials.push(trial.clone());
        }
        let name = || format!("{} ({})", point.number, point.label(&varying));
        missing.extend((!store::is_finished(&point, &trials)).then(name));
        conflicting.extend(conflicts.then(name));
    }

    let mut rivals = Vec::new();
    for root in roots {
        copy_folder(pictures::FOLDER, root, store)?;
        let imported = copy_folder(peers::FOLDER, root, store)?.into_iter();
        let differing = imported.filter(|[from, to]| std::fs::read(from).ok() != std::fs::read(to).ok());
        rivals.extend(differing.map(|[from, _]| from.display().to_string()));
    }

    let problems = [
        ("Points missing", missing),
        ("Points with conflicting errors, of which the first is kept", conflicting),
        ("Imported times that differ from the first shard's, and are left out", rivals),
    ];
    let problems = problems.iter().filter(|(_, points)| !points.is_empty()).map(|(what, points)| {
        let more = if points.len() > POINTS_TO_NAME { ", ..." } else { "" };
        format!("{what}: {}. {}{more}", points.len(), points[..points.len().min(POINTS_TO_NAME)].join(", "))
    });
    let problems: Vec<String> = problems.collect();
    problems.iter().for_each(say);
    manifest.notes.extend(problems.iter().cloned());
    manifest.write(&store.folder)?;
    let status = report::finish(&store.folder, &manifest, &manifest.place_layouts(&store.folder)?)?;
    Ok(if problems.is_empty() { status } else { FAILED.into() })
}

/// Times always differ between two runs, but errors should not.
fn disagree(a: &Trial, b: &Trial) -> bool {
    let differs = |(a, b): (&f64, &f64)| (a - b).abs() > SCORE_TOLERANCE * a.abs().max(b.abs());
    // Rounding alone can move these by any share: one may be near zero, and the other meets a threshold.
    let [a, b] = [a, b].map(|trial| {
        let mut errors = trial.scores.clone();
        errors.retain(|name, _| !matches!(name.as_str(), "flicker" | "response_frames"));
        errors
    });
    a.keys().ne(b.keys()) || a.values().zip(b.values()).any(differs)
}

fn copy_images(trial: &Trial, root: &Path, store: &Store) -> miette::Result<()> {
    let names = [&trial.image, &trial.reference_image].into_iter().flatten();
    for name in names.flat_map(|png| [png.clone(), png.replace(".png", ".exr")]) {
        copy_if_new(&root.join(IMAGES).join(&name), &store.image_path(&name))?;
    }
    Ok(())
}

/// Returns where each file is and where its copy belongs. One that is already there stays.
fn copy_folder(name: &str, root: &Path, store: &Store) -> miette::Result<Vec<[PathBuf; 2]>> {
    let copy = |from: PathBuf| {
        let to = store.folder.join(name).join(from.file_name().unwrap_or_default());
        copy_if_new(&from, &to).map(|()| [from, to])
    };
    atomic::whole_files(&root.join(name)).into_iter().map(copy).collect()
}

fn copy_if_new(from: &Path, to: &Path) -> miette::Result<()> {
    if from.exists() && !to.exists() {
        atomic::write_with(to, |partial| std::fs::copy(from, partial).map(drop).into_diagnostic())?;
    }
    Ok(())
}
