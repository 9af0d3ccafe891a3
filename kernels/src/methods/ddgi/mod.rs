//! The probe-grid baseline: Majercik et al., "Dynamic Diffuse Global Illumination with Ray-Traced Irradiance
//! Fields" (2019) and "Scaling Probe-Based Real-Time Dynamic Global Illumination for Production" (2021).

mod frame;
mod store;
mod volumes;

use std::rc::Rc;

use crate::method::{Column, DebugView, Frames, GiBuffer, Technique};
use crate::{Result, SceneSize, View, World, parameters};

parameters! {
    pub struct Settings {
        /// Probes along a volume's longest side. By default the fourth root of the pixel count, and at least 6: 38 at 1920×1080.
        probe_grid: Option<u32> = None, 4..=512;
        /// The first volume covers `gi_bounds`. Each further one has half the spacing, and follows the camera. By default, the finest is the last to hold half the picture.
        probe_volumes: Option<u32> = None, 1..=volumes::MAX_VOLUMES;
        /// Rays from each awake probe in each frame.
        probe_rays: u32 = 64, 8..=1024;
        /// How many probes cast their parallel rays side by side. It changes the time, not the picture.
        ray_bundle: u32 = 32, 1..=64;
        /// The share of a texel that a frame keeps.
        hysteresis: f64 = 0.96, 0.0..=1.0;
        /// Until `hysteresis` keeps less, a probe averages its frames, weighted by their number to this power. 0 weighs them equally; more lets bounces build up sooner.
        startup_power: f64 = 3.0, 0.0..=16.0;
        /// Irradiance is blended over frames as this root of itself. Above 1, darkness comes sooner, and noise loses light.
        irradiance_gamma: f64 = 1.0, 1.0..=8.0;
        /// Whether rays' hits take the last frame's light from the probes.
        infinite_bounce: bool = true;
        /// Texels along a side of a probe's octahedral irradiance tile, with both edges.
        irradiance_texels: u32 = 7, 3..=17;
        /// The same for its tile of distances.
        distance_texels: u32 = 15, 3..=33;
        /// The power of the cosine by which a ray counts towards a distance texel.
        distance_sharpness: f64 = 50.0, 1.0..=200.0;
        /// Longer rays count as this long, in probe spacings.
        distance_limit: f64 = 1.25, 1.0..=8.0;
        /// Whether Chebyshev's test weighs down the probes that cannot see a point.
        visibility: bool = true;
        /// Whether probes behind a surface count for less.
        wrap_weight: bool = true;
        /// How far a point moves along its normal before it looks for probes, in probe spacings.
        normal_bias: f64 = 0.1, 0.0..=1.0;
        /// The same towards its viewer.
        view_bias: f64 = 0.15, 0.0..=1.0;
        /// Steps in which a new probe moves out of solids and away from surfaces. 0 leaves it on the grid.
        relocation_steps: u32 = 4, 0..=16;
        /// The distance from surfaces that those steps aim for, in probe spacings.
        probe_clearance: f64 = 0.15, 0.0..=0.45;
        /// A probe is inside a solid if more than this share of its rays meet back faces.
        back_face_limit: f64 = 0.25, 0.0..=1.0;
        /// Whether probes inside solids are switched off, and those far from any surface sleep.
        classification: bool = true;
    }
}

pub struct Ddgi;

impl Technique for Ddgi {
    const NAME: &str = "ddgi";
    const SUMMARY: &str = "Baseline: grids of irradiance probes with a visibility test";
    const COLUMNS: &[Column] = frame::COLUMNS;
    const VIEWS: &[DebugView] = &[DebugView {
        name: "probes",
        meaning: "The finest volume's probes as balls: lit as they light a white surface, blue if asleep, red if off",
        is_radiance: true,
    }];

    type BuildSettings = ();
    type FrameSettings = Settings;

    fn build(_: &World, _: (), _: u32) -> Result<Self> {
        Ok(Self)
    }

    fn start(
        self: Rc<Self>,
        view: &View,
        gi: &GiBuffer,
        settings: Settings,
        seed: u32,
    ) -> Result<Box<dyn Frames>> {
        Ok(Box::new(frame::Field::new(view, gi, settings, seed)?))
    }

    fn estimate_bytes(size: &SceneSize, pixels: u64, _: (), settings: Settings) -> u64 {
        let side = volumes::side(&settings, pixels);
        let volumes = volumes::Volumes::new(size.gi_bounds, side, settings.probe_volumes.unwrap_or(1));
        u64::from(volumes.probe_count()) * store::probe_bytes(&settings)
    }
}
