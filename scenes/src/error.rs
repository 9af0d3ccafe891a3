//! What can be wrong with an input or output file.

use std::fmt::Display;
use std::path::Path;

use crate::toml_file;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Advice is part of these messages, so that it survives where only the text is kept.
#[derive(Debug, thiserror::Error, miette::Diagnostic)]
pub enum Error {
    #[error("{file}: {problem}")]
    File { file: String, problem: String },

    #[error(transparent)]
    #[diagnostic(transparent)]
    Toml(#[from] toml_file::Error),

    #[error("unknown scene `{name}`; {suggestion}, or a .toml, .gltf or .glb file")]
    UnknownScene { name: String, suggestion: String },

    #[error("matrix `{spec}`: {problem}")]
    MatrixSpec { spec: String, problem: String },

    /// A built-in scene's model has not been downloaded.
    #[error(
        "scene `{scene}` needs {model}, which is not included. Get it from {source_url}, with the files \
         beside it, put it at DIR/{model}, and pass --data DIR or set GIBENCH_DATA (now {data})"
    )]
    MissingModel { scene: &'static str, model: String, source_url: &'static str, data: String },
}

impl Error {
    pub fn in_file(path: &Path, problem: impl Display) -> Self {
        Self::File { file: path.display().to_string(), problem: problem.to_string() }
    }
}
