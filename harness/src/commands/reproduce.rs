//! `gibench reproduce`: the figures' experiments as one run, shown on one page.

use std::path::Path;
use std::process::ExitCode;

use gibench_scenes::toml_file::suggestion;

use super::{Setup, devices, run};
use crate::experiment::{Experiment, Scale, Source};
use crate::layout::Layout;

/// The scene whose model we cannot ship, and ours that is most like it.
const DOWNLOADED: &str = "sponza";
const STAND_IN: &str = "atrium";

#[derive(clap::Args)]
pub struct Arguments {
    /// Built-in figures, the first word of their names for all that share it, or experiment files [default: all]
    #[arg(value_name = "FIGURE")]
    figures: Vec<String>,
    /// NAME is reproduce, or reproduce-small at the small scale [default: paper, or small on a CPU]
    #[arg(long)]
    scale: Option<Scale>,
    #[command(flatten)]
    setup: Setup,
    #[command(flatten)]
    options: run::Options,
}

pub fn run(Arguments { figures, scale, setup, options }: Arguments) -> miette::Result<ExitCode> {
    let is_cpu = || devices::select(&options.device).is_ok_and(|devices| devices[0].is_cpu);
    let scale = scale.unwrap_or_else(|| if is_cpu() { Scale::Small } else { Scale::Paper });
    let mut experiment = Experiment::join(&sources(&figures)?, &setup.set, scale)?;
    experiment.name = if scale == Scale::Small { "reproduce-small" } else { "reproduce" }.to_owned();
    experiment.layouts.is_index = true;

    // Whoever asks for the scene by name wants no other.
    let is_asked_for =
        setup.set.iter().any(|assignment| assignment.trim().to_lowercase().starts_with("scene"));
    let missing = gibench_scenes::missing_model(DOWNLOADED, setup.folder.data.as_deref());
    if let Some(missing) = missing.filter(|_| experiment.shows(DOWNLOADED) && !is_asked_for) {
        experiment.replace_scene(DOWNLOADED, STAND_IN);
        experiment
            .notes
            .push(format!("`{STAND_IN}` stands in for `{DOWNLOADED}` in every figure and claim: {missing}."));
    }
    run::execute(experiment, &setup, options)
}

/// Each figure once, in the order asked for. A built-in experiment is a figure if it has a layout.
fn sources(names: &[String]) -> miette::Result<Vec<Source>> {
    let mut figures = Vec::new();
    for built_in in gibench_experiments::all() {
        let source = Source::new(built_in.name, built_in.text);
        figures.extend(Layout::read(&source, Scale::Paper)?.map(|_| source));
    }
    let mut chosen = if names.is_empty() { figures.clone() } else { Vec::new() };
    for name in names {
        let is_meant =
            |figure: &&Source| figure.stem == *name || figure.stem.starts_with(&format!("{name}-"));
        let mut found: Vec<Source> = figures.iter().filter(is_meant).cloned().collect();
        if found.is_empty() {
            let known: Vec<&str> = figures.iter().map(|figure| figure.stem.as_str()).collect();
            let help = format!("{}, or a TOML file", suggestion(name, &known));
            miette::ensure!(
                Path::new(name).is_file(),
                help = help,
                "`{name}` is neither a figure nor a file"
            );
            found.push(Source::read(Path::new(name))?);
        }
        found.retain(|source| chosen.iter().all(|known| known.label != source.label));
        chosen.extend(found);
    }
    Ok(chosen)
}
