//! Radiosity's parameters and presets.

use crate::parameter::{Parameter, Parameters, Preset, PresetValue, Values};
use crate::spmv::{MAX_SAMPLES, Storage};
use crate::voxels::{MAX_VOXELS, Neighbours, NormalEncoding, SdfStep, Traversal, Voxelizer};
use crate::{choices, parameters, specular};

choices! {
    pub enum Capacity { Exact = "exact", PowerOfTwo = "power_of_two" }
}

choices! {
    pub enum Volumes { Freed = "freed", Kept = "kept" }
}

parameters! {
    pub struct BuildSettings {
        /// N: voxels along the longest side of the scene.
        voxels: u32 = 128, 2..=MAX_VOXELS;
        /// R: rays from each solid voxel, which bounds the entries of its row.
        rays: u32 = 256, 1..=MAX_SAMPLES;
        /// Which voxels a triangle fills: all that it touches, or one for each column whose centre it covers.
        voxelizer: Voxelizer = Voxelizer::Conservative;
        /// How a voxel's normal is stored in its one byte.
        normals: NormalEncoding = NormalEncoding::Octahedral;
        /// How rays cross the volume: over empty cubes, with DDA's hits; voxel by voxel; or by a distance field.
        traversal: Traversal = Traversal::Octants;
        /// With `sdf`: step by the field less a voxel's diagonal and finish by DDA, or by the field as it is.
        sdf_step: SdfStep = SdfStep::Safe;
        /// With `sdf`: the neighbours that each round of jump flooding looks at.
        jfa_neighbours: Neighbours = Neighbours::All;
        /// The matrix's layout and product: sorted and merged, or the article's fixed rows.
        storage: Storage = Storage::Packed;
        /// The solid voxels that memory is reserved for. Spare room costs `gi_bytes` and is never read.
        capacity: Capacity = Capacity::Exact;
        /// `kept` holds the build's dense volumes when no frame needs them, and clears the radiance volume in each frame.
        volumes: Volumes = Volumes::Freed;
    }
}

parameters! {
    pub struct DiffuseSettings {
        /// λ: scales each Jacobi step. Below 1 it only removes light.
        lambda: f64 = 1.0, 0.0..=1.0;
        /// Whether a pixel divides its sample by the solid share of it. If not, empty voxels darken it.
        premultiplied_alpha: bool = true;
        /// The radius, in voxels, of a blur over the radiance volume.
        blur: u32 = 0, 0..=4;
        /// Whether direct light is left out of the radiance volume. If not, pixels get it twice.
        subtract_direct: bool = true;
    }
}

pub struct FrameSettings {
    pub diffuse: DiffuseSettings,
    pub specular: specular::Settings,
}

impl Parameters for FrameSettings {
    fn list() -> Vec<Parameter> {
        [DiffuseSettings::list(), specular::Settings::list()].concat()
    }

    fn read(values: &Values) -> Self {
        Self { diffuse: Parameters::read(values), specular: Parameters::read(values) }
    }
}

pub fn published() -> Preset {
    let values = vec![
        PresetValue::new("voxelizer", Voxelizer::Sampled, "article"),
        PresetValue::new("normals", NormalEncoding::Octahedral, "article"),
        PresetValue::new("traversal", Traversal::Sdf, "article"),
        PresetValue::new("sdf_step", SdfStep::Raw, "article"),
        PresetValue::new("jfa_neighbours", Neighbours::Faces, "article"),
        PresetValue::new("storage", Storage::Rows, "article"),
        PresetValue::new("capacity", Capacity::PowerOfTwo, "article"),
        PresetValue::new("volumes", Volumes::Kept, "article"),
        PresetValue::new("lambda", 0.8, "our choice: the middle of the article's range"),
        PresetValue::new("direct_in_reflections", false, "article"),
    ];
    Preset { name: "published", values }
}
