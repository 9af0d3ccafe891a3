//! The Vulkan layer and everything that runs on it. No files, no tables.

pub mod parameter;
