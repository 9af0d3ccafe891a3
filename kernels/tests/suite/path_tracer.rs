//! The reference, against closed forms and against Mitsuba.

use std::f64::consts::PI;

use gibench_kernels::reference::{Reference, Settings};
use gibench_scenes::{Image, Material, Projection, Scene};
use glam::Vec3;

use crate::stage::*;

#[test]
fn a_closed_room_holds_its_emission_over_one_minus_its_albedo() {
    let view = view(&furnace(), 32, 24);
    assert_near("reference", reference(&view, 128).final_image().mean(), 5.0, 0.01);
    assert_near("path", render(&view, "path", "samples=4", 32).gi.mean(), 4.0, 0.01);
}

/// One point of a floor, under a square lamp.
fn under_a_lamp() -> Scene {
    let mut scene = floor(1.0);
    scene.cameras[0].projection = Projection::Orthographic { half_height: 1e-3 };
    let lamp = |emission| Material { emission: Vec3::splat(emission), ..Material::diffuse(Vec3::ZERO) };
    // Two halves of unequal power, so that the choice between emitters matters.
    add_quad(&mut scene, Vec3::new(-0.5, 1.0, 0.0), Vec3::X * 0.5, Vec3::Z, lamp(1.0));
    add_quad(&mut scene, Vec3::new(0.5, 1.0, 0.0), Vec3::X * 0.5, Vec3::Z, lamp(7.0));
    scene
}

#[test]
fn a_square_lamp_lights_the_floor_by_its_form_factor() {
    let scene = under_a_lamp();
    let form_factor = 4.0 / PI * 0.5f64.sqrt() * 0.5f64.sqrt().atan();
    assert_near("gi", reference(&view(&scene, 16, 16), 512).gi.mean(), 0.5 * 4.0 * form_factor, 0.005);
}

#[test]
fn a_lamp_is_sampled_more_evenly_than_by_chance() {
    let view = view(&under_a_lamp(), 16, 16);
    let variance = |samples| {
        let gi = reference(&view, samples).gi;
        gi.pixels.iter().map(|pixel| (f64::from(pixel[0]) - gi.mean()).powi(2)).sum::<f64>()
    };
    // Independent samples would give 256.
    let gain = variance(1) / variance(256);
    assert!(gain > 4.0 * 256.0, "{gain}");
}

#[test]
fn a_reference_of_more_pixels_than_one_submission_leaves_none_out() {
    let gi = reference(&view(&furnace(), 100, 90), 1).gi;
    assert!(gi.pixels.iter().all(|pixel| pixel[0] > 0.0));
}

#[test]
fn the_noise_target_is_met_and_is_the_error_of_a_perfect_image() {
    let view = view(&furnace(), 32, 24);
    let settings = Settings { samples: 1, noise: 0.015, max_samples: 1 << 16, pixels: 300 };
    let reference = Reference::render(&view, &settings, |_| ()).unwrap();
    let noise = reference.scored.noise.unwrap();
    assert!((0.010..=0.015).contains(&noise) && reference.scored.samples > 128, "{noise}");
    let perfect = Image { pixels: vec![[4.0; 3]; 32 * 24], ..reference.gi.clone() };
    let scores = reference.gi_scores(&perfect).unwrap();
    assert_near("error", scores.error, noise, 0.2);
    assert_near("energy", scores.energy, 1.0, 0.005);
}

#[test]
fn a_reference_repeats_bit_for_bit_and_survives_storage_but_not_damage() {
    let scene = load("box");
    let [first, second] = [(); 2].map(|()| reference(&view(&scene, 24, 16), 16));
    let mut bytes = first.to_bytes();
    assert!(bytes == second.to_bytes());
    assert_eq!(Reference::from_bytes(&bytes), Some(first));
    assert_eq!(Reference::from_bytes(&bytes[..100]), None);
    bytes[200] ^= 1;
    assert_eq!(Reference::from_bytes(&bytes), None);
}

#[test]
fn a_black_reference_scores_nothing() {
    let reference = reference(&view(&floor(1.0), 8, 8), 4);
    assert_eq!((reference.scored.noise, reference.gi_scores(&reference.gi)), (None, None));
}

fn agrees_with_mitsuba(name: &str, samples: u32) {
    let Some(scene) = public_data(&format!("scenes/{name}.toml")) else { return };
    let theirs = |layer: &str| {
        Image::read(scene.with_file_name(format!("../references/{name}.{layer}.exr"))).unwrap().0
    };
    let (direct, mut gi) = (theirs("direct"), theirs("final"));
    gi.pixels
        .as_flattened_mut()
        .iter_mut()
        .zip(direct.pixels.as_flattened())
        .for_each(|(all, direct)| *all -= direct);

    let scene = load(scene.to_str().unwrap());
    let ours = reference(&view(&scene, 160, 90), samples);
    for (layer, ours, theirs) in [("direct", &ours.direct, &direct), ("gi", &ours.gi, &gi)] {
        assert_near(&format!("{name} {layer} mean"), ours.mean(), theirs.mean(), 0.02);
        let difference = block_difference(ours, theirs, 10);
        println!("{name} {layer} block difference: {difference:.4}");
        assert!(difference <= 0.04, "{name} {layer}: blocks differ by {difference}");
    }
}

#[test]
fn cornell_box_agrees_with_mitsuba() {
    agrees_with_mitsuba("cornell-box", 64);
}

#[test]
fn modern_hall_agrees_with_mitsuba() {
    agrees_with_mitsuba("modern-hall", 64);
}

#[test]
fn classroom_agrees_with_mitsuba() {
    agrees_with_mitsuba("classroom", 96);
}

#[test]
fn sponza_agrees_with_mitsuba() {
    agrees_with_mitsuba("sponza", 256);
}
