//! How a volume looks from the camera: pictures of it, and warnings if it does not suit the view.

use glam::Vec3;

use super::{Grid, Tracer};
use crate::method::{DebugView, GiBuffer};
use crate::{Result, View};

/// In the order of `view.glsl`.
pub const VIEWS: [DebugView; 3] = [
    DebugView {
        name: "voxel_albedo",
        meaning: "The albedo of the first voxel behind each pixel",
        is_radiance: false,
    },
    DebugView {
        name: "voxel_normal",
        meaning: "Its decoded normal, with -1 to 1 as black to white",
        is_radiance: false,
    },
    DebugView {
        name: "distance_field",
        meaning: "The distance field on a plane facing the camera; white is a twelfth of the grid",
        is_radiance: false,
    },
];

/// Fewer cannot show how light varies across the picture.
const FEWEST_VOXELS_IN_VIEW: f32 = 32.0;

/// `tracer` has a distance field.
pub fn draw(index: usize, tracer: &Tracer, view: &View, image: &GiBuffer) -> Result<()> {
    let pass = view.pixel_pass("voxel_view", "voxels/view.glsl").with(tracer).value("shown", index as u32);
    view.gpu().run(&[pass.output("image", image)]).map(drop)
}

/// A warning if the grid is too coarse for what the camera sees, or misses much of it. `finer_by` names a parameter.
pub fn check_coverage(grid: &Grid, view: &View, finer_by: &str) -> Result<Vec<String>> {
    let points: Vec<Vec3> =
        view.survey()?.iter().map(|point| (point - grid.origin) / grid.voxel_size).collect();
    if points.is_empty() {
        return Ok(Vec::new());
    }
    // Without the outermost twentieths, which may be far ground seen through a window.
    let span_along = |axis: usize| {
        let mut places: Vec<f32> = points.iter().map(|point| point[axis]).collect();
        places.sort_by(f32::total_cmp);
        let tail = places.len() / 20;
        places[places.len() - 1 - tail] - places[tail]
    };
    let span = (0..3).map(span_along).fold(0.0, f32::max).round();
    let is_outside = |point: &&Vec3| point.min_element() < 0.0 || point.cmpgt(grid.size.as_vec3()).any();
    let outside_percent = 100 * points.iter().filter(is_outside).count() / points.len();

    let too_coarse = format!(
        "the view spans only {span} voxels: raise `{finer_by}`, or set `gi_bounds` in the scene file"
    );
    let uncovered =
        format!("{outside_percent}% of the surfaces in view lie outside `gi_bounds`, and get no `gi`");
    let warnings = [(span < FEWEST_VOXELS_IN_VIEW, too_coarse), (outside_percent >= 5, uncovered)];
    Ok(warnings.into_iter().filter_map(|(applies, warning)| applies.then_some(warning)).collect())
}
