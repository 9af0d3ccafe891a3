//! Small scenes that each isolate one fault: banding on curves, leaks through a wall, and soft shadows.

use glam::{Vec3, vec3};

use super::shapes::{block, sphere};
use crate::{Light, Material, Pose, Scene};

/// `sphere`: a white ball against the sky, between a sunlit floor and a red wall that is out of view.
pub fn ball() -> Scene {
    let mut scene = Scene { sky: vec3(0.25, 0.4, 0.8), ..Scene::default() };
    let (white, sand, red) =
        (scene.paint(0.8, 0.8, 0.8), scene.paint(0.7, 0.55, 0.3), scene.paint(0.75, 0.08, 0.05));
    scene.add(sphere(1.0, 96).at(0.0, 1.0, 0.0), white);
    scene.add(block([-2.8, 2.8], [-0.2, 0.0], [-1.5, 2.5]), sand);
    scene.add(block([-2.8, -2.6], [0.0, 2.6], [-1.0, 2.5]), red);
    scene
        .lights
        .push(Light::Sun { direction: vec3(-0.8, -0.6, 0.1).normalize(), irradiance: Vec3::splat(5.0) });
    let pose = Pose { position: vec3(0.0, 1.0, 8.3), target: vec3(0.0, 1.0, 0.0), fov_y_degrees: 16.0 };
    scene.cameras.push(pose.camera("front"));
    scene
}

/// `partition`: a glowing slot between two dim bays. All three are open only to the empty space in front,
/// and the slot reflects nothing, so the only `gi` in view is the sky's: any more has leaked.
pub fn partition() -> Scene {
    const WALL: f32 = 0.24;
    const SLOT: f32 = 0.25;
    const LINING: f32 = 0.01;
    let (half_width, height, depth) = (2.0, [0.0, 2.2], [-0.8, 0.0]);
    let mut scene = Scene { sky: Vec3::splat(0.03), ..Scene::default() };
    let white = scene.paint(0.7, 0.7, 0.7);
    let glow =
        scene.add_material(Material { emission: vec3(1.3, 0.9, 0.5), ..Material::diffuse(Vec3::ZERO) });
    let (width, outer_depth) = ([-half_width - WALL, half_width + WALL], [depth[0] - WALL, 0.0]);
    scene.add(block(width, height, [outer_depth[0], depth[0]]), white);
    scene.add(block([-SLOT, SLOT], height, [depth[0], depth[0] + LINING]), glow);
    for (level, outwards) in [(height[0], -1.0), (height[1], 1.0)] {
        scene.add(block(width, [level, level + outwards * WALL], outer_depth), white);
        scene.add(block([-SLOT, SLOT], [level, level - outwards * LINING], depth), glow);
    }
    for side in [-1.0, 1.0] {
        scene.add(block([side * SLOT, side * (SLOT + WALL)], height, depth), white);
        scene.add(block([side * SLOT, side * (SLOT - LINING)], height, depth), glow);
        scene.add(block([side * half_width, side * width[1]], height, depth), white);
    }
    // From far away, so that both sides of each wall's foot are in view.
    let pose = Pose { position: vec3(0.0, 1.1, 12.0), target: vec3(0.0, 1.1, 0.0), fov_y_degrees: 10.8 };
    scene.cameras.push(pose.camera("front"));
    scene
}

/// `fence`: posts on a floor, lit by a glowing ball. An emitter's light is `gi`, and so are its shadows.
pub fn fence() -> Scene {
    let mut scene = Scene::default();
    let (white, wood) = (scene.paint(0.75, 0.75, 0.75), scene.paint(0.3, 0.16, 0.08));
    let glow = scene.add_material(Material { emission: Vec3::splat(40.0), ..Material::diffuse(Vec3::ZERO) });
    scene.add(block([-6.0, 6.0], [-0.2, 0.0], [-6.0, 6.0]), white);
    scene.add(sphere(0.4, 24).at(-3.2, 2.4, -0.6), glow);
    for z in [-0.9, -0.3, 0.3, 0.9] {
        scene.add(block([-1.05, -0.95], [0.0, 1.0], [z - 0.14, z + 0.14]), wood);
    }
    let pose = Pose { position: vec3(0.4, 3.6, 2.0), target: vec3(0.0, 0.2, -0.05), fov_y_degrees: 42.0 };
    scene.cameras.push(pose.camera("above"));
    scene
}
