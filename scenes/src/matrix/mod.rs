//! Sparse matrices: seeded generators, the suite's ladder, and files.

mod csr;
mod generate;
pub mod ladder;
pub mod market;
mod write;

pub use csr::{Matrix, Size};
pub use generate::Generator;

use crate::Result;

/// Whether the text names a generator or a Matrix Market file, well formed or not.
pub fn is_spec(spec: &str) -> bool {
    market::is_matrix_file(spec.as_ref()) || Generator::is_meant_by(spec)
}

/// Reads a Matrix Market file, or makes the matrix of a spec such as `stencil:side=100,points=27`.
pub fn load(spec: &str) -> Result<Matrix> {
    if market::is_matrix_file(spec.as_ref()) {
        market::read_file(spec.as_ref())
    } else {
        Ok(spec.parse::<Generator>()?.generate())
    }
}
