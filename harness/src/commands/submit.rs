//! `gibench submit`: a Slurm job array with one task for each shard, and a merge job that waits for it.

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};

use miette::{IntoDiagnostic, WrapErr};

use super::{Selection, after_checks, print};
use crate::experiment::Experiment;
use crate::inputs::Inputs;
use crate::plan::Plan;
use crate::program::{Program, shell_line};
use crate::store::{EXPERIMENT_FILE, Store};
use crate::{atomic, digest};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    selection: Selection,
    /// Tasks in the array
    #[arg(long, default_value_t = 4, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    shards: u32,
    /// What each task asks Slurm for. `none` asks for no GPU
    #[arg(long, default_value = "gpu:1")]
    gres: String,
    /// Passed on to each task's `gibench run`
    #[arg(long, value_name = "INDEX|NAME")]
    device: Vec<String>,
    /// Write the job scripts and print the sbatch commands, but submit nothing
    #[arg(long)]
    dry_run: bool,
    /// Options for sbatch, for the array and for the merge job
    #[arg(last = true, value_name = "SBATCH_OPTION")]
    sbatch: Vec<String>,
}

fn text(path: &Path) -> miette::Result<String> {
    let path = std::path::absolute(path).into_diagnostic()?;
    path.to_str().map(str::to_owned).ok_or_else(|| miette::miette!("{} is not UTF-8", path.display()))
}

pub fn run(arguments: Arguments) -> miette::Result<ExitCode> {
    // Any mistake shows now, and not after hours in the queue.
    let selection = &arguments.selection;
    let experiment = selection.load()?;
    Inputs::gather(&experiment, &Plan::new(&experiment.sweeps), selection.setup.folder.data.as_deref())?;
    let out = selection.setup.out(&experiment.name);
    miette::ensure!(!text(&out)?.contains('\\'), "Slurm cannot write logs under a path with a backslash");
    drop(Store::open(&out)?);
    let folder = write_job(&arguments, &experiment, &out)?;

    let command = |own: &[String], log: &str, script: &str| -> miette::Result<Vec<String>> {
        let name = format!("--job-name=gibench-{}", experiment.name);
        // In this option % starts a pattern, and %% stands for itself.
        let output = format!("--output={}/{log}", text(&folder)?.replace('%', "%%"));
        let common = ["--parsable".to_owned(), name, output];
        Ok([&common, own, &arguments.sbatch, &[text(&folder.join(script))?]].concat())
    };
    let mut array = vec![format!("--array=0-{}", arguments.shards - 1)];
    array.extend((arguments.gres != "none").then(|| format!("--gres={}", arguments.gres)));
    let array = command(&array, "shard-%a-%A.log", "shard.sh")?;
    // `afterany`, so that a task which fails or runs out of time still leaves a report of the rest.
    let merge = |id: &str| command(&[format!("--dependency=afterany:{id}")], "merge-%j.log", "merge.sh");
    if arguments.dry_run {
        let line =
            |words: &[String]| shell_line(["sbatch"].into_iter().chain(words.iter().map(String::as_str)));
        return print(&format!("{}\n{}", line(&array)?, line(&merge("ARRAY_JOB_ID")?)?));
    }

    let array_id = sbatch(&array)?;
    let merge_id = sbatch(&merge(&array_id)?).wrap_err_with(|| {
        format!(
            "job array {array_id} is queued, but its merge is not: run {} after it",
            folder.join("merge.sh").display()
        )
    });
    after_checks(merge_id.and_then(|merge_id| {
        let (logs, out) = (folder.display(), out.display());
        print(&format!(
            "Submitted job array {array_id} and merge job {merge_id}\nLogs: {logs}\nResults: {out}"
        ))
    }))
}

/// Copies the program and the experiment too, since either may be changed while the jobs wait.
fn write_job(arguments: &Arguments, experiment: &Experiment, out: &Path) -> miette::Result<PathBuf> {
    let (program, toml) = (Program::this()?, experiment.to_toml()?);
    let folder = out.join("slurm").join(&digest::in_hex(&(&program.build, &toml, &experiment.layouts))[..12]);
    let (copy, file) = (folder.join("gibench"), folder.join(EXPERIMENT_FILE));
    if !copy.exists() {
        atomic::write_with(&copy, |partial| {
            std::fs::copy(&program.path, partial).map(drop).into_diagnostic()
        })?;
    }
    atomic::write(&file, toml)?;
    let layouts = folder.join("layouts.json");
    atomic::write(&layouts, serde_json::to_vec(&experiment.layouts).into_diagnostic()?)?;

    let mut run =
        vec![text(&copy)?, "run".to_owned(), text(&file)?, format!("--layouts={}", text(&layouts)?)];
    run.extend(arguments.device.iter().map(|device| format!("--device={device}")));
    if let Some(data) = &arguments.selection.setup.folder.data {
        run.push(format!("--data={}", text(data)?));
    }
    let run = shell_line(run.iter().map(String::as_str))?;
    let merge = shell_line([text(&copy)?.as_str(), "merge", "--out", &text(out)?])?;
    let (shards, count) = (shell_line([text(&out.join("shards"))?.as_str()])?, arguments.shards);
    let shard_script = format!(
        "#!/bin/sh\nexec {run} --shard \"$SLURM_ARRAY_TASK_ID/{count}\" --out {shards}/\"$SLURM_ARRAY_TASK_ID\"\n"
    );
    let merge_script = format!(
        "#!/bin/sh\n\
         # A task that never started has no folder, and its points are reported as missing.\n\
         for index in $(seq 0 {last}); do\n    \
             [ -f {shards}/\"$index\"/run.json ] && set -- \"$@\" {shards}/\"$index\"\n\
         done\n\
         exec {merge} \"$@\"\n",
        last = count - 1
    );
    atomic::write(&folder.join("shard.sh"), shard_script)?;
    atomic::write(&folder.join("merge.sh"), merge_script)?;
    Ok(folder)
}

/// Returns the job's ID.
fn sbatch(words: &[String]) -> miette::Result<String> {
    let output = Command::new("sbatch").args(words).stderr(Stdio::inherit()).output();
    let output = output.into_diagnostic().wrap_err("cannot run sbatch: is Slurm installed here?")?;
    miette::ensure!(
        output.status.success(),
        help = "options for sbatch go after `--`; on a cluster without GPUs, add `--gres none` before that",
        "sbatch refused the job"
    );
    // With --parsable it prints the ID, then a semicolon and the cluster's name if there is one.
    Ok(String::from_utf8_lossy(&output.stdout).trim().split(';').next().unwrap_or_default().to_owned())
}
