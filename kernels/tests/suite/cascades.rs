//! What is particular to Split Radiance Cascades.

use gibench_scenes::{BUILT_IN, Scene};
use glam::Vec3;

use crate::stage::*;

#[test]
fn every_cascade_count_carries_the_first_bounce_exactly() {
    let view = view(&furnace(), 48, 36);
    for cascades in 1..=6 {
        let rendered =
            render(&view, "cascades", &format!("cascades={cascades} bounces=one lod_radius=8.0"), 2);
        let worst =
            rendered.gi.pixels.as_flattened().iter().map(|value| (value - 0.8).abs()).fold(0.0, f32::max);
        assert!(worst < 1e-3, "{cascades} cascades: off by {worst}");
        let probes: Vec<f64> =
            (0..cascades).map(|cascade| rendered.figure(&format!("probes_{cascade}"))).collect();
        assert!(probes.is_sorted_by(|lower, upper| lower >= upper) && probes[0] > 100.0, "{probes:?}");
    }
}

#[test]
fn two_bounces_stop_at_two() {
    let gi = render(&view(&furnace(), 48, 36), "cascades", "bounces=two", 8).gi;
    assert_near("gi", gi.mean(), 0.8 + 0.64, 0.005);
}

#[test]
fn rays_that_miss_bring_the_sky() {
    let view = view(&Scene { sky: Vec3::splat(3.0), ..floor(1.0) }, 32, 32);
    for settings in ["", "merge_weight=probe sided_probes=false lod_overlap=0.0 history=0.0"] {
        assert_near("gi", render(&view, "cascades", settings, 2).gi.mean(), 1.5, 0.001);
    }
}

#[test]
fn history_lowers_the_error() {
    let view = view(&built_in_box(), 64, 48);
    let truth = reference(&view, 128).gi;
    let error = |settings| block_difference(&render(&view, "cascades", settings, 32).gi, &truth, 1);
    let (with, without) = (error(""), error("history=0.0"));
    assert!(with < 0.5 * without, "{with} against {without}");
}

#[test]
fn a_still_view_keeps_its_probes_and_gains_none() {
    let view = view(&furnace(), 48, 36);
    let probes = |frames| render(&view, "cascades", "bounces=one", frames).figure("probes");
    assert_eq!(probes(1), probes(20));
}

#[test]
fn lod_bias_changes_the_probe_count_in_every_procedural_scene() {
    for name in BUILT_IN.iter().map(|scene| scene.name).filter(|name| *name != "sponza") {
        let view = view(&gibench_scenes::load(name, None).unwrap().scene, 160, 90);
        let probes = [-1.0, 0.0, 1.0].map(|bias| {
            render(&view, "cascades", &format!("lod_bias={bias:.1} cascades=2"), 1).figure("probes")
        });
        println!("{name}: {probes:?}");
        assert!(probes[0] > 1.5 * probes[1] && probes[1] > 1.5 * probes[2], "{name}: {probes:?}");
    }
}

#[test]
fn a_view_of_nothing_has_no_probes() {
    let mut scene = floor(1.0);
    scene.cameras[0].forward = Vec3::Y;
    let rendered = render(&view(&scene, 8, 8), "cascades", "", 2);
    assert_eq!((rendered.gi.mean(), rendered.figure("probes")), (0.0, 0.0));
}

#[test]
fn a_device_without_float_atomics_gets_the_same_picture() {
    let view = view(&built_in_box(), 32, 24);
    let native = render(&view, "cascades", "", 3).gi;
    let mut shaders = gibench_kernels::find_method("cascades").unwrap().shaders();
    shaders
        .get_mut("maths/atomics.glsl")
        .unwrap()
        .insert_str(0, "#undef HAS_FLOAT_ATOMICS\n#define HAS_FLOAT_ATOMICS 0\n");
    view.gpu().use_shaders(shaders);
    assert!(block_difference(&render(&view, "cascades", "", 3).gi, &native, 1) < 1e-3);
}
