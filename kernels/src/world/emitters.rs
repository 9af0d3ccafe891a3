//! The table that picks emissive triangles by their power.

use gibench_scenes::{Scene, Triangle};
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

/// For each weight, the largest 32-bit random number that picks it. If all are zero, every number picks the first.
pub fn thresholds(weights: &[f64]) -> Vec<u32> {
    let (total, mut sum) = (weights.iter().sum::<f64>(), 0.0);
    let threshold = |weight| {
        sum += weight;
        (if total > 0.0 { sum / total } else { 1.0 } * f64::from(u32::MAX)) as u32
    };
    weights.iter().map(threshold).collect()
}

impl Emitters {
    pub fn new(gpu: &Gpu, scene: &Scene) -> Result<Self> {
        let power = |triangle: &Triangle| {
            let [a, b, c] = scene.corners(triangle).map(|corner| corner.as_dvec3());
            let emission = scene.materials[triangle.material as usize].emission.element_sum();
            f64::from(emission) * (b - a).cross(c - a).length() / 2.0
        };
        let (powers, indices): (Vec<f64>, Vec<u32>) =
            scene.triangles.iter().map(power).zip(0..).filter(|&(power, _)| power > 0.0).unzip();
        let table: Vec<UVec2> = thresholds(&powers).into_iter().zip(indices).map(UVec2::from).collect();
        Ok(Self { table: gpu.upload("emitters", &table)?, power: powers.iter().sum::<f64>() as f32 })
    }
}

impl Bind for Emitters {
    fn bind(&self, pass: Pass) -> Pass {
        pass.flag("HAS_EMITTERS", self.table.count() > 0)
            .gathered("emitters", &self.table)
            .value("emitter_count", self.table.count() as u32)
            .value("emitter_power", self.power)
    }
}
