//! Sparse matrix-vector products: radiosity's, of matrices that it samples on the device, and the
//! timed [`Product`] of any matrix from the host, which has radiosity's kernels among its formats.

mod formats;
mod operands;
mod packed;
mod product;
mod rows;
mod sampled;
mod settings;
mod trial;

pub use product::{Description, Product};
pub use sampled::{Input, MAX_SAMPLES, Matrix, Samples, Storage};
pub use settings::{Format, Precision, Settings, Tuning, Vectors};
pub use trial::Attempt;
