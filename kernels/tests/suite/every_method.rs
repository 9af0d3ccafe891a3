//! What every method that computes `gi` must get right, at its defaults and once converged.
//!
//! "The same" is 10×10 block means within 5% on average, and "black" is under 1% of a lit surface.

use gibench_kernels::{Gpu, View};
use gibench_scenes::{Camera, Image, Keys, Light, Material, Pose, Scene};
use glam::{Affine3A, Quat, Vec3};

use crate::stage::*;

fn small_view(scene: &Scene) -> View {
    // One device compiles each kernel once. NVIDIA's driver also fails to load after some dozens of times.
    thread_local!(static GPU: Gpu = gpu_with(&[]));
    View::new(&GPU.with(|gpu| world(gpu, scene)), &scene.cameras[0], 60, 40).unwrap()
}

/// Enough for walls of albedo 0.5.
const FRAMES: u32 = 96;

fn converged(scene: &Scene, method: &str) -> Image {
    render(&small_view(scene), method, "", FRAMES).gi
}

#[track_caller]
fn assert_same(what: &str, image: &Image, expected: &Image) {
    let difference = block_difference(image, expected, 10);
    println!("{what}: blocks differ by {difference:.4}");
    assert!(difference < 0.05, "{what}: blocks differ by {difference}");
}

fn scaled(image: &Image, factor: f32) -> Image {
    Image { pixels: image.pixels.iter().map(|pixel| pixel.map(|value| value * factor)).collect(), ..*image }
}

#[test]
fn a_closed_room_holds_its_emission_over_one_minus_its_albedo() {
    for method in methods() {
        let gi = render(&small_view(&furnace()), method, "", 400).gi;
        assert_near(method, gi.mean(), 4.0, if method == "path" { 0.01 } else { 0.05 });
        assert_same(method, &gi, &Image { pixels: vec![[4.0; 3]; gi.pixels.len()], ..gi });
    }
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
    assert!(small_view(&scene).direct().unwrap().mean() > 0.03);
    for method in methods() {
        assert_eq!(converged(&scene, method).mean(), 0.0, "{method}");
    }
}

#[test]
fn a_sealed_box_is_black_inside() {
    let lit_radiance = 0.8 * (1.0 + 3.0 * 0.8 / std::f64::consts::PI);
    for (thickness, is_reversed) in [(0.0, false), (0.0, true), (0.1, false), (0.1, true)] {
        let mut scene = room(Material::diffuse(Vec3::splat(0.8)));
        if thickness > 0.0 {
            let (inner, count) = (scene.clone(), scene.vertices.len() as u32);
            let outer = |vertex: &gibench_scenes::Vertex| gibench_scenes::Vertex {
                position: vertex.position + vertex.position.signum() * thickness,
                ..*vertex
            };
            scene.vertices.extend(inner.vertices.iter().map(outer));
            let facing_out = |triangle: &gibench_scenes::Triangle| gibench_scenes::Triangle {
                vertices: [0, 2, 1].map(|corner| triangle.vertices[corner] + count),
                ..*triangle
            };
            scene.triangles.extend(inner.triangles.iter().map(facing_out));
        }
        if is_reversed {
            scene.triangles.iter_mut().for_each(|triangle| triangle.vertices.swap(1, 2));
        }
        scene.sky = Vec3::ONE;
        scene.lights.push(Light::Sun { direction: Vec3::new(0.6, -0.8, 0.0), irradiance: Vec3::splat(3.0) });
        // Far from the walls at first, and then 2 cm from the sunlit one.
        let looking = |x| Pose {
            position: Vec3::new(x, 0.2, 0.5),
            target: Vec3::new(-1.0, 0.3, 0.0),
            fov_y_degrees: 70.0,
        };
        scene.cameras[0] = Camera::following(
            "nearing",
            Keys::new([(0, looking(0.6)), (23, looking(0.6)), (24, looking(-0.98))]),
        );

        let view = small_view(&scene);
        for method in methods() {
            let mut rendered = render(&view, method, "", 0);
            let leaks = [24, 48].map(|frames| rendered.continue_to(frames).mean() / lit_radiance);
            println!("{method}, {thickness} thick, reversed: {is_reversed}: {leaks:.4?}");
            let expected = match (method, is_reversed, thickness > 0.0) {
                // A voxel has one normal. Where that of a bare sheet points out, pixels inside get the light outside.
                ("radiosity", true, false) => 0.3..0.7,
                // Probes that see back faces count as buried, which leaves those outside, or in the walls.
                ("ddgi", true, false) => 0.5..0.7,
                ("ddgi", true, true) => 0.01..0.05,
                _ => 0.0..0.01,
            };
            assert!(leaks.iter().all(|leak| expected.contains(leak)), "{method}: {leaks:?}");
        }
    }
}

