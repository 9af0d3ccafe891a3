//! Radiosity's own columns of the `points` table.

use glam::{DVec2, Vec2};

use super::{Radiosity, memory};
use crate::parameter::{Value, Values};
use crate::{Column, Gpu, Result};

pub const COLUMNS: &[Column] = &[
    ("voxel_size", "A voxel's side, in scene units"),
    ("grid", "The voxels along x, y and z"),
    ("solid_voxels", "The matrix's rows"),
    ("matrix_entries", "Its entries, as stored. `matrix_bytes` is their size"),
    (
        "article_bytes",
        "The article's formula, 36 V + M (84 + 8 R) + 16, with M the next power of two above the solid voxels. The `buffers` table has what was measured",
    ),
    ("sky_share", "The share of the matrix's rays that reach the sky"),
    ("back_face_share", "The share that meet a back face"),
    ("dda_disagreement", "The share of 262,144 of those rays for which DDA finds another hit"),
];

pub fn of(gpu: &Gpu, built: &Radiosity) -> Result<Values> {
    let Radiosity { grid, form_factors, settings, .. } = built;
    let solids = built.solids.count() as u64;
    let shares =
        gpu.read(&form_factors.escapes)?.into_iter().map(Vec2::as_dvec2).sum::<DVec2>() / solids as f64;
    let count = |count: u64| Some(Value::Integer(count as i64));
    let share = |share: f64| share.is_finite().then_some(Value::Number(share));
    let figures = [
        ("voxel_size", Some(Value::Number(grid.voxel_size.into()))),
        ("grid", Some(Value::Text(format!("{}x{}x{}", grid.size.x, grid.size.y, grid.size.z)))),
        ("solid_voxels", count(solids)),
        ("matrix_entries", count(form_factors.matrix.entries())),
        ("matrix_bytes", count(form_factors.matrix.stored_bytes())),
        ("article_bytes", count(memory::article_bytes(grid, solids, settings))),
        ("sky_share", share(shares.x)),
        ("back_face_share", share(shares.y)),
        ("dda_disagreement", form_factors.dda_disagreement.map(Value::Number)),
    ];
    Ok(figures.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?))).collect())
}
