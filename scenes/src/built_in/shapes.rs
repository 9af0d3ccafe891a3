//! Closed solids for the built-in scenes. Each is a skin over a list of rings.

use std::collections::HashMap;
use std::f32::consts::{PI, TAU};

use glam::{Vec3, vec3};

use crate::Vertex;
use crate::mesh::{Mesh, area_vector};

/// Faces that meet at a cosine below this keep a sharp edge.
const CREASE_COSINE: f32 = 0.76;

/// `count + 1` even steps from 0 to 1.
pub fn steps(count: usize) -> impl DoubleEndedIterator<Item = f32> + Clone {
    (0..=count).map(move |step| step as f32 / count as f32)
}

/// The sine and cosine of `count` even steps around a circle.
pub fn circle(count: usize) -> impl Iterator<Item = (f32, f32)> {
    steps(count).take(count).map(|turn| (turn * TAU).sin_cos())
}

/// A solid through rings of equally many points. Unless the last ring repeats the first, each end is closed
/// by joining the ring's first point to its last, its second to its last but one, and so on.
pub fn loft(rings: &[Vec<Vec3>]) -> Mesh {
    let (first, last, size) = (&rings[0], &rings[rings.len() - 1], rings[0].len());
    let mut quads = Vec::new();
    for [near, far] in rings.array_windows() {
        quads.extend((0..size).map(|i| [near[i], near[(i + 1) % size], far[(i + 1) % size], far[i]]));
    }
    if first != last {
        for i in 0..(size - 1) / 2 {
            let across = size - 1 - i;
            quads.push([first[across], first[across - 1], first[i + 1], first[i]]);
            quads.push([last[i], last[i + 1], last[across - 1], last[across]]);
        }
    }
    let halves = quads.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]);
    let mut triangles: Vec<_> = halves.filter(|corners| area_vector(corners) != Vec3::ZERO).collect();
    // A negative volume means that the rings ran the other way round, and the faces look inwards.
    if triangles.iter().map(|corners| area_vector(corners).dot(corners[0] - first[0])).sum::<f32>() < 0.0 {
        triangles.iter_mut().for_each(|corners| corners.reverse());
    }
    smoothed(&triangles)
}

/// Gives each corner the mean normal of the faces around it, except those beyond a crease.
fn smoothed(triangles: &[[Vec3; 3]]) -> Mesh {
    // Adding zero turns -0 into +0.
    let key = |vector: Vec3| (vector + 0.0).to_array().map(f32::to_bits);
    let mut around: HashMap<_, Vec<(Vec3, f32)>> = HashMap::new();
    for &[a, b, c] in triangles {
        for [corner, next, previous] in [[a, b, c], [b, c, a], [c, a, b]] {
            let angle = (next - corner).angle_between(previous - corner);
            around.entry(key(corner)).or_default().push((area_vector(&[a, b, c]).normalize(), angle));
        }
    }
    let mut mesh = Mesh::default();
    let mut indices = HashMap::new();
    for corners in triangles {
        let own = area_vector(corners).normalize();
        let face = corners.map(|corner| {
            let smooth = around[&key(corner)].iter().filter(|(normal, _)| normal.dot(own) > CREASE_COSINE);
            let normal = smooth.map(|&(normal, angle)| normal * angle).sum::<Vec3>().normalize_or(own);
            *indices.entry((key(corner), key(normal))).or_insert_with(|| {
                mesh.vertices.push(Vertex::new(corner, normal));
                mesh.vertices.len() as u32 - 1
            })
        });
        mesh.faces.push(face);
    }
    mesh
}

/// An outline in x and y, drawn out along z.
fn prism(outline: &[[f32; 2]], z: [f32; 2]) -> Mesh {
    loft(&z.map(|z| outline.iter().map(|&[x, y]| vec3(x, y, z)).collect()))
}

/// A box with the given range along each axis.
pub fn block(x: [f32; 2], y: [f32; 2], z: [f32; 2]) -> Mesh {
    prism(&[[x[0], y[0]], [x[1], y[0]], [x[1], y[1]], [x[0], y[1]]], z)
}

/// A profile of radius and height, turned around the y axis.
pub fn lathe(profile: &[[f32; 2]], sides: usize) -> Mesh {
    let ring =
        |&[radius, y]: &[f32; 2]| circle(sides).map(|(x, z)| vec3(radius * x, y, radius * z)).collect();
    loft(&profile.iter().map(ring).collect::<Vec<_>>())
}

pub fn sphere(radius: f32, sides: usize) -> Mesh {
    let point = |t: f32| [radius * (t * PI).sin().max(0.0), radius * (t * PI).cos()];
    lathe(&steps(sides / 2).map(point).collect::<Vec<_>>(), sides)
}

/// A round tube along a closed curve of the angle from 0 to 2π. The curve must never run along z.
pub fn tube(curve: impl Fn(f32) -> Vec3, radius: f32, segments: usize, sides: usize) -> Mesh {
    let ring = |t: f32| {
        let angle = t.fract() * TAU;
        let along = (curve(angle + 0.01) - curve(angle - 0.01)).normalize();
        let side = along.cross(Vec3::Z).normalize();
        circle(sides).map(|(x, y)| curve(angle) + radius * (x * side + y * along.cross(side))).collect()
    };
    loft(&steps(segments).map(ring).collect::<Vec<_>>())
}

/// A round-bellied jar of unit height that stands on y = 0.
pub fn vase(sides: usize) -> Mesh {
    let wall = |t: f32| [0.2 + 0.115 * (t * 6.4 - 0.55).sin() - 0.02 * t, t];
    let mouth = [[0.1, 1.0], [0.05, 0.88]];
    lathe(&steps(14).map(wall).chain(mouth).collect::<Vec<_>>(), sides)
}

/// The wall above a round arch of this radius, which springs from y = 0. It is centred in x and z.
pub fn arch(radius: f32, half_width: f32, height: f32, thickness: f32) -> Mesh {
    let section = |x: f32, y: f32| {
        [(y, -0.5), (height, -0.5), (height, 0.5), (y, 0.5)].map(|(y, z)| vec3(x, y, z * thickness)).to_vec()
    };
    let curve = steps(20).map(|t| section(-radius * (t * PI).cos(), radius * (t * PI).sin().max(0.0)));
    loft(&[vec![section(-half_width, 0.0)], curve.collect(), vec![section(half_width, 0.0)]].concat())
}
