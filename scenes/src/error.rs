//! What can be wrong with an input or output file.

use std::fmt::Display;
use std::path::Path;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error, miette::Diagnostic)]
pub enum Error {
    #[error("{file}: {problem}")]
    File { file: String, problem: String },

    /// The advice is part of the message, so that it survives where only the text is kept.
    #[error("unknown scene `{name}`: give a .toml, .gltf or .glb file, or one of {built_in}")]
    UnknownScene { name: String, built_in: String },
}

impl Error {
    pub fn in_file(path: &Path, problem: impl Display) -> Self {
        Self::File { file: path.display().to_string(), problem: problem.to_string() }
    }
}
