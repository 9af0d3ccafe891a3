//! Specular indirect light by GGX rays through lit voxels, and SD*, which feeds it back to them.

use glam::Vec3;

use crate::gpu::{Bind, Buffer, Pass, Role};
use crate::method::GiBuffer;
use crate::voxels::Tracer;
use crate::{Result, View, choices, gpu_struct, parameters};

choices! {
    pub enum Normals { Shading = "shading", Geometric = "geometric" }
}

choices! {
    /// In the order of `writeback.glsl`.
    pub enum Writeback { Off = "off", Mask = "mask", Compute = "compute" }
}

parameters! {
    pub struct Settings {
        /// With `pbr`: GGX rays through the voxels from each pixel. 0 leaves specular indirect light out.
        specular_rays: u32 = 4, 0..=32;
        /// Whether lobes show in `gi`, by their light and by dimming the Lambert part at a slant. If not, they only feed `writeback`, whose own flicker then shows.
        specular_in_gi: bool = true;
        /// The normals that those rays reflect about. Geometric ones ignore normal maps and alias less.
        specular_normals: Normals = Normals::Shading;
        /// Whether reflections show voxels' direct light and emission as well as their indirect light.
        direct_in_reflections: bool = true;
        /// With `pbr`: SD*, which hands pixels' specular light to their voxels, by a proximity mask or by averaging.
        writeback: Writeback = Writeback::Off;
        /// With `mask`: α, the power of the camera's distance by which the mask widens.
        mask_alpha: f64 = 0.5, 0.0..=1.0;
        /// With `mask`: k, how fast a pixel's score falls with its distance from the voxel's centre.
        mask_k: f64 = 4.0, 0.0..=1e6;
        /// With `mask`: τ, the score that a pixel needs to write.
        mask_tau: f64 = 0.5, 0.0..=1.0;
        /// With `compute`: the share of a voxel's last value that it keeps in each frame, once an equal average of its frames would keep more.
        writeback_history: f64 = 0.995, 0.0..=1.0;
    }
}

gpu_struct! {
    /// What a voxel's pixels reflect of the light that reaches it, summed in fixed point.
    struct Votes { red: u64, green: u64, blue: u64, pixels: u64 }
}

/// For each solid voxel, a method calls `offer_to_reflections`, and adds `written_back` to what it reflects.
pub struct Specular {
    settings: Settings,
    /// Irradiance over pi, direct light included.
    arriving: Buffer<Vec3>,
    /// The radiance that reflections show.
    leaving: Buffer<Vec3>,
    /// For `mask`, radiance. For `compute`, an albedo.
    written: Buffer<u64>,
    votes: Buffer<Votes>,
}

impl Specular {
    /// Holds and does nothing under diffuse materials.
    pub fn new(view: &View, solids: usize, mut settings: Settings) -> Result<Self> {
        if !view.world.is_glossy() {
            (settings.specular_rays, settings.writeback) = (0, Writeback::Off);
        }
        let gpu = view.gpu();
        let only_if = |is_needed: bool| if is_needed { solids } else { 0 };
        Ok(Self {
            arriving: gpu.buffer("specular_arriving", only_if(settings.writeback == Writeback::Compute))?,
            leaving: gpu.buffer("specular_leaving", only_if(settings.specular_rays > 0))?,
            written: gpu.buffer("writeback", only_if(settings.writeback != Writeback::Off))?,
            votes: gpu.buffer("writeback_votes", only_if(settings.writeback == Writeback::Compute))?,
            settings,
        })
    }

    /// Whether the voxels' light depends on the camera.
    pub fn writes_back(&self) -> bool {
        self.settings.writeback != Writeback::Off
    }

    /// Adds specular light to `gi`, and writes it back unless it is only being shown.
    pub fn passes(
        &self,
        view: &View,
        tracer: &Tracer,
        gi: &GiBuffer,
        seed: u32,
        only_shown: bool,
    ) -> Vec<Pass> {
        let settings = &self.settings;
        if settings.specular_rays == 0 && !self.writes_back() {
            return Vec::new();
        }
        let trace = view
            .pixel_pass("specular", "specular/trace.glsl")
            .with(tracer)
            .with(self)
            .value("seed", seed)
            .value("shows", u32::from(settings.specular_in_gi || only_shown))
            .value("writes", u32::from(!only_shown))
            .output("gi", gi)
            .role(Role::Trace);
        let average =
            Pass::new("writeback", "specular/average.glsl").with(self).threads(self.votes.count() as u32);
        if settings.writeback == Writeback::Compute && !only_shown {
            vec![trace, average]
        } else {
            vec![trace]
        }
    }
}

impl Bind for Specular {
    fn bind(&self, pass: Pass) -> Pass {
        let settings = &self.settings;
        pass.define("WRITEBACK", settings.writeback as u32)
            .flag("SPECULAR_IN_GI", settings.specular_in_gi)
            .value("specular_rays", settings.specular_rays)
            .value("geometric_normals", u32::from(settings.specular_normals == Normals::Geometric))
            .value("direct_in_reflections", u32::from(settings.direct_in_reflections))
            .value(
                "mask",
                Vec3::new(settings.mask_alpha as f32, settings.mask_k as f32, settings.mask_tau as f32),
            )
            .value("writeback_history", settings.writeback_history as f32)
            .output("arriving", &self.arriving)
            .output("leaving", &self.leaving)
            .output("written", &self.written)
            .output("votes", &self.votes)
    }
}
