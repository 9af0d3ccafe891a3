//! A frame of radiosity: gather direct light, bounce once, scatter to a volume, and sample it at each pixel.

use std::rc::Rc;

use glam::{UVec2, Vec3, Vec4};

use super::Radiosity;
use crate::gpu::{Pass, Role};
use crate::method::{Frames, GiBuffer};
use crate::parameter::{Value, Values};
use crate::{Result, View};

pub struct Relight {
    built: Rc<Radiosity>,
    view: View,
    /// The same in every frame.
    passes: Vec<Pass>,
}

impl Relight {
    pub fn new(built: Rc<Radiosity>, view: &View, gi: &GiBuffer, lambda: f32) -> Result<Self> {
        let (gpu, world, matrix) = (view.gpu(), &view.world, &built.form_factors.matrix);
        let (solids, escapes) = (&built.solids, &built.form_factors.escapes);
        let sources = gpu.buffer::<Vec3>("sources", solids.count())?;
        let x = matrix.input(gpu)?;
        let gathered = gpu.buffer::<Vec4>("gathered", solids.count())?;
        let radiance = gpu.buffer::<UVec2>("radiance_volume", built.grid.voxel_count() as usize)?;

        let over_solids = |name, shader| {
            Pass::new(name, shader)
                .with(&built.normals)
                .value("lambda", lambda)
                .input("solids", solids)
                .input("escapes", escapes)
                .input("gathered", &gathered)
                .threads(solids.count() as u32)
        };
        let solid_bytes = solids.bytes() + escapes.bytes() + gathered.bytes();
        let gather =
            over_solids("gather", "methods/radiosity/gather.glsl").with(world).output("sources", &sources);
        let reflect = over_solids("reflect", "methods/radiosity/reflect.glsl")
            .value("sky", world.sky)
            .input("sources", &sources)
            .with(&x)
            .bytes(solid_bytes + sources.bytes() + x.bytes())
            .role(Role::Solve);
        let scatter = over_solids("scatter", "methods/radiosity/scatter.glsl")
            .value("sky", world.sky)
            .value("grid", built.grid)
            .output("radiance", &radiance)
            .bytes(solid_bytes + (solids.count() * size_of::<UVec2>()) as u64);
        let sample = view
            .pixel_pass("sample", "methods/radiosity/sample.glsl")
            .value("grid", built.grid)
            .input("radiance", &radiance)
            .output("gi", gi)
            .bytes(view.gbuffer.bytes() + gi.bytes());

        let gather = world.for_light_batches(gather.role(Role::Trace));
        let passes = [gather, vec![reflect], matrix.product(&x, &gathered), vec![scatter, sample]].concat();
        Ok(Self { built, view: view.clone(), passes })
    }
}

impl Frames for Relight {
    fn passes(&self, _: u32) -> Vec<Pass> {
        self.passes.clone()
    }

    fn figures(&self) -> Result<Values> {
        let Radiosity { grid, solids, form_factors, .. } = &*self.built;
        let escapes = self.view.gpu().read(&form_factors.escapes)?;
        let shares =
            escapes.iter().map(|shares| shares.as_dvec2()).sum::<glam::DVec2>() / escapes.len() as f64;
        let count = |count: u64| Some(Value::Integer(count as i64));
        let share = |share: f64| share.is_finite().then_some(Value::Number(share));
        let figures = [
            ("voxel_size", Some(Value::Number(grid.voxel_size.into()))),
            ("grid", Some(Value::Text(format!("{}x{}x{}", grid.size.x, grid.size.y, grid.size.z)))),
            ("solid_voxels", count(solids.count() as u64)),
            ("matrix_entries", count(form_factors.matrix.entries())),
            ("matrix_bytes", count(form_factors.matrix.stored_bytes())),
            ("sky_share", share(shares.x)),
            ("back_face_share", share(shares.y)),
            ("sdf_disagreement", form_factors.sdf_disagreement.map(Value::Number)),
        ];
        Ok(figures.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?))).collect())
    }
}
