//! A frame of hierarchical radiosity: gather direct light, bounce once, and blend the patches at each pixel.

use std::rc::Rc;

use glam::UVec2;

use super::{FrameSettings, Hierarchical, figures};
use crate::gpu::{Buffer, Gpu, Pass, Role};
use crate::method::{Frame, Frames, GiBuffer, Room};
use crate::parameter::{Parameters, Values};
use crate::rest::Rest;
use crate::specular::{self, Specular};
use crate::voxels::{Grid, MAX_VOXELS, views};
use crate::{Result, View};

/// The threads that share a row, by role: about a quarter of the entries of the longer ones.
const LANES: [u32; 3] = [8, 16, 32];

/// Near 1, the overshoot would ring for longer than Jacobi's steps take.
const MAX_REFLECTIVITY: f64 = 0.95;

pub struct Relight {
    built: Rc<Hierarchical>,
    gi: GiBuffer,
    seed: u32,
    specular: Specular,
    reflectivity: f64,
    /// The last term of the recurrence.
    overshoot: Option<f64>,
    rest: Rest,
    /// For each patch, irradiance over pi from the lights.
    direct: Buffer<UVec2>,
    /// The same from everything else, after the last bounce and after the one before.
    incoming: [Buffer<UVec2>; 2],
    /// For each node, the radiance that it hands on.
    sent: Buffer<UVec2>,
}

impl Relight {
    pub fn new(
        built: Rc<Hierarchical>,
        view: &View,
        gi: &GiBuffer,
        settings: &FrameSettings,
        seed: u32,
    ) -> Result<Self> {
        let (gpu, patches) = (view.gpu(), built.rows.patches.count());
        let solids = built.tracer.as_ref().map_or(0, |tracer| tracer.volume.solids.count());
        let reflections =
            specular::Settings { specular_rays: settings.specular_rays, ..Parameters::read(&Values::new()) };
        let reflectivity =
            if settings.accelerate { built.rows.reflectivity.min(MAX_REFLECTIVITY) } else { 0.0 };
        Ok(Self {
            gi: gi.clone(),
            rest: Rest::new(gpu)?,
            seed,
            specular: Specular::new(view, solids, reflections)?,
            reflectivity,
            overshoot: None,
            direct: gpu.buffer("direct_light", patches)?,
            incoming: [gpu.buffer("incoming", patches)?, gpu.buffer("incoming", patches)?],
            sent: gpu.buffer("sent", built.rows.roles[2].end as usize)?,
            built,
        })
    }

    /// Chebyshev's recurrence (Golub and Varga, 1961). The first bounce has none before it to overshoot from.
    fn next_overshoot(&mut self) -> f64 {
        let square = self.reflectivity * self.reflectivity;
        let next = self.overshoot.map(|last| 1.0 / (1.0 - square * last / 4.0));
        self.overshoot = next.or(Some(2.0));
        next.unwrap_or(1.0)
    }

    /// Leaves the new light in `incoming[0]`.
    fn bounce(&mut self, frame: &Frame) -> Vec<Pass> {
        let overshoot = self.next_overshoot();
        let (rows, world) = (&self.built.rows, &frame.view.world);
        let pass = |name, shader| {
            Pass::new(name, shader)
                .with(rows)
                .output("direct", &self.direct)
                .gathered_output("sent", &self.sent)
        };
        let patches = rows.patches.count() as u32;
        let gather = pass("gather", "methods/hierarchical/gather.glsl").with(world).role(Role::Trace);
        let mut passes = world.lighting.batches(gather.threads(patches));
        let reflect =
            pass("reflect", "methods/hierarchical/reflect.glsl").input("incoming", &self.incoming[0]);
        passes.push(reflect.role(Role::Solve).threads(patches));

        let product = |(name, role): (&'static str, usize)| {
            let lanes = LANES[role].min(world.gpu.min_subgroup_size());
            let range = &rows.roles[role];
            pass(name, "methods/hierarchical/product.glsl")
                .define("LANES", lanes)
                .flag("OF_PATCHES", role == 0)
                .value("first_row", range.start)
                .value("end_row", range.end)
                .value("light_scale", world.lighting.state.scale)
                .value("overshoot", overshoot as f32)
                .with(&self.rest)
                .output("older", &self.incoming[1])
                .role(Role::Solve)
                .groups((range.len() as u32 * lanes).div_ceil(128), 128)
        };
        passes.extend([("pull", 1), ("far_links", 2), ("near_links", 0)].map(product));
        self.incoming.swap(0, 1);
        passes
    }

    fn blending(&self, pass: Pass, light: &Buffer<UVec2>) -> Pass {
        pass.with(&self.built.layout).with(&self.built.rows).input("blended", light)
    }

    fn sample(&self, view: &View, image: &GiBuffer, shows_patches: bool) -> Pass {
        self.blending(view.pixel_pass("sample", "methods/hierarchical/sample.glsl"), &self.incoming[0])
            .flag("SHOWS_PATCHES", shows_patches)
            .output("gi", image)
            .bytes(view.gbuffer.bytes() + image.bytes())
    }
}

impl Frames for Relight {
    fn passes(&mut self, frame: &Frame) -> Vec<Pass> {
        let mut passes = if self.rest.wakes_for(frame) { self.bounce(frame) } else { Vec::new() };
        passes.push(self.sample(frame.view, &self.gi, false));
        let Some(tracer) = &self.built.tracer else { return passes };
        let reflections = self.specular.passes(frame.view, tracer, &self.gi, self.seed, false);
        if !reflections.is_empty() {
            let solids = &tracer.volume.solids;
            let offer = self.blending(Pass::new("specular", "methods/hierarchical/offer.glsl"), &self.sent);
            let offer = offer.with(&self.specular).with(&tracer.volume.normals).input("solids", solids);
            passes.push(
                offer
                    .value("light_scale", frame.view.world.lighting.state.scale)
                    .threads(solids.count() as u32),
            );
        }
        [passes, reflections].concat()
    }

    fn finish(&mut self, gpu: &Gpu) -> Result<Room> {
        self.rest.finish(gpu).map(|()| Room::Enough)
    }

    fn figures(&self, view: &View) -> Result<Values> {
        figures::of(&self.built, view)
    }

    fn warnings(&self, view: &View) -> Result<Vec<String>> {
        // Patches adapt, so only a view that even the finest of grids cannot serve is warned of.
        views::check_coverage(&Grid::around(view.world.gi_bounds, MAX_VOXELS), view, "quality")
    }

    fn draw(&self, _: &str, view: &View, image: &GiBuffer) -> Result<()> {
        view.gpu().run(&[self.sample(view, image, true)]).map(drop)
    }
}
