//! `gibench spmv`: an experiment that is written for the user, and run like any other.

use std::path::PathBuf;
use std::process::ExitCode;

use gibench_kernels::parameter::{Kind, Setting, Value};
use gibench_kernels::spmv::{Format, Precision, Vectors};
use gibench_scenes::matrix::ladder;

use super::{DataFolder, Selection, run};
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
#[command(after_help = "Examples:\n  gibench spmv\n  gibench spmv --scale small --set format=[auto,csr]\n  \
                        gibench spmv my.mtx uniform:rows=2M,per_row=32\n  \
                        gibench spmv sponza --set voxels=256 --set rays=384 --set vectors=rgb")]
pub struct Arguments {
    /// Generators' specs, Matrix Market files, or scenes for their radiosity matrices [default: the ladder]
    #[arg(value_name = "MATRIX")]
    matrices: Vec<String>,
    /// Which fixed ladder of eight matrices to run
    #[arg(long, default_value = "full", conflicts_with = "matrices")]
    scale: Scale,
    /// The run's folder [default: results/spmv, or results/spmv-small]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Narrow or override a key: --set precision=f32, --set format=[auto,csr]
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    #[command(flatten)]
    folder: DataFolder,
    #[command(flatten)]
    options: run::Options,
}

pub fn run(
    Arguments { mut matrices, scale, out, set, folder, options }: Arguments,
) -> miette::Result<ExitCode> {
    let (name, ladder) =
        if scale == Scale::Small { ("spmv-small", ladder::SMALL) } else { ("spmv", ladder::FULL) };
    if matrices.is_empty() {
        matrices.extend(ladder.map(str::to_owned));
    }
    let (scenes, others): (Vec<_>, Vec<_>) =
        matrices.into_iter().partition(|name| Source::of(name) == Source::Scene);
    let text = [sweep(others, false), sweep(scenes, true)].concat();
    let experiment = Experiment::parse(name, &text, &set)?;
    run::execute(
        experiment,
        &Selection { experiment: name.to_owned(), out, set, scale: Default::default(), folder },
        options,
    )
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