#[test]
fn a_room_has_the_same_light_at_any_voxel_count() {
    let view = small_view(&lamp_room(0.8));
    let truth = reference(&view, 64).gi.mean();
    for method in methods().filter(|method| has_voxels(method)) {
        // The mean does not depend on the rays, and at 256 voxels a CPU has time for few.
        let light = |voxels: u32| {
            render(&view, method, &format!("voxels={voxels} rays={}", (1 << 19) / (voxels * voxels)), 12)
                .gi
                .mean()
        };
        for voxels in [32, 64, 128, 256] {
            assert_near(&format!("{method} {voxels}"), light(voxels), truth, 0.05);
        }
    }
}

#[test]
fn emitters_of_equal_power_give_the_same_light() {
    for method in methods() {
        let settings = if has_voxels(method) { "voxels=32 rays=1024" } else { "" };
        let energy = |side_voxels: f32| {
            let view = small_view(&lamp_room(side_voxels * 2.0 / 32.0));
            let mut rendered = render(&view, method, settings, 0);
            let light: f64 = (4..20).map(|step| rendered.continue_to(24 * step).mean() / 16.0).sum();
            light / reference(&view, 32).gi.mean()
        };
        let large = energy(4.0);
        assert_near(&format!("{method}, one voxel"), energy(1.0), large, 0.05);
        assert_near(&format!("{method}, a quarter"), energy(0.25), large, 0.05);
    }
}

#[test]
fn a_room_looks_the_same_wherever_and_however_it_stands() {
    let scene = lamp_room(0.8);
    let turn = |degrees: f32| Affine3A::from_quat(Quat::from_rotation_y(degrees.to_radians()));
    let transforms = [
        ("shifted by a part of a cell", Affine3A::from_translation(Vec3::splat(0.37 * 2.0 / 128.0))),
        ("shifted by 10 m", Affine3A::from_translation(Vec3::splat(10.0))),
        ("shifted by 10 km", Affine3A::from_translation(Vec3::splat(1e4))),
        ("shrunk", Affine3A::from_scale(Vec3::splat(1e-3))),
        ("enlarged", Affine3A::from_scale(Vec3::splat(1e3))),
        ("turned by 90°", turn(90.0)),
        ("turned by 180°", turn(180.0)),
        ("mirrored", Affine3A::from_scale(Vec3::new(-1.0, 1.0, 1.0))),
    ];
    for method in methods() {
        let expected = converged(&scene, method);
        for (name, transform) in transforms {
            let mut moved = transformed(scene.clone(), transform);
            let is_mirrored = transform.matrix3.determinant() < 0.0;
            if is_mirrored {
                // As the glTF reader does, so that fronts stay fronts.
                moved.triangles.iter_mut().for_each(|triangle| triangle.vertices.swap(1, 2));
            }
            let mut gi = converged(&moved, method);
            if is_mirrored {
                gi.pixels.chunks_mut(gi.width as usize).for_each(<[_]>::reverse);
            }
            assert_same(&format!("{method} {name}"), &gi, &expected);
        }
    }
}

#[test]
fn light_is_linear_and_a_blinding_flash_fades() {
    let lit = |factor: f32| {
        let mut scene = lamp_room(0.8);
        scene.materials.iter_mut().for_each(|material| material.emission *= factor);
        scene.lights.push(Light::Point { position: Vec3::ZERO, intensity: Vec3::splat(0.2 * factor) });
        scene
    };
    for method in methods() {
        let mut rendered = render(&small_view(&lit(1.0)), method, "", FRAMES);
        let expected = rendered.gi.clone();
        for factor in [1e-4, 1e5] {
            assert_same(
                &format!("{method} times {factor}"),
                &converged(&lit(factor), method),
                &scaled(&expected, factor),
            );
        }

        rendered.renderer.scale_light(1e5);
        assert!(rendered.continue_to(FRAMES + 16).mean() > 1e4 * expected.mean());
        rendered.renderer.scale_light(1.0);
        let after = rendered.continue_to(FRAMES + 1016);
        if method == "path" {
            // It averages all its frames, so it keeps the flash's exact share.
            assert_near(
                "path after the flash",
                after.mean() / expected.mean(),
                16e5 / f64::from(FRAMES + 1016),
                0.05,
            );
        } else {
            assert_same(&format!("{method} after the flash"), after, &expected);
        }
    }
}

