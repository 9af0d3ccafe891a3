//! Where patches lie: a base grid, how often each of its cells is halved, and the hash table of the nodes.

use glam::IVec3;

use super::BuildSettings;
use super::importance::{SEEN_WEIGHT, look};
use super::shards::Shards;
use crate::gpu::{Bind, Buffer, Pass};
use crate::voxels::Grid;
use crate::{Result, World, gpu_struct};

/// With a base grid of 128, the finest cells' coordinates have 16 bits.
pub const MAX_DEPTH: u32 = 8;
const MAX_BASE_CELLS: f64 = 128.0;

const SURVEY_RAYS: f64 = 32.0;

/// Paths from the cameras. More would tell little about a base grid of 128.
const LOOKS_PER_PATCH: f64 = 8.0;
const MAX_LOOKS: u32 = 4_000_000;

/// A base cell's face, in the survey's fixed point.
const SURVEY_UNIT: f64 = 65536.0;

const GRADES_PER_DEPTH: u32 = 16;
const GRADES: u32 = 16 * GRADES_PER_DEPTH;

/// Slanted and broken surfaces touch more cubes than their area would fill.
const PATCHES_PER_FACE: f64 = 1.4;

gpu_struct! {
    /// One side of a base cell: its area, and sums over that area.
    struct Survey {
        area: u32,
        /// The part that is not inside a solid, and over that the distance to the next surface, and the normal.
        open_area: u32,
        octaves: u32,
        normal: IVec3,
        /// Weighted hits of the cameras' rays.
        looks: u32,
    }
}

/// Coarse enough to leave most of the budget for halving its cells.
pub fn base_grid(world: &World, settings: &BuildSettings) -> Grid {
    Grid::around(world.gi_bounds, (settings.patches() / 96.0).sqrt().clamp(2.0, MAX_BASE_CELLS) as u32)
}

/// The most that can be added to every grade's depth, in grades, within the budget.
fn affordable_offset(areas_by_grade: &[f64], budget: f64) -> u32 {
    let patches = |offset: u32| {
        let depth = |grade: u32| (offset.saturating_sub(grade) / GRADES_PER_DEPTH).min(MAX_DEPTH);
        (0..).zip(areas_by_grade).map(|(grade, area)| area * 4f64.powi(depth(grade) as i32)).sum::<f64>()
            * PATCHES_PER_FACE
    };
    (0..GRADES + MAX_DEPTH * GRADES_PER_DEPTH)
        .take_while(|&offset| patches(offset) <= budget)
        .last()
        .unwrap_or(0)
}

pub struct Layout {
    pub grid: Grid,
    pub depths: Buffer<u32>,
    pub node_keys: Buffer<u64>,
}

impl Layout {
    /// With no nodes yet.
    pub fn new(world: &World, shards: &Shards, settings: &BuildSettings) -> Result<Self> {
        let (gpu, grid) = (&world.gpu, shards.grid);
        let cells = grid.voxel_count();
        let layout = Self {
            grid,
            depths: gpu.buffer("depths", cells as usize)?,
            node_keys: gpu.buffer("node_keys", 0)?,
        };

        let surveys = gpu.buffer::<Survey>("surveys", 6 * cells as usize)?;
        let pass = |shader| {
            let pass = Pass::new("survey", shader).with(&layout).output("surveys", &surveys);
            pass.define("SURVEY_UNIT", format_args!("{SURVEY_UNIT:?}"))
        };
        shards.rays(world, &layout, SURVEY_RAYS, 0)?.cast(world, pass("methods/hierarchical/survey.glsl"))?;

        let looks = settings.looks(world, LOOKS_PER_PATCH).min(MAX_LOOKS);
        look(world, shards, pass("methods/hierarchical/weigh.glsl"), looks)?;

        let graded_areas = gpu.buffer::<u64>("graded_areas", GRADES as usize)?;
        let refine = pass("methods/hierarchical/refine.glsl")
            .define("GRADES", GRADES)
            .flag("ADAPTS", settings.adaptive_patches)
            .define("GRADES_PER_DEPTH", GRADES_PER_DEPTH)
            .value("look_count", looks)
            .value("patch_budget", settings.patches() as f32)
            .output("graded_areas", &graded_areas)
            .threads(cells);
        gpu.run(&[refine.clone().flag("SETS_DEPTHS", false)])?;
        let areas: Vec<f64> =
            gpu.read(&graded_areas)?.iter().map(|&area| area as f64 / SURVEY_UNIT).collect();
        gpu.run(&[refine
            .flag("SETS_DEPTHS", true)
            .value("offset", affordable_offset(&areas, settings.patches()))])?;
        Ok(layout)
    }
}

impl Bind for Layout {
    fn bind(&self, pass: Pass) -> Pass {
        pass.define("MAX_DEPTH", MAX_DEPTH)
            .define("SEEN_WEIGHT", SEEN_WEIGHT)
            .value("grid", self.grid)
            .value("node_slots", self.node_keys.count() as u32)
            .output("depths", &self.depths)
            .output("node_keys", &self.node_keys)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_budget_goes_to_the_neediest_grade_first() {
        let mut areas = vec![0.0; GRADES as usize];
        (areas[0], areas[40]) = (10.0, 100.0);
        // Three halvings of the first, and none yet of the second, make 740 faces.
        let offset = affordable_offset(&areas, 741.0 * PATCHES_PER_FACE);
        assert_eq!((offset / GRADES_PER_DEPTH, (offset - 40) / GRADES_PER_DEPTH), (3, 0));
        assert_eq!(affordable_offset(&areas, 1.0), 0);
    }
}
