//! Triangles of one material in their own space, and how they enter a scene.

use glam::{DAffine3, DMat3, Quat, Vec3, Vec4};

use crate::{Material, Scene, Triangle, Vertex, VertexDetail};

#[derive(Clone, Debug, Default)]
pub struct Mesh {
    pub vertices: Vec<Vertex>,
    /// One for each vertex, or none.
    pub details: Vec<VertexDetail>,
    /// Counter-clockwise when seen from the front.
    pub faces: Vec<[u32; 3]>,
}

impl Mesh {
    /// The front stays the front, even under a mirroring transform.
    pub fn transformed(&self, transform: DAffine3) -> Mesh {
        let DMat3 { x_axis: x, y_axis: y, z_axis: z } = transform.matrix3;
        let mirrored = transform.matrix3.determinant() < 0.0;
        // The inverse transpose up to a positive factor. This form also exists when one axis is flattened.
        let normal_matrix =
            DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y)) * if mirrored { -1.0 } else { 1.0 };
        let vertices = self.vertices.iter().map(|vertex| Vertex {
            position: transform.transform_point3(vertex.position.as_dvec3()).as_vec3(),
            normal: (normal_matrix * vertex.normal.as_dvec3()).normalize_or_zero().as_vec3(),
            ..*vertex
        });
        let details = self.details.iter().map(|detail| {
            let tangent = Vec4::from(detail.tangent);
            let handedness = if mirrored { -tangent.w } else { tangent.w };
            let along = (transform.matrix3 * tangent.truncate().as_dvec3()).try_normalize();
            VertexDetail {
                tangent: along.map_or(Vec4::ZERO, |along| along.as_vec3().extend(handedness)).into(),
                ..*detail
            }
        });
        let faces = self.faces.iter().map(|&[a, b, c]| if mirrored { [a, c, b] } else { [a, b, c] });
        Mesh { vertices: vertices.collect(), details: details.collect(), faces: faces.collect() }
    }

    pub fn at(&self, x: f32, y: f32, z: f32) -> Mesh {
        self.transformed(DAffine3::from_translation(Vec3::new(x, y, z).as_dvec3()))
    }

    pub fn scaled(&self, x: f32, y: f32, z: f32) -> Mesh {
        self.transformed(DAffine3::from_scale(Vec3::new(x, y, z).as_dvec3()))
    }

    pub fn turned(&self, axis: Vec3, degrees: f32) -> Mesh {
        self.transformed(DAffine3::from_quat(Quat::from_axis_angle(axis, degrees.to_radians()).as_dquat()))
    }
}

/// Points to a triangle's front, and is twice as long as its area.
pub fn area_vector([a, b, c]: &[Vec3; 3]) -> Vec3 {
    (b - a).cross(c - a)
}

impl Scene {
    pub(crate) fn add(&mut self, mesh: Mesh, material: u32) {
        let first = self.vertices.len() as u32;
        self.vertices.extend(mesh.vertices);
        if !(self.details.is_empty() && mesh.details.is_empty()) {
            self.details.resize(self.vertices.len() - mesh.details.len(), VertexDetail::default());
            self.details.extend(mesh.details);
        }
        let triangle = |face: [u32; 3]| Triangle { vertices: face.map(|index| first + index), material };
        self.triangles.extend(mesh.faces.into_iter().map(triangle));
    }

    pub(crate) fn add_material(&mut self, material: Material) -> u32 {
        self.materials.push(material);
        self.materials.len() as u32 - 1
    }
}