#[test]
fn the_second_and_third_laps_of_a_loop_end_the_same() {
    let mut scene = lamp_room(1.4);
    let pose =
        |x, z| Pose { position: Vec3::new(x, 0.1, z), target: Vec3::new(-x, -0.3, -z), fov_y_degrees: 70.0 };
    let corners = [pose(0.6, 0.5), pose(-0.6, 0.5), pose(-0.6, -0.5), pose(0.6, -0.5), pose(0.6, 0.5)];
    // A lap has 96 frames. At the quicker pace, the camera rests for the last third.
    for (rests, frames) in [(false, &[0, 24, 48, 72, 95][..]), (true, &[0, 16, 32, 48, 64, 95])] {
        let keys = frames.iter().enumerate().map(|(key, &frame)| (frame, corners[key.min(4)]));
        scene.cameras[0] = Camera::following("lap", Keys::new(keys).looped());
        let view = small_view(&scene);
        for method in methods() {
            let mut rendered = render(&view, method, "", 192);
            let second = rendered.gi.clone();
            let third = rendered.continue_to(288);
            if method == "path" && !rests {
                // On the move it has one path a pixel, and two such pictures differ by their noise.
                assert_near("path's noise", block_difference(third, &second, 10), 0.07, 0.25);
            } else {
                assert_same(&format!("{method}, rests: {rests}"), third, &second);
            }
        }
    }
}

#[test]
fn a_half_cut_out_sheet_lets_half_the_light_pass() {
    let black = Material::diffuse(Vec3::ZERO);
    let mut open = floor(1.0);
    open.cameras[0] = Camera::looking_at("under the sheet", Vec3::Y * 0.3, Vec3::ZERO, 90.0);
    add_quad(
        &mut open,
        Vec3::Y * 0.5,
        Vec3::X * 0.6,
        Vec3::Z * 0.6,
        Material { emission: Vec3::ONE, ..black.clone() },
    );
    let with_sheet = |stripes: u32| {
        let mut shaded = open.clone();
        let sheet = cut_out(&mut shaded, stripes, black.clone());
        add_quad(&mut shaded, Vec3::Y * 0.4, Vec3::X, Vec3::Z, sheet);
        shaded
    };
    for method in methods() {
        let unshaded = converged(&open, method).mean();
        for stripes in [2, 16] {
            let share = converged(&with_sheet(stripes), method).mean() / unshaded;
            // Voxels make each stripe a voxel wider, and as thick as a voxel, which shades slanted rays.
            let expected = if method == "radiosity" && stripes == 16 { 0.41 } else { 0.5 };
            assert_near(&format!("{method}, {stripes} stripes"), share, expected, 0.05);
        }
    }
}

#[test]
fn triangles_without_area_change_nothing_even_if_they_glow() {
    let (clean, mut littered) = (lamp_room(0.8), lamp_room(0.8));
    let glowing = Material { emission: Vec3::splat(1e4), double_sided: true, ..Material::diffuse(Vec3::ONE) };
    let (slanted, speck) = (Vec3::new(0.25, 0.125, 0.5), Vec3::splat(1e-22));
    // A point, two lines, and a triangle whose area underflows.
    let sides = [
        [Vec3::ZERO; 2],
        [Vec3::X * 0.5, Vec3::ZERO],
        [slanted, 0.5 * slanted],
        [speck * Vec3::X, speck * Vec3::Y],
    ];
    for [u, v] in sides {
        for material in [glowing.clone(), Material::diffuse(Vec3::ZERO)] {
            add_quad(&mut littered, Vec3::ZERO, u, v, material);
        }
    }
    assert_eq!(small_view(&littered).direct().unwrap(), small_view(&clean).direct().unwrap());
    for method in methods() {
        let [found, expected] =
            [&littered, &clean].map(|scene| render(&small_view(scene), method, coarse(method), 8).gi);
        assert_same(method, &found, &expected);
    }
}

#[test]
fn the_cornell_box_has_its_energy() {
    let Some(scene) = public_scene("cornell-box") else { return };
    let view = view(&scene, 160, 90);
    let truth = reference(&view, 32).gi.mean();
    for method in methods() {
        assert_near(method, render(&view, method, "", 64).gi.mean() / truth, 1.0, 0.15);
    }
}
