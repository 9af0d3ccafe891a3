//! Files that appear whole or not at all, whenever the process or the machine stops.

use std::fs;
use std::path::{Path, PathBuf};

use miette::{IntoDiagnostic, WrapErr};

const PARTIAL_PREFIX: &str = ".partial-";

/// Has `fill` write a neighbour of `path` with the same extension, then renames that.
pub fn write_with(path: &Path, fill: impl FnOnce(&Path) -> miette::Result<()>) -> miette::Result<()> {
    let write = || {
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        fs::create_dir_all(folder).into_diagnostic()?;
        // `tempfile` would make it private to its owner, and results are there to be shared.
        let partial = tempfile::Builder::new()
            .prefix(PARTIAL_PREFIX)
            .suffix(&format!(".{}", path.extension().unwrap_or_default().display()))
            .make_in(folder, |partial| fs::File::create_new(partial))
            .into_diagnostic()?
            .into_temp_path();
        fill(&partial)?;
        fs::File::options().write(true).open(&partial).and_then(|file| file.sync_all()).into_diagnostic()?;
        partial.persist(path).into_diagnostic()
    };
    write().wrap_err_with(|| format!("cannot write {}", path.display()))
}

pub fn write(path: &Path, bytes: impl AsRef<[u8]>) -> miette::Result<()> {
    write_with(path, |partial| fs::write(partial, bytes).into_diagnostic())
}

/// Removes what killed writers left in a folder that nobody is writing to now.
pub fn remove_partial_files(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().starts_with(PARTIAL_PREFIX) {
            // One that stays does no harm: nothing reads it.
            fs::remove_file(entry.path()).ok();
        }
    }
}

/// What a folder holds, in order, without hidden files such as those being written. Nothing if there is no folder.
pub fn whole_files(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let shown = entries.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let mut paths: Vec<PathBuf> = shown.map(|entry| entry.path()).collect();
    paths.sort();
    paths
}
