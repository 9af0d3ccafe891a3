//! Writing a report's files without harming anything else in the folder.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::Path;

use miette::{IntoDiagnostic, Result, WrapErr};
use rayon::prelude::*;

use super::draw;
use super::figure::Figure;

/// Lists the charts that gibench drew, one name a line, so that it removes no others.
const MANIFEST: &str = ".drawn";

/// Replaces a file in one step: a reader sees the old content or the new, and a failure keeps the old.
pub fn replace(path: &Path, fill: impl FnOnce(&mut File) -> Result<()>) -> Result<()> {
    let attempt = || {
        let folder = path.parent().unwrap_or(Path::new("."));
        fs::create_dir_all(folder).into_diagnostic()?;
        // `make_in` keeps the usual permissions, where a plain temporary file is private to its owner.
        let mut file =
            tempfile::Builder::new().make_in(folder, |path| File::create_new(path)).into_diagnostic()?;
        fill(file.as_file_mut())?;
        file.persist(path).map(drop).into_diagnostic()
    };
    attempt().wrap_err_with(|| format!("cannot write {}", path.display()))
}

pub fn replace_with(path: &Path, bytes: &[u8]) -> Result<()> {
    replace(path, |file| file.write_all(bytes).into_diagnostic())
}

/// Draws each figure into `folder` as SVG and PNG, and removes those that only an earlier report had.
pub fn write_charts(figures: &[Figure], folder: &Path) -> Result<()> {
    let manifest = folder.join(MANIFEST);
    let earlier = unless_missing(fs::read_to_string(&manifest), &manifest)?;
    let current: Vec<&str> = figures.iter().map(|figure| figure.name.as_str()).collect();
    let is_plain =
        |name: &str| name.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_".contains(letter));
    for name in earlier.lines().filter(|name| is_plain(name) && !current.contains(name)) {
        for extension in ["svg", "png"] {
            let path = folder.join(format!("{name}.{extension}"));
            unless_missing(fs::remove_file(&path), &path)?;
        }
    }
    // Listed before they are drawn, so that an interrupted report leaves no chart unlisted.
    replace_with(&manifest, current.join("\n").as_bytes())?;
    figures.par_iter().try_for_each(|figure| {
        let path = |extension| folder.join(format!("{}.{extension}", figure.name));
        let context = || format!("cannot draw the chart {}", figure.name);
        replace_with(&path("svg"), draw::svg(figure).wrap_err_with(context)?.as_bytes())?;
        replace_with(&path("png"), &draw::png(figure).wrap_err_with(context)?)
    })
}

fn unless_missing<T: Default>(result: std::io::Result<T>, path: &Path) -> Result<T> {
    match result {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(T::default()),
        other => other.into_diagnostic().wrap_err_with(|| format!("cannot update {}", path.display())),
    }
}
