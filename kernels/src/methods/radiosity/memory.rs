//! What radiosity's memory comes to: by the article's formula, by our estimate, and reserved as the article does.

use super::settings::{BuildSettings, Capacity, Volumes};
use crate::gpu::{Buffer, Gpu};
use crate::spmv::Storage;
use crate::voxels::Grid;
use crate::{Result, SceneSize};

/// Ours, beside a solid voxel's row.
const SOLID_BYTES: u64 = 88;

/// 36 V + M (84 + 8 R) + 16, for V voxels and a capacity M of the next power of two.
pub fn article_bytes(grid: &Grid, solids: u64, settings: &BuildSettings) -> u64 {
    36 * u64::from(grid.voxel_count()) + solids.next_power_of_two() * (84 + 8 * u64::from(settings.rays)) + 16
}

/// A solid voxel's row and the rest. In a packed row about half the rays make an entry, of half the size.
fn solid_bytes(settings: &BuildSettings) -> u64 {
    SOLID_BYTES + u64::from(settings.rays) * if settings.storage == Storage::Rows { 8 } else { 2 }
}

fn capacity(solids: u64, settings: &BuildSettings) -> u64 {
    if settings.capacity == Capacity::PowerOfTwo { solids.next_power_of_two() } else { solids }
}

pub fn estimate_bytes(size: &SceneSize, settings: &BuildSettings) -> u64 {
    let grid = Grid::around(size.gi_bounds, settings.voxels);
    let voxels = u64::from(grid.voxel_count());
    let solids = ((size.projected_area / f64::from(grid.voxel_size).powi(2)) as u64).min(voxels);
    let voxel_bytes = if settings.volumes == Volumes::Kept { 20 } else { 8 };
    voxel_bytes * voxels + capacity(solids, settings) * solid_bytes(settings)
}

/// Reserves the room beyond the solid voxels. Refuses a matrix that cannot fit before any ray is cast for it.
pub fn reserve(gpu: &Gpu, solids: u64, settings: &BuildSettings) -> Result<Vec<Buffer<u32>>> {
    let pieces = |bytes: u64| (0..bytes).step_by(1 << 30).map(move |first| (bytes - first).min(1 << 30));
    let all = capacity(solids, settings);
    // A packed matrix's size is known only afterwards, so it is refused only far beyond the estimate.
    let margin = if settings.storage == Storage::Rows { 1 } else { 4 };
    let sizes_bytes: Vec<u64> = pieces(all * solid_bytes(settings)).collect();
    if sizes_bytes.iter().sum::<u64>() / margin > gpu.info().memory_bytes.saturating_sub(gpu.held_bytes()) {
        gpu.check_room("matrix", &sizes_bytes)?;
    }
    pieces((all - solids) * solid_bytes(settings))
        .map(|bytes| gpu.buffer("spare_capacity", bytes as usize / 4))
        .collect()
}
