//! A scene on the device: triangles, what rays traverse, materials and lights.

mod bvh;
mod emitters;
mod lighting;
mod materials;
mod shading;
mod sky;
mod tracer;

use std::borrow::Cow;
use std::rc::Rc;

use gibench_scenes::{Bounds, Camera, Scene};
use glam::{UVec3, Vec2, Vec3};

use crate::gpu::{Bind, Buffer, Gpu, Pass};
use crate::{Result, gpu_struct};
use emitters::Emitters;
pub use lighting::{LightState, Lighting, ShadowSettings, Shadows};
use materials::Materials;
use shading::Lobes;
pub use shading::{Bsdf, Lobe, Shading};
use sky::Sky;
use tracer::Geometry;
pub use tracer::RayTracer;

gpu_struct! {
    /// The twin of [`gibench_scenes::Vertex`].
    struct Vertex { position: Vec3, normal: Vec3, uv: Vec2, emission_uv: Vec2, color: [f32; 4] }
}

gpu_struct! {
    /// The twin of [`gibench_scenes::Triangle`].
    struct Triangle { corners: UVec3, material: u32 }
}

/// What a method's memory depends on, known without a device.
#[derive(Clone, Copy, Debug)]
pub struct SceneSize {
    /// What grids cover.
    pub gi_bounds: Bounds,
    /// The triangles' areas as seen along x, y and z, summed: the voxels that they touch, times a voxel's face.
    pub projected_area: f64,
}

impl SceneSize {
    pub fn of(scene: &Scene) -> Self {
        let gi_bounds = scene.gi_bounds.unwrap_or_else(|| scene.bounds());
        let area = |corners: [Vec3; 3]| {
            let [a, b, c] = corners.map(|corner| corner.clamp(gi_bounds.min, gi_bounds.max).as_dvec3());
            (b - a).cross(c - a).abs().element_sum() / 2.0
        };
        Self {
            gi_bounds,
            projected_area: scene.triangles.iter().map(|triangle| area(scene.corners(triangle))).sum(),
        }
    }
}

/// Clones share the device's copy.
#[derive(Clone)]
pub struct World {
    pub gpu: Gpu,
    /// The point of the scene that is zero on the device. Far from zero, floats are too coarse to trace with.
    pub origin: Vec3,
    /// What grids cover, relative to `origin`.
    pub gi_bounds: Bounds,
    /// Places to which its cameras go, relative to `origin`.
    pub viewpoints: Vec<Vec3>,
    pub(crate) lighting: Lighting,
    vertices: Buffer<Vertex>,
    triangles: Buffer<Triangle>,
    geometry: Geometry,
    materials: Rc<Materials>,
    emitters: Emitters,
    sky: Sky,
    lobes: Lobes,
}

impl World {
    /// Uploads the scene, with diffuse materials and the tracer that suits the device.
    pub fn new(gpu: &Gpu, scene: &Scene) -> Result<Self> {
        Self::with_tracer(gpu, scene, RayTracer::Auto)
    }

    pub fn with_tracer(gpu: &Gpu, scene: &Scene, tracer: RayTracer) -> Result<Self> {
        let bounds = scene.gi_bounds.unwrap_or_else(|| scene.bounds());
        let origin = Vec3::ZERO.clamp(bounds.min, bounds.max);
        let mut scene = Cow::Borrowed(scene);
        if origin != Vec3::ZERO {
            scene.to_mut().vertices.iter_mut().for_each(|vertex| vertex.position -= origin);
        }

        Ok(Self {
            gpu: gpu.clone(),
            origin,
            gi_bounds: Bounds { min: bounds.min - origin, max: bounds.max - origin },
            viewpoints: scene.cameras.iter().flat_map(Camera::stations).map(|place| place - origin).collect(),
            lighting: Lighting::new(gpu, &scene, origin)?,
            vertices: gpu.upload("vertices", bytemuck::cast_slice(&scene.vertices))?,
            triangles: gpu.upload("triangles", bytemuck::cast_slice(&scene.triangles))?,
            geometry: Geometry::new(gpu, &scene, tracer)?,
            materials: Rc::new(Materials::new(gpu, &scene)?),
            emitters: Emitters::new(gpu, &scene)?,
            sky: Sky::new(gpu, scene.sky_map.as_ref())?,
            lobes: Lobes::default(),
        })
    }

    /// The same world with other materials.
    pub fn shaded(&self, shading: Shading) -> Result<Self> {
        Ok(Self { lobes: Lobes::new(&self.gpu, shading)?, ..self.clone() })
    }

    /// The one in use, which is never `Auto`.
    pub fn tracer(&self) -> RayTracer {
        self.geometry.tracer()
    }

    /// Whether materials have specular lobes.
    pub fn is_glossy(&self) -> bool {
        self.lobes.exist()
    }

    /// Under a map there is no `sky`, so that a user's shader that knows no map cannot light the scene wrongly.
    pub(crate) fn with_uniform_sky(&self, pass: Pass) -> Pass {
        if self.has_sky_map() { pass } else { pass.value("sky", self.lighting.sky()) }
    }

    /// Whether the sky's light depends on the direction.
    pub(crate) fn has_sky_map(&self) -> bool {
        self.sky.is_map()
    }

    pub fn triangle_count(&self) -> u32 {
        self.triangles.count() as u32
    }

    /// The largest channel of any material's emission.
    pub fn brightest_emission(&self) -> f32 {
        self.materials.brightest_emission
    }
}

impl Bind for World {
    fn bind(&self, pass: Pass) -> Pass {
        self.with_uniform_sky(pass)
            .gathered("vertices", &self.vertices)
            .gathered("triangles", &self.triangles)
            .with(&self.geometry)
            .with(&*self.materials)
            .with(&self.lobes)
            .with(&self.emitters)
            .with(&self.sky)
            .with(&self.lighting)
    }
}

#[cfg(test)]
mod tests {
    use std::mem::offset_of;

    use super::*;

    #[test]
    fn the_twins_have_the_scene_layout() {
        use gibench_scenes as host;
        assert_eq!(size_of::<Vertex>(), size_of::<host::Vertex>());
        assert_eq!(offset_of!(Vertex, normal), offset_of!(host::Vertex, normal));
        assert_eq!(offset_of!(Vertex, uv), offset_of!(host::Vertex, uv));
        assert_eq!(offset_of!(Vertex, emission_uv), offset_of!(host::Vertex, emission_uv));
        assert_eq!(offset_of!(Vertex, color), offset_of!(host::Vertex, color));
        assert_eq!(size_of::<Triangle>(), size_of::<host::Triangle>());
        assert_eq!(offset_of!(Triangle, material), offset_of!(host::Triangle, material));
    }
}
