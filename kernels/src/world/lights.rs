//! Punctual lights, and the table that picks emissive triangles by their power.

use gibench_scenes::Scene;
use glam::{UVec2, Vec3};

use crate::gpu::{Bind, Buffer, Gpu, Pass};
use crate::{Result, gpu_struct};

/// The shadow rays of one invocation. Older lavapipe ends an invocation's loops after 65,535 iterations.
const BATCH_LIGHTS: u32 = 32;

gpu_struct! {
    struct Light {
        position: Vec3,
        is_sun: u32,
        direction: Vec3,
        /// The cone's falloff is `clamp(cosine * cone_scale + cone_offset, 0, 1)`, squared.
        cone_scale: f32,
        /// A sun's irradiance, or the others' intensity.
        strength: Vec3,
        cone_offset: f32,
    }
}

pub struct Lights {
    punctual: Buffer<Light>,
    /// An emissive triangle (y), and the largest 32-bit random number that picks it (x).
    emitters: Buffer<UVec2>,
    /// Over all emitters, area times summed emission.
    emitter_power: f32,
}

impl Lights {
    pub fn new(gpu: &Gpu, scene: &Scene, origin: Vec3) -> Result<Self> {
        let punctual: Vec<Light> = scene.lights.iter().map(|light| convert(light, origin)).collect();

        let mut total_power = 0.0;
        let mut running = Vec::new();
        for (index, triangle) in scene.triangles.iter().enumerate() {
            let [a, b, c] = scene.corners(triangle).map(|corner| corner.as_dvec3());
            let emission = scene.materials[triangle.material as usize].emission.element_sum();
            let power = f64::from(emission) * (b - a).cross(c - a).length() / 2.0;
            if power > 0.0 {
                total_power += power;
                running.push((total_power, index as u32));
            }
        }
        let entry = |&(power, index): &(f64, u32)| {
            UVec2::new((power / total_power * f64::from(u32::MAX)) as u32, index)
        };
        Ok(Self {
            punctual: gpu.upload("lights", &punctual)?,
            emitters: gpu.upload("emitters", &running.iter().map(entry).collect::<Vec<_>>())?,
            emitter_power: total_power as f32,
        })
    }

    pub fn batches(&self, pass: Pass) -> Vec<Pass> {
        let count = self.punctual.count() as u32;
        let batch = |first: u32| {
            let lights = UVec2::new(first, count.min(first + BATCH_LIGHTS));
            pass.clone().flag("LIGHT_BATCH", true).value("light_batch", lights)
        };
        (0..count.max(1)).step_by(BATCH_LIGHTS as usize).map(batch).collect()
    }
}

fn convert(light: &gibench_scenes::Light, origin: Vec3) -> Light {
    let unshaped = Light { cone_offset: 1.0, ..Light::default() };
    match *light {
        gibench_scenes::Light::Sun { direction, irradiance } => {
            Light { is_sun: 1, direction, strength: irradiance, ..unshaped }
        }
        gibench_scenes::Light::Point { position, intensity } => {
            Light { position: position - origin, strength: intensity, ..unshaped }
        }
        gibench_scenes::Light::Spot { position, direction, intensity, inner_angle, outer_angle } => {
            // As KHR_lights_punctual recommends.
            let cone_scale = 1.0 / (inner_angle.cos() - outer_angle.cos()).max(0.001);
            let cone_offset = -outer_angle.cos() * cone_scale;
            Light {
                position: position - origin,
                is_sun: 0,
                direction,
                cone_scale,
                strength: intensity,
                cone_offset,
            }
        }
    }
}

impl Bind for Lights {
    fn bind(&self, pass: Pass) -> Pass {
        pass.flag("HAS_LIGHTS", self.punctual.count() > 0)
            .flag("HAS_EMITTERS", self.emitters.count() > 0)
            .input("lights", &self.punctual)
            .value("light_count", self.punctual.count() as u32)
            .input("emitters", &self.emitters)
            .value("emitter_count", self.emitters.count() as u32)
            .value("emitter_power", self.emitter_power)
    }
}
