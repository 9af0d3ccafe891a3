//! `gibench spmv`: an experiment that is written for the user, and run like any other.

use std::process::ExitCode;

use gibench_kernels::parameter::{Kind, Setting, Value};
use gibench_kernels::spmv::{Format, Precision, Vectors};
use gibench_scenes::matrix::ladder;

use super::{Setup, run};
use crate::experiment::Experiment;
use crate::spmv::{METHOD, Source};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Scale {
    /// About 270,000 entries each, for a CPU driver
    Small,
    /// 66 to 72 million entries each, beyond any GPU's cache
    Full,
}

#[derive(clap::Args)]
pub struct Arguments {
    /// Generators' specs, Matrix Market files, or scenes for their radiosity matrices [default: the ladder]
    #[arg(value_name = "MATRIX")]
    matrices: Vec<String>,
    /// Which fixed ladder of eight matrices to run. NAME is spmv, or spmv-small
    #[arg(long, default_value = "full", conflicts_with = "matrices")]
    scale: Scale,
    #[command(flatten)]
    setup: Setup,
    #[command(flatten)]
    options: run::Options,
}

pub fn run(Arguments { mut matrices, scale, setup, options }: Arguments) -> miette::Result<ExitCode> {
    let (name, ladder) =
        if scale == Scale::Small { ("spmv-small", ladder::SMALL) } else { ("spmv", ladder::FULL) };
    if matrices.is_empty() {
        matrices.extend(ladder.map(str::to_owned));
    }
    let (scenes, others): (Vec<_>, Vec<_>) =
        matrices.into_iter().partition(|name| Source::of(name) == Source::Scene);
    let text = [sweep(others, false), sweep(scenes, true)].concat();
    run::execute(Experiment::parse(name, &text, &setup.set)?, &setup, options)
}

fn choices<T: Setting>(keep: impl Fn(T) -> bool) -> toml::Value {
    let Kind::Choice(names) = T::KIND else { unreachable!("only choices are listed") };
    let is_kept = |name: &&str| T::from_value(&Value::Text((*name).to_owned())).is_some_and(&keep);
    names.iter().copied().filter(is_kept).collect::<Vec<_>>().into()
}

/// Every format, precision and number of vectors. Only a scene's matrix has a lossy format.
fn sweep(matrices: Vec<String>, with_lossy: bool) -> String {
    if matrices.is_empty() {
        return String::new();
    }
    format!(
        "[[sweep]]\nmethod = \"{METHOD}\"\nmatrix = {}\nformat = {}\nprecision = {}\nvectors = {}\n",
        toml::Value::from(matrices),
        choices(|format: Format| with_lossy || !format.is_lossy()),
        choices(|_: Precision| true),
        choices(|_: Vectors| true),
    )
}
