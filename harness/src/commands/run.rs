//! `gibench run`.

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::SystemTime;

use gibench_kernels::gpu::DeviceInfo;
use miette::WrapErr;

use super::{Selection, Setup, after_checks, devices, dry_run, report};
use crate::experiment::Experiment;
use crate::inputs::Inputs;
use crate::interrupt;
use crate::layout::{self, Layouts};
use crate::plan::Plan;
use crate::program::{self, Program, say, warn};
use crate::runner::Runner;
use crate::schedule::{self, Shard};
use crate::store::{self, Manifest, Store};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    options: Options,
    /// From `submit`: the layouts of the experiment, which its resolved file lacks
    #[arg(long, hide = true)]
    layouts: Option<PathBuf>,
}

/// How to run an experiment, wherever it comes from.
#[derive(clap::Args)]
pub struct Options {
    /// An index or part of a name. Several, or `all`, share the work if they are one model [default: the best]
    #[arg(long, value_name = "INDEX|NAME")]
    pub(super) device: Vec<String>,
    /// List the points and their estimated memory, and run nothing
    #[arg(long)]
    dry_run: bool,
    /// Run only part I of N, counted from 0
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Stop at the first point that fails
    #[arg(long)]
    fail_fast: bool,
}

pub fn run(Arguments { selection, options, layouts }: Arguments) -> miette::Result<ExitCode> {
    let mut experiment = selection.load()?;
    if let Some(path) = layouts {
        experiment.layouts = Layouts::read(&path, &experiment.sweeps)?;
    }
    execute(experiment, &selection.setup, options)
}

pub(super) fn execute(
    experiment: Experiment,
    setup: &Setup,
    Options { device, dry_run, shard, fail_fast }: Options,
) -> miette::Result<ExitCode> {
    let plan = Plan::new(&experiment.sweeps);
    let inputs = Inputs::gather(&experiment, &plan, setup.folder.data.as_deref())?;
    warn(experiment.notes.iter().chain(&inputs.notes));
    let batches = schedule::batches(&plan, shard.unwrap_or(Shard::WHOLE));
    if dry_run {
        warn(&layout::needs(&experiment.layouts.place(&experiment.sweeps, None)?).1);
        return dry_run::list(&plan, &inputs, &batches);
    }

    let devices = devices::select(&device)?;
    let program = Program::this()?;
    let manifest = manifest(&experiment, &inputs, &program, &devices[0], shard)?;
    // Shards may well run at the same time, so by default each has a folder of its own.
    let part = shard.map(|shard| format!("-shard-{}-of-{}", shard.index, shard.count)).unwrap_or_default();
    let store = Store::open(&setup.out(&format!("{}{part}", experiment.name)))?;
    interrupt::listen()?;
    store.begin(&manifest, &experiment.to_toml()?)?;
    // The folder may hold further layouts.
    let layouts = manifest.place_layouts(&store.folder)?;
    let (pictures, misfits) = layout::needs(&layouts);
    warn(&misfits);

    let runner = Runner {
        program: &program,
        plan: &plan,
        inputs: &inputs,
        manifest: &manifest,
        store: &store,
        pictures: &pictures,
        fail_fast,
    };
    let ran = runner.run(&batches, &devices.iter().map(|device| device.index).collect::<Vec<_>>());
    let status = report::finish(&store.folder, &manifest, &layouts);
    let status = ran
        .and(status)
        .wrap_err("the run is incomplete; finished points are kept, and the same command continues it");
    if interrupt::requested() && status.is_ok() {
        say("Interrupted. The same command continues the run.");
        return Ok(interrupt::EXIT_STATUS.into());
    }
    after_checks(status)
}

fn manifest(
    experiment: &Experiment,
    inputs: &Inputs,
    program: &Program,
    device: &DeviceInfo,
    shard: Option<Shard>,
) -> miette::Result<Manifest> {
    Ok(Manifest {
        format: store::FORMAT,
        name: experiment.name.clone(),
        version: program::VERSION.to_owned(),
        commit: program::COMMIT.map(str::to_owned),
        build: program.build.clone(),
        device: device.name.clone(),
        driver: device.driver.clone(),
        device_is_cpu: device.is_cpu,
        command: program::command_line()?,
        started: humantime::format_rfc3339_millis(SystemTime::now()).to_string(),
        shard: shard.map(|shard| shard.to_string()),
        inputs: inputs.hashes(),
        files: inputs.files.clone(),
        notes: [experiment.notes.clone(), inputs.notes.clone()].concat(),
        root: String::new(),
        sweeps: experiment.sweeps.clone(),
        layouts: experiment.layouts.clone(),
    })
}
