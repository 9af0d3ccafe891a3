//! The punctual lights and the sky as they are in one frame, and their shadow maps.

use std::rc::Rc;

use gibench_scenes::{Bounds, LightMotion, Scene};
use glam::{UVec2, Vec3};

use crate::gpu::{Bind, Buffer, Gpu, Pass};
use crate::{Result, choices, gpu_struct, parameters};

choices! {
    pub enum Shadows { Traced = "traced", Pcf = "pcf" }
}

parameters! {
    pub struct ShadowSettings {
        /// Shadow rays, or filtered shadow maps. Pixels and methods share them; the reference always traces.
        shadows: Shadows = Shadows::Traced;
        /// With `pcf`: texels along a side of a shadow map, or of each face of a cube map.
        shadow_map_size: u32 = 2048, 16..=8192;
    }
}

/// The shadow rays of one invocation. Older lavapipe ends an invocation's loops after 65,535 iterations.
const BATCH_LIGHTS: u32 = 32;

/// A wider spot gets a cube map, since one face would spend most of its texels on the rim.
const WIDEST_FLAT_SPOT_DEGREES: f32 = 60.0;

gpu_struct! {
    struct Light {
        /// For a sun, the centre of its shadow map, outside the scene.
        position: Vec3,
        is_sun: u32,
        direction: Vec3,
        /// The cone's falloff is `clamp(cosine * cone_scale + cone_offset, 0, 1)`, squared.
        cone_scale: f32,
        /// A sun's irradiance, or the others' intensity.
        strength: Vec3,
        cone_offset: f32,
        /// Its shadow map has 1 or 6 faces.
        first_face: u32,
        faces: u32,
        /// Half a face's side: in scene units for a sun, else at distance 1.
        half_side: f32,
        padding: u32,
    }
}

/// Equal in two frames if the light is.
#[derive(Clone, PartialEq)]
pub struct LightState {
    lights: Vec<gibench_scenes::Light>,
    /// Multiplies all light: punctual, emitted and sky.
    pub scale: f32,
}

/// What holds in every frame.
struct Rig {
    lights: Vec<gibench_scenes::Light>,
    motion: LightMotion,
    sky: Vec3,
    origin: Vec3,
    bounds: Bounds,
}

#[derive(Clone)]
pub struct Lighting {
    pub state: LightState,
    rig: Rc<Rig>,
    lights: Buffer<Light>,
    faces: Vec<u32>,
    /// The side of a face, and every face's depths.
    maps: Option<(u32, Buffer<f32>)>,
}

impl Lighting {
    /// As in frame 0, with traced shadows. `scene`'s vertices, but not its lights, are relative to `origin`.
    pub fn new(gpu: &Gpu, scene: &Scene, origin: Vec3) -> Result<Self> {
        let (lights, motion) = (scene.lights.clone(), scene.light_motion.clone());
        let rig = Rc::new(Rig { lights, motion, sky: scene.sky, origin, bounds: scene.bounds() });
        let state = LightState { lights: Vec::new(), scale: 1.0 };
        Self { state, rig, lights: gpu.upload("lights", &[])?, faces: Vec::new(), maps: None }.at(gpu, 0, 1.0)
    }

    pub fn with_shadows(&self, gpu: &Gpu, settings: &ShadowSettings) -> Result<Self> {
        let size = (settings.shadows == Shadows::Pcf).then_some(settings.shadow_map_size);
        Ok(Self { maps: size.map(|size| self.new_maps(gpu, size)).transpose()?, ..self.clone() })
    }

