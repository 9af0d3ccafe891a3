//! The method's own columns: how many patches and links there are, and how fine.

use super::Hierarchical;
use super::layout::MAX_DEPTH;
use crate::gpu::Role;
use crate::parameter::{Value, Values};
use crate::{Column, Result, View};

pub const COLUMNS: &[Column] = &[
    ("patches", "The nodes that hold light"),
    ("clusters", "The nodes that send or receive it for several patches"),
    ("matrix_entries", "The links. `matrix_bytes` is their size"),
    ("finest_patch", "The side of the smallest cube, in scene units"),
    ("seen_patch", "That of the cube at the median pixel"),
    (
        "reflectivity",
        "The share of light that a bounce keeps in the strongest channel, averaged over the hits of the cameras' paths",
    ),
];

/// The side of the patch at the median pixel that sees a surface.
fn seen_patch(built: &Hierarchical, view: &View) -> Result<Option<f32>> {
    let (gpu, grid) = (view.gpu(), &built.layout.grid);
    let counts = gpu.buffer::<u32>("pixels_by_depth", MAX_DEPTH as usize + 1)?;
    let count = view.pixel_pass("seen_patch", "methods/hierarchical/seen.glsl").with(&built.layout);
    gpu.run(&[count.output("pixels_by_depth", &counts).role(Role::Check)])?;
    let counts = gpu.read(&counts)?;
    let all: u32 = counts.iter().sum();
    let median = (0..counts.len()).find(|&depth| 2 * counts[..=depth].iter().sum::<u32>() > all);
    Ok(median.map(|depth| grid.voxel_size / (1 << depth) as f32))
}

pub fn of(built: &Hierarchical, view: &View) -> Result<Values> {
    let Hierarchical { layout, rows, .. } = built;
    let depths = view.gpu().read(&layout.depths)?;
    let deepest = depths.iter().flat_map(|sides| (0..6).map(move |side| (sides >> (4 * side)) & 15)).max();
    let finest = layout.grid.voxel_size / (1 << deepest.unwrap_or(0)) as f32;
    let count = |count: usize| Value::Integer(count as i64);
    let figures = [
        ("patches", count(rows.patches.count())),
        ("clusters", count(rows.roles[1].len() + rows.roles[2].len())),
        ("matrix_entries", count(rows.entries.count())),
        ("matrix_bytes", count(rows.entries.bytes() as usize)),
        ("finest_patch", Value::Number(finest.into())),
        ("reflectivity", Value::Number(rows.reflectivity)),
    ];
    let seen = seen_patch(built, view)?.map(|side| ("seen_patch", Value::Number(side.into())));
    Ok(figures.into_iter().chain(seen).map(|(name, value)| (name.to_owned(), value)).collect())
}
