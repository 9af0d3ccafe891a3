//! `atrium`: a court open to the sky, between two storeys of arches hung with curtains.

use std::f32::consts::TAU;

use glam::{Vec3, vec3};

use super::shapes::{arch, block, lathe, loft, sphere, steps, vase};
use crate::mesh::Mesh;
use crate::{Light, Pose, Scene};

const BAYS: usize = 6;
const BAY: f32 = 2.8;
const HALF_LENGTH: f32 = 0.5 * BAY * BAYS as f32;
/// From the middle of the court to the middle of an arcade, and to the inside of an outer wall.
const ARCADE: f32 = 2.9;
const HALF_WIDTH: f32 = 5.4;
const STOREY: f32 = 4.0;
const COLUMN_HEIGHT: f32 = 2.3;
const WALL: f32 = 0.5;

pub fn build() -> Scene {
    let mut scene = Scene { sky: vec3(1.0, 1.5, 2.6), ..Scene::default() };
    let stone = scene.paint(0.72, 0.63, 0.5);
    add_shell(&mut scene, stone);
    for degrees in [0.0, 180.0] {
        for (part, material) in arcades(stone).into_iter().chain(hangings(&mut scene, degrees > 0.0)) {
            scene.add(part.at(0.0, 0.0, ARCADE).turned(Vec3::Y, degrees), material);
        }
    }
    add_ornaments(&mut scene, stone);
    let direction = vec3(0.4, -1.0, 0.3).normalize();
    scene.lights.push(Light::Sun { direction, irradiance: vec3(17.0, 15.5, 13.0) });
    let pose = Pose { position: vec3(-8.0, 1.9, -0.3), target: vec3(0.0, 2.7, 0.1), fov_y_degrees: 60.0 };
    scene.cameras.push(pose.camera("court"));
    scene.add_walk(pose, vec3(-5.8, 1.8, -0.1), vec3(0.0, 0.0, 1.2));
    scene
}

fn add_shell(scene: &mut Scene, stone: u32) {
    let plaster = scene.paint(0.72, 0.56, 0.4);
    let paving = scene.glaze([0.56, 0.53, 0.48], 0.3);
    let tile = scene.paint(0.5, 0.2, 0.12);
    let (length, width) =
        ([-HALF_LENGTH - WALL, HALF_LENGTH + WALL], [-HALF_WIDTH - WALL, HALF_WIDTH + WALL]);
    let height = [0.0, 2.0 * STOREY];
    scene.add(block(length, [-WALL, 0.0], width), paving);
    for side in [-1.0, 1.0] {
        scene.add(block(length, height, [side * HALF_WIDTH, side * width[1]]), plaster);
        scene.add(block([side * HALF_LENGTH, side * length[1]], height, [-HALF_WIDTH, HALF_WIDTH]), plaster);
        scene
            .add(block(length, [height[1], height[1] + 0.4], [side * (ARCADE - 0.5), side * width[1]]), tile);
    }
    // A portal and a balcony stand out from the far wall.
    let across = |part: Mesh| part.turned(Vec3::Y, 90.0).at(HALF_LENGTH - 0.4, 0.0, 0.0);
    let niche = scene.glaze([0.06, 0.3, 0.5], 0.25);
    for floor in [0.0, STOREY] {
        scene.add(across(block([-1.15, 1.15], [floor, floor + 3.5], [0.3, 0.4])), niche);
        let head = arch(1.15, ARCADE - 0.5 * WALL, STOREY - COLUMN_HEIGHT, 0.8);
        scene.add(across(head.at(0.0, floor + COLUMN_HEIGHT, 0.0)), stone);
        for side in [-1.0, 1.0] {
            let pier = block(
                [side * 1.15, side * (ARCADE - 0.5 * WALL)],
                [floor, floor + COLUMN_HEIGHT],
                [-0.4, 0.4],
            );
            scene.add(across(pier), stone);
        }
    }
    scene.add(across(block([-2.5, 2.5], [STOREY - 0.3, STOREY + 0.04], [-0.6, 0.4])), stone);
}