    /// The same lights in another frame. The shadow maps are shared, and have to be drawn again.
    pub fn at(&self, gpu: &Gpu, frame: u32, scale: f32) -> Result<Self> {
        let state = LightState { lights: self.rig.motion.apply(&self.rig.lights, frame), scale };
        if state == self.state {
            return Ok(self.clone());
        }
        let mut lights: Vec<Light> = state.lights.iter().map(|light| self.rig.convert(light)).collect();
        let mut faces = 0;
        for light in &mut lights {
            (light.first_face, light.strength) = (faces, light.strength * scale);
            faces += light.faces;
        }
        let faces = lights.iter().map(|light| light.faces).collect();
        let mut lighting = Self { state, lights: gpu.upload("lights", &lights)?, faces, ..self.clone() };
        if let Some((size, _)) = self.maps
            && lighting.faces != self.faces
        {
            lighting.maps = Some(lighting.new_maps(gpu, size)?);
        }
        Ok(lighting)
    }

    fn new_maps(&self, gpu: &Gpu, size: u32) -> Result<(u32, Buffer<f32>)> {
        let faces = self.faces.iter().sum::<u32>() as usize;
        Ok((size, gpu.buffer("shadow_maps", faces * size.pow(2) as usize)?))
    }

    pub fn moves(&self) -> bool {
        !self.rig.motion.is_still()
    }

    pub fn sky(&self) -> Vec3 {
        self.rig.sky * self.state.scale
    }

    /// Copies of a pass that calls `batch_reflection`, which between them cover every light.
    pub fn batches(&self, pass: Pass) -> Vec<Pass> {
        let count = self.lights.count() as u32;
        let batch = |first: u32| {
            let lights = UVec2::new(first, count.min(first + BATCH_LIGHTS));
            pass.clone().flag("LIGHT_BATCH", true).value("light_batch", lights)
        };
        (0..count.max(1)).step_by(BATCH_LIGHTS as usize).map(batch).collect()
    }

    /// Copies of the shadow map pass, one for each light. None if shadows are traced.
    pub fn map_passes(&self, pass: Pass) -> Vec<Pass> {
        let Some((size, _)) = self.maps else { return Vec::new() };
        let for_light = |(light, faces): (u32, &u32)| {
            pass.clone().value("light_index", light).threads(faces * size * size)
        };
        (0..).zip(&self.faces).map(for_light).collect()
    }
}

impl Rig {
    fn convert(&self, light: &gibench_scenes::Light) -> Light {
        let omni = Light { cone_offset: 1.0, faces: 6, half_side: 1.0, ..Light::default() };
        match *light {
            gibench_scenes::Light::Sun { direction, irradiance } => {
                let half_side = 0.51 * self.bounds.min.distance(self.bounds.max);
                let position = self.bounds.min.midpoint(self.bounds.max) - direction * half_side;
                Light { position, is_sun: 1, direction, strength: irradiance, faces: 1, half_side, ..omni }
            }
            gibench_scenes::Light::Point { position, intensity } => {
                Light { position: position - self.origin, strength: intensity, ..omni }
            }
            gibench_scenes::Light::Spot { position, direction, intensity, inner_angle, outer_angle } => {
                // As KHR_lights_punctual recommends.
                let cone_scale = 1.0 / (inner_angle.cos() - outer_angle.cos()).max(0.001);
                let cone_offset = -outer_angle.cos() * cone_scale;
                let is_flat = outer_angle.to_degrees() <= WIDEST_FLAT_SPOT_DEGREES;
                let (faces, half_side) = if is_flat { (1, outer_angle.tan()) } else { (6, 1.0) };
                let (position, strength) = (position - self.origin, intensity);
                Light { position, direction, cone_scale, strength, cone_offset, faces, half_side, ..omni }
            }
        }
    }
}

impl Bind for Lighting {
    fn bind(&self, pass: Pass) -> Pass {
        let pass = pass
            .flag("HAS_LIGHTS", self.lights.count() > 0)
            .flag("HAS_SHADOW_MAPS", self.maps.is_some())
            .gathered("lights", &self.lights)
            .value("light_count", self.lights.count() as u32)
            .value("light_scale", self.state.scale);
        match &self.maps {
            Some((size, depths)) => pass.value("map_size", *size).output("shadow_maps", depths),
            None => pass,
        }
    }
}
