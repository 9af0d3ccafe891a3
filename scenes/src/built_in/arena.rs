//! `arena`: a sandstone cave. The sun falls through its roof on a ring of stones; bounces light the rest.

use glam::{FloatExt, IVec3, Vec3, Vec3Swizzles, vec2, vec3};

use super::isosurface::isosurface;
use super::shapes::{block, circle, lathe};
use crate::{Bounds, Light, Pose, Scene, Vertex};

const RING_CENTRE: Vec3 = vec3(0.5, 0.0, -1.0);
const SUN_DIRECTION: Vec3 = vec3(0.36, -1.0, 0.22);

pub fn build() -> Scene {
    let mut scene = Scene { sky: vec3(0.5, 0.95, 2.0), ..Scene::default() };
    let mut rock =
        isosurface(air, Bounds { min: vec3(-13.6, -1.7, -13.6), max: vec3(13.6, 9.6, 13.6) }, 0.28);
    for vertex in &mut rock.vertices {
        vertex.color = rock_color(vertex).extend(1.0).into();
    }
    let stone = scene.paint(0.8, 0.8, 0.8);
    scene.add(rock, stone);
    add_stone_ring(&mut scene);
    add_crystals(&mut scene);
    scene
        .lights
        .push(Light::Sun { direction: SUN_DIRECTION.normalize(), irradiance: vec3(16.0, 15.0, 13.0) });
    let pose = Pose { position: vec3(0.0, 3.1, 8.2), target: vec3(0.2, 2.9, 0.0), fov_y_degrees: 62.0 };
    scene.cameras.push(pose.camera("ledge"));
    scene.add_walk(pose, vec3(0.0, 2.9, 6.2), vec3(2.2, 0.0, 0.0));
    scene
}

/// Roughly the distance to the rock, and negative inside it.
fn air(point: Vec3) -> f32 {
    let dome = (1.0 - ((point - vec3(0.0, 2.0, 0.0)) / vec3(10.3, 5.6, 10.3)).length()) * 7.0;
    let outside = (-dome - 2.0).max(-point.y - 1.1);
    if outside > 1.0 {
        return outside;
    }
    // Two shafts along the sun's rays, and a tunnel out of the far wall.
    let shaft = |foot: Vec3, radius: f32| radius - (point - foot).reject_from(SUN_DIRECTION).length();
    let tunnel = 1.9 - (point.xy() - vec2(-3.6, 2.8)).length().max(point.z + 6.0);
    let openings = shaft(RING_CENTRE, 3.1).max(shaft(vec3(5.2, 0.5, -5.2), 1.2)).max(tunnel);

    let pillar =
        |x: f32, z: f32, waist: f32| point.xz().distance(vec2(x, z)) - waist - 0.09 * (point.y - 3.0).powi(2);
    let pillars = pillar(-6.0, 0.6, 0.6)
        .min(pillar(6.0, -0.6, 0.7))
        .min(pillar(1.6, -7.0, 0.5))
        .min(pillar(-5.8, -4.4, 0.45));
    let ledges = 0.14 * (stratum(point) * 4.4).sin();
    let hollow = -smooth_min(-smooth_min(dome, pillars, 1.2), -openings, 1.0);
    let walls = hollow + 0.5 * noise(point * 0.45) + 0.14 * noise(point * 1.2) + ledges;

    // The floor rises in terraces around the ring.
    let rise = ((point.xz().distance(RING_CENTRE.xz()) - 3.9 + 0.6 * noise(point * 0.35)) / 1.6).max(0.0);
    let floor = point.y - 0.34 * (rise.floor() + smooth_step(rise.fract() * 3.0));
    smooth_min(walls, floor, 0.5).max(outside)
}

/// The height within the rock's tilted, wavy beds.
fn stratum(point: Vec3) -> f32 {
    point.y + 0.12 * point.x + 0.5 * noise(point * 0.22)
}

fn rock_color(vertex: &Vertex) -> Vec3 {
    let (rust, cream, sand) = (vec3(0.9, 0.5, 0.28), vec3(1.0, 0.9, 0.74), vec3(0.95, 0.84, 0.66));
    let bed = stratum(vertex.position);
    let band = 0.55 + 0.45 * (bed * 4.4).sin() + 0.3 * (bed * 1.7).sin();
    rust.lerp(cream, smooth_step(band)).lerp(sand, smooth_step((vertex.normal.y - 0.7) * 4.0))
}

fn add_stone_ring(scene: &mut Scene) {
    let granite = scene.glaze([0.7, 0.69, 0.66], 0.6);
    let [x, _, z] = RING_CENTRE.to_array();
    let upright = lathe(&[[0.42, -0.3], [0.33, 1.75]], 4).turned(Vec3::Y, 45.0);
    let lintel = block([-0.95, 0.95], [1.75, 2.2], [-0.3, 0.3]);
    for degrees in [62.0, 134.0, 206.0, 278.0] {
        for part in [upright.at(-0.58, 0.0, 0.0), upright.at(0.58, 0.0, 0.0), lintel.clone()] {
            scene.add(part.at(0.0, 0.0, 2.5).turned(Vec3::Y, degrees).at(x, 0.0, z), granite);
        }
    }
    scene.add(lathe(&[[1.15, -0.3], [1.15, 0.22], [0.7, 0.22], [0.7, 0.5]], 32).at(x, 0.0, z), granite);
}

fn add_crystals(scene: &mut Scene) {
    let turquoise = scene.glaze([0.12, 0.7, 0.78], 0.15);
    let crystal = lathe(&[[0.12, -0.3], [0.3, 1.0], [0.0, 1.45]], 5);
    let clusters =
        [(RING_CENTRE + 0.5 * Vec3::Y, 1.0), (vec3(-3.7, 0.45, 2.2), 0.9), (vec3(4.3, 0.4, 1.9), 0.7)];
    for (Vec3 { x, y, z }, size) in clusters {
        scene.add(crystal.scaled(size, size, size).at(x, y, z), turquoise);
        for (sine, cosine) in circle(5) {
            let size = size * (0.65 + 0.15 * sine);
            let leaning = crystal.scaled(size, size, size).turned(vec3(sine, 0.0, cosine), 36.0);
            scene.add(leaning.at(x, y, z), turquoise);
        }
    }
}

/// The minimum, with the corner rounded where the two are within `width` of each other.
fn smooth_min(a: f32, b: f32, width: f32) -> f32 {
    a.min(b) - (width - (a - b).abs()).max(0.0).powi(2) / (4.0 * width)
}

fn smooth_step(t: f32) -> f32 {
    let t = t.clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// Value noise from -1 to 1, with features one unit wide.
fn noise(point: Vec3) -> f32 {
    let cell = point.floor();
    let weight = (point - cell).map(smooth_step);
    let corner = |x, y, z| {
        let mixed = (cell.as_ivec3() + IVec3::new(x, y, z))
            .wrapping_mul(IVec3::new(73_856_093, 19_349_663, 83_492_791));
        let hash = (mixed.x ^ mixed.y ^ mixed.z) as u32;
        (hash ^ (hash >> 15)).wrapping_mul(0x2c1b_3c6d) as i32 as f32 / i32::MAX as f32
    };
    let row = |y, z| corner(0, y, z).lerp(corner(1, y, z), weight.x);
    let plane = |z| row(0, z).lerp(row(1, z), weight.y);
    plane(0).lerp(plane(1), weight.z)
}
