//! What both real-time pipelines must get right, at their defaults.

use gibench_scenes::{Light, Material};
use glam::Vec3;

use crate::stage::*;

fn holds_the_light_of_a_closed_room(method: &str, frames: u32) {
    let gi = render(&view(&furnace(), 96, 64), method, "", frames).gi;
    assert_near(method, gi.mean(), 4.0, 0.05);
    let everywhere = gibench_scenes::Image { pixels: vec![[4.0; 3]; gi.pixels.len()], ..gi.clone() };
    assert!(block_difference(&gi, &everywhere, 10) < 0.05);
}

#[test]
fn radiosity_holds_the_light_of_a_closed_room() {
    holds_the_light_of_a_closed_room("radiosity", 32);
}

#[test]
fn cascades_hold_the_light_of_a_closed_room() {
    holds_the_light_of_a_closed_room("cascades", 300);
}

#[test]
fn a_sunlit_plane_with_a_black_blocker_has_no_gi() {
    let mut scene = floor(1.0);
    scene.lights.push(Light::Sun { direction: Vec3::new(0.6, -0.8, 0.0), irradiance: Vec3::ONE });
    add_quad(
        &mut scene,
        Vec3::new(-0.3, 0.2, 0.0),
        Vec3::Z * 0.2,
        Vec3::X * 0.2,
        Material::diffuse(Vec3::ZERO),
    );
    let view = view(&scene, 32, 32);
    assert!(view.direct().unwrap().mean() > 0.03);
    for method in ["radiosity", "cascades", "path"] {
        assert_eq!(render(&view, method, "", 4).gi.mean(), 0.0, "{method}");
    }
}

#[test]
fn both_have_the_energy_of_the_cornell_box() {
    let Some(scene) = public_data("scenes/cornell-box.toml") else { return };
    let view = view(&gibench_scenes::load(scene.to_str().unwrap(), None).unwrap().scene, 160, 90);
    let truth = reference(&view, 32).gi.mean();
    for method in ["radiosity", "cascades"] {
        assert_near(method, render(&view, method, "", 64).gi.mean() / truth, 1.0, 0.15);
    }
}
