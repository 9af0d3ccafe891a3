//! `box`: a room after the Cornell box, widened to fill a 16:9 picture, with curved objects.

use glam::{Vec3, vec3};

use super::shapes::{block, lathe, sphere, tube, vase};
use crate::{Light, Material, Pose, Scene};

const HALF_WIDTH: f32 = 1.7;
const HEIGHT: f32 = 2.2;
/// The front is open, and the camera looks in through it.
const DEPTH: [f32; 2] = [-1.6, 2.0];
const WALL: f32 = 0.12;

pub fn build() -> Scene {
    let mut scene = Scene::default();
    add_room(&mut scene);
    add_objects(&mut scene);
    // The panel lights the room through `gi` alone. This lamp adds hard shadows and a bright patch.
    let position = vec3(1.3, 1.9, 1.3);
    scene.lights.push(Light::Spot {
        position,
        direction: (vec3(-0.6, 0.5, -0.5) - position).normalize(),
        intensity: vec3(26.0, 21.0, 14.0),
        inner_angle: 19f32.to_radians(),
        outer_angle: 26f32.to_radians(),
    });
    let pose = Pose { position: vec3(0.0, 1.3, 3.0), target: vec3(0.0, 1.0, 0.0), fov_y_degrees: 44.0 };
    scene.cameras.push(pose.camera("front"));
    scene.add_walk(pose, vec3(0.0, 1.25, 2.4), vec3(0.55, 0.0, 0.0));
    scene
}

fn add_room(scene: &mut Scene) {
    let white = scene.paint(0.73, 0.72, 0.69);
    let polished = scene.glaze([0.73, 0.72, 0.69], 0.15);
    let red = scene.paint(0.65, 0.06, 0.05);
    let green = scene.paint(0.1, 0.48, 0.16);
    let outer_width = [-HALF_WIDTH - WALL, HALF_WIDTH + WALL];
    let outer_depth = [DEPTH[0] - WALL, DEPTH[1]];
    scene.add(block(outer_width, [-WALL, 0.0], outer_depth), polished);
    scene.add(block(outer_width, [HEIGHT, HEIGHT + WALL], outer_depth), white);
    scene.add(block(outer_width, [0.0, HEIGHT], [outer_depth[0], DEPTH[0]]), white);
    scene.add(block([outer_width[0], -HALF_WIDTH], [0.0, HEIGHT], DEPTH), red);
    scene.add(block([HALF_WIDTH, outer_width[1]], [0.0, HEIGHT], DEPTH), green);

    // Only the underside emits: light from the edges would graze the ceiling as a thin, noisy halo.
    let glow = Material { emission: vec3(4.2, 4.2, 4.3), ..Material::diffuse(Vec3::ZERO) };
    let glow = scene.add_material(glow);
    let first = scene.triangles.len();
    scene.add(block([-0.7, 0.7], [HEIGHT - 0.07, HEIGHT], [-0.8, 0.6]), white);
    for triangle in &mut scene.triangles[first..] {
        if scene.vertices[triangle.vertices[0] as usize].normal.y < -0.5 {
            triangle.material = glow;
        }
    }
}

fn add_objects(scene: &mut Scene) {
    let white = scene.paint(0.76, 0.76, 0.76);
    let gold = scene.metal([0.8, 0.5, 0.08], 0.25);
    let blue = scene.glaze([0.08, 0.24, 0.68], 0.12);
    let steel = scene.metal([0.76, 0.76, 0.76], 0.2);

    let tall = block([-0.32, 0.32], [0.0, 1.35], [-0.32, 0.32]);
    scene.add(tall.turned(Vec3::Y, 22.0).at(-0.8, 0.0, -0.85), white);
    scene.add(sphere(0.3, 36).at(-0.62, 0.3, 0.15), steel);

    let trefoil = |angle: f32| {
        let radius = 0.26 + 0.11 * (3.0 * angle).cos();
        vec3(radius * (2.0 * angle).sin(), radius * (2.0 * angle).cos(), 0.13 * (3.0 * angle).sin())
    };
    scene.add(lathe(&[[0.42, 0.0], [0.42, 0.45]], 40).at(0.3, 0.0, -0.7), white);
    scene.add(tube(trefoil, 0.085, 96, 12).turned(Vec3::Y, -12.0).at(0.3, 0.8, -0.7), gold);

    scene.add(vase(28).scaled(0.85, 0.8, 0.85).at(1.15, 0.0, -0.15), blue);
    scene.add(sphere(0.13, 24).at(0.45, 0.13, 0.35), white);
}
