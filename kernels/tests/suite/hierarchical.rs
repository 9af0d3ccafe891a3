//! What is particular to hierarchical radiosity.

use gibench_kernels::Shading;
use gibench_scenes::{Bounds, Camera, Keys, Light, LightMotion, Material, Scene};
use glam::Vec3;

use crate::stage::*;

fn light(view: &gibench_kernels::View, settings: &str, frames: u32) -> Rendered {
    render(view, "hierarchical", &format!("quality=0.0 {settings}"), frames)
}

#[test]
fn overshooting_reaches_the_same_light_in_fewer_bounces() {
    let view = view(&furnace(), 32, 24);
    let bounces_to_settle = |settings| {
        let mut rendered = light(&view, settings, 0);
        let means: Vec<f64> = (1..=48).map(|frames| rendered.continue_to(frames).mean()).collect();
        assert_near(settings, means[47], 4.0, 0.02);
        means.iter().rposition(|mean| (mean / means[47] - 1.0).abs() > 0.01).unwrap() + 2
    };
    let (jacobi, accelerated) = (bounces_to_settle("accelerate=false"), bounces_to_settle(""));
    println!("{accelerated} bounces against {jacobi}");
    assert!((20..=22).contains(&jacobi) && accelerated <= jacobi / 2, "{accelerated} against {jacobi}");
}

#[test]
fn clusters_save_links_and_keep_the_picture() {
    let view = view(&lamp_room(0.8), 48, 36);
    let [clustered, plain] = ["", "source_reach=1e6 receiver_reach=1e6"]
        .map(|settings| light(&view, &format!("patch_rays=256 {settings}"), 16));
    assert_eq!(plain.figure("clusters"), 0.0);
    assert!(clustered.figure("matrix_entries") < 0.5 * plain.figure("matrix_entries"));
    assert!(block_difference(&clustered.gi, &plain.gi, 1) < 0.03);
}

/// A closed room on sunlit ground a hundred times as wide.
fn room_on_wide_ground() -> Scene {
    let mut scene = room(Material::diffuse(Vec3::splat(0.8)));
    add_quad(
        &mut scene,
        Vec3::Y * -0.701,
        Vec3::Z * 100.0,
        Vec3::X * 100.0,
        Material::diffuse(Vec3::splat(0.8)),
    );
    scene.sky = Vec3::ONE;
    scene.lights.push(Light::Sun { direction: Vec3::new(0.6, -0.8, 0.0), irradiance: Vec3::splat(3.0) });
    scene
}

#[test]
fn a_room_in_wide_bounds_gets_the_detail() {
    let view = view(&room_on_wide_ground(), 48, 36);
    let [adaptive, even] =
        ["", "adaptive_patches=false"].map(|settings| render(&view, "hierarchical", settings, 0));
    assert!(adaptive.figure("finest_patch") < 0.05 * even.figure("finest_patch"));
    // The ground runs on under the walls, so without cameras only small patches keep its sunlight out.
    let [adaptive, even] = ["", "adaptive_patches=false"]
        .map(|settings| render(&view, "hierarchical", &format!("camera_importance=false {settings}"), 16));
    println!("{} against {}", adaptive.gi.mean(), even.gi.mean());
    assert!(adaptive.gi.mean() < 0.33 * even.gi.mean());
}

#[test]
fn ground_that_runs_on_under_a_wall_lends_no_light_to_the_room() {
    let view = view(&room_on_wide_ground(), 48, 36);
    let [trimmed, whole] =
        ["", "camera_importance=false"].map(|settings| light(&view, settings, 16).gi.mean());
    println!("{trimmed} against {whole}");
    assert!(trimmed < 0.1 * whole);
}

#[test]
fn clusters_keep_a_bright_room_apart_from_a_dark_one() {
    // Only the part behind the sheet has a lamp.
    let mut scene = room(Material::diffuse(Vec3::splat(0.5)));
    let lamp = Material { emission: Vec3::splat(20.0), ..Material::diffuse(Vec3::ZERO) };
    add_quad(&mut scene, Vec3::new(-0.7, 0.69, 0.0), Vec3::X * 0.1, Vec3::Z * 0.3, lamp);
    add_quad(&mut scene, Vec3::X * -0.33, Vec3::Y * 0.7, Vec3::Z * 0.85, Material::diffuse(Vec3::splat(0.5)));
    let view = view(&scene, 48, 36);
    let [split, mixed] = ["", "split_clusters=false"].map(|settings| light(&view, settings, 12).gi.mean());
    println!("{split} against {mixed}");
    assert!(split < 0.5 * mixed);
}

