//! What is particular to Immediate Radiosity.

use gibench_scenes::{Light, Material, Scene};
use glam::{Affine3A, Quat, Vec3};

use crate::stage::*;

fn built_in_box() -> Scene {
    gibench_scenes::load("box", None).unwrap().scene
}

#[test]
fn both_storages_give_one_picture() {
    let view = view(&built_in_box(), 48, 36);
    // Not a multiple of four or a power of two; then so many rays that counts pass what a byte holds.
    for settings in ["voxels=24 rays=101", "voxels=2 rays=4096"] {
        let [packed, rows] = ["packed", "rows"]
            .map(|storage| render(&view, "radiosity", &format!("{settings} storage={storage}"), 12));
        let difference = block_difference(&packed.gi, &rows.gi, 1);
        assert!(difference < 0.005, "{settings}: {difference}");
        assert!(packed.figure("matrix_entries") < rows.figure("matrix_entries"));
    }
}

#[test]
fn one_seed_gives_one_image_bit_for_bit() {
    let scene = built_in_box();
    let [first, again, other] = [1, 1, 2].map(|seed| {
        render(&view(&scene, 32, 24), "radiosity", &format!("voxels=20 rays=32 seed={seed}"), 4).gi
    });
    assert!(first == again && first != other);
}

#[test]
fn a_room_has_the_solid_voxels_of_its_shell() {
    let rendered = render(&view(&furnace(), 8, 8), "radiosity", "voxels=40 rays=8", 1);
    assert_eq!(rendered.renderer.figures().unwrap()["grid"].to_string(), "41x29x35");
    assert_eq!(rendered.figure("solid_voxels"), f64::from(41 * 29 * 35 - 39 * 27 * 33));
    assert_near("voxel_size", rendered.figure("voxel_size"), 0.05, 1e-6);
}

#[test]
fn each_frame_is_one_jacobi_step_scaled_by_lambda() {
    let view = view(&furnace(), 16, 12);
    let gi = |lambda: f64, frames| {
        render(&view, "radiosity", &format!("voxels=32 rays=32 lambda={lambda:.1}"), frames).gi.mean()
    };
    let first = gi(1.0, 1);
    assert_near("one bounce", first, 0.8, 0.03);
    assert_near("two bounces", gi(1.0, 2) / first, 1.8, 0.01);
    // x = 0.5 (1 + 0.8 x), of which pixels show 0.5 * 0.8 x.
    assert_near("relaxed", gi(0.5, 20) / first, 0.25 / 0.6, 0.01);
}

#[test]
fn the_safe_step_finds_the_hits_of_dda_and_the_raw_step_does_not() {
    let view = view(&built_in_box(), 32, 24);
    let with = |settings: &str| render(&view, "radiosity", &format!("voxels=32 rays=32 {settings}"), 4);
    let (dda, safe, raw) = (
        with("traversal=dda"),
        with("traversal=sdf"),
        with("traversal=sdf sdf_step=raw jfa_neighbours=axis6"),
    );
    assert!(safe.figure("sdf_disagreement") < 1e-3 && block_difference(&safe.gi, &dda.gi, 1) < 1e-3);
    assert!(raw.figure("sdf_disagreement") > 0.05);
    assert!(!dda.renderer.figures().unwrap().contains_key("sdf_disagreement"));
}

#[test]
fn finer_normals_keep_more_of_a_tilted_plane_s_sky() {
    // Rays around a wrong normal go into the plane, so only the exact one gathers the whole sky.
    let sky_seen = |turn: Quat, normals: &str| {
        let scene = transformed(Scene { sky: Vec3::ONE, ..floor(1.0) }, Affine3A::from_quat(turn));
        render(&view(&scene, 8, 8), "radiosity", &format!("voxels=48 rays=64 normals={normals}"), 1).gi.mean()
            / 0.5
    };
    let facing = |normal: Vec3| Quat::from_rotation_arc(Vec3::Y, normal.normalize());
    for normals in ["axis6", "axis26", "octahedral"] {
        assert_near(normals, sky_seen(facing(Vec3::NEG_Z), normals), 1.0, 0.001);
    }
    for diagonal in [Vec3::new(1.0, 0.0, -1.0), Vec3::new(-1.0, 1.0, 1.0)] {
        assert_near("diagonal", sky_seen(facing(diagonal), "axis26"), 1.0, 0.001);
    }
    let seen = ["axis6", "axis26", "octahedral"]
        .map(|normals| sky_seen(facing(Vec3::new(0.5, -1.0, -0.35)), normals));
    assert!(seen[0] < seen[1] && seen[1] < seen[2] && seen[2] > 0.99, "{seen:?}");
}

#[test]
fn an_emitter_keeps_its_power_at_any_size() {
    let light = |side_voxels: f32| {
        let mut scene = room(Material::diffuse(Vec3::splat(0.5)));
        let half = side_voxels * 2.0 / 24.0 / 2.0;
        let lamp =
            Material { emission: Vec3::splat(1.0 / (half * half)), ..Material::diffuse(Vec3::splat(0.5)) };
        add_quad(&mut scene, Vec3::new(0.013, 0.699, 0.021), Vec3::X * half, Vec3::Z * half, lamp);
        render(&view(&scene, 32, 24), "radiosity", "voxels=24 rays=1024", 10).gi.mean()
    };
    let large = light(4.0);
    assert_near("one voxel", light(1.0), large, 0.05);
    assert_near("a quarter", light(0.25), large, 0.05);
}

#[test]
fn bounds_that_hold_no_surface_give_no_light() {
    let mut scene = floor(1.0);
    scene.lights.push(Light::Sun { direction: -Vec3::Y, irradiance: Vec3::ONE });
    scene.gi_bounds = Some(gibench_scenes::Bounds { min: Vec3::splat(2.0), max: Vec3::splat(3.0) });
    let rendered = render(&view(&scene, 4, 4), "radiosity", "voxels=4 traversal=sdf", 2);
    assert_eq!((rendered.gi.mean(), rendered.figure("solid_voxels")), (0.0, 0.0));
}
