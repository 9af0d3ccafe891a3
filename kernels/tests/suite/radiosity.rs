//! What is particular to Immediate Radiosity.

use gibench_scenes::{Light, Material, Scene};
use glam::{Affine3A, Quat, Vec3};

use crate::stage::*;

#[test]
fn both_storages_give_one_picture() {
    let view = view(&load("box"), 48, 36);
    // Not a multiple of four or a power of two; then so many rays that counts pass what a byte holds.
    // That grid has too few voxels for the rounding of the packed x, up to 0.8% each, to cancel.
    for (settings, tolerance) in [("voxels=24 rays=101", 0.005), ("voxels=2 rays=4096", 0.008)] {
        let [packed, rows] = ["packed", "rows"]
            .map(|storage| render(&view, "radiosity", &format!("{settings} storage={storage}"), 12));
        let difference = block_difference(&packed.gi, &rows.gi, 1);
        assert!(difference < tolerance, "{settings}: {difference}");
        assert!(packed.figure("matrix_entries") < rows.figure("matrix_entries"));
    }
}

#[test]
fn one_seed_gives_one_image_bit_for_bit() {
    let scene = load("box");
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
    let view = view(&load("box"), 32, 24);
    let with = |settings: &str| render(&view, "radiosity", &format!("voxels=32 rays=32 {settings}"), 4);
    let (dda, safe, raw) =
        (with("traversal=dda"), with("traversal=sdf"), with("traversal=sdf sdf_step=raw jfa_neighbours='6'"));
    assert!(safe.figure("dda_disagreement") < 1e-3 && block_difference(&safe.gi, &dda.gi, 1) < 1e-3);
    assert!(raw.figure("dda_disagreement") > 0.05);
    assert!(!dda.renderer.figures().unwrap().contains_key("dda_disagreement"));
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
        let scene = lamp_room(side_voxels * 2.0 / 24.0);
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

#[test]
fn the_octant_traversal_has_exactly_the_hits_of_dda() {
    let atrium = load("atrium");
    // The second grid has empty cubes of every size.
    for (scene, settings) in [(atrium, "voxels=40 rays=32"), (load("box"), "voxels=100 rays=4")] {
        let view = view(&scene, 48, 36);
        let [octants, dda] = ["octants", "dda"]
            .map(|traversal| render(&view, "radiosity", &format!("{settings} traversal={traversal}"), 3));
        assert!(octants.gi == dda.gi && dda.gi.mean() > 0.0);
        assert_eq!(
            (octants.figure("dda_disagreement"), octants.figure("matrix_entries")),
            (0.0, dda.figure("matrix_entries"))
        );
    }
}

#[test]
fn only_the_conservative_voxelizer_keeps_a_sliver() {
    let mut scene = floor(1.0);
    // Between two rows of voxel centres, which lie at multiples of 0.1.
    add_quad(&mut scene, Vec3::new(0.0, 0.5, 0.03), Vec3::Z * 0.01, Vec3::X, Material::diffuse(Vec3::ONE));
    let solids = |voxelizer| {
        render(&view(&scene, 4, 4), "radiosity", &format!("voxels=20 rays=1 voxelizer={voxelizer}"), 1)
            .figure("solid_voxels")
    };
    assert_eq!((solids("conservative"), solids("sampled")), (21.0 * 21.0 + 21.0, 20.0 * 20.0));
}

#[test]
fn sampling_options_do_what_they_say() {
    let view = view(&load("box"), 64, 48);
    let gi = |settings: &str| render(&view, "radiosity", &format!("voxels=24 rays=16 {settings}"), 6).gi;
    let plain = gi("");
    assert!(gi("premultiplied_alpha=false").mean() < 0.95 * plain.mean());
    let noise = |blur| block_difference(&gi(&format!("blur={blur}")), &gi(&format!("blur={blur} seed=2")), 1);
    assert!(noise(1) < 0.7 * noise(0));
    let uniform = crate::stage::view(&furnace(), 16, 12);
    assert_near("blurred", render(&uniform, "radiosity", "voxels=24 rays=16 blur=3", 1).gi.mean(), 0.8, 0.02);
}

#[test]
fn without_subtraction_pixels_get_the_direct_light_again() {
    let mut scene = floor(1.0);
    scene.lights.push(Light::Sun { direction: -Vec3::Y, irradiance: Vec3::ONE });
    let view = view(&scene, 8, 8);
    assert_near(
        "gi",
        render(&view, "radiosity", "voxels=8 subtract_direct=false", 2).gi.mean(),
        view.direct().unwrap().mean(),
        1e-3,
    );
}

#[test]
fn a_coarse_or_partial_grid_is_warned_of() {
    let warnings = |scene: &Scene, voxels| {
        render(&view(scene, 32, 32), "radiosity", &format!("voxels={voxels} rays=1"), 1)
            .renderer
            .warnings()
            .unwrap()
    };
    // The camera sees 0.58 of the floor's 2 units.
    assert!(warnings(&floor(1.0), 64)[0].contains("spans only 17 voxels"), "{:?}", warnings(&floor(1.0), 64));
    assert!(warnings(&floor(1.0), 140).is_empty());
    let half = Scene {
        gi_bounds: Some(gibench_scenes::Bounds {
            min: Vec3::new(0.0, -0.01, -0.3),
            max: Vec3::new(0.3, 0.01, 0.3),
        }),
        ..floor(1.0)
    };
    assert!(warnings(&half, 80)[0].contains("50% of the surfaces"), "{:?}", warnings(&half, 80));
}

#[test]
fn the_voxel_views_show_albedo_normal_and_distance() {
    let mut scene = room(Material::diffuse(Vec3::splat(0.2)));
    scene.cameras[0] = gibench_scenes::Camera::looking_at("at a wall", Vec3::X * 0.9, Vec3::ZERO, 20.0);
    let renderer = render(&view(&scene, 9, 9), "radiosity", "voxels=24 rays=1", 1).renderer;
    let centre = |name| Vec3::from(renderer.debug_view(name).unwrap().pixels[40]);
    assert!(centre("voxel_albedo").abs_diff_eq(Vec3::splat(0.2f32.powf(1.0 / 2.2)), 1e-3));
    assert!(centre("voxel_normal").abs_diff_eq(Vec3::new(1.0, 0.5, 0.5), 1e-3));
    assert_eq!(centre("distance_field"), Vec3::ONE);
    assert!(renderer.debug_view("nothing").is_err());
}

#[test]
fn the_published_preset_holds_about_what_the_article_s_formula_says() {
    let rendered = render(&view(&furnace(), 8, 8), "radiosity", "preset=published voxels=24 rays=384", 2);
    let capacity = (rendered.figure("solid_voxels") as u64).next_power_of_two();
    assert_eq!(rendered.figure("article_bytes"), (36 * 25 * 18 * 22 + capacity * (84 + 8 * 384) + 16) as f64);
    assert_near("gi_bytes", rendered.renderer.gi_bytes() as f64, rendered.figure("article_bytes"), 0.02);
    assert!(rendered.renderer.buffers().iter().any(|buffer| buffer == ("radiance_volume", 8 * 25 * 18 * 22)));
}

#[test]
fn a_matrix_too_big_for_the_device_is_skipped_with_both_sizes() {
    // Thin sheets that fill the grid, so that every voxel has a row of 32 KiB.
    let mut scene = floor(1.0);
    for layer in 1..=250 {
        add_quad(&mut scene, Vec3::Y * layer as f32 / 125.0, Vec3::Z, Vec3::X, Material::diffuse(Vec3::ONE));
    }
    let view = view(&scene, 2, 2);
    let memory_bytes = view.gpu().info().memory_bytes;
    let voxels = ((memory_bytes / 32_768) as f64).cbrt() as u32 + 1;
    let settings = values(&format!("voxels={voxels} rays=4096 storage=rows traversal=dda"));
    let error = gibench_kernels::find_method("radiosity")
        .unwrap()
        .build(&view.world, &settings, 1)
        .map(drop)
        .unwrap_err();
    assert!(
        matches!(error, gibench_kernels::Error::DoesNotFit { needed_bytes, limit_bytes, .. } if needed_bytes > memory_bytes && limit_bytes == memory_bytes),
        "{error}"
    );
}
