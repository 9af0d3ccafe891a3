//! The proportional grid: cubic voxels, with as many along each axis as the scene needs.

use gibench_scenes::Bounds;
use glam::{UVec3, Vec3};

use crate::gpu_struct;

/// Along the longest axis. A cell's coordinates are packed in ten bits each.
pub const MAX_VOXELS: u32 = 1000;

gpu_struct! {
    pub struct Grid {
        origin: Vec3,
        voxel_size: f32,
        size: UVec3,
    }
}

impl Grid {
    /// `voxels` span the longest side of the bounds. Half a voxel of margin keeps walls that lie on the
    /// bounds away from voxel faces, where rounding would decide their layer, and gives a flat scene one layer.
    pub fn around(bounds: Bounds, voxels: u32) -> Self {
        let extent = (bounds.max - bounds.min).as_dvec3();
        let voxel_size = extent.max_element().max(1e-20) / f64::from(voxels);
        let size = (extent / voxel_size - 1e-3).ceil().as_uvec3() + 1;
        Self { origin: bounds.min - voxel_size as f32 / 2.0, voxel_size: voxel_size as f32, size }
    }

    pub fn voxel_count(&self) -> u32 {
        self.size.element_product()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_grid_is_proportional_and_covers_the_far_side() {
        let bounds = Bounds { min: Vec3::new(-1.0, 2.0, 5.0), max: Vec3::new(9.0, 5.3, 5.0) };
        let grid = Grid::around(bounds, 10);
        assert_eq!((grid.voxel_size, grid.size), (1.0, UVec3::new(11, 5, 1)));
        assert!(
            (grid.origin + grid.size.as_vec3()).cmpgt(bounds.max).all()
                && grid.origin.cmplt(bounds.min).all()
        );
    }
}
