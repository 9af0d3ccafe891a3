//! `park`: a walled garden, where painted walls and trees colour the pale stone between them.

use glam::{Vec3, vec3};

use super::shapes::{arch, block, lathe, sphere};
use crate::{Light, Pose, Scene};

const HALF_SIZE: f32 = 12.0;
const WALL: f32 = 0.6;

pub fn build() -> Scene {
    let mut scene = Scene { sky: vec3(0.42, 0.8, 1.6), ..Scene::default() };
    let white = scene.paint(0.8, 0.79, 0.76);
    add_ground(&mut scene, white);
    add_walls(&mut scene);
    add_arcade(&mut scene, white);
    add_screens(&mut scene, white);
    add_trees(&mut scene);
    let direction = vec3(-0.6, -0.55, -0.5).normalize();
    scene.lights.push(Light::Sun { direction, irradiance: vec3(8.0, 7.0, 5.4) });
    let pose = Pose { position: vec3(0.6, 2.3, 11.6), target: vec3(0.0, 1.9, 0.0), fov_y_degrees: 48.0 };
    scene.cameras.push(pose.camera("terrace"));
    scene.add_walk(pose, vec3(0.6, 2.1, 9.1), vec3(2.4, 0.0, 0.0));
    scene
}

fn add_ground(scene: &mut Scene, white: u32) {
    let paving = scene.glaze([0.56, 0.48, 0.36], 0.6);
    let lawn = scene.paint(0.16, 0.42, 0.06);
    let water = scene.glaze([0.04, 0.46, 0.6], 0.1);
    let steel = scene.metal([0.8, 0.79, 0.76], 0.2);
    scene.add(block([-HALF_SIZE, HALF_SIZE], [-WALL, 0.0], [-HALF_SIZE, HALF_SIZE]), paving);
    scene.add(block([-4.2, -1.9], [0.0, 0.12], [-6.0, 7.5]), lawn);
    scene.add(block([-11.4, 11.4], [0.0, 0.12], [-11.4, -7.5]), lawn);

    let rim = [[1.7, 0.0], [2.05, 0.0], [2.05, 0.36], [1.7, 0.36], [1.7, 0.0]];
    scene.add(lathe(&rim, 56).at(0.9, 0.0, 2.2), white);
    scene.add(lathe(&[[1.7, 0.0], [1.7, 0.24]], 56).at(0.9, 0.0, 2.2), water);
    scene.add(sphere(0.8, 40).at(0.9, 0.95, 2.2), steel);
    for z in [6.3, 3.6] {
        scene.add(sphere(0.45, 32).at(-3.0, 0.55, z), white);
    }
}

fn add_walls(scene: &mut Scene) {
    let pink = scene.paint(0.8, 0.13, 0.3);
    let orange = scene.paint(0.8, 0.3, 0.05);
    let yellow = scene.paint(0.8, 0.6, 0.06);
    let blue = scene.paint(0.07, 0.17, 0.7);
    let inner = HALF_SIZE - WALL;
    scene.add(block([-HALF_SIZE, HALF_SIZE], [0.0, 3.2], [-HALF_SIZE, -inner]), orange);
    scene.add(block([-HALF_SIZE, -inner], [0.0, 3.2], [-inner, HALF_SIZE]), orange);
    scene.add(block([inner, HALF_SIZE], [0.0, 3.2], [-inner, HALF_SIZE]), orange);
    scene.add(block([-8.2, -8.2 + WALL], [0.0, 4.4], [-6.0, 9.0]), pink);
    scene.add(block([-7.6, -4.6], [0.0, 4.4], [-6.0, -6.0 + WALL]), pink);

    // A gateway and a tower close the view.
    scene.add(arch(1.1, 1.6, 2.1, WALL).at(-0.4, 2.6, -6.8), blue);
    scene.add(block([-2.0, -1.5], [0.0, 2.6], [-7.1, -6.5]), blue);
    scene.add(block([0.7, 1.2], [0.0, 2.6], [-7.1, -6.5]), blue);
    scene.add(block([1.2, 3.4], [0.0, 7.0], [-8.4, -6.2]), yellow);
}

/// White arches in front of the pink wall, which tints them from behind.
fn add_arcade(scene: &mut Scene, white: u32) {
    const BAY: f32 = 2.8;
    let span = arch(1.1, 0.5 * BAY, 1.7, WALL).turned(Vec3::Y, 90.0);
    for bay in 0..5 {
        let z = -4.0 + BAY * bay as f32;
        scene.add(span.at(-4.9, 2.0, z), white);
        scene.add(block([-5.2, -4.6], [0.0, 2.0], [z - 1.4, z - 1.1]), white);
        scene.add(block([-5.2, -4.6], [0.0, 2.0], [z + 1.1, z + 1.4]), white);
        scene.add(block([-7.6, -5.2], [3.2, 3.7], [z + 0.8, z + 1.4]), white);
    }
}

/// A row of painted screens under one white roof.
fn add_screens(scene: &mut Scene, white: u32) {
    let colors =
        [[0.75, 0.06, 0.04], [0.8, 0.52, 0.04], [0.06, 0.55, 0.2], [0.04, 0.4, 0.75], [0.4, 0.12, 0.7]];
    for (index, color) in colors.into_iter().enumerate() {
        let paint = scene.glaze(color, 0.35);
        let z = 5.0 - 2.5 * index as f32;
        scene.add(block([5.0, 7.6], [0.3, 3.4], [z - WALL, z]), paint);
    }
    scene.add(block([4.4, 8.2], [0.0, 0.3], [-6.0, 7.6]), white);
    scene.add(block([4.4, 8.2], [3.4, 3.4 + WALL], [-6.0, 5.6]), white);
    scene.add(sphere(0.55, 32).at(5.5, 0.85, 5.9), white);
}

fn add_trees(scene: &mut Scene) {
    let bark = scene.paint(0.22, 0.13, 0.08);
    let green = scene.paint(0.14, 0.42, 0.07);
    let lime = scene.paint(0.42, 0.58, 0.07);
    let blossom = scene.paint(0.8, 0.42, 0.55);
    let maple = scene.paint(0.76, 0.2, 0.04);
    let trunk = lathe(&[[0.3, 0.0], [0.2, 0.5], [0.15, 3.2]], 12);
    let ball = sphere(1.0, 24);
    let crown =
        [(0.0, 4.0, 0.0, 1.25), (0.85, 3.35, 0.2, 0.85), (-0.8, 3.45, 0.3, 0.9), (0.0, 3.3, -0.8, 0.85)];
    let trees = [
        (-3.1, -2.2, 0.95, blossom),
        (-4.4, -9.0, 1.4, green),
        (-0.9, -9.6, 1.3, lime),
        (5.8, -9.0, 1.45, maple),
        (9.4, -7.0, 1.35, green),
        (-9.4, -8.6, 1.4, maple),
    ];
    for (x, z, size, leaves) in trees {
        let balls = crown.map(|(x, y, z, radius)| (ball.scaled(radius, radius, radius).at(x, y, z), leaves));
        for (part, material) in balls.into_iter().chain([(trunk.clone(), bark)]) {
            scene.add(part.scaled(size, size, size).turned(Vec3::Y, 40.0 * x).at(x, 0.0, z), material);
        }
    }
}
