//! `gibench import`.

use std::path::PathBuf;
use std::process::ExitCode;

use miette::{IntoDiagnostic, WrapErr};

use super::{after_checks, report};
use crate::atomic;
use crate::program::say;
use crate::spmv::peers::Peer;
use crate::store::{self, Manifest, Store};

#[derive(clap::Args)]
pub struct Arguments {
    /// The folder of a run with SpMV points
    run: PathBuf,
    /// The library's times on the same card, as docs/spmv-suite.md describes
    #[arg(value_name = "FILE.json")]
    file: PathBuf,
}

pub fn run(Arguments { run, file }: Arguments) -> miette::Result<ExitCode> {
    let peer = Peer::read(&file)?;
    let manifest = Manifest::read(&run)?;
    let (root, layouts) = (manifest.root(&run), manifest.place_layouts(&run)?);
    let _sole_writer = Store::open(&root)?;
    let outcome = store::load_whole(&run)?;
    peer.card(&outcome).wrap_err_with(|| format!("cannot import {}", file.display()))?;
    let strangers = peer.rows.iter().filter(|row| row.sibling(&outcome).is_none()).count();
    miette::ensure!(
        strangers < peer.rows.len(),
        help = "time the files that `gibench export` writes, and give their `matrix_hash`",
        "{} has no row with one of the run's matrices",
        file.display()
    );
    if strangers > 0 {
        say(format!("Warning: {strangers} of {} rows have a matrix that the run lacks", peer.rows.len()));
    }
    let bytes = serde_json::to_vec(&peer).into_diagnostic()?;
    after_checks(
        atomic::write(&peer.path(&root), bytes)
            .and_then(|()| report::finish(&run, &manifest, &layouts))
            .map(|_| ExitCode::SUCCESS),
    )
}
