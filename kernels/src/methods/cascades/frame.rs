//! A frame of cascades: keep and spawn probes, trace, deposit, merge and shade.

use std::rc::Rc;

use glam::UVec2;

use super::lod::Lod;
use super::pool::{self, GROUP_SIZE, Pool, TILE_SIDE};
use super::rays::{self, Rays};
use super::settings::{Directions, Irradiance, MergeThreads, ProxyRays, Settings};
use super::{Cascades, figures, views};
use crate::gpu::{Feature, Pass, Role};
use crate::method::{Frame, Frames, GiBuffer, Room};
use crate::parameter::Values;
use crate::{Gpu, Result, View};

pub struct Probes {
    build: Rc<Cascades>,
    gi: GiBuffer,
    seed: u32,
    pub settings: Settings,
    pub lod: Lod,
    pub pool: Pool,
    pub rays: Rays,
    size: UVec2,
    /// The last whose passes were made.
    frame: u32,
    /// The frames that ran out of room and were given up, and the probes that they had to turn away.
    pub regrowths: u32,
    pub overflows: u64,
}

fn cache_capacity(settings: &Settings, capacities: &[u32]) -> u32 {
    capacities[if settings.has_cells() { settings.cascades as usize } else { 0 }]
}

fn allocate(
    gpu: &Gpu,
    size: UVec2,
    settings: &Settings,
    lod: &Lod,
    capacities: Vec<u32>,
) -> Result<(Pool, Rays)> {
    let cache_capacity = cache_capacity(settings, &capacities);
    Ok((
        Pool::new(gpu, settings, size.as_u64vec2().element_product(), capacities)?,
        Rays::new(gpu, size, settings, rays::block(settings, lod.pixels), cache_capacity)?,
    ))
}

impl Probes {
    pub fn new(
        build: Rc<Cascades>,
        view: &View,
        gi: &GiBuffer,
        settings: Settings,
        seed: u32,
    ) -> Result<Self> {
        let capacities = pool::first_capacities(&settings, view.pixel_count() as u64);
        let lod = Lod::new(view, &settings)?;
        let (pool, rays) = allocate(view.gpu(), view.size, &settings, &lod, capacities)?;
        Ok(Self {
            build,
            gi: gi.clone(),
            seed,
            lod,
            settings,
            pool,
            rays,
            size: view.size,
            frame: 0,
            regrowths: 0,
            overflows: 0,
        })
    }

    /// A pass over the pixels, with everything that the method's kernels share.
    pub fn pass(&self, view: &View, name: &str, shader: &'static str) -> Pass {
        view.pixel_pass(name, shader)
            .flag("HAS_FLOAT_ATOMICS", view.gpu().has(Feature::FloatAtomics))
            .with(&self.settings)
            .with(&self.lod)
            .with(&self.pool)
            .with(&self.rays)
            .value("frame", self.frame)
            .value("seed", self.seed)
    }

    /// The same in groups, with at least this many threads.
    fn group_pass(&self, view: &View, name: &str, shader: &'static str, threads: u32) -> Pass {
        self.pass(view, name, shader).groups(threads.div_ceil(GROUP_SIZE), GROUP_SIZE)
    }

    /// The probes that live on and those that pixels need, numbered if the sequence asks for it.
    fn probe_passes(&self, view: &View) -> Vec<Pass> {
        let Self { pool, settings, .. } = self;
        let is_numbered = settings.directions == Directions::Hierarchical;
        let mut passes = vec![
            Pass::clear("keep_probes", &pool.table),
            Pass::clear("keep_probes", &pool.census),
            self.group_pass(view, "keep_probes", "methods/cascades/keep.glsl", pool.capacities.iter().sum()),
        ];
        passes.extend(is_numbered.then(|| Pass::clear("number_rays", &pool.runs)));
        let pixels = self.rays.first_count * self.rays.block.element_product();
        let spawn = self.group_pass(view, "spawn_probes", "methods/cascades/spawn_seen.glsl", pixels);
        passes.push(spawn.bytes(view.gbuffer.bytes() + self.rays.own_handles.bytes()));
        if is_numbered {
            let number = |cascade: u32, upwards| {
                let pass =
                    self.pass(view, "number_rays", "methods/cascades/number.glsl").flag("UPWARDS", upwards);
                pass.value("cascade", cascade).threads(pool.capacities[cascade as usize])
            };
            passes.extend(
                (0..settings.cascades - 1).map(|cascade| number(cascade, true)).chain([number(0, false)]),
            );
        }
        passes
    }

