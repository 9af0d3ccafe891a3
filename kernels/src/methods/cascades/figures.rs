//! The cascades' own columns of the `points` table.

use super::frame::Probes;
use crate::gpu::Role;
use crate::parameter::{Value, Values};
use crate::{Column, Result, View};

pub const COLUMNS: &[Column] = &[
    ("probes", "The probes of all cascades that are alive in the scored frame, with those of the cache"),
    ("probes_N", "Those of cascade N"),
    ("cache_cells", "The cells that are alive in that frame"),
    ("first_rays", "The rays cast from pixels in that frame, without shadow rays"),
    ("second_rays", "The rays cast from their hits, likewise"),
    ("regrowths", "How often the pools grew"),
    ("overflows", "The probes that found no room, in the frames that were then given up"),
    ("probe_spacing", "The finest level's spacing, in scene units"),
    ("finest_radius", "Its reach, in scene units"),
];

pub fn of(probes: &Probes, view: &View) -> Result<Values> {
    let gpu = view.gpu();
    let count = gpu.buffer::<u32>("count", 1)?;
    let counting = probes.pass(view, "count_rays", "methods/cascades/count.glsl").output("count", &count);
    gpu.run(&[counting.role(Role::Check).threads(probes.rays.first_count)])?;

    let census = gpu.read(&probes.pool.census)?;
    let (cells, cascades) = census.split_last().expect("the cells always have a pool");
    let counts = [
        ("probes", Some(cascades.iter().map(|count| count.demand()).sum())),
        ("cache_cells", probes.settings.has_cells().then(|| cells.demand())),
        ("first_rays", Some(gpu.read_one(&count, 0)?.into())),
        ("second_rays", probes.settings.has_second_rays().then(|| census[0].second_rays.into())),
        ("regrowths", Some(probes.regrowths.into())),
        ("overflows", Some(probes.overflows)),
    ];
    let counts = counts.into_iter().filter_map(|(name, count)| Some((name.to_owned(), count?)));
    let of_cascades =
        (0..).zip(cascades).map(|(cascade, count)| (format!("probes_{cascade}"), count.demand()));
    let lengths = [
        ("probe_spacing".to_owned(), Value::Number(probes.lod.spacing)),
        ("finest_radius".to_owned(), Value::Number(probes.lod.spacing * probes.lod.radius)),
    ];
    Ok(counts
        .chain(of_cascades)
        .map(|(name, count)| (name, Value::Integer(count as i64)))
        .chain(lengths)
        .collect())
}
