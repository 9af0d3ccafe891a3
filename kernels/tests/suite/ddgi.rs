//! What is particular to the DDGI baseline: each of its parts does its job.

use gibench_kernels::{Cache, Role};
use gibench_scenes::{Camera, Keys, Light, Material, Scene};
use glam::{Affine3A, Vec3};

use crate::stage::*;

/// Switches off every probe that sees a back face, and so all outside a room.
const INSIDE_ONLY: &str = "back_face_limit=0.0";

/// Adds the walls of a [`room`], turned to face outwards and then moved.
fn add_block(scene: &mut Scene, transform: Affine3A) {
    let block = transformed(room(Material::diffuse(Vec3::ZERO)), transform);
    for corners in block.vertices.chunks(4) {
        let [a, b, c] = [0, 1, 2].map(|corner| corners[corner].position);
        add_quad(scene, (a + c) / 2.0, (c - b) / 2.0, (b - a) / 2.0, Material::diffuse(Vec3::splat(0.5)));
    }
}

#[test]
fn one_frame_carries_the_first_bounce_exactly_with_any_tiles_rays_and_volumes() {
    let view = view(&furnace(), 32, 24);
    for settings in [
        "",
        "probe_grid=4 probe_rays=8 irradiance_texels=3 distance_texels=4 irradiance_gamma=5.0",
        "probe_volumes=3 probe_rays=37 ray_bundle=5 irradiance_texels=8",
    ] {
        let gi = render(&view, "ddgi", &format!("{INSIDE_ONLY} {settings}"), 1).gi;
        let worst = furthest_from(0.8, &gi);
        assert!(worst < 1e-3, "{settings}: off by {worst}");
    }
}

#[test]
fn frames_are_blended_as_start_up_and_hysteresis_say() {
    // A frame's rays see the emission and what the probes held: 0.8, then 1.44.
    let view = view(&furnace(), 16, 12);
    let second = |settings| render(&view, "ddgi", &format!("{INSIDE_ONLY} {settings}"), 2).gi.mean();
    assert_near("no history", second("hysteresis=0.0"), 1.44, 0.001);
    assert_near("equal frames", second("startup_power=0.0"), (0.8 + 1.44) / 2.0, 0.005);
    assert_near("by their number", second("startup_power=1.0"), (0.8 + 2.0 * 1.44) / 3.0, 0.005);
    assert_near("hysteresis", second("startup_power=0.0 hysteresis=0.25"), 0.2 + 0.75 * 1.44, 0.005);
    let roots = (0.8f64.sqrt() + 1.2) / 2.0;
    assert_near("gamma", second("startup_power=0.0 irradiance_gamma=2.0"), roots * roots, 0.003);
    assert_near("one bounce", second("infinite_bounce=false"), 0.8, 0.001);

    // 0.8^14 is the first power under 5%.
    let mut rendered = render(&view, "ddgi", "infinite_bounce=false hysteresis=0.8", 20);
    assert_eq!(rendered.renderer.response_frames(100, |_| ()).unwrap(), Some(14));
}

#[test]
fn the_visibility_test_and_the_wrap_weight_keep_the_sky_out_of_a_room() {
    let view = view(&Scene { sky: Vec3::ONE, ..room(Material::diffuse(Vec3::splat(0.5))) }, 32, 24);
    // With no limit, the probes outside stay on, though they see only back faces.
    let leak =
        |settings| render(&view, "ddgi", &format!("back_face_limit=1.0 {settings}"), 16).gi.mean() / 0.5;
    let leaks = ["", "visibility=false", "visibility=false wrap_weight=false"].map(leak);
    println!("leaks: {leaks:?}");
    assert!(leaks[0] < 0.25 * leaks[1] && leaks[1] < 0.75 * leaks[2], "{leaks:?}");
}

#[test]
fn a_room_that_faces_outwards_needs_the_back_face_limit_lifted() {
    let mut scene = lamp_room(0.8);
    let light = |scene: &Scene, settings| render(&view(scene, 32, 24), "ddgi", settings, 16).gi.mean();
    let facing_in = light(&scene, "");
    scene.triangles[..12].iter_mut().for_each(|triangle| triangle.vertices.swap(1, 2));
    assert!(light(&scene, "") < 0.01 * facing_in);
    assert_near("with no limit", light(&scene, "back_face_limit=1.0"), facing_in, 0.05);
}

