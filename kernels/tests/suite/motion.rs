//! Moving cameras and lights, flicker, response, and the relight that rests.

use gibench_kernels::{Cache, Layer, Shading, View};
use gibench_scenes::{Camera, Keys, Light, LightMotion, Material, Pose, Scene};
use glam::Vec3;

use crate::stage::*;

fn lamp(x: f32) -> Light {
    Light::Point { position: Vec3::X * x, intensity: Vec3::ONE }
}

fn pose(x: f32) -> Pose {
    Pose { position: Vec3::new(x, 0.2, 0.5), target: Vec3::new(-1.0, -0.3, -0.6), fov_y_degrees: 70.0 }
}

fn lit_room() -> Scene {
    Scene { lights: vec![lamp(0.0)], ..room(Material::diffuse(Vec3::splat(0.5))) }
}

fn mean_flicker(view: &View, method: &str, settings: &str, frames: std::ops::RangeInclusive<u32>) -> f64 {
    render(view, method, settings, 0).mean_flicker(frames)
}

#[test]
fn a_moving_scene_ends_as_the_still_scene_of_its_last_keys() {
    let mut moving = lit_room();
    moving.cameras[0] = Camera::following("moving", Keys::new([(0, pose(0.0)), (5, pose(0.6))]));
    moving.light_motion =
        LightMotion::default().with(0, Keys::new([(0, lamp(0.0)), (30, lamp(0.0)), (35, lamp(0.5))]));
    let (moving, still) =
        (view(&moving, 32, 24), view(&Scene { lights: vec![lamp(0.5)], ..lit_room() }, 32, 24));
    assert!(moving.moves() && !still.moves());

    for shadows in ["shadows=traced", "shadows=pcf shadow_map_size=64"] {
        let [ended, expected] = [&moving, &still]
            .map(|view| render(view, "radiosity", &format!("voxels=16 rays=32 {shadows}"), 64));
        assert!(block_difference(&ended.gi, &expected.gi, 1) < 0.002);
        assert_eq!(
            ended.renderer.image(Layer::Direct).unwrap(),
            expected.renderer.image(Layer::Direct).unwrap()
        );
    }
    // Rendering leaves the view that it was given alone.
    assert_ne!(moving.direct().unwrap(), still.direct().unwrap());
}

#[test]
fn the_relight_rests_once_converged_but_is_still_timed() {
    let view = view(&lit_room(), 16, 12);
    let mut rendered = render(&view, "radiosity", "voxels=16 rays=32", 30);
    let converged = rendered.gi.clone();

    // With a relight that does not compile, only a frame that leaves it out can run.
    view.gpu().use_shaders([("methods/radiosity/gather.glsl".to_owned(), "#error\n".to_owned())].into());
    assert!(*rendered.continue_to(40) == converged);
    assert!(rendered.renderer.time_passes(Cache::Warm).is_err());
    view.gpu().use_shaders(Default::default());

    let passes = rendered.renderer.time_passes(Cache::Cold).unwrap();
    assert_eq!(
        Vec::from_iter(passes.iter().map(|pass| pass.name.as_str())),
        ["gbuffer", "direct", "gather", "reflect", "product", "scatter", "sample"]
    );
    rendered.renderer.scale_light(2.0);
    assert_near("woken", rendered.continue_to(80).mean(), 2.0 * converged.mean(), 0.002);
}

#[test]
fn flicker_follows_surface_points_and_not_pixels() {
    let mut scene = lit_room();
    let sway = Keys::new([(0, pose(0.0)), (4, pose(0.6)), (8, pose(0.0))]).looped();
    assert_eq!(mean_flicker(&view(&scene, 96, 72), "radiosity", "voxels=16 rays=128", 30..=34), 0.0);
    scene.cameras[0] = Camera::following("swaying", sway);
    let view = view(&scene, 96, 72);
    let (steady, noisy) = (
        mean_flicker(&view, "radiosity", "voxels=16 rays=128", 30..=34),
        mean_flicker(&view, "path", "", 1..=4),
    );
    assert!(steady < 0.003 && noisy > 0.2, "{steady} {noisy}");
}

#[test]
fn flicker_of_a_glossy_surface_is_the_true_change_at_its_points() {
    // Under a uniform sky, the floor's `gi` is its Lambert albedo, which a coat lowers at a slant.
    let coated = Material { metallic: 0.0, roughness: 0.1, ..Material::diffuse(Vec3::splat(0.5)) };
    let mut scene = Scene { sky: Vec3::ONE, materials: vec![coated], ..floor(1.0) };
    let pose = |y| Pose { position: Vec3::new(10.0, y, 0.0), target: Vec3::ZERO, fov_y_degrees: 0.5 };
    scene.cameras[0] = Camera::following("sinking", Keys::new([(0, pose(4.0)), (1, pose(3.0))]));
    let view = shaded_view(&scene, Shading::Pbr, 32, 32);
    let settings = "voxels=8 rays=16 specular_rays=0";
    let [high, low] = [1, 2].map(|frames| render(&view, "radiosity", settings, frames).gi.mean());
    assert!(high > 1.05 * low);
    assert_near("flicker", mean_flicker(&view, "radiosity", settings, 1..=2), (high - low) / low, 0.02);
    assert!(mean_flicker(&view, "radiosity", &format!("{settings} specular_in_gi=false"), 1..=2) < 1e-4);
}

#[test]
fn flicker_is_the_relative_change_between_frames() {
    // The closed room's first two bounces give 0.8 and 1.44.
    assert_near(
        "flicker",
        mean_flicker(&view(&furnace(), 16, 12), "radiosity", "voxels=16 rays=32", 1..=2),
        0.64 / 1.44,
        0.01,
    );
}

#[test]
fn response_is_the_frames_that_history_takes_to_fade() {
    let view = view(&furnace(), 32, 24);
    let response = |method, settings, frames, limit| {
        render(&view, method, settings, frames).renderer.response_frames(limit, |_| ()).unwrap()
    };
    // 0.8^14 is the first power under 5%.
    assert_eq!(response("radiosity", "voxels=16 rays=32", 40, 100), Some(14));
    assert_eq!(response("radiosity", "voxels=16 rays=32", 40, 13), None);
    assert_eq!(response("cascades", "history=0.0 bounces=one", 4, 100), Some(1));
    // Two frames are 5% of forty.
    assert!((36..=41).contains(&response("path", "", 2, 100).unwrap()));
    assert_eq!(response("direct", "", 2, 100), None);
}
