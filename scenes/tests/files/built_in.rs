//! What the methods may assume of the procedural scenes.

use std::collections::HashMap;

use gibench_scenes::{Projection, Scene, load};
use glam::Vec3;

use crate::bad_gltf::assert_sound;

const PROCEDURAL: [(&str, usize); 4] =
    [("box", 8_000), ("arena", 100_000), ("park", 100_000), ("atrium", 100_000)];

fn scenes() -> impl Iterator<Item = (&'static str, Scene)> {
    PROCEDURAL.into_iter().map(|(name, _)| (name, load(name, None).unwrap().scene))
}

#[test]
fn they_are_small_repeatable_and_absorb_light() {
    for (name, triangle_budget) in PROCEDURAL {
        let loaded = load(name, None).unwrap();
        let scene = &loaded.scene;
        assert_sound(scene);
        assert_eq!(loaded.hash, load(name, None).unwrap().hash, "{name}");
        assert!(loaded.warnings.is_empty() && loaded.inputs.is_empty(), "{name}");
        assert!(scene.triangles.len() <= triangle_budget, "{name}: {}", scene.triangles.len());
        assert!(
            scene.materials.iter().all(|material| material.base_color[..3].iter().all(|&x| x <= 0.8)),
            "{name}"
        );
        assert!(scene.vertices.iter().all(|vertex| vertex.color.iter().all(|&x| x <= 1.0)), "{name}");
    }
}

#[test]
fn their_solids_are_closed() {
    for (name, scene) in scenes() {
        let key = |corner: Vec3| (corner + 0.0).to_array().map(f32::to_bits);
        let mut balance = HashMap::new();
        for triangle in &scene.triangles {
            let [a, b, c] = scene.corners(triangle).map(key);
            for (from, to) in [(a, b), (b, c), (c, a)] {
                *balance.entry((from.min(to), from.max(to))).or_insert(0) += from.cmp(&to) as i32;
            }
        }
        assert_eq!(balance.values().filter(|&&sum| sum != 0).count(), 0, "{name} has open edges");
    }
}

#[test]
fn their_cameras_see_front_faces_over_a_range_of_depths() {
    for (name, scene) in scenes() {
        let camera = &scene.cameras[0];
        let Projection::Perspective { fov_y_degrees } = camera.projection else { panic!("{name}") };
        let step = (0.5 * fov_y_degrees).to_radians().tan() / 3.1;
        let directions = (-5..=5).flat_map(|x| (-3..=3).map(move |y| (x as f32, y as f32)));
        let mut depths = Vec::new();
        for (x, y) in directions {
            let direction = camera.forward + step * (x * camera.forward.cross(camera.up) + y * camera.up);
            if let Some((depth, is_front)) = nearest_hit(&scene, camera.position, direction) {
                assert!(is_front, "{name} shows a back face at ({x}, {y})");
                depths.push(depth);
            }
        }
        depths.sort_by(f32::total_cmp);
        assert!(depths.len() > 50 && depths[depths.len() - 1] > 1.7 * depths[0], "{name}: {depths:?}");
    }
}

#[test]
fn their_walks_are_smooth_loops_through_open_air() {
    for (name, scene) in scenes() {
        let walk = &scene.cameras[1];
        assert!(walk.name == "walk" && walk.moves() && !scene.cameras[0].moves(), "{name}");
        assert_eq!(walk.at(120), walk.at(0), "{name}");
        // It starts where the default camera stands, so it could only enter a solid by crossing a surface.
        assert!(walk.position.abs_diff_eq(scene.cameras[0].position, 1e-5), "{name}");
        let step = |frame| walk.at(frame + 1).position - walk.at(frame).position;
        for frame in 0..120 {
            let steps_to_surface = nearest_hit(&scene, walk.at(frame).position, step(frame));
            assert!(steps_to_surface.is_none_or(|(steps, _)| steps > 3.0), "{name} at frame {frame}");
            assert!(
                step(frame).distance(step(frame + 1)) < 0.15 * step(frame).length(),
                "{name} jerks at {frame}"
            );
        }
    }
}

/// Möller and Trumbore's test against every triangle.
fn nearest_hit(scene: &Scene, origin: Vec3, direction: Vec3) -> Option<(f32, bool)> {
    let hits = scene.triangles.iter().filter_map(|triangle| {
        let [a, b, c] = scene.corners(triangle);
        let (p, q) = (direction.cross(c - a), (origin - a).cross(b - a));
        let determinant = p.dot(b - a);
        let [u, v, distance] = [p.dot(origin - a), q.dot(direction), q.dot(c - a)].map(|x| x / determinant);
        (u >= 0.0 && v >= 0.0 && u + v <= 1.0 && distance > 0.0).then_some((distance, determinant > 0.0))
    });
    hits.min_by(|a, b| a.0.total_cmp(&b.0))
}