#[test]
fn the_solver_rests_under_still_light_and_wakes_when_it_changes() {
    let view = view(&lamp_room(0.5), 16, 12);
    let mut renderer = light(&view, "", 40).renderer;
    // Only a frame that runs the solver can trip over this.
    view.gpu().use_shaders([("methods/hierarchical/product.glsl".to_owned(), "broken".to_owned())].into());
    renderer.render(42).unwrap();
    renderer.scale_light(0.5);
    assert!(renderer.render(43).is_err());
}

#[test]
fn the_patches_keep_near_their_budget() {
    let view = view(&load("box"), 8, 8);
    for budget in [4_000.0, 30_000.0] {
        let patches = light(&view, &format!("patch_budget={budget} patch_rays=16"), 0).figure("patches");
        assert!((0.4 * budget..1.3 * budget).contains(&patches), "{patches} for {budget}");
    }
}

#[test]
fn a_light_that_moves_is_followed() {
    let lamp = |x| Light::Point { position: Vec3::new(x, 0.0, 0.0), intensity: Vec3::ONE };
    let still = Scene { lights: vec![lamp(-0.6)], ..room(Material::diffuse(Vec3::splat(0.5))) };
    let light_motion = LightMotion::default().with(0, Keys::new([(0, lamp(0.6)), (4, lamp(-0.6))]));
    let moving = Scene { lights: vec![lamp(0.6)], light_motion, ..still.clone() };
    let truth = reference(&view(&still, 48, 36), 64).gi;
    let difference = block_difference(&light(&view(&moving, 48, 36), "", 20).gi, &truth, 6);
    assert!(difference < 0.05, "{difference}");
}

#[test]
fn specular_rays_lower_the_error_of_a_glossy_room() {
    let mut scene = lamp_room(0.8);
    scene.materials[2] = Material { metallic: 1.0, roughness: 0.3, ..Material::diffuse(Vec3::splat(0.8)) };
    let view = shaded_view(&scene, Shading::Pbr, 48, 36);
    let truth = reference(&view, 64).gi;
    let [with, without] = ["", "specular_rays=0"].map(|settings| {
        block_difference(&light(&view, &format!("specular_voxels=48 {settings}"), 12).gi, &truth, 6)
    });
    println!("{with} against {without}");
    assert!(with < 0.6 * without, "{with} against {without}");
}

#[test]
fn one_seed_gives_one_picture_to_rounding() {
    let view = view(&load("box"), 32, 24);
    let [first, again, other] = ["", "", "seed=2"].map(|settings| light(&view, settings, 4).gi);
    assert!(block_difference(&again, &first, 1) < 1e-4 && block_difference(&other, &first, 1) > 1e-3);
}

#[test]
fn bounds_that_hold_no_surface_give_no_light_and_a_warning() {
    let gi_bounds = Some(Bounds { min: Vec3::splat(5.0), max: Vec3::splat(6.0) });
    let rendered = light(&view(&Scene { gi_bounds, sky: Vec3::ONE, ..floor(1.0) }, 8, 8), "", 2);
    assert_eq!((rendered.gi.mean(), rendered.figure("patches")), (0.0, 0.0));
    assert!(rendered.renderer.warnings().unwrap().concat().contains("gi_bounds"));
}

#[test]
fn a_view_of_a_speck_in_the_bounds_is_told_to_raise_this_methods_own_parameter() {
    let warnings = light(&view(&floor(1000.0), 8, 8), "patch_budget=256", 1).renderer.warnings().unwrap();
    assert!(warnings.concat().contains("raise `quality`"), "{warnings:?}");
}

#[test]
fn what_no_camera_of_the_scene_sees_is_lit_too() {
    let mut scene = Scene { sky: Vec3::splat(3.0), ..floor(1.0) };
    let world = world(&gpu_with(&[]), &scene);
    scene.cameras[0] = Camera::looking_at("below", -Vec3::Y * 0.5, Vec3::ZERO, 60.0);
    let below = gibench_kernels::View::new(&world, &scene.cameras[0], 16, 16).unwrap();
    assert_near("gi", light(&below, "", 2).gi.mean(), 1.5, 0.001);
}

#[test]
fn a_bent_shading_normal_does_not_change_the_seen_patch() {
    let seen_patch = |normal: Vec3| {
        let mut scene = floor(1.0);
        scene.vertices.iter_mut().for_each(|vertex| vertex.normal = normal);
        let settings = "patch_budget=1024 patch_rays=16 adaptive_patches=false specular_voxels=2";
        light(&shaded_view(&scene, Shading::Pbr, 8, 8), settings, 0).figure("seen_patch")
    };
    assert_eq!(seen_patch(Vec3::new(0.8, 0.6, 0.0)), seen_patch(Vec3::Y));
}
