//! Cameras and lights that are keyed over frames.

use gibench_scenes::{Keys, Light, LightMotion, Projection};
use glam::{Vec3, vec3};

use crate::model::{assert_near, assert_refused};
use crate::scene_files::load_with;

const CAMERA: &str = "[camera]\nposition = [0, 0, 4]\ntarget = [0, 0, 0]\n";
const SUN: &str = "[[light]]\ntype = 'sun'\ndirection = [1, 0, 0]\nirradiance = [2, 2, 2]\n";

#[test]
fn a_camera_goes_from_key_to_key_and_then_holds() {
    let keys = "[[camera.key]]\nframe = 5\nposition = [8, 0, 4]\n[[camera.key]]\nframe = 7\nfov_y = 40";
    let camera = load_with(&format!("{CAMERA}{keys}")).unwrap().scene.cameras.remove(0);
    assert!(camera.moves() && !camera.at(1).moves());
    assert_eq!([0, 1, 4, 5, 6, 900].map(|frame| camera.at(frame).position.x), [0.0, 2.0, 8.0, 8.0, 8.0, 8.0]);
    assert_near(camera.at(2).forward, vec3(-1.0, 0.0, -1.0).normalize().into());
    let lenses = [60.0, 50.0, 40.0].map(|fov_y_degrees| Projection::Perspective { fov_y_degrees });
    assert_eq!([4, 5, 900].map(|frame| camera.at(frame).projection), lenses);
}

#[test]
fn a_loop_starts_again_after_its_last_key() {
    let keys =
        "loop = true\nkey = [{ frame = 1, position = [1, 0, 4] }, { frame = 3, position = [3, 0, 4] }]";
    let camera = load_with(&format!("{CAMERA}{keys}")).unwrap().scene.cameras.remove(0);
    assert_eq!(camera.position.x, 1.0);
    assert_eq!(
        [0, 1, 2, 3, 4, 3002].map(|frame| camera.at(frame).position.x),
        [1.0, 2.0, 3.0, 1.0, 2.0, 3.0]
    );
}

#[test]
fn only_the_keyed_light_changes_and_its_direction_stays_a_unit() {
    let key = "[[light.key]]\nframe = 3\ndirection = [0, -5, 0]\nirradiance = [4, 2, 0]";
    let scene = load_with(&format!("{SUN}{SUN}{key}")).unwrap().scene;
    assert_eq!(scene.light_motion.apply(&scene.lights, 0), scene.lights);
    let [still, Light::Sun { direction, irradiance }] = scene.light_motion.apply(&scene.lights, 1)[..] else {
        panic!("expected two suns")
    };
    assert_eq!((still, irradiance), (scene.lights[0], vec3(3.0, 2.0, 1.0)));
    assert_near(direction, vec3(1.0, -1.0, 0.0).normalize().into());
}

#[test]
fn every_value_of_a_spot_and_a_point_light_is_interpolated() {
    let spot = |value: f32| Light::Spot {
        position: Vec3::splat(value),
        direction: Vec3::X,
        intensity: Vec3::splat(2.0 * value),
        inner_angle: value / 16.0,
        outer_angle: value / 8.0,
    };
    let point =
        |value: f32| Light::Point { position: Vec3::splat(value), intensity: Vec3::splat(2.0 * value) };
    let motion = LightMotion::default()
        .with(0, Keys::new([(0, spot(1.0)), (4, spot(5.0))]))
        .with(1, Keys::new([(0, point(5.0)), (4, point(1.0))]));
    assert_eq!(motion.apply(&[spot(1.0), point(5.0)], 1), [spot(2.0), point(4.0)]);
}

#[test]
fn keys_that_change_nothing_leave_the_scene_still() {
    let plain = load_with(&format!("{CAMERA}{SUN}")).unwrap();
    let keyed = load_with(&format!("{CAMERA}key = {{ frame = 9 }}\n{SUN}key = {{ frame = 9 }}")).unwrap();
    assert!(!keyed.scene.cameras[0].moves() && keyed.scene.light_motion.is_still());
    assert_eq!(keyed.hash, plain.hash);
}

#[test]
fn the_hash_covers_keys() {
    let hashes = [
        CAMERA.to_owned(),
        format!("{CAMERA}key = {{ frame = 9, fov_y = 30 }}"),
        format!("{CAMERA}key = {{ frame = 8, fov_y = 30 }}"),
        format!("{CAMERA}key = {{ frame = 8, fov_y = 30 }}\nloop = true"),
        SUN.to_owned(),
        format!("{SUN}key = {{ frame = 9, irradiance = [1, 1, 1] }}"),
    ]
    .map(|text| load_with(&text).unwrap().hash);
    assert_eq!(std::collections::HashSet::from(hashes.clone()).len(), hashes.len());
}

#[test]
fn a_wrong_key_gets_its_line() {
    let cases = [
        (CAMERA, "key = { fov_y = 30 }", "`frame` is missing"),
        (CAMERA, "key = { frame = 0 }", "a frame from 1"),
        (CAMERA, "key = [{ frame = 4 }, { frame = 4 }]", "a frame after 4"),
        (CAMERA, "key = { frame = 4, name = 'b' }", "unknown key `name`"),
        (CAMERA, "key = { frame = 4, target = [0, 0, 4] }", "must differ"),
        (CAMERA, "key = { frame = 4, position = [0, 0, 0] }", "must differ"),
        (CAMERA, "key = { frame = 4, position = [0, 0, -1] }", "exactly opposite"),
        (CAMERA, "loop = true", "needs `key` tables"),
        (SUN, "key = { frame = 4, position = [0, 0, 0] }", "unknown key `position`"),
        (SUN, "key = { frame = 4, direction = [-1, 0, 0] }", "exactly opposite"),
        (SUN, "key = { frame = 4, irradiance = [-1, 0, 0] }", "not negative"),
    ];
    for (object, text, cause) in cases {
        let line = object.lines().count() + 2;
        assert_refused(load_with(&format!("{object}{text}")), &format!("my room.toml:{line}:"), cause);
    }
}
