//! A scene as voxels: the grid, its solid voxels, and rays through them.

mod field;
mod fragments;
mod grid;
mod tracer;
pub mod views;
mod volume;

pub use field::{Neighbours, distance_field};
pub use fragments::Fragments;
pub use grid::{Grid, MAX_VOXELS};
pub use tracer::{SdfStep, Tracer, Traversal};
pub use volume::{NormalEncoding, Solid, Volume, Voxelizer};
