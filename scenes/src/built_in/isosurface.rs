//! The surface where a field crosses zero, by naive surface nets (Gibson 1998, without the relaxation).

use glam::{UVec3, Vec3};
use rayon::prelude::*;

use crate::mesh::{Mesh, area_vector};
use crate::{Bounds, Vertex};

/// `field` is positive in the air. The result is closed if all sides of `bounds` are in the air.
pub fn isosurface(field: impl Fn(Vec3) -> f32 + Sync, bounds: Bounds, spacing: f32) -> Mesh {
    let size = ((bounds.max - bounds.min) / spacing).ceil().as_uvec3() + 1;
    let strides = [1, size.x, size.x * size.y].map(|stride| stride as usize);
    let coordinates = |index: usize| UVec3::from(strides.map(|stride| (index / stride) as u32)) % size;
    let position = |index: usize| bounds.min + spacing * coordinates(index).as_vec3();
    let values: Vec<f32> =
        (0..size.element_product() as usize).into_par_iter().map(|at| field(position(at))).collect();

    // Each grid edge that crosses the surface gives a quad through the four cells around it. A cell's vertex
    // is the mean of the crossings on its edges.
    let mut mesh = Mesh::default();
    let mut cell_vertices = vec![None; values.len()];
    let mut crossing_counts = Vec::new();
    let mut quads = Vec::new();
    for axis in 0..3 {
        let [along, u, v] = [0, 1, 2].map(|turn| strides[(axis + turn) % 3]);
        for (index, (&here, &next)) in values.iter().zip(&values[along..]).enumerate() {
            if (here < 0.0) == (next < 0.0) {
                continue;
            }
            let crossing = position(index).lerp(position(index + along), here / (here - next));
            let [a, b, c, d] = [index, index - u, index - u - v, index - v].map(|cell| {
                let vertex = *cell_vertices[cell].get_or_insert_with(|| {
                    mesh.vertices.push(Vertex::new(Vec3::ZERO, Vec3::ZERO));
                    crossing_counts.push(0.0);
                    mesh.vertices.len() as u32 - 1
                });
                mesh.vertices[vertex as usize].position += crossing;
                crossing_counts[vertex as usize] += 1.0;
                vertex
            });
            quads.push(if here < 0.0 { [a, b, c, d] } else { [d, c, b, a] });
        }
    }
    for (vertex, count) in mesh.vertices.iter_mut().zip(crossing_counts) {
        vertex.position /= count;
    }
    for [a, b, c, d] in quads {
        let length = |from: u32, to: u32| {
            mesh.vertices[from as usize].position.distance(mesh.vertices[to as usize].position)
        };
        // The shorter diagonal folds a quad less.
        mesh.faces.extend(if length(a, c) < length(b, d) {
            [[a, b, c], [a, c, d]]
        } else {
            [[a, b, d], [b, c, d]]
        });
    }
    add_normals(&mut mesh);
    mesh
}

fn add_normals(mesh: &mut Mesh) {
    for face in &mesh.faces {
        let normal = area_vector(&face.map(|index| mesh.vertices[index as usize].position));
        face.iter().for_each(|&index| mesh.vertices[index as usize].normal += normal);
    }
    for vertex in &mut mesh.vertices {
        vertex.normal = vertex.normal.normalize_or_zero();
    }
}
