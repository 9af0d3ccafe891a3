//! The table that picks emissive triangles by their power.

use gibench_scenes::Scene;
use glam::UVec2;

use crate::Result;
use crate::gpu::{Bind, Buffer, Gpu, Pass};

#[derive(Clone)]
pub struct Emitters {
    /// An emissive triangle (y), and the largest 32-bit random number that picks it (x).
    table: Buffer<UVec2>,
    /// Over all emitters, area times summed emission.
    power: f32,
}

impl Emitters {
    pub fn new(gpu: &Gpu, scene: &Scene) -> Result<Self> {
        let mut total_power = 0.0;
        let mut running = Vec::new();
        for (index, triangle) in (0..).zip(&scene.triangles) {
            let [a, b, c] = scene.corners(triangle).map(|corner| corner.as_dvec3());
            let emission = scene.materials[triangle.material as usize].emission.element_sum();
            let power = f64::from(emission) * (b - a).cross(c - a).length() / 2.0;
            if power > 0.0 {
                total_power += power;
                running.push((total_power, index));
            }
        }
        let entry = |&(power, index): &(f64, u32)| {
            UVec2::new((power / total_power * f64::from(u32::MAX)) as u32, index)
        };
        Ok(Self {
            table: gpu.upload("emitters", &running.iter().map(entry).collect::<Vec<_>>())?,
            power: total_power as f32,
        })
    }
}

impl Bind for Emitters {
    fn bind(&self, pass: Pass) -> Pass {
        pass.flag("HAS_EMITTERS", self.table.count() > 0)
            .input("emitters", &self.table)
            .value("emitter_count", self.table.count() as u32)
            .value("emitter_power", self.power)
    }
}