/// Both storeys of one side. They run along x at z = 0, with the court towards -z.
fn arcades(stone: u32) -> Vec<(Mesh, u32)> {
    let base = [[0.33, 0.0], [0.33, 0.16], [0.27, 0.2], [0.29, 0.27], [0.22, 0.34]];
    let shaft = [[0.19, 1.85], [0.23, 1.89], [0.2, 1.94], [0.32, COLUMN_HEIGHT - 0.16]];
    let column = lathe(&[base.as_slice(), &shaft].concat(), 20);
    let abacus = block([-0.34, 0.34], [COLUMN_HEIGHT - 0.16, COLUMN_HEIGHT], [-0.34, 0.34]);
    let span = arch(0.5 * (BAY - WALL), 0.5 * BAY, STOREY - COLUMN_HEIGHT, WALL);
    let baluster =
        lathe(&[[0.08, 0.0], [0.06, 0.08], [0.11, 0.22], [0.1, 0.34], [0.05, 0.6], [0.08, 0.74]], 10);
    let length = [-HALF_LENGTH, HALF_LENGTH];

    let mut parts = Vec::new();
    for floor in [0.0, STOREY] {
        for x in steps(BAYS).map(|t| (2.0 * t - 1.0) * HALF_LENGTH) {
            parts.extend([column.at(x, floor, 0.0), abacus.at(x, floor, 0.0)]);
        }
        parts.extend(bay_centres().map(|x| span.at(x, floor + COLUMN_HEIGHT, 0.0)));
    }
    parts.push(block(length, [STOREY - 0.4, STOREY], [0.5 * WALL, HALF_WIDTH - ARCADE]));
    parts.push(block(length, [STOREY - 0.22, STOREY], [-0.42, -0.5 * WALL]));
    parts.push(block(length, [STOREY + 0.74, STOREY + 0.9], [-0.15, 0.15]));
    for x in bay_centres() {
        parts.extend((-2..=2).map(|place| baluster.at(x + 0.42 * place as f32, STOREY, 0.0)));
    }
    parts.into_iter().map(|part| (part, stone)).collect()
}

fn bay_centres() -> impl Iterator<Item = f32> {
    (0..BAYS).map(|bay| (bay as f32 + 0.5) * BAY - HALF_LENGTH)
}

/// A pair of curtains in each lower arch of one side, and banners between some of them.
fn hangings(scene: &mut Scene, is_second_side: bool) -> Vec<(Mesh, u32)> {
    let cloths = [scene.paint(0.7, 0.05, 0.05), scene.paint(0.05, 0.2, 0.7), scene.paint(0.05, 0.5, 0.2)];
    let gold = scene.metal([0.8, 0.52, 0.07], 0.5);
    // Full width at the top, and gathered towards the column at a third of the height.
    let tied_back = curtain(3.6, 0.32, |t| {
        0.45 + 0.15 * (1.0 - t / 0.3).max(0.0) + 0.95 * ((t - 0.3).max(0.0) / 0.7).sqrt()
    });
    let banner = curtain(2.2, 0.18, |t| 0.9 - 0.1 * t);
    let mut parts = Vec::new();
    for (bay, x) in bay_centres().enumerate() {
        let cloth = cloths[(bay + usize::from(is_second_side)) % cloths.len()];
        for side in [-1.0, 1.0] {
            parts.push((tied_back.at(-0.5 * BAY, 0.0, 0.48).scaled(side, 1.0, 1.0).at(x, 0.0, 0.0), cloth));
        }
        if bay % 2 == 1 && bay + 1 < BAYS {
            parts.push((banner.at(x + 0.5 * BAY - 0.42, STOREY - 1.3, -0.55), gold));
        }
    }
    parts
}

/// Heavy pleated cloth from x = 0 and y = 0. `width` takes the share of the height.
fn curtain(height: f32, thickness: f32, width: impl Fn(f32) -> f32) -> Mesh {
    const PLEATS: f32 = 4.0;
    let ring = |t: f32| {
        let point = |s: f32, side: f32| {
            let pleat = 0.07 * (s * PLEATS * TAU).sin();
            vec3(s * width(t), t * height, pleat + 0.5 * side * thickness)
        };
        steps(32).map(|s| point(s, -1.0)).chain(steps(32).rev().map(|s| point(s, 1.0))).collect()
    };
    loft(&steps(10).map(ring).collect::<Vec<_>>())
}

fn add_ornaments(scene: &mut Scene, stone: u32) {
    let water = scene.glaze([0.05, 0.45, 0.55], 0.1);
    let clay = scene.glaze([0.62, 0.24, 0.1], 0.4);
    let leaves = scene.paint(0.12, 0.36, 0.07);
    let carpet = scene.paint(0.55, 0.07, 0.05);
    scene.add(block([-HALF_LENGTH, -1.3], [0.0, 0.03], [-0.7, 0.7]), carpet);
    let rim = [[1.05, 0.0], [1.35, 0.0], [1.3, 0.34], [1.4, 0.38], [1.4, 0.48], [1.05, 0.48], [1.05, 0.0]];
    let bowl = [[0.32, 0.0], [0.3, 0.45], [0.16, 0.65], [0.15, 0.95], [0.5, 1.1], [0.68, 1.35], [0.15, 1.35]];
    scene.add(lathe(&rim, 40).at(0.5, 0.0, 0.0), stone);
    scene.add(lathe(&[[1.05, 0.0], [1.05, 0.38]], 40).at(0.5, 0.0, 0.0), water);
    scene.add(lathe(&bowl, 32).at(0.5, 0.0, 0.0), stone);
    scene.add(sphere(0.26, 24).at(0.5, 1.58, 0.0), stone);

    let (pot, bush) = (vase(20).scaled(1.1, 0.7, 1.1), sphere(0.42, 20));
    for (x, z) in [(-2.8, -2.1), (-2.8, 2.1), (2.8, -2.1), (2.8, 2.1)] {
        scene.add(pot.at(x, 0.0, z), clay);
        scene.add(bush.at(x, 1.02, z), leaves);
    }
}
