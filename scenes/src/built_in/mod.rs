//! The scenes that are known by name.

mod arena;
mod atrium;
mod cornell;
mod isosurface;
mod park;
mod shapes;
mod studies;

use std::f32::consts::TAU;

use glam::{Vec3, vec3};

use crate::{Camera, Keys, Material, Pose, Scene};

const WALK_FRAMES: u32 = 120;

pub struct BuiltIn {
    pub name: &'static str,
    pub summary: &'static str,
    pub(crate) source: Source,
}

pub(crate) enum Source {
    Procedural(fn() -> Scene),
    /// A scene file for a model whose licence does not let us include it.
    Download {
        scene_file: &'static str,
        source_url: &'static str,
    },
}

pub const BUILT_IN: &[BuiltIn] = &[
    BuiltIn {
        name: "box",
        summary: "A Cornell-like room with curved objects, a ceiling panel and a spot lamp",
        source: Source::Procedural(cornell::build),
    },
    BuiltIn {
        name: "arena",
        summary: "A sandstone cave, lit by the sun through its roof",
        source: Source::Procedural(arena::build),
    },
    BuiltIn {
        name: "park",
        summary: "A walled garden with many coloured surfaces, under sun and sky",
        source: Source::Procedural(park::build),
    },
    BuiltIn {
        name: "atrium",
        summary: "A sunlit court between two storeys of arches and curtains",
        source: Source::Procedural(atrium::build),
    },
    BuiltIn {
        name: "sphere",
        summary: "A white ball in sunlight and coloured bounces, for banding on curves",
        source: Source::Procedural(studies::ball),
    },
    BuiltIn {
        name: "partition",
        summary: "A glowing slot between two dim bays, for leaks through walls",
        source: Source::Procedural(studies::partition),
    },
    BuiltIn {
        name: "fence",
        summary: "Posts that cast the shadows of a glowing ball, for their sharpness",
        source: Source::Procedural(studies::fence),
    },
    BuiltIn {
        name: "sponza",
        summary: "Crytek Sponza under sun and sky; its model is read from --data DIR",
        source: Source::Download {
            scene_file: include_str!("sponza.toml"),
            source_url: "https://github.com/KhronosGroup/glTF-Sample-Assets/tree/main/Models/Sponza/glTF",
        },
    },
];

impl Scene {
    /// Adds a diffuse material of this linear albedo.
    fn paint(&mut self, red: f32, green: f32, blue: f32) -> u32 {
        self.add_material(Material::diffuse(vec3(red, green, blue)))
    }

    /// Adds a material with a shine, which only glossy rendering shows.
    fn glaze(&mut self, albedo: [f32; 3], roughness: f32) -> u32 {
        self.add_material(Material { roughness, ..Material::diffuse(albedo.into()) })
    }

    fn metal(&mut self, color: [f32; 3], roughness: f32) -> u32 {
        self.add_material(Material { metallic: 1.0, roughness, ..Material::diffuse(color.into()) })
    }

    /// Adds the camera `walk`. From `start`, it circles `centre` and swings out by `sideways`, facing its target.
    fn add_walk(&mut self, start: Pose, centre: Vec3, sideways: Vec3) {
        let key = |frame| {
            let (sine, cosine) = (TAU * frame as f32 / WALK_FRAMES as f32).sin_cos();
            (frame, Pose { position: centre + cosine * (start.position - centre) + sine * sideways, ..start })
        };
        self.cameras.push(Camera::following("walk", Keys::new((0..WALK_FRAMES).map(key)).looped()));
    }
}