#[test]
fn relocation_frees_the_probes_inside_a_thin_slab() {
    // The slab holds 3 × 3 of the room's 5 × 4 × 5 probes.
    let mut scene = furnace();
    add_block(
        &mut scene,
        Affine3A::from_scale_rotation_translation(
            Vec3::new(0.5, 0.1, 0.6),
            Default::default(),
            Vec3::Y * 0.2,
        ),
    );
    let view = view(&scene, 16, 12);
    let awake = |steps| {
        render(
            &view,
            "ddgi",
            &format!("{INSIDE_ONLY} probe_grid=7 probe_volumes=1 relocation_steps={steps}"),
            1,
        )
        .figure("awake_probes")
    };
    assert_eq!([awake(0), awake(4)], [91.0, 100.0]);
}

#[test]
fn probes_far_from_surfaces_sleep_and_the_picture_stays() {
    let view = view(&lamp_room(0.8), 32, 24);
    let [all, classified] =
        [false, true].map(|is_on| render(&view, "ddgi", &format!("probe_grid=12 classification={is_on}"), 4));
    assert_eq!(all.figure("awake_probes"), all.figure("probes"));
    assert!(classified.figure("awake_probes") < 0.5 * all.figure("probes"));
    assert!(block_difference(&classified.gi, &all.gi, 4) < 0.02);
}

#[test]
fn a_speck_that_no_survey_found_wakes_its_probes() {
    let mut scene = furnace();
    add_quad(&mut scene, Vec3::ZERO, Vec3::Z * 1e-3, Vec3::X * 1e-3, Material::diffuse(Vec3::splat(0.5)));
    scene.cameras[0] = Camera::looking_at("on the speck", Vec3::Y * 0.01, Vec3::ZERO, 2.0);
    let mut rendered =
        render(&view(&scene, 4, 4), "ddgi", "probe_grid=12 probe_volumes=1 infinite_bounce=false", 1);
    assert_eq!(rendered.gi.mean(), 0.0);
    assert_near("woken", rendered.continue_to(2).mean(), 0.5, 0.001);
}

/// The lamp-lit room, in bounds that a wide ground makes forty times its size.
fn room_on_a_plain() -> Scene {
    let mut scene = lamp_room(0.8);
    add_quad(&mut scene, -Vec3::Y, Vec3::Z * 40.0, Vec3::X * 40.0, Material::diffuse(Vec3::splat(0.5)));
    scene.lights.push(Light::Point { position: Vec3::ZERO, intensity: Vec3::splat(0.2) });
    scene
}

#[test]
fn finer_volumes_resolve_a_room_in_wide_bounds() {
    let view = view(&room_on_a_plain(), 32, 24);
    let truth = reference(&view, 64).gi;
    let [one, nested] = ["probe_volumes=1", ""]
        .map(|settings| render(&view, "ddgi", &format!("probe_grid=10 {settings}"), 24));
    let errors = [&one, &nested].map(|rendered| block_difference(&rendered.gi, &truth, 4));
    println!("errors: {errors:?} with {} volumes", nested.figure("nested_volumes"));
    assert!(nested.figure("probe_spacing") < 0.4 && errors[1] < 0.2 && errors[0] > 0.5, "{errors:?}");
}

#[test]
fn a_volume_that_has_scrolled_ends_as_one_that_stood_there() {
    let ended = |first_x: f32| {
        let mut scene = lamp_room(0.8);
        scene.cameras[0] =
            Camera::following("crossing", Keys::new([(0, pose_across(first_x)), (7, pose_across(0.8))]));
        // Without history or further bounces, a picture depends only on where the probes lie.
        let settings =
            "probe_grid=6 probe_volumes=3 hysteresis=0.0 infinite_bounce=false classification=false";
        render(&view(&scene, 32, 24), "ddgi", settings, 8).gi
    };
    assert!(block_difference(&ended(-0.8), &ended(0.8), 1) < 1e-4);
}

#[test]
fn the_order_of_rays_changes_nothing_and_only_rays_count_as_tracing() {
    let view = view(&load("box"), 32, 24);
    let mut rendered = render(&view, "ddgi", "probe_volumes=2", 3);
    assert!(rendered.gi == render(&view, "ddgi", "probe_volumes=2 ray_bundle=1", 3).gi);
    assert!(rendered.renderer.debug_view("probes").unwrap() != rendered.gi);
    let passes = rendered.renderer.time_passes(Cache::Warm).unwrap();
    let tracing = passes.iter().filter(|pass| pass.role == Role::Trace).map(|pass| pass.name.as_str());
    assert_eq!(Vec::from_iter(tracing), ["survey", "trace"]);
}
