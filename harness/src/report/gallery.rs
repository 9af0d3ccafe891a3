//! Keeps a folder of charts or tables up to date, without harming anything else in it.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use miette::{IntoDiagnostic, Result, WrapErr};
use rayon::prelude::*;

use super::draw;
use super::figure::Figure;
use crate::atomic;

/// Lists what gibench wrote, one name a line, so that it removes no others.
const MANIFEST: &str = ".drawn";

/// Draws each figure into `folder` in every format, and removes those that only an earlier report had.
pub fn write(figures: &[Figure], folder: &Path) -> Result<()> {
    // Listed before they are drawn, so that an interrupted report leaves no chart unlisted.
    keep_only(
        &figures.iter().map(|figure| figure.name.as_str()).collect::<Vec<_>>(),
        &draw::EXTENSIONS,
        folder,
    )?;
    figures.par_iter().try_for_each(|figure| {
        let path = |extension| folder.join(format!("{}.{extension}", figure.name));
        let files = draw::files(figure).wrap_err_with(|| format!("cannot draw the chart {}", figure.name))?;
        draw::EXTENSIONS
            .into_iter()
            .zip(files)
            .try_for_each(|(ending, file)| atomic::write(&path(ending), file))
    })
}

/// Removes the files of each name that the last call listed and this one does not.
pub fn keep_only(current: &[&str], extensions: &[&str], folder: &Path) -> Result<()> {
    let manifest = folder.join(MANIFEST);
    let earlier = unless_missing(fs::read_to_string(&manifest), &manifest)?;
    let is_plain =
        |name: &str| name.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_".contains(letter));
    for name in earlier.lines().filter(|name| is_plain(name) && !current.contains(name)) {
        for extension in extensions {
            let path = folder.join(format!("{name}.{extension}"));
            unless_missing(fs::remove_file(&path), &path)?;
        }
    }
    atomic::remove_partial_files(folder);
    atomic::write(&manifest, current.join("\n"))
}

fn unless_missing<T: Default>(result: std::io::Result<T>, path: &Path) -> Result<T> {
    match result {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(T::default()),
        other => other.into_diagnostic().wrap_err_with(|| format!("cannot update {}", path.display())),
    }
}
