//! What is particular to Split Radiance Cascades.

use gibench_kernels::{Renderer, Shading, find_method};
use gibench_scenes::{BUILT_IN, Camera, Image, Keys, Material, Pose, Scene};
use glam::Vec3;

use crate::stage::*;

/// Every pixel has a ray, and all count alike: in a furnace there is then no noise.
const PLAIN: &str = "pixels_per_ray=1 emitter_ray_share=0.0";

#[test]
fn every_cascade_count_carries_the_first_bounce_exactly() {
    let view = view(&furnace(), 48, 36);
    for cascades in 1..=6 {
        let rendered =
            render(&view, "cascades", &format!("cascades={cascades} bounces=one lod_radius=8.0 {PLAIN}"), 2);
        let worst = furthest_from(0.8, &rendered.gi);
        assert!(worst < 1e-3, "{cascades} cascades: off by {worst}");
        let probes: Vec<f64> =
            (0..cascades).map(|cascade| rendered.figure(&format!("probes_{cascade}"))).collect();
        assert!(probes.is_sorted_by(|lower, upper| lower >= upper) && probes[0] > 100.0, "{probes:?}");
    }
}

#[test]
fn two_bounces_stop_at_two() {
    let view = view(&furnace(), 48, 36);
    for settings in ["bounces=two", "bounces=two preset=paper"] {
        assert_near(settings, render(&view, "cascades", settings, 8).gi.mean(), 0.8 + 0.64, 0.005);
    }
}

#[test]
fn each_round_adds_a_bounce_to_the_first_frame() {
    let view = view(&furnace(), 96, 72);
    for rounds in [1, 2, 5] {
        let gi = render(&view, "cascades", &format!("cache_rounds={rounds} {PLAIN}"), 1).gi;
        assert_near("gi", gi.mean(), (1..=rounds + 1).map(|bounce| 0.8f64.powi(bounce)).sum(), 0.01);
    }
}

#[test]
fn every_setting_shows_the_same_room() {
    let view = view(&lamp_room(1.2), 64, 48);
    let truth = reference(&view, 128).gi;
    // Settings that concern different passes share a line, since each line compiles every kernel again.
    for settings in [
        "preset=paper cache_history=0.5",
        "preset=published cache_history=0.5",
        "hemisphere=uniform merge=nearest combine_deposits=false base_directions=8 interval_scale=0.5",
        "directions=hierarchical pixels_per_ray=3 merge_weight=none irradiance=tiles base_directions=2",
        "screen_first=true pixel_cascade=true bounce_cache=probes merge_threads=probes",
        "proxy=voxels proxy_voxels=64 proxy_rays=all",
        "proxy=sdf proxy_voxels=64 cache_levels=1 second_ray_share=1.0",
    ] {
        let difference = block_difference(&render(&view, "cascades", settings, 48).gi, &truth, 8);
        println!("{settings}: {difference:.4}");
        // At this size the presets' probes are few, and mix the walls that meet in them.
        let tolerance = if settings.starts_with("preset") { 0.16 } else { 0.05 };
        assert!(difference < tolerance, "{settings}: blocks differ by {difference}");
    }
}

#[test]
fn cosine_rays_cure_the_bias_of_bins_on_a_small_light() {
    // From the middle of the floor the lamp stands low, where its bin's centre has another cosine than it.
    let mut scene = floor(0.2);
    scene.cameras[0] = Camera::looking_at("above", Vec3::Y * 0.1, Vec3::ZERO, 60.0);
    let lamp = Material { emission: Vec3::ONE, ..Material::diffuse(Vec3::ZERO) };
    add_quad(&mut scene, Vec3::new(2.0, 0.25, 0.8), Vec3::Z * 0.5, Vec3::Y * 0.15, lamp);
    let view = view(&scene, 96, 96);
    let truth = reference(&view, 16).gi.mean();
    let energy = |settings| render(&view, "cascades", settings, 48).gi.mean() / truth;
    assert_near("cosine rays", energy("bounces=one emitter_ray_share=0.0"), 1.0, 0.05);
    assert!(energy("bounces=one preset=paper") > 1.5);
}

#[test]
fn aiming_at_a_small_lamp_lowers_the_noise_and_keeps_the_light() {
    let view = view(&lamp_room(0.1), 64, 48);
    let truth = reference(&view, 64).gi;
    let [aimed, unaimed] =
        ["", "emitter_ray_share=0.0"].map(|settings| render(&view, "cascades", settings, 48).gi);
    assert_near("mean", aimed.mean(), truth.mean(), 0.05);
    let [aimed, unaimed] = [aimed, unaimed].map(|gi| block_difference(&gi, &truth, 2));
    println!("{aimed} against {unaimed}");
    assert!(aimed < 0.4 * unaimed, "{aimed} against {unaimed}");
}

