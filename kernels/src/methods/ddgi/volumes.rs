//! Where probes lie: one grid over `gi_bounds`, and finer ones that scroll with the camera.

use gibench_scenes::Bounds;
use glam::{IVec3, Vec3};

use super::Settings;
use crate::gpu::{Bind, Pass};
use crate::view::Lens;
use crate::{Result, View, gpu_struct};

pub const MAX_VOLUMES: u32 = 8;

/// How far a volume's centre lies ahead of the camera, as a share of its side.
const LEAD: f32 = 0.3;

gpu_struct! {
    /// A window onto a lattice that covers the bounds. A cell's slot is its place modulo `size`, so that
    /// scrolling moves no probe in memory.
    #[derive(PartialEq)]
    pub struct Volume {
        /// Of the lattice's cell 0.
        origin: Vec3,
        spacing: f32,
        size: IVec3,
        first_slot: u32,
        first_cell: IVec3,
        /// The most that `first_cell` can be.
        travel: IVec3,
    }
}

impl Volume {
    fn holds(&self, point: Vec3) -> bool {
        let place = (point - self.origin) / self.spacing - self.first_cell.as_vec3();
        place.min_element() >= 0.0 && place.cmple((self.size - 1).as_vec3()).all()
    }
}

/// From the coarsest to the finest.
#[derive(Clone, PartialEq)]
pub struct Volumes(Vec<Volume>);

/// Probes along a volume's longest side.
pub fn side(settings: &Settings, pixels: u64) -> u32 {
    settings.probe_grid.unwrap_or(((pixels as f64).powf(0.25).round() as u32).max(6))
}

impl Volumes {
    /// Each lattice is centred on the bounds and reaches at least half a cell past them, so that a wall on the
    /// bounds has probes on both sides.
    pub fn new(bounds: Bounds, side: u32, count: u32) -> Self {
        let extent = (bounds.max - bounds.min).as_dvec3();
        let mut first_slot = 0;
        let volume = |level: u32| {
            let spacing = extent.max_element().max(1e-20) / f64::from((side - 2) << level);
            let lattice = (extent / spacing - 1e-3).ceil().as_ivec3() + 2;
            let origin = bounds.min + ((extent - (lattice - 1).as_dvec3() * spacing) / 2.0).as_vec3();
            let size = lattice.min(IVec3::splat(side as i32));
            let (first_cell, travel) = (IVec3::ZERO, lattice - size);
            let volume = Volume { origin, spacing: spacing as f32, size, first_slot, first_cell, travel };
            first_slot += size.element_product() as u32;
            volume
        };
        Self((0..count).map(volume).collect())
    }

    pub fn for_view(view: &View, settings: &Settings) -> Result<Self> {
        let nested =
            |count| Self::new(view.world.gi_bounds, side(settings, view.pixel_count() as u64), count);
        if let Some(count) = settings.probe_volumes {
            return Ok(nested(count));
        }
        let points = view.survey()?;
        let holds_half =
            |volume: &&Volume| 2 * points.iter().filter(|point| volume.holds(**point)).count() > points.len();
        let finer = nested(MAX_VOLUMES).following(&view.lens).0[1..].iter().take_while(holds_half).count();
        Ok(nested(1 + finer as u32))
    }

    pub fn following(&self, lens: &Lens) -> Self {
        let scrolled = |volume: &Volume| {
            let lead = lens.forward * LEAD * volume.size.max_element() as f32;
            let centre = (lens.position - volume.origin) / volume.spacing + lead;
            let first_cell = (centre - (volume.size - 1).as_vec3() / 2.0).round().as_ivec3();
            Volume { first_cell: first_cell.clamp(IVec3::ZERO, volume.travel), ..*volume }
        };
        Self(self.0.iter().map(scrolled).collect())
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn finest(&self) -> &Volume {
        &self.0[self.count() - 1]
    }

    pub fn probe_count(&self) -> u32 {
        self.finest().first_slot + self.finest().size.element_product() as u32
    }
}

impl Bind for Volumes {
    fn bind(&self, pass: Pass) -> Pass {
        pass.define("VOLUMES", self.count()).values("volumes", &self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SLAB: Bounds = Bounds { min: Vec3::new(-1.0, 2.0, 5.0), max: Vec3::new(9.0, 5.3, 5.0) };

    #[test]
    fn the_first_volume_has_probes_beyond_every_side() {
        let volume = *Volumes::new(SLAB, 12, 1).finest();
        assert_eq!((volume.spacing, volume.size, volume.travel), (1.0, IVec3::new(12, 6, 2), IVec3::ZERO));
        assert!(volume.holds(SLAB.min - 0.49) && volume.holds(SLAB.max + 0.49));
    }

    #[test]
    fn finer_volumes_hold_the_camera_and_stay_on_their_lattice() {
        for x in [-1.0, 4.0, 9.0] {
            let lens = Lens { position: Vec3::new(x, 3.0, 5.0), forward: Vec3::X, ..Lens::default() };
            let volume = *Volumes::new(SLAB, 12, 3).following(&lens).finest();
            assert_eq!((volume.spacing, volume.size), (0.25, IVec3::new(12, 12, 2)));
            assert!(volume.holds(lens.position) && !volume.holds(SLAB.max + Vec3::X * 0.2));
        }
    }
}
