//! The Vulkan layer and everything that runs on it. No files, no tables.

pub mod bandwidth;
mod bounce;
mod convergence;
mod error;
pub mod gpu;
pub mod method;
mod methods;
pub mod metrics;
pub mod parameter;
pub mod reference;
mod renderer;
mod rest;
mod scan;
mod specular;
pub mod spmv;
mod view;
mod voxels;
mod world;

pub use bounce::BounceRays;
pub use convergence::Convergence;
pub use error::{Error, Result};
pub use gpu::{Cache, Gpu, PassTime, Role};
pub use method::{Build, Column, DebugView, Method};
pub use methods::{METHODS, find_method, radiosity_matrix};
pub use renderer::{Layer, Renderer};
pub use view::{Flicker, View};
pub use world::{RayTracer, SceneSize, Shading, ShadowSettings, Shadows, World};
