//! Radiosity's own columns of the `points` table.

use glam::{DVec2, Vec2};

use super::{Radiosity, memory};
use crate::parameter::{Value, Values};
use crate::{Gpu, Result};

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
