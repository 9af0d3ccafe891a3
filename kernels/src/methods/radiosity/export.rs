//! A scene's matrix of form factors, on the host.

use gibench_scenes::matrix::Matrix;

use super::{BuildSettings, Radiosity};
use crate::method::Technique;
use crate::parameter::{Parameters, Values};
use crate::spmv::Storage;
use crate::{Result, World};

/// The matrix that `radiosity` builds with these checked build parameters, its duplicate entries merged.
pub fn radiosity_matrix(world: &World, values: &Values, seed: u32) -> Result<Matrix> {
    let settings = BuildSettings { storage: Storage::Packed, ..BuildSettings::read(values) };
    Radiosity::build(world, settings, seed)?.form_factors.matrix.read(&world.gpu)
}
