//! Sparse matrices: seeded generators, the suite's ladder, and files.

mod csr;
mod generate;
pub mod ladder;

pub use csr::{Matrix, Size};
pub use generate::Generator;

use crate::Result;

/// Makes the matrix that a generator's spec names, such as `stencil:side=100,points=27`.
pub fn load(spec: &str) -> Result<Matrix> {
    Ok(spec.parse::<Generator>()?.generate())
}
