//! The tree, read from its records as the GPU reads it.

use glam::Vec3;

use super::Bvh;
use crate::{Material, Scene, Triangle, Vertex};

fn scene_of(triangles: impl IntoIterator<Item = [Vec3; 3]>) -> Scene {
    let mut scene = Scene { materials: vec![Material::diffuse(Vec3::ONE)], ..Scene::default() };
    for corners in triangles {
        let first = scene.vertices.len() as u32;
        scene.vertices.extend(corners.map(|corner| Vertex::new(corner, Vec3::ZERO)));
        scene.triangles.push(Triangle { vertices: [first, first + 1, first + 2], material: 0 });
    }
    scene
}

fn scattered(number: u32) -> Vec3 {
    (Vec3::new(12.9, 78.2, 37.7) * (number + 1) as f32).map(f32::sin)
}

/// Long and thin, and crossing one another.
fn needles(count: u32) -> impl Iterator<Item = [Vec3; 3]> {
    (0..count)
        .map(|n| [scattered(3 * n), scattered(3 * n + 1), scattered(3 * n + 1) + 0.02 * scattered(3 * n + 2)])
}

/// The index and corners of each triangle in the leaves whose boxes, all the way down, hold a point.
fn triangles_at(bvh: &Bvh, node: usize, point: Vec3) -> Vec<(u32, [Vec3; 3])> {
    let position = |[x, y, z, _]: [u32; 4]| Vec3::from([x, y, z].map(f32::from_bits));
    let [first, spans @ ..] = bvh.records[node];
    let offset = point.as_dvec3() - position(first).as_dvec3();
    let holds = |slot: &usize| {
        (0..3).all(|axis| {
            let [middle, radius] =
                [0, 16].map(|shift| f64::from(f32::from_bits(spans[axis][*slot] << shift)));
            (offset[axis] - middle).abs() <= radius
        })
    };
    let contents = |slot: usize| {
        let child = (first[3] & 0x0FFF_FFFF) as usize + slot;
        if first[3] << slot >> 31 == 0 {
            return triangles_at(bvh, child, point);
        }
        let leaf = bvh.records[child];
        let corners = |places: u32| [0, 2, 4].map(|shift| position(leaf[(places >> shift & 3) as usize]));
        vec![(leaf[0][3] << 1 >> 1, corners(leaf[1][3])), (leaf[3][3] << 1 >> 1, corners(leaf[1][3] >> 8))]
    };
    (0..4).filter(holds).flat_map(contents).collect()
}

fn assert_holds_every_triangle(scene: &Scene, step: usize) -> Bvh {
    let bvh = Bvh::build(scene);
    for (index, triangle) in (0..).zip(&scene.triangles).step_by(step) {
        let corners @ [a, b, c] = scene.corners(triangle);
        if (b - a).cross(c - a) != Vec3::ZERO {
            let along_edges =
                [0.1, 0.37, 0.5, 0.83].map(|share| [a.lerp(b, share), b.lerp(c, share), c.lerp(a, share)]);
            for &point in [&corners, along_edges.as_flattened(), &[(a + b + c) / 3.0]].concat().iter() {
                assert!(triangles_at(&bvh, 0, point).contains(&(index, corners)), "{index} at {point}");
            }
        }
    }
    bvh
}

#[test]
fn every_point_of_a_triangle_leads_to_it_with_its_corners_in_order() {
    assert_holds_every_triangle(&crate::load("box", None).unwrap().scene, 1);
    assert_holds_every_triangle(&crate::load("atrium", None).unwrap().scene, 97);
    assert_holds_every_triangle(&scene_of(needles(1)), 1);
    let nested = (-200..200).map(|step| Vec3::AXES.map(|corner| corner * 1.09f32.powi(step)));
    assert_holds_every_triangle(&scene_of(nested), 1);
    for (scale, shift) in [(1.0, 0.0), (1e-6, 0.0), (1e7, 0.0), (1.0, 3000.0)] {
        let moved = needles(300).map(|corners| corners.map(|corner| corner * scale + shift));
        assert_holds_every_triangle(&scene_of(moved), 1);
    }
}

#[test]
fn the_halves_of_a_quad_share_a_leaf() {
    let [a, b, c, d] = [Vec3::ZERO, Vec3::X, Vec3::ONE, Vec3::Y];
    for second in [[a, c, d], [c, d, a], [d, a, c]] {
        assert_eq!(assert_holds_every_triangle(&scene_of([[a, b, c], second]), 1).records.len(), 2);
    }
}

#[test]
fn long_triangles_among_small_ones_are_cut_but_not_without_end() {
    let specks = (0..1000).map(|n| Vec3::AXES.map(|axis| scattered(7 * n) + 0.01 * axis));
    let scene = scene_of(needles(300).chain(specks));
    assert_holds_every_triangle(&scene, 1);
    let leaves = super::binary::build(&super::pairs::pair_up(&scene)).primitive_indices.len();
    assert!((1600..=2600).contains(&leaves), "{leaves}");
}

#[test]
fn a_heap_of_equal_triangles_needs_no_deep_stack() {
    let heap = assert_holds_every_triangle(&scene_of([Vec3::AXES; 4096]), 1000);
    assert_eq!(heap.stack_size, 3 * 4096u32.ilog(4));
}

#[test]
fn a_fan_of_thin_triangles_needs_no_deep_stack() {
    let rim = |step: u32| {
        let (sine, cosine) = (step as f32 / 5000.0 * std::f32::consts::TAU).sin_cos();
        Vec3::new(cosine, 0.5 * sine, sine)
    };
    let fan = scene_of((0..5000).map(|step| [Vec3::ZERO, rim(step), rim(step + 1)]));
    let stack_size = assert_holds_every_triangle(&fan, 1000).stack_size;
    assert!(stack_size < 64, "{stack_size}");
}

#[test]
fn only_tangled_scenes_get_fewer_searches_for_better_places() {
    let share = |scene: &Scene| {
        super::reinsert::affordable_share(&super::binary::from_the_top(&super::pairs::pair_up(scene)))
    };
    assert_eq!(share(&crate::load("atrium", None).unwrap().scene), 1.0);
    let heap = |count| {
        let jittered = |n: u32| [0, 1, 2].map(|k| Vec3::AXES[k as usize] + 1e-3 * scattered(3 * n + k));
        scene_of((0..count).map(jittered))
    };
    // Each search takes twice as long in the larger heap, so their number must stay the same.
    let (small, large) = (share(&heap(2000)), share(&heap(4000)));
    assert!(small < 1.0 && (large / small - 0.5).abs() < 0.1, "{small} {large}");
}

#[test]
fn triangles_without_area_are_left_out() {
    let bvh = Bvh::build(&scene_of([[Vec3::ZERO, Vec3::X, Vec3::X]]));
    assert!(bvh.records.len() == 1 && triangles_at(&bvh, 0, Vec3::ZERO).is_empty());
}