#[test]
fn rays_from_probe_centres_are_darkened_by_their_own_surface() {
    let view = view(&Scene { sky: Vec3::ONE, ..floor(1.0) }, 32, 32);
    let light = |scene_view| render(scene_view, "cascades", "ray_origin=probes bounces=one", 8).gi.mean();
    // Cells start at the floor, so their centres are above it. Lifted a little, it lies above the centres.
    assert_near("centres above", light(&view), 0.5, 0.02);
    let spacing = render(&view, "cascades", "", 0).figure("probe_spacing") as f32;
    let mut lifted = transformed(floor(1.0), glam::Affine3A::from_translation(Vec3::Y * 3.9 * spacing));
    // This keeps the device's zero where it was.
    add_quad(&mut lifted, -Vec3::Y, Vec3::Z * 0.01, Vec3::X * 0.01, Material::diffuse(Vec3::ZERO));
    assert!(light(&crate::stage::view(&Scene { sky: Vec3::ONE, ..lifted }, 32, 32)) < 0.05);
}

#[test]
fn even_sequences_have_less_noise_than_random_directions() {
    let view = view(&lamp_room(1.2), 128, 96);
    let with = |settings: &str, frames| {
        render(&view, "cascades", &format!("bounces=one {PLAIN} {settings}"), frames).gi
    };
    let truth = with("history=1.0", 64);
    let noise = |directions| block_difference(&with(&format!("directions={directions}"), 1), &truth, 1);
    let random = noise("random");
    for directions in ["r2", "hierarchical"] {
        let even = noise(directions);
        assert!(even < 0.8 * random, "{directions}: {even} against {random}");
    }
}

#[test]
fn few_second_rays_bring_the_same_light_as_all() {
    let Some(scene) = public_scene("cornell-box") else { return };
    let view = view(&scene, 160, 90);
    let light = |share: f64| render(&view, "cascades", &format!("second_ray_share={share:.1}"), 64).gi.mean();
    assert_near("one ray a cell", light(0.0), light(1.0), 0.04);
}

#[test]
fn rays_are_counted_and_skipping_saves_them() {
    let view = view(&furnace(), 64, 48);
    let all = render(&view, "cascades", &format!("second_ray_share=1.0 {PLAIN}"), 1);
    assert_eq!((all.figure("first_rays"), all.figure("second_rays")), (3072.0, 3072.0));
    let few = render(&view, "cascades", "pixels_per_ray=4 second_ray_share=0.0", 1);
    assert_eq!(few.figure("first_rays"), 768.0);
    assert_eq!(few.figure("second_rays"), few.figure("cache_cells"));
}

#[test]
fn a_full_pool_grows_and_says_so() {
    let rendered =
        render(&view(&furnace(), 96, 72), "cascades", &format!("bounces=one lod_radius=100.0 {PLAIN}"), 1);
    assert!(rendered.figure("regrowths") >= 1.0 && rendered.figure("overflows") > 1000.0);
    assert!(furthest_from(0.8, &rendered.gi) < 1e-3);
}

#[test]
fn rough_specular_lowers_the_error_of_a_glossy_room() {
    let mut scene = lamp_room(0.8);
    let metal = Material { metallic: 1.0, roughness: 0.4, ..Material::diffuse(Vec3::splat(0.8)) };
    scene.materials[2] = metal.clone();
    scene.materials[4] = metal;
    let view = shaded_view(&scene, Shading::Pbr, 64, 48);
    let truth = reference(&view, 128).gi;
    let error = |settings| block_difference(&render(&view, "cascades", settings, 48).gi, &truth, 4);
    let (with, without) = (error(""), error("rough_specular=false"));
    println!("{with} against {without}");
    assert!(with < 0.7 * without, "{with} against {without}");
}

#[test]
fn impossible_bins_are_refused_by_name() {
    let (view, method) = (view(&furnace(), 8, 8), find_method("cascades").unwrap());
    let settings = values("base_directions=16 cascades=5");
    let build = method.build(&view.world, &settings, 1).unwrap();
    let error = Renderer::new(&build, &view, &settings, 1).err().unwrap();
    assert!(error.to_string().contains("`base_directions`"), "{error}");
}

