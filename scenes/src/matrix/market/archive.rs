//! From a file's name to its text: plain, gzip, or SuiteSparse's tar archives.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use flate2::read::MultiGzDecoder;

use crate::files::{extension, open_regular};
use crate::matrix::Matrix;
use crate::{Error, Result};

/// Whether the name ends as those that [`read_file`] takes.
pub fn is_matrix_file(path: &Path) -> bool {
    ["mtx", "mm", "gz", "tgz", "tar"].contains(&extension(path).as_str())
}

pub fn read_file(path: &Path) -> Result<Matrix> {
    let read = |file: File| {
        let inner = extension(path.file_stem().unwrap_or_default().as_ref());
        match (inner.as_str(), extension(path).as_str()) {
            ("tar", "gz") | (_, "tgz") => read_archive(MultiGzDecoder::new(file)),
            (_, "tar") => read_archive(file),
            (_, "gz") => super::read(MultiGzDecoder::new(file)),
            _ => super::read(file),
        }
    };
    let file = open_regular(path).map_err(|error| Error::in_file(path, error))?;
    read(file).map_err(|problem| Error::in_file(path, problem))
}

/// The matrix is `NAME/NAME.mtx`. Right-hand sides and coordinates lie beside it, in the same format.
fn read_archive(stream: impl Read) -> Result<Matrix, String> {
    let damaged = |error: io::Error| format!("the archive cannot be read: {error}");
    let mut archive = tar::Archive::new(stream);
    let mut matrix = None;
    for member in archive.entries().map_err(damaged)? {
        let member = member.map_err(damaged)?;
        let path = member.path().map_err(damaged)?.into_owned();
        if extension(&path) == "mtx" && path.file_stem() == path.parent().and_then(Path::file_name) {
            let name = path.display().to_string();
            if matrix.is_some() {
                return Err(format!("{} is a second matrix: unpack the archive", name.escape_debug()));
            }
            matrix =
                Some(super::read(member).map_err(|problem| format!("{}: {problem}", name.escape_debug()))?);
        }
    }
    // gzip's checksum comes last.
    io::copy(&mut archive.into_inner(), &mut io::sink()).map_err(damaged)?;
    matrix
        .ok_or("it holds no NAME/NAME.mtx, as SuiteSparse's Matrix Market archives do: unpack it".to_owned())
}
