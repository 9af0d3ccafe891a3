//! A sky map lights the scene by direction in every method.

use std::f32::consts::{PI, TAU};

use gibench_kernels::gpu::Pass;
use gibench_kernels::{Layer, Shading};
use gibench_scenes::{Camera, Image, Material, Scene, Spots};
use glam::Vec3;

use crate::stage::*;

const ALBEDO: f32 = 0.5;

/// Laid out as docs/scenes.md says.
fn map(height: u32, radiance: impl Fn(Vec3) -> Vec3) -> Image {
    let width = 2 * height;
    let pixel = |index: u32| {
        let polar = PI * ((index / width) as f32 + 0.5) / height as f32;
        let azimuth = TAU * (((index % width) as f32 + 0.5) / width as f32 - 0.5);
        radiance(Vec3::new(polar.sin() * azimuth.cos(), polar.cos(), polar.sin() * azimuth.sin())).into()
    };
    Image { width, height, pixels: (0..width * height).map(pixel).collect() }
}

/// Red grows along x, green along y and blue along z. A plane gets the irradiance pi (1 + 2/3 normal).
fn gradient(direction: Vec3) -> Vec3 {
    1.0 + direction
}

/// A plate that fills the view, from `towards_camera`.
fn plate(normal: Vec3, towards_camera: Vec3, material: Material) -> Scene {
    let mut scene = Scene::default();
    let u = normal.any_orthonormal_vector();
    add_quad(&mut scene, Vec3::ZERO, u, normal.cross(u), material);
    scene.cameras.push(Camera::looking_at("facing", 1.5 * towards_camera, Vec3::ZERO, 20.0));
    scene
}

fn grey_plate(normal: Vec3) -> Scene {
    plate(normal, normal, Material::diffuse(Vec3::splat(ALBEDO)))
}

#[track_caller]
fn assert_color(what: &str, image: &Image, expected: Vec3, tolerance: f64) {
    let mean = image.pixels.iter().copied().map(Vec3::from).sum::<Vec3>() / image.pixels.len() as f32;
    for channel in 0..3 {
        assert_near(
            &format!("{what}, channel {channel}"),
            mean[channel].into(),
            expected[channel].into(),
            tolerance,
        );
    }
}

#[test]
fn the_camera_sees_the_turned_map_with_its_sun() {
    let with_sun = |direction: Vec3| gradient(direction) + if direction.x > 0.9995 { 5e4 } else { 0.0 };
    let seen = |forward: Vec3, rotation_degrees| {
        let mut scene = floor(0.1);
        scene.cameras[0] = Camera::looking_at("out", 9.0 * forward, 10.0 * forward, 1.0);
        scene.set_sky_map(map(128, with_sun), rotation_degrees, Spots::AsSuns);
        assert_eq!(scene.lights.len(), 1);
        view(&scene, 1, 1).direct().unwrap()
    };
    let slanted = Vec3::new(-0.48, 0.6, 0.64);
    assert_color("unturned", &seen(slanted, 0.0), gradient(slanted), 0.002);
    assert_color("straight up", &seen(Vec3::Y, 0.0), gradient(Vec3::Y), 0.02);
    assert_color("the seam", &seen(Vec3::new(-0.8, 0.6, 0.0), 0.0), Vec3::new(0.2, 1.6, 1.0), 0.002);
    assert_color("the sun, turned from +X to +Z", &seen(Vec3::Z, 90.0), gradient(Vec3::X) + 5e4, 0.002);
}

