//! A frame of DDGI: place the new probes, trace from the awake ones, blend their tiles, and shade.

use glam::UVec2;

use super::Settings;
use super::store::{Over, SURVEY_RAYS, Store};
use super::volumes::Volumes;
use crate::gpu::{Bind, Pass, Role};
use crate::method::{Frame, Frames, GiBuffer};
use crate::parameter::{Value, Values};
use crate::{Column, Result, View};

pub const COLUMNS: &[Column] = &[
    ("probes", "The probes of all volumes"),
    ("awake_probes", "Those that cast rays in the scored frame"),
    ("nested_volumes", "The number of volumes"),
    ("probe_spacing", "The finest one's spacing, in scene units"),
];

pub struct Field {
    gi: GiBuffer,
    settings: Settings,
    seed: u32,
    /// As of the last frame.
    volumes: Volumes,
    store: Store,
}

impl Field {
    pub fn new(view: &View, gi: &GiBuffer, settings: Settings, seed: u32) -> Result<Self> {
        let volumes = Volumes::for_view(view, &settings)?;
        let store = Store::new(view.gpu(), volumes.probe_count(), &settings)?;
        Ok(Self { gi: gi.clone(), settings, seed, volumes, store })
    }

    /// A pass over probes that cast this many rays each.
    fn pass(&self, name: &str, shader: &'static str, rays: u32) -> Pass {
        Pass::new(name, shader).with(self).define("RAYS", rays)
    }

    /// Turns the rays to the orientation that `turn` stands for, and readies the launches over the list.
    fn aim(&self, name: &str, rays: u32, turn: UVec2, ends_list: bool) -> Pass {
        let pass = self.pass(name, "methods/ddgi/aim.glsl", rays).value("turn", turn);
        pass.value("ends_list", u32::from(ends_list)).threads(rays)
    }

    /// Geometry stands still, so a probe is moved and classified once, when its cell enters a volume.
    fn placement(&self, view: &View) -> Vec<Pass> {
        let pass = |shader| self.pass("place_probes", shader, SURVEY_RAYS);
        let survey = self.pass("survey", "methods/ddgi/survey.glsl", SURVEY_RAYS).with(&view.world);
        let mut passes = vec![pass("methods/ddgi/enter.glsl").threads(self.volumes.probe_count())];
        for step in 0..=self.settings.relocation_steps {
            let is_last = step == self.settings.relocation_steps;
            let place = pass("methods/ddgi/place.glsl").value("is_last_step", u32::from(is_last));
            passes.extend([
                self.aim("place_probes", SURVEY_RAYS, UVec2::new(step, 1), step == 0),
                self.store.launch(survey.clone(), Over::Rays).role(Role::Trace),
                self.store.launch(place, Over::Probes),
            ]);
        }
        passes
    }

    fn update(&self, frame: &Frame) -> [Pass; 6] {
        let (rays, store) = (self.settings.probe_rays, &self.store);
        let pass = |name, shader| self.pass(name, shader, rays);
        let trace =
            pass("trace", "methods/ddgi/trace.glsl").with(&frame.view.world).value("frame", frame.number);
        [
            pass("list_probes", "methods/ddgi/list.glsl").threads(self.volumes.probe_count()),
            self.aim("aim_rays", rays, UVec2::new(frame.number, 0), true),
            pass("aim_rays", "methods/ddgi/share.glsl").threads(self.settings.distance_texels.pow(2)),
            store.launch(trace, Over::Rays).role(Role::Trace),
            store.launch(pass("irradiance", "methods/ddgi/irradiance.glsl"), Over::IrradianceTexels),
            store.launch(pass("distances", "methods/ddgi/distances.glsl"), Over::DistanceTexels),
        ]
    }
}

impl Bind for Field {
    fn bind(&self, pass: Pass) -> Pass {
        let settings = &self.settings;
        pass.with(&self.volumes)
            .with(&self.store)
            .define("IRRADIANCE_SIDE", settings.irradiance_texels)
            .define("DISTANCE_SIDE", settings.distance_texels)
            .define("BUNDLE", settings.ray_bundle)
            .flag("VISIBILITY", settings.visibility)
            .flag("WRAP_WEIGHT", settings.wrap_weight)
            .flag("INFINITE_BOUNCE", settings.infinite_bounce)
            .flag("CLASSIFICATION", settings.classification)
            .value("seed", self.seed)
            .value("hysteresis", settings.hysteresis as f32)
            .value("startup_power", settings.startup_power as f32)
            .value("irradiance_gamma", settings.irradiance_gamma as f32)
            .value("distance_sharpness", settings.distance_sharpness as f32)
            .value("distance_limit", settings.distance_limit as f32)
            .value("normal_bias", settings.normal_bias as f32)
            .value("view_bias", settings.view_bias as f32)
            .value("clearance", settings.probe_clearance as f32)
            .value("back_face_limit", settings.back_face_limit as f32)
    }
}

impl Frames for Field {
    fn passes(&mut self, frame: &Frame) -> Vec<Pass> {
        let view = frame.view;
        let scrolled = self.volumes.following(&view.lens);
        let has_scrolled = std::mem::replace(&mut self.volumes, scrolled) != self.volumes;
        let may_have_new_probes =
            frame.number == 0 || has_scrolled || (frame.is_timed && self.volumes.count() > 1);

        let mut passes = if may_have_new_probes { self.placement(view) } else { Vec::new() };
        passes.extend(self.update(frame));
        let shade = view.pixel_pass("shade", "methods/ddgi/shade.glsl").with(self).output("gi", &self.gi);
        passes.push(shade.bytes(view.gbuffer.bytes() + self.gi.bytes()));
        passes
    }

    fn figures(&self, view: &View) -> Result<Values> {
        let count = |count: u32| Value::Integer(count.into());
        let figures = [
            ("probes", count(self.volumes.probe_count())),
            ("awake_probes", count(self.store.listed_count(view.gpu())?)),
            ("nested_volumes", count(self.volumes.count() as u32)),
            ("probe_spacing", Value::Number(self.volumes.finest().spacing.into())),
        ];
        Ok(figures.into_iter().map(|(name, value)| (name.to_owned(), value)).collect())
    }

    fn draw(&self, _: &str, view: &View, image: &GiBuffer) -> Result<()> {
        let pass = view.pixel_pass("probe_view", "methods/ddgi/view.glsl").with(self).input("gi", &self.gi);
        view.gpu().run(&[pass.output("image", image)]).map(drop)
    }
}
