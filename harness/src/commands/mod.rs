//! The command line. Progress and logs go to stderr, and results to stdout.

mod completions;
mod devices;
mod diff;
mod dry_run;
mod examples;
mod export;
mod import;
mod info;
mod list;
mod matrix_info;
mod merge;
mod rays;
mod render;
mod report;
mod reproduce;
mod run;
mod scene_arrays;
mod shaders;
mod spmv;
mod submit;

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, CommandFactory, FromArgMatches, Parser, Subcommand};
use miette::IntoDiagnostic;

use crate::experiment::{Experiment, Scale};
use crate::program::say;

/// Work began, and some of it failed.
const FAILED: u8 = 1;
/// Nothing ran.
const BAD_INPUT: u8 = 2;

/// Measures what each setting of a real-time global illumination method costs, and how wrong its picture is.
#[derive(Parser)]
#[command(name = "gibench", version)]
struct CommandLine {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run a sweep, or whatever its folder still lacks
    Run(run::Arguments),
    /// Render one image
    Render(render::Arguments),
    /// Make the two articles' figures, and give a verdict on each of their claims
    Reproduce(reproduce::Arguments),
    /// Measure this GPU's bandwidth, and sparse matrix-vector products in every format
    Spmv(spmv::Arguments),
    /// Measure how fast each tracer casts diffuse bounce rays
    Rays(rays::Arguments),
    /// Write a matrix as Matrix Market or for SciPy
    Export(export::Arguments),
    /// Add another library's SpMV times to a run
    Import(import::Arguments),
    /// Compare runs, GPUs or commits
    Compare(crate::compare::Arguments),
    /// Join the shards of a run
    Merge(merge::Arguments),
    /// Run a sweep as a Slurm job array, and merge it
    Submit(submit::Arguments),
    /// Redraw a run's tables, charts and report, with no GPU
    Report(report::Arguments),
    /// Score an image against a reference
    Diff(diff::Arguments),
    /// Describe a scene or a matrix
    Info(info::Arguments),
    /// Export a method's GLSL, to change and sweep
    Shaders(shaders::Arguments),
    /// List Vulkan devices and what each lacks
    Devices,
    /// List methods, parameters, scenes and experiments
    List(list::Arguments),
    /// Print a script that completes gibench's commands and options in a shell
    Completions(completions::Arguments),
    /// Serve `run` over stdin and stdout
    #[command(hide = true)]
    Worker { device: String },
}

#[derive(Args)]
struct DataFolder {
    /// The folder of downloaded models, such as sponza/Sponza.gltf
    #[arg(long, env = "GIBENCH_DATA", value_name = "DIR")]
    data: Option<PathBuf>,
}

/// What every command that makes a run takes.
#[derive(Args)]
struct Setup {
    /// The run's folder [default: results/NAME]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Override a key wherever it applies. A list makes an axis: --set 'voxels=[64,128]'
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    #[command(flatten)]
    folder: DataFolder,
}

impl Setup {
    fn out(&self, name: &str) -> PathBuf {
        self.out.clone().unwrap_or_else(|| PathBuf::from("results").join(name))
    }
}

/// Which experiment to run, and where its results go.
#[derive(Args)]
struct Selection {
    /// A TOML file, or a built-in name
    experiment: String,
    /// Which value to take where a key has one for each scale
    #[arg(long, default_value = "paper")]
    scale: Scale,
    #[command(flatten)]
    setup: Setup,
}

impl Selection {
    fn load(&self) -> miette::Result<Experiment> {
        Experiment::load(&self.experiment, &self.setup.set, self.scale)
    }
}

pub fn main() -> ExitCode {
    // Wrapped lines would break the paths in a message.
    miette::set_hook(Box::new(|_| Box::new(miette::MietteHandlerOpts::new().wrap_lines(false).build()))).ok();
    let matches = examples::add_to(CommandLine::command()).get_matches();
    let result = match CommandLine::from_arg_matches(&matches).unwrap_or_else(|error| error.exit()).command {
        Command::Run(arguments) => run::run(arguments),
        Command::Render(arguments) => render::run(arguments),
        Command::Reproduce(arguments) => reproduce::run(arguments),
        Command::Spmv(arguments) => spmv::run(arguments),
        Command::Rays(arguments) => rays::run(arguments),
        Command::Export(arguments) => export::run(arguments),
        Command::Import(arguments) => import::run(arguments),
        Command::Compare(arguments) => crate::compare::run(arguments),
        Command::Merge(arguments) => merge::run(arguments),
        Command::Submit(arguments) => submit::run(arguments),
        Command::Report(arguments) => report::run(arguments),
        Command::Diff(arguments) => diff::run(arguments),
        Command::Info(arguments) => info::run(arguments),
        Command::Shaders(arguments) => shaders::run(arguments),
        Command::Devices => devices::run(),
        Command::List(arguments) => list::run(arguments),
        Command::Completions(arguments) => completions::run(arguments),
        Command::Worker { device } => Ok(crate::worker::serve(&device)),
    };
    result.unwrap_or_else(|error| complain(error, BAD_INPUT))
}

fn complain(error: miette::Report, status: u8) -> ExitCode {
    say(format!("{error:?}"));
    ExitCode::from(status)
}

/// For work that follows the checks of a command's input, whose errors are no longer the input's.
fn after_checks(result: miette::Result<ExitCode>) -> miette::Result<ExitCode> {
    Ok(result.unwrap_or_else(|error| complain(error, FAILED)))
}

/// Prints a result. A reader that has seen enough, as `head` has, is no error.
pub(crate) fn print(text: &str) -> miette::Result<ExitCode> {
    match writeln!(std::io::stdout(), "{}", text.trim_end()) {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => Err(error).into_diagnostic(),
        _ => Ok(ExitCode::SUCCESS),
    }
}
