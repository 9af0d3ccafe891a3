//! A frame of cascades: keep the living probes, trace, spawn, deposit, merge and shade.

use glam::{UVec2, Vec3};

use super::lod::Lod;
use super::pool::Pool;
use super::{Bounces, MergeWeight, Settings, SparseBins};
use crate::gpu::{Buffer, Feature, Gpu, Pass, Role};
use crate::method::{Frame, Frames, GiBuffer, Room};
use crate::parameter::{Value, Values};
use crate::{Result, View, gpu_struct};

gpu_struct! {
    /// A pixel's ray, and the one that goes on from its hit. Their directions follow from pixel and frame.
    pub struct Rays {
        light: UVec2,
        second_light: UVec2,
        distance: f32,
        second_distance: f32,
        hit_position: Vec3,
        hit_normal: u32,
    }
}

pub struct Probes {
    gi: GiBuffer,
    settings: Settings,
    seed: u32,
    lod: Lod,
    pool: Pool,
    rays: Buffer<Rays>,
}

impl Probes {
    pub fn new(view: &View, gi: &GiBuffer, settings: Settings, seed: u32) -> Result<Self> {
        // Too few on purpose: the first frames measure the demand, and the pool grows to fit it.
        let probes = view.pixel_count() as f64 / 64.0 / 4f64.powf(settings.lod_bias.max(0.0));
        let capacities = (0..settings.cascades).map(|cascade| (probes as u32 >> (2 * cascade)) + 4).collect();
        Ok(Self {
            gi: gi.clone(),
            seed,
            lod: Lod::new(view, &settings)?,
            pool: Pool::new(view.gpu(), capacities)?,
            rays: view.gpu().buffer("rays", view.pixel_count())?,
            settings,
        })
    }
}

impl Frames for Probes {
    fn passes(&mut self, frame: &Frame) -> Vec<Pass> {
        let (Frame { view, number: frame, .. }, Self { settings, pool, .. }) = (*frame, &*self);
        let on_probes = |name: &str, shader| Pass::new(name, shader).with(pool).value("frame", frame);
        let on_pixels = |name, shader| {
            view.pixel_pass(name, shader)
                .flag("SECOND_RAY", settings.bounces != Bounces::One)
                .with(pool)
                .with(&self.lod)
                .value("frame", frame)
                .value("seed", self.seed)
                .value("sided_probes", u32::from(settings.sided_probes))
                .output("rays", &self.rays)
        };
        let ray_bytes = view.gbuffer.bytes() + self.rays.bytes();
        let (cascades, adds_floats) = (pool.capacities.len(), view.gpu().has(Feature::FloatAtomics));

        let mut passes = vec![
            Pass::clear("keep_probes", &pool.keys),
            Pass::clear("keep_probes", &pool.census),
            on_probes("keep_probes", "methods/cascades/keep.glsl").threads(pool.capacities.iter().sum()),
            on_pixels("trace", "methods/cascades/trace.glsl")
                .value("feeds_back", u32::from(settings.bounces == Bounces::Infinite))
                .role(Role::Trace),
            on_pixels("spawn_probes", "methods/cascades/spawn.glsl").bytes(ray_bytes),
            on_probes("link_probes", "methods/cascades/launch.glsl")
                .output("launches", &pool.launches)
                .threads(1),
            on_probes("link_probes", "methods/cascades/link.glsl").indirect(&pool.launches, 0),
            on_pixels("deposit", "methods/cascades/deposit.glsl")
                .flag("HAS_FLOAT_ATOMICS", adds_floats)
                .bytes(ray_bytes),
        ];
        passes.extend((0..cascades).rev().map(|cascade| {
            on_probes(&format!("merge_{cascade}"), "methods/cascades/merge.glsl")
                .flag("HAS_FLOAT_ATOMICS", adds_floats)
                .flag("BY_PROBE", settings.merge_weight == MergeWeight::Probe)
                .value("cascade", cascade as u32)
                .value("history", settings.history as f32)
                .value(
                    "sparse_history",
                    if settings.sparse_bins == SparseBins::Keep { 1.0 } else { settings.history as f32 },
                )
                .value("cache_history", settings.cache_history as f32)
                .indirect(&pool.launches, 2 + cascade)
        }));
        passes.push(on_probes("irradiance", "methods/cascades/irradiance.glsl").indirect(&pool.launches, 1));
        let shade = on_pixels("shade", "methods/cascades/shade.glsl").output("gi", &self.gi);
        passes.push(shade.bytes(view.gbuffer.bytes() + self.gi.bytes()));
        passes
    }

    fn finish(&mut self, gpu: &Gpu) -> Result<Room> {
        let Some(capacities) = self.pool.shortage(gpu)? else { return Ok(Room::Enough) };
        // The old pool goes first, so that the two never have to fit together.
        self.pool = Pool::new(gpu, vec![0])?;
        self.pool = Pool::new(gpu, capacities)?;
        Ok(Room::Grown)
    }

    fn figures(&self, view: &View) -> Result<Values> {
        let census = view.gpu().read(&self.pool.census)?;
        let living: Vec<i64> = census.iter().map(|count| i64::from(count.kept + count.spawned)).collect();
        let mut figures = Values::from([
            ("probes".to_owned(), Value::Integer(living.iter().sum())),
            ("probe_spacing".to_owned(), Value::Number(self.lod.spacing)),
            ("finest_radius".to_owned(), Value::Number(self.lod.spacing * self.lod.radius)),
        ]);
        figures.extend(
            living
                .iter()
                .enumerate()
                .map(|(cascade, &count)| (format!("probes_{cascade}"), Value::Integer(count))),
        );
        Ok(figures)
    }
}
