//! A scene as the renderers see it: world-space triangles, materials, lights and cameras.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use crate::mesh::area_vector;
use crate::{Keys, LightMotion, Pose, SkyMap};

/// Every index is in range, every number is finite, and there is at least one triangle and one camera.
/// Some triangles may have no area, as in most real models.
#[derive(Clone, Debug, Default)]
pub struct Scene {
    pub vertices: Vec<Vertex>,
    /// One for each vertex if any material has a normal or metallic-roughness texture, and else none.
    pub details: Vec<VertexDetail>,
    pub triangles: Vec<Triangle>,
    pub materials: Vec<Material>,
    pub textures: Vec<Texture>,
    /// As they are at frame 0.
    pub lights: Vec<Light>,
    pub light_motion: LightMotion,
    /// The first is the default.
    pub cameras: Vec<Camera>,
    /// Radiance from every direction, or the mean of a map without its suns.
    pub sky: Vec3,
    /// See [`Scene::set_sky_map`].
    pub sky_map: Option<SkyMap>,
    /// What grids cover, if not the whole scene.
    pub gi_bounds: Option<Bounds>,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct Vertex {
    pub position: Vec3,
    /// A unit vector, or zero where the triangle's own normal applies.
    pub normal: Vec3,
    /// Into the base colour texture, with any texture transform applied.
    pub uv: [f32; 2],
    /// Into the emission texture, likewise.
    pub emission_uv: [f32; 2],
    /// Linear RGBA that multiplies the base colour.
    pub color: [f32; 4],
}

impl Vertex {
    /// A white vertex without texture coordinates.
    pub fn new(position: Vec3, normal: Vec3) -> Self {
        Self { position, normal, uv: [0.0; 2], emission_uv: [0.0; 2], color: [1.0; 4] }
    }
}

/// What normal maps and metallic-roughness textures need of a vertex.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub struct VertexDetail {
    /// A unit vector and glTF's handedness, 1 or -1. All zero if the file has no tangents.
    pub tangent: [f32; 4],
    /// Into the normal texture, with any texture transform applied.
    pub normal_uv: [f32; 2],
    /// Into the metallic-roughness texture, likewise.
    pub metallic_roughness_uv: [f32; 2],
}

#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct Triangle {
    /// Counter-clockwise when seen from the front.
    pub vertices: [u32; 3],
    pub material: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Material {
    /// Linear RGBA.
    pub base_color: [f32; 4],
    pub base_color_texture: Option<u32>,
    /// Radiance.
    pub emission: Vec3,
    pub emission_texture: Option<u32>,
    /// The surface is absent where its alpha is below this.
    pub alpha_cutoff: Option<f32>,
    /// Whether the back emits too. Both sides always reflect.
    pub double_sided: bool,
    /// From 0 to 1.
    pub metallic: f32,
    /// From 0 to 1. GGX's alpha is its square.
    pub roughness: f32,
    /// Linear data: green multiplies `roughness`, and blue `metallic`.
    pub metallic_roughness_texture: Option<u32>,
    /// Linear data: a normal in tangent space, from 0..1 for -1..1.
    pub normal_texture: Option<u32>,
    /// Multiplies the x and y of that normal.
    pub normal_scale: f32,
}

impl Material {
    /// An opaque material of one colour that emits nothing.
    pub fn diffuse(albedo: Vec3) -> Self {
        Self {
            base_color: albedo.extend(1.0).to_array(),
            base_color_texture: None,
            emission: Vec3::ZERO,
            emission_texture: None,
            alpha_cutoff: None,
            double_sided: false,
            metallic: 0.0,
            roughness: 1.0,
            metallic_roughness_texture: None,
            normal_texture: None,
            normal_scale: 1.0,
        }
    }
}

/// sRGB colour and linear alpha, unless the material says otherwise. Row by row, with v = 0 in the first row.
#[derive(Clone, Debug, PartialEq)]
pub struct Texture {
    pub width: u32,
    pub height: u32,
    pub texels: Vec<[u8; 4]>,
    /// Along u and v.
    pub wrap: [Wrap; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wrap {
    Repeat,
    Clamp,
    Mirror,
}

/// A light without area. Each `direction` is the unit vector along which the light travels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Light {
    Sun {
        direction: Vec3,
        irradiance: Vec3,
    },
    Point {
        position: Vec3,
        intensity: Vec3,
    },
    /// The cone's half angles are in radians, and the falloff between them is glTF's.
    Spot {
        position: Vec3,
        direction: Vec3,
        intensity: Vec3,
        inner_angle: f32,
        outer_angle: f32,
    },
}

impl Light {
    /// Its irradiance or intensity.
    pub(crate) fn strength_mut(&mut self) -> &mut Vec3 {
        let (Self::Sun { irradiance: strength, .. }
        | Self::Point { intensity: strength, .. }
        | Self::Spot { intensity: strength, .. }) = self;
        strength
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Camera {
    /// Unique within the scene.
    pub name: String,
    pub position: Vec3,
    /// A unit vector.
    pub forward: Vec3,
    /// A unit vector, perpendicular to `forward`.
    pub up: Vec3,
    pub projection: Projection,
    /// No keys, for a still camera. See [`Camera::following`].
    pub path: Keys<Pose>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Projection {
    Perspective { fov_y_degrees: f32 },
    Orthographic { half_height: f32 },
}

impl Camera {
    /// A perspective camera with +Y up, or -Z up if it looks straight along Y.
    pub fn looking_at(name: &str, position: Vec3, target: Vec3, fov_y_degrees: f32) -> Self {
        let forward = (target - position).normalize();
        let up = Vec3::Y.reject_from_normalized(forward).try_normalize().unwrap_or(Vec3::NEG_Z);
        let projection = Projection::Perspective { fov_y_degrees };
        Self { name: name.to_owned(), position, forward, up, projection, path: Keys::default() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub min: Vec3,
    pub max: Vec3,
}

impl Scene {
    pub fn corners(&self, triangle: &Triangle) -> [Vec3; 3] {
        triangle.vertices.map(|index| self.vertices[index as usize].position)
    }

    pub fn has_area(&self, triangle: &Triangle) -> bool {
        area_vector(&self.corners(triangle)) != Vec3::ZERO
    }

    /// The box around all triangles.
    pub fn bounds(&self) -> Bounds {
        let empty = Bounds { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY };
        let corners = self.triangles.iter().flat_map(|triangle| self.corners(triangle));
        corners
            .fold(empty, |bounds, corner| Bounds { min: bounds.min.min(corner), max: bounds.max.max(corner) })
    }
}
