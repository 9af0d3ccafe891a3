//! The Vulkan layer and everything that runs on it. No files, no tables.

mod error;
pub mod gpu;
pub mod parameter;

pub use error::{Error, Result};
pub use gpu::{Cache, Gpu, PassTime, Role};
