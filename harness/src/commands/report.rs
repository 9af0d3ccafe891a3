//! `gibench report`, which is also how `run` and `merge` end.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::{FAILED, after_checks, print};
use crate::outcome::Status;
use crate::report;
use crate::store::{self, Manifest, Store};

#[derive(clap::Args)]
pub struct Arguments {
    /// A run's folder
    run: PathBuf,
}

pub fn run(Arguments { run }: Arguments) -> miette::Result<ExitCode> {
    let _sole_writer = Store::open(&Manifest::read(&run)?.root(&run))?;
    after_checks(finish(&run).map(|_| ExitCode::SUCCESS))
}

/// Writes the report and prints the summary. The status says whether a point has failed.
pub fn finish(folder: &Path) -> miette::Result<ExitCode> {
    let outcome = store::load(folder)?;
    report::write(&outcome, folder)?;
    print(&format!(
        "{}\nResults: {}",
        report::summary(&outcome).trim_end(),
        folder.join("report.html").display()
    ))?;
    let any_failed = outcome.rows.iter().any(|row| row.status == Status::Failed);
    Ok(if any_failed { FAILED.into() } else { ExitCode::SUCCESS })
}