#[test]
fn a_plate_reflects_the_half_of_the_map_that_it_faces() {
    // Turned by 90°, what the map has along +X is along +Z.
    for (normal, rotation_degrees, in_map) in [(Vec3::Y, 0.0, Vec3::Y), (Vec3::Z, 90.0, Vec3::X)] {
        let mut scene = grey_plate(normal);
        scene.set_sky_map(map(32, gradient), rotation_degrees, Spots::AsSuns);
        let (view, expected) = (view(&scene, 32, 32), ALBEDO * (1.0 + in_map * 2.0 / 3.0));
        assert_color("reference", &reference(&view, 64).gi, expected, 0.01);
        for method in methods() {
            let mut rendered = render(&view, method, coarse(method), 32);
            assert_color(method, &rendered.gi, expected, 0.03);
            if method == "radiosity" {
                rendered.renderer.scale_light(3.0);
                assert_color("three times the light", rendered.continue_to(34), 3.0 * expected, 0.03);
            }
        }
    }
}

/// A sky of radiance 1 with a sun of 50,000, and what a grey floor under it reflects.
fn sunny_floor(spots: Spots) -> (Scene, f32) {
    let (mut image, row) = (map(256, |_| Vec3::ONE), 64);
    image.pixels[row * 512 + 100] = [50_001.0; 3];
    let polar = PI * (row as f32 + 0.5) / 256.0;
    let solid_angle = polar.sin() * (PI / 256.0).powi(2);
    let mut scene = grey_plate(Vec3::Y);
    scene.set_sky_map(image, 30.0, spots);
    (scene, ALBEDO * (1.0 + 5e4 * solid_angle * polar.cos() / PI))
}

#[track_caller]
fn assert_even(what: &str, image: &Image, expected: f32, tolerance: f64) {
    let even = Image { pixels: vec![[expected; 3]; image.pixels.len()], ..*image };
    let error = block_difference(image, &even, 1);
    println!("{what}: pixels are off by {error:.4}");
    assert!(error < tolerance, "{what}: pixels are off by {error}");
}

#[test]
fn a_tiny_sun_makes_no_method_noisy() {
    let (scene, expected) = sunny_floor(Spots::AsSuns);
    let view = view(&scene, 32, 32);
    for method in methods() {
        assert_even(
            method,
            &render(&view, method, coarse(method), 32).renderer.image(Layer::Final).unwrap(),
            expected,
            0.04,
        );
    }
}

#[test]
fn the_path_tracer_finds_a_sun_that_stays_in_the_map() {
    let (scene, expected) = sunny_floor(Spots::InMap);
    let view = view(&scene, 32, 32);
    // By chance, one path in 40,000 would find it.
    for (what, gi) in
        [("reference", reference(&view, 256).gi), ("path", render(&view, "path", "samples=8", 32).gi)]
    {
        assert_color(what, &gi, Vec3::splat(expected), 0.01);
        assert_even(what, &gi, expected, 0.08);
    }
}

#[test]
fn a_mirror_shows_the_map() {
    let mirror = Material { metallic: 1.0, roughness: 0.05, ..Material::diffuse(Vec3::ONE) };
    let mut scene = plate(Vec3::Y, Vec3::new(0.6, 0.8, 0.0), mirror);
    scene.set_sky_map(map(32, gradient), 0.0, Spots::AsSuns);
    let view = shaded_view(&scene, Shading::Pbr, 16, 16);
    for method in ["path", "radiosity"] {
        assert_color(method, &render(&view, method, coarse(method), 4).gi, Vec3::new(0.4, 1.8, 1.0), 0.03);
    }
}

#[test]
fn a_shader_that_knows_only_a_uniform_sky_fails_under_a_map() {
    let kernel = "void run(uint index) { gi.at[index] = sky; }";
    let run = |scene: &Scene| {
        let world = world(&gpu_with(&[("uniform.glsl", kernel)]), scene);
        let gi = world.gpu.buffer::<Vec3>("gi", 1).unwrap();
        world.gpu.run(&[Pass::new("uniform", "uniform.glsl").with(&world).output("gi", &gi).threads(1)])
    };
    let mut scene = grey_plate(Vec3::Y);
    run(&scene).unwrap();
    scene.set_sky_map(map(8, gradient), 0.0, Spots::InMap);
    assert!(run(&scene).unwrap_err().to_string().contains("'sky'"));
}
