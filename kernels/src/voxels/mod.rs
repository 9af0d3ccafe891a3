//! A scene as voxels: the grid, its solid voxels, a distance field, and rays through them.

mod field;
mod grid;
mod volume;

pub use field::{Neighbours, distance_field};
pub use grid::{Grid, MAX_VOXELS};
pub use volume::{NormalEncoding, Solid, Volume};
