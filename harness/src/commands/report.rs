//! `gibench report`, which is also how `run` and `merge` end.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::{FAILED, after_checks, print};
use crate::layout::{self, Placed};
use crate::outcome::{Outcome, Status};
use crate::store::{self, Manifest, Store};

#[derive(clap::Args)]
pub struct Arguments {
    /// A run's folder
    run: PathBuf,
}

pub fn run(Arguments { run }: Arguments) -> miette::Result<ExitCode> {
    let manifest = Manifest::read(&run)?;
    // A fault in an edited layout is bad input.
    let layouts = manifest.place_layouts(&run)?;
    let _sole_writer = Store::open(&manifest.root(&run))?;
    let outcome = store::load_whole(&run)?;
    after_checks(present(&outcome, &run, &manifest, &layouts).map(|_| ExitCode::SUCCESS))
}

/// Writes the report and prints the summary. The status says whether a point has failed.
pub fn finish(folder: &Path, manifest: &Manifest, layouts: &[Placed]) -> miette::Result<ExitCode> {
    present(&store::load(folder)?, folder, manifest, layouts)
}

fn present(
    outcome: &Outcome,
    folder: &Path,
    manifest: &Manifest,
    layouts: &[Placed],
) -> miette::Result<ExitCode> {
    let presented = layout::present(outcome, folder, manifest, layouts)?;
    print(&format!("{}\nResults: {}", presented.summary.trim_end(), presented.page.display()))?;
    let any_failed = outcome.rows.iter().any(|row| row.status == Status::Failed);
    Ok(if any_failed { FAILED.into() } else { ExitCode::SUCCESS })
}