#[test]
fn the_intervals_of_a_furnace_add_up_and_every_view_shows_something() {
    let rendered =
        render(&view(&furnace(), 64, 48), "cascades", &format!("cascades=2 bounces=two {PLAIN}"), 16);
    let shown = |name: &str| rendered.renderer.debug_view(name);
    // Every hit shines alike. Of the rays that reach the top cascade all end there, and of the first only some.
    assert_near("top interval", shown("interval_1").unwrap().mean(), 0.8 + 0.64, 0.01);
    assert!((0.01..1.0).contains(&shown("interval_0").unwrap().mean()));
    assert_near("cache", shown("bounce_cache").unwrap().mean(), 0.8, 0.01);
    let colours = |image: Image| {
        image
            .pixels
            .iter()
            .map(|pixel| pixel.map(f32::to_bits))
            .collect::<std::collections::HashSet<_>>()
            .len()
    };
    let [finest, coarser, places, levels, deposits] =
        ["probes_0", "probes_1", "probe_index", "lod", "deposits"].map(|name| colours(shown(name).unwrap()));
    assert!(finest == places && finest > 2 * coarser && levels > 1 && deposits > 1);
    assert!(shown("probes_2").unwrap_err().to_string().contains("at least 3"));
}

/// Walks a closed lap several times. A probe that leaked would be one more at the same place in the next lap.
fn walk_and_watch_probes(mut scene: Scene, stops: [(Vec3, Vec3); 4], size: [u32; 2], lap: u32, laps: u32) {
    let pose = |(position, target)| Pose { position, target, fov_y_degrees: 60.0 };
    let keys = (0..=4).map(|stop| (stop * (lap - 1) / 4, pose(stops[stop as usize % 4])));
    scene.cameras[0] = Camera::following("lap", Keys::new(keys).looped());
    let view = view(&scene, size[0], size[1]);
    let mut rendered = render(&view, "cascades", "", 0);
    let (mut places, mut counts, mut kept) = (std::collections::HashMap::new(), Vec::new(), 0);
    for frame in 1..=lap * laps {
        // Reading a large picture takes ten times as long as the frame, so there only pairs of frames are watched.
        if size[0] > 1000 && frame % lap != 0 && frame % 10 > 1 {
            places.clear();
            continue;
        }
        rendered.renderer.render(frame - 1).unwrap();
        let regrowths = rendered.figure("regrowths");
        rendered.renderer.render(frame).unwrap();
        // Growth renders all frames again, in new pools.
        if rendered.figure("regrowths") > regrowths {
            places.clear();
        }
        let [probes, indices] =
            ["probes_0", "probe_index"].map(|name| rendered.renderer.debug_view(name).unwrap());
        // A sample of the pixels, as hashing all would take far longer than the frame.
        let step = probes.pixels.len() / 20_000 + 1;
        let bits = |image: Image| image.pixels.into_iter().step_by(step).map(|pixel| pixel.map(f32::to_bits));
        let now: std::collections::HashMap<_, _> = bits(probes).zip(bits(indices)).collect();
        for (probe, place) in &now {
            kept += u32::from(places.get(probe).inspect(|before| assert_eq!(*before, place)).is_some());
        }
        places = now;
        if frame % lap == 0 {
            counts.push([rendered.figure("probes"), rendered.figure("cache_cells")]);
        }
    }
    println!("{kept} times a probe stayed in view; probes and cells at each lap's end: {counts:?}");
    assert!(kept > 100 * lap * laps);
    for [probes, cells] in &counts[1..] {
        assert_eq!(*probes, counts[0][0]);
        assert_near("cells, which random rays make", *cells, counts[0][1], 0.05);
    }
}

#[test]
fn a_walk_leaks_no_probes_and_those_in_view_keep_their_place() {
    let stop = |x, z| (Vec3::new(x, 0.1, z), Vec3::new(-x, -0.3, -z));
    let stops = [stop(0.6, 0.5), stop(-0.6, 0.5), stop(-0.6, -0.5), stop(0.6, -0.5)];
    walk_and_watch_probes(furnace(), stops, [60, 40], 41, 4);
}

#[test]
#[ignore = "scripts/test --full gpu"]
fn a_long_walk_through_sponza_leaks_no_probes() {
    if gpu_with(&[]).info().is_cpu {
        return say_skipped("a thousand frames of Sponza at 1080p, which need a GPU");
    }
    let Some(scene) = public_scene("sponza") else { return };
    let stop = |x: f32, z: f32| (Vec3::new(x, 1.8, z), Vec3::new(0.0, 3.0, -0.3));
    let stops = [stop(-8.5, -0.3), stop(0.0, 0.6), stop(8.0, -0.3), stop(0.0, -1.2)];
    walk_and_watch_probes(scene, stops, [1920, 1080], 201, 5);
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
    let view = view(&load("box"), 64, 48);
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
        let view = view(&load(name), 160, 90);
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
