//! A sky map on the device, and the table that picks directions by its light.

use std::f64::consts::PI;

use gibench_scenes::SkyMap;
use glam::{UVec2, Vec4};

use super::emitters::thresholds;
use crate::Result;
use crate::gpu::{Bind, Buffer, Gpu, Pass};

/// The table's cells, around and down the sphere. They are of equal area, each about twice the sun's.
const CELLS: UVec2 = UVec2::new(512, 256);

/// None for a uniform sky.
#[derive(Clone)]
pub struct Sky(Option<Map>);

#[derive(Clone)]
struct Map {
    size: UVec2,
    turns: f32,
    texels: Buffer<Vec4>,
    /// For each cell, the largest 32-bit random number that picks it.
    cells: Buffer<u32>,
}

impl Sky {
    pub fn new(gpu: &Gpu, map: Option<&SkyMap>) -> Result<Self> {
        let Some(map) = map else { return Ok(Self(None)) };
        Ok(Self(Some(Map {
            size: UVec2::new(map.width, map.height),
            turns: map.turns,
            texels: gpu.upload("sky_texels", &map.texels)?,
            cells: gpu.upload("sky_cells", &cell_table(map))?,
        })))
    }

    pub fn is_map(&self) -> bool {
        self.0.is_some()
    }
}

fn cell_table(map: &SkyMap) -> Vec<u32> {
    // The texels that filtering reads between two coordinates.
    let reach = |[from, to]: [f64; 2], size: u32| {
        (from * f64::from(size) - 0.5).floor() as i64..=(to * f64::from(size) - 0.5).ceil() as i64
    };
    let (width, height) = (i64::from(map.width), i64::from(map.height));
    let mut means = Vec::new();
    for y in 0..CELLS.y {
        let edges = [y, y + 1].map(|edge| (1.0 - 2.0 * f64::from(edge) / f64::from(CELLS.y)).acos() / PI);
        let rows = reach(edges, map.height).map(|row| row.clamp(0, height - 1));
        for x in 0..CELLS.x {
            let columns = reach([x, x + 1].map(|edge| f64::from(edge) / f64::from(CELLS.x)), map.width);
            let of_row = |row| columns.clone().map(move |column| row * width + column.rem_euclid(width));
            let lights = rows.clone().flat_map(of_row).map(|texel| map.light(texel as usize).element_sum());
            let (sum, count) =
                lights.fold((0.0, 0.0), |(sum, count), light| (sum + f64::from(light), count + 1.0));
            means.push(sum / count);
        }
    }
    thresholds(&means)
}

impl Bind for Sky {
    fn bind(&self, pass: Pass) -> Pass {
        let pass = pass.flag("HAS_SKY_MAP", self.is_map());
        let Some(map) = &self.0 else { return pass };
        pass.define("SKY_CELLS", format!("uvec2({}, {})", CELLS.x, CELLS.y))
            .value("sky_size", map.size)
            .value("sky_turns", map.turns)
            .input("sky_texels", &map.texels)
            .input("sky_cells", &map.cells)
    }
}
