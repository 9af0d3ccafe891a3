//! Rays from wherever the scene's cameras go, which find the surfaces that matter to a picture.

use super::shards::{SUBMISSION_RAYS, Shards};
use crate::gpu::{Pass, Role};
use crate::{Result, World};

/// Of a path's first hit, against 1 for its second.
pub const SEEN_WEIGHT: u32 = 4;

/// Runs a kernel that includes `look.glsl`, with a thread for each of `paths`.
pub fn look(world: &World, shards: &Shards, pass: Pass, paths: u32) -> Result<()> {
    let pass = pass
        .with(world)
        .gathered("shards", &shards.shards)
        .input("viewpoints", &world.gpu.upload("viewpoints", &world.viewpoints)?)
        .value("viewpoint_count", world.viewpoints.len() as u32)
        .value("seed", shards.seed);
    world.gpu.run_in_slices(&pass.role(Role::Trace), paths, SUBMISSION_RAYS / 2)
}
