//! `gibench export`.

use std::fs::File;
use std::io::BufWriter;
use std::path::PathBuf;
use std::process::ExitCode;

use gibench_kernels::Gpu;
use gibench_scenes::matrix::{Generator, market};
use miette::IntoDiagnostic;

use super::{DataFolder, after_checks, print};
use crate::atomic;
use crate::experiment::Experiment;
use crate::plan::Plan;
use crate::spmv::{METHOD, Source};

#[derive(clap::Args)]
pub struct Arguments {
    /// A generator's spec, a Matrix Market file, or a scene for its radiosity matrix
    matrix: String,
    /// Matrix Market as .mtx, or SciPy's sparse format as .npz
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// For a scene: voxels=N or rays=R
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// For a scene: an index or part of a name [default: the best]
    #[arg(long, value_name = "INDEX|NAME")]
    device: Option<String>,
    #[command(flatten)]
    folder: DataFolder,
}

pub fn run(Arguments { matrix, out, mut set, device, folder }: Arguments) -> miette::Result<ExitCode> {
    let extension = out.extension().unwrap_or_default().to_ascii_lowercase();
    miette::ensure!(extension == "mtx" || extension == "npz", "--out takes an .mtx or .npz file");
    set.extend([format!("method={METHOD}"), format!("matrix={}", toml::Value::from(matrix))]);
    let experiment = Experiment::parse("export", "", &set)?;
    let plan = Plan::new(&experiment.sweeps);
    miette::ensure!(plan.len() == 1, "these settings make {} matrices, not one", plan.len());

    let values = plan.point(0).values;
    let name = values["matrix"].to_string();
    let path = experiment.path("matrix", &name);
    let matrix = match Source::of(&name) {
        Source::Generator => Ok(name.parse::<Generator>()?.generate()),
        Source::File => {
            let is_source =
                out.canonicalize().is_ok_and(|out| path.canonicalize().is_ok_and(|path| path == out));
            miette::ensure!(!is_source, "--out would overwrite the matrix's own file");
            Ok(market::read_file(&path)?)
        }
        Source::Scene => {
            let loaded = gibench_scenes::load(&path.to_string_lossy(), folder.data.as_deref())?;
            Source::matrix_of_scene(&Gpu::open(device.as_deref()).into_diagnostic()?, &loaded.scene, &values)
        }
    };
    after_checks(matrix.into_diagnostic().and_then(|matrix| {
        atomic::write_with(&out, |partial| {
            let file = BufWriter::new(File::create(partial).into_diagnostic()?);
            if extension == "mtx" { matrix.write_market(file) } else { matrix.write_npz(file) }
                .into_diagnostic()
        })?;
        print(&out.display().to_string())
    }))
}
