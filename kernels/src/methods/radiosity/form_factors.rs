//! Casts each solid voxel's rays, and stores whom they hit as the matrix.

use glam::Vec2;

use super::{BuildSettings, SdfStep, Traversal};
use crate::Result;
use crate::gpu::{Buffer, Gpu, Pass, Role};
use crate::spmv::{Matrix, Samples};
use crate::voxels::{Volume, distance_field};

/// Keeps a submission far below the two seconds after which Windows resets a GPU.
const SUBMISSION_RAYS: u32 = 1 << 25;

/// How many of the rays are cast again by DDA, to see how often the distance field gives another hit.
const COMPARED_RAYS: u32 = 1 << 18;

pub struct FormFactors {
    pub matrix: Matrix,
    /// For each solid voxel, the shares of its rays that reach the sky (x) and that hit a back face (y).
    pub escapes: Buffer<Vec2>,
    pub sdf_disagreement: Option<f64>,
}

impl FormFactors {
    pub fn new(gpu: &Gpu, volume: &Volume, settings: &BuildSettings, seed: u32) -> Result<Self> {
        let field = (settings.traversal == Traversal::Sdf)
            .then(|| distance_field(gpu, volume, settings.jfa_neighbours));
        let field = field.transpose()?;
        let casting = |name, shader| {
            let pass = Pass::new(name, shader).with(volume).value("seed", seed).value("rays", settings.rays);
            match &field {
                Some(field) => {
                    pass.flag("SAFE_STEP", settings.sdf_step == SdfStep::Safe).input("field", field)
                }
                None => pass,
            }
        };

        let rows = volume.solids.count() as u32;
        let escapes = gpu.buffer("escapes", rows as usize)?;
        let matrix = Matrix::build(gpu, settings.storage, rows, settings.rays, |samples: &Samples| {
            let cast = casting("cast_rays", "methods/radiosity/cast.glsl").with(samples).role(Role::Trace);
            let slots = samples.columns.count() as u32;
            for first in (0..slots).step_by(SUBMISSION_RAYS as usize) {
                gpu.run(&[cast
                    .clone()
                    .value("first_slot", first)
                    .threads(SUBMISSION_RAYS.min(slots - first))])?;
            }
            let count = casting("count_escapes", "methods/radiosity/escapes.glsl").with(samples);
            gpu.run(&[count.output("escapes", &escapes).threads(samples.rows)]).map(drop)
        })?;

        let mut sdf_disagreement = None;
        if field.is_some() && rows > 0 {
            let differing = gpu.upload("differing", &[0u32])?;
            let compare = casting("compare", "methods/radiosity/compare.glsl").value("solid_count", rows);
            gpu.run(&[compare.output("differing", &differing).role(Role::Check).threads(COMPARED_RAYS)])?;
            sdf_disagreement = Some(f64::from(gpu.read_one(&differing, 0)?) / f64::from(COMPARED_RAYS));
        }
        Ok(Self { matrix, escapes, sdf_disagreement })
    }
}
