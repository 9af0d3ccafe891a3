//! A frame of radiosity: gather direct light, bounce once, scatter to a volume, and sample it at each pixel.

use std::rc::Rc;

use glam::{UVec2, Vec3, Vec4};

use super::settings::{DiffuseSettings, FrameSettings, Volumes};
use super::{Radiosity, figures, voxelize};
use crate::gpu::{Buffer, Gpu, Pass, Role};
use crate::method::{Frame, Frames, GiBuffer, Room};
use crate::parameter::Values;
use crate::rest::Rest;
use crate::specular::Specular;
use crate::spmv::Input;
use crate::voxels::{Traversal, views};
use crate::{Error, Result, View};

pub struct Relight {
    built: Rc<Radiosity>,
    settings: DiffuseSettings,
    seed: u32,
    gi: GiBuffer,
    specular: Specular,
    /// For each solid voxel: irradiance over pi from the lights; what it sends out; what the product brings
    /// in; and its incoming light in the frame before.
    direct: Buffer<Vec3>,
    x: Input,
    gathered: Buffer<Vec4>,
    previous: Buffer<Vec3>,
    radiance: Buffer<UVec2>,
    blurred: Buffer<UVec2>,
    rest: Rest,
}

impl Relight {
    pub fn new(
        built: Rc<Radiosity>,
        view: &View,
        gi: &GiBuffer,
        settings: FrameSettings,
        seed: u32,
    ) -> Result<Self> {
        let (gpu, solids) = (view.gpu(), built.solids.count());
        Ok(Self {
            seed,
            gi: gi.clone(),
            specular: Specular::new(view, solids, settings.specular)?,
            direct: gpu.buffer("direct_light", solids)?,
            x: built.form_factors.matrix.input(gpu)?,
            gathered: gpu.buffer("gathered", solids)?,
            previous: gpu.buffer("previous", solids)?,
            radiance: gpu.buffer("radiance_volume", built.grid.voxel_count() as usize)?,
            blurred: gpu.buffer("blurred", if settings.diffuse.blur > 0 { solids } else { 0 })?,
            rest: Rest::new(gpu)?,
            settings: settings.diffuse,
            built,
        })
    }

    fn with_volume(&self, pass: Pass) -> Pass {
        pass.value("grid", self.built.grid)
            .value("premultiplied_alpha", u32::from(self.settings.premultiplied_alpha))
            .output("radiance", &self.radiance)
    }

    fn relight(&self, frame: &Frame) -> Vec<Pass> {
        let Radiosity { solids, form_factors, settings: build, .. } = &*self.built;
        let lighting = &frame.view.world.lighting;
        let over_solids = |name, shader| {
            self.with_volume(Pass::new(name, shader))
                .input("solids", solids)
                .output("direct", &self.direct)
                .threads(solids.count() as u32)
        };
        let with_light = |name, shader| {
            frame
                .view
                .world
                .with_uniform_sky(over_solids(name, shader))
                .with(&build.normals)
                .with(&self.specular)
                .value("lambda", self.settings.lambda as f32)
                .value("light_scale", lighting.state.scale)
                .flag("HAS_SKY_MAP", frame.view.world.has_sky_map())
                .input("escapes", &form_factors.escapes)
                .input("sky_light", &form_factors.sky_light)
                .input("gathered", &self.gathered)
        };
        let solid_bytes = solids.bytes()
            + form_factors.escapes.bytes()
            + form_factors.sky_light.bytes()
            + self.gathered.bytes()
            + self.direct.bytes();

        let gather = over_solids("gather", "methods/radiosity/gather.glsl")
            .with(&frame.view.world)
            .with(&build.normals);
        let mut passes = lighting.batches(gather.role(Role::Trace));
        let reflect = with_light("reflect", "methods/radiosity/reflect.glsl").with(&self.x);
        passes.push(reflect.bytes(solid_bytes + self.x.bytes()).role(Role::Solve));
        passes.extend(form_factors.matrix.product(&self.x, &self.gathered));
        if build.volumes == Volumes::Kept {
            passes.push(Pass::clear("scatter", &self.radiance));
        }
        passes.push(
            with_light("scatter", "methods/radiosity/scatter.glsl")
                .value("subtract_direct", u32::from(self.settings.subtract_direct))
                .with(&self.rest)
                .output("previous", &self.previous)
                .bytes(
                    solid_bytes + 2 * self.previous.bytes() + (solids.count() * size_of::<UVec2>()) as u64,
                ),
        );
        if self.settings.blur > 0 {
            let blur = over_solids("blur", "methods/radiosity/blur.glsl").output("blurred", &self.blurred);
            passes.extend(
                [false, true]
                    .map(|stores| blur.clone().define("RADIUS", self.settings.blur).flag("STORES", stores)),
            );
        }
        passes
    }

    fn diffuse(&self, view: &View, gi: &GiBuffer) -> Vec<Pass> {
        let pass = self.with_volume(view.pixel_pass("sample", "methods/radiosity/sample.glsl"));
        vec![pass.with(&self.specular).output("gi", gi).bytes(view.gbuffer.bytes() + gi.bytes())]
    }

    fn reflections(&self, view: &View, gi: &GiBuffer, only_shown: bool) -> Vec<Pass> {
        let tracer = self.built.tracer.iter();
        tracer.flat_map(|tracer| self.specular.passes(view, tracer, gi, self.seed, only_shown)).collect()
    }
}

impl Frames for Relight {
    fn passes(&mut self, frame: &Frame) -> Vec<Pass> {
        let passes = if self.rest.wakes_for(frame) { self.relight(frame) } else { Vec::new() };
        [passes, self.diffuse(frame.view, &self.gi), self.reflections(frame.view, &self.gi, false)].concat()
    }

    fn finish(&mut self, gpu: &Gpu) -> Result<Room> {
        // What is written back changes with the view, so it never lets the solver rest.
        if !self.specular.writes_back() {
            self.rest.finish(gpu)?;
        }
        Ok(Room::Enough)
    }

    fn figures(&self, view: &View) -> Result<Values> {
        figures::of(view.gpu(), &self.built)
    }

    fn warnings(&self, view: &View) -> Result<Vec<String>> {
        views::check_coverage(&self.built.grid, view, "voxels")
    }

    fn draw(&self, name: &str, view: &View, image: &GiBuffer) -> Result<()> {
        match (name, views::VIEWS.iter().position(|known| known.name == name)) {
            ("diffuse", _) => view.gpu().run(&self.diffuse(view, image)).map(drop),
            ("specular", _) => view.gpu().run(&self.reflections(view, image, true)).map(drop),
            // The build's volumes may be gone, but voxelizing again gives the same.
            (_, Some(index)) => {
                views::draw(index, &voxelize(&view.world, &self.built.settings, Traversal::Sdf)?, view, image)
            }
            _ => Err(Error::Invalid(format!("radiosity has no view `{name}`"))),
        }
    }
}
