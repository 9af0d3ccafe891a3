//! Casts each solid voxel's rays, and stores whom they hit as the matrix.

use glam::{Vec2, Vec3};

use super::BuildSettings;
use crate::gpu::{Buffer, Pass, Role};
use crate::spmv::{Matrix, Samples};
use crate::voxels::{Tracer, Traversal};
use crate::{Result, World};

/// Keeps a submission far below the two seconds after which Windows resets a GPU.
const SUBMISSION_THREADS: u32 = 1 << 23;

/// A power of two. They share the set-up, and find the voxels near their origin in the cache.
const RAYS_PER_THREAD: u32 = 16;

/// How many of the rays are cast again by DDA, to see how often the traversal gives another hit.
const COMPARED_RAYS: u32 = 1 << 18;

pub struct FormFactors {
    pub matrix: Matrix,
    /// For each solid voxel, the shares of its rays that reach the sky (x) and that hit a back face (y).
    pub escapes: Buffer<Vec2>,
    /// With a sky map, for each solid voxel: the irradiance over pi that those rays find, before any light scale.
    pub sky_light: Buffer<Vec3>,
    pub dda_disagreement: Option<f64>,
}

impl FormFactors {
    pub fn new(world: &World, tracer: &Tracer, settings: &BuildSettings, seed: u32) -> Result<Self> {
        let gpu = &world.gpu;
        let casting = |name, shader| {
            Pass::new(name, shader).with(tracer).value("seed", seed).value("rays", settings.rays)
        };
        let rows = tracer.volume.solids.count() as u32;
        let escapes = gpu.buffer("escapes", rows as usize)?;
        let sky_light = gpu.buffer("sky_light", if world.has_sky_map() { rows as usize } else { 0 })?;
        let matrix = Matrix::build(gpu, settings.storage, rows, settings.rays, |samples: &Samples| {
            let cast = casting("cast_rays", "methods/radiosity/cast.glsl").with(samples).role(Role::Trace);
            let threads_per_row = settings.rays.div_ceil(RAYS_PER_THREAD);
            let cast =
                cast.define("RAYS_PER_THREAD", RAYS_PER_THREAD).value("threads_per_row", threads_per_row);
            let threads = samples.rows.next_multiple_of(Samples::BAND) * threads_per_row;
            gpu.run_in_slices(&cast, threads, SUBMISSION_THREADS)?;
            let count = casting("count_escapes", "methods/radiosity/escapes.glsl").with(samples);
            let count = count.with(world).output("escapes", &escapes).output("sky_light", &sky_light);
            gpu.run(&[count.threads(samples.rows)]).map(drop)
        })?;

        let mut dda_disagreement = None;
        if settings.traversal != Traversal::Dda && rows > 0 {
            let differing = gpu.upload("differing", &[0u32])?;
            let compare = casting("compare", "methods/radiosity/compare.glsl").value("solid_count", rows);
            gpu.run(&[compare.output("differing", &differing).role(Role::Check).threads(COMPARED_RAYS)])?;
            dda_disagreement = Some(f64::from(gpu.read_one(&differing, 0)?) / f64::from(COMPARED_RAYS));
        }
        Ok(Self { matrix, escapes, sky_light, dda_disagreement })
    }
}