    /// Both rays, with the cache spawned between them.
    fn ray_passes(&self, view: &View) -> Vec<Pass> {
        let Self { rays, settings, .. } = self;
        let tracing = |name, shader, may_use_proxy: bool, aims| {
            let pass = self.pass(view, name, shader).flag("AIMS_AT_EMITTERS", aims).role(Role::Trace);
            match &self.build.proxy {
                Some(proxy) if may_use_proxy => pass.flag("THROUGH_VOXELS", true).with(proxy),
                _ => pass.flag("THROUGH_VOXELS", false),
            }
        };
        let first = tracing(
            "trace",
            "methods/cascades/trace.glsl",
            settings.proxy_rays == ProxyRays::All,
            settings.aims_first_rays(),
        );
        let mut passes = vec![first.input("direct", &view.direct).threads(rays.first_count)];
        if settings.has_second_rays() {
            let spawn =
                self.group_pass(view, "spawn_cache", "methods/cascades/spawn_cache.glsl", rays.first_count);
            passes.push(spawn.bytes(rays.ends.bytes() + rays.cache_handles.bytes()));
            let rest = self.pass(view, "spawn_cache", "methods/cascades/list_rest.glsl");
            passes.extend(
                (settings.second_ray_share < 1.0)
                    .then(|| rest.threads(cache_capacity(settings, &self.pool.capacities))),
            );
            passes.push(
                tracing("trace_on", "methods/cascades/trace_on.glsl", true, settings.aims_second_rays())
                    .threads(rays.second_room),
            );
        }
        passes
    }

    /// From rays to bins. Cells come first, so that first rays find this frame's light in them.
    fn deposit_passes(&self, view: &View) -> Vec<Pass> {
        let Self { rays, settings, pool, .. } = self;
        let (&cells, cascades) = pool.capacities.split_last().expect("the cells always have a pool");
        let link = self.pass(view, "link_probes", "methods/cascades/link.glsl");
        let mut passes = vec![link.threads(8 * cascades.iter().sum::<u32>())];
        let deposit = |threads, of_second_rays| {
            self.group_pass(view, "deposit", "methods/cascades/deposit.glsl", threads)
                .flag("OF_SECOND_RAYS", of_second_rays)
        };
        if settings.has_cells() {
            let relax = self.group_pass(view, "cache_light", "methods/cascades/relax.glsl", rays.second_room);
            passes.extend((0..settings.rounds()).map(|layer| relax.clone().value("layer", layer)));
            passes.push(self.pass(view, "cache_light", "methods/cascades/settle.glsl").threads(cells));
        } else if settings.has_second_rays() {
            passes.push(deposit(rays.second_room, true));
        }
        passes.push(deposit(rays.first_count, false));
        passes
    }

    /// From bins to pixels.
    fn merge_passes(&self, view: &View) -> Vec<Pass> {
        let Self { settings, pool, .. } = self;
        let merge = |cascade: u32| {
            let quads =
                if settings.merge_threads == MergeThreads::Bins { settings.bins(cascade) / 4 } else { 1 };
            let pass = self.pass(view, &format!("merge_{cascade}"), "methods/cascades/merge.glsl");
            pass.define("CASCADE", cascade).threads(pool.capacities[cascade as usize] * quads as u32)
        };
        let reduction =
            |shader, threads| self.pass(view, "irradiance", shader).threads(pool.capacities[0] * threads);
        let reduction = match settings.irradiance {
            Irradiance::Gradient => Some(reduction("methods/cascades/gradient.glsl", 1)),
            Irradiance::Tiles => Some(reduction("methods/cascades/tile.glsl", TILE_SIDE as u32)),
            Irradiance::Bins => None,
        };
        let shade = self.group_pass(view, "shade", "methods/cascades/shade.glsl", view.pixel_threads());
        let shade = shade.output("gi", &self.gi).bytes(view.gbuffer.bytes() + self.gi.bytes());
        (0..settings.cascades).rev().map(merge).chain(reduction).chain([shade]).collect()
    }
}

impl Frames for Probes {
    fn passes(&mut self, frame: &Frame) -> Vec<Pass> {
        self.frame = frame.number;
        let stages = [Self::probe_passes, Self::ray_passes, Self::deposit_passes, Self::merge_passes];
        stages.iter().flat_map(|stage| stage(self, frame.view)).collect()
    }

    fn finish(&mut self, gpu: &Gpu) -> Result<Room> {
        let census = gpu.read(&self.pool.census)?;
        let overflow: u64 = census.iter().map(|count| count.overflow()).sum();
        if overflow == 0 {
            return Ok(Room::Enough);
        }
        (self.regrowths, self.overflows) = (self.regrowths + 1, self.overflows + overflow);
        let capacities = pool::larger_capacities(&self.pool.capacities, &census)?;
        // The old pool goes first, so that the two never have to fit together.
        self.pool = Pool::new(gpu, &self.settings, 0, vec![0; capacities.len()])?;
        (self.pool, self.rays) = allocate(gpu, self.size, &self.settings, &self.lod, capacities)?;
        Ok(Room::Grown)
    }

    fn figures(&self, view: &View) -> Result<Values> {
        figures::of(self, view)
    }

    fn draw(&self, name: &str, view: &View, picture: &GiBuffer) -> Result<()> {
        views::draw(self, name, view, picture)
    }
}
