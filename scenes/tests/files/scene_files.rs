//! Scene files, and what identifies a scene.

use gibench_scenes::{Light, Loaded, Projection, Result, load};
use glam::{Vec3, vec3};
use serde_json::json;

use crate::model::*;

/// Loads a scene file whose model has a point light and a camera named "lens".
pub fn load_with(text: &str) -> Result<Loaded> {
    let mut model = Model::triangle();
    let lens = json!({"name": "lens", "type": "perspective", "perspective": {"yfov": 1, "znear": 0.1}});
    model.light(json!({"type": "point"})).set("/cameras", json!([lens])).set("/nodes/0/camera", json!(0));
    model.load_file("my room.toml", format!("gltf = 'model.gltf'\n{text}").as_bytes())
}

fn camera_names(text: &str) -> Vec<String> {
    load_with(text).unwrap().scene.cameras.into_iter().map(|camera| camera.name).collect()
}

#[test]
fn every_key_reaches_the_scene() {
    let text = "sky = [1, 2, 3]
        gi_bounds = [[-1, -2, -3], [4, 5, 6]]
        camera = { position = [0, 1, 5], target = [0, 1, 0], fov_y = 35 }
        light = [
            { type = 'sun', direction = [0, -2, 0], irradiance = [3, 2, 1] },
            { type = 'point', position = [1, 2, 3], intensity = [4, 5, 6] },
            { type = 'Spot', position = [0, 0, 0], direction = [3, 0, 0], intensity = [1, 1, 1], inner_angle = 30 },
        ]";
    let Loaded { scene, inputs, .. } = load_with(text).unwrap();
    assert_eq!((scene.sky, scene.gi_bounds.unwrap().max), (vec3(1.0, 2.0, 3.0), vec3(4.0, 5.0, 6.0)));
    let camera = &scene.cameras[0];
    assert_eq!((camera.position, camera.forward, camera.up), (vec3(0.0, 1.0, 5.0), Vec3::NEG_Z, Vec3::Y));
    assert_eq!(camera.projection, Projection::Perspective { fov_y_degrees: 35.0 });
    let [inner_angle, outer_angle] = [30.0, 45.0].map(f32::to_radians);
    let lights = [
        Light::Sun { direction: Vec3::NEG_Y, irradiance: vec3(3.0, 2.0, 1.0) },
        Light::Point { position: vec3(1.0, 2.0, 3.0), intensity: vec3(4.0, 5.0, 6.0) },
        Light::Spot {
            position: Vec3::ZERO,
            direction: Vec3::X,
            intensity: Vec3::ONE,
            inner_angle,
            outer_angle,
        },
    ];
    assert_eq!(scene.lights, lights);
    assert_eq!(inputs.len(), 3);
}

#[test]
fn the_model_supplies_what_the_file_leaves_out() {
    assert_eq!(camera_names(""), ["lens"]);
    assert_eq!(load_with("").unwrap().scene.lights.len(), 1);
    assert_eq!(load_with("light = []").unwrap().scene.lights, []);
}

#[test]
fn cameras_come_before_those_of_the_model() {
    let view = "position = [0, 0, 1]\ntarget = [0, 0, 0]\n";
    assert_eq!(camera_names(&format!("[camera]\n{view}")), ["default", "lens"]);
    let named = |name| format!("[[camera]]\nname = '{name}'\n{view}");
    assert_eq!(camera_names(&(named("lens") + &named("door"))), ["lens", "door"]);
    assert_refused(load_with(&named("a").repeat(2)), "my room.toml:7", "two cameras are named `a`");
    assert_refused(load_with(&format!("[[camera]]\n{view}").repeat(2)), "my room.toml", "`name` is missing");
}

#[test]
fn a_wrong_value_gets_its_line() {
    let cases = [
        ("skye = [1, 1, 1]", "unknown key `skye`"),
        ("sky = [1, -1, 1]", "not negative"),
        ("sky = [1, 1e60, 1]", "finite"),
        ("sky = 1e20", "limit"),
        ("sky = [1, nan, 1]", "finite"),
        ("gi_bounds = [[0, 0, 0], [1, 0, 1]]", "below the second"),
        ("camera = { position = [1, 1, 1], target = [1, 1, 1] }", "must differ"),
        ("camera = { position = [1, 1, 1], target = [0, 0, 0], fov_y = 180 }", "below 180"),
        ("light = { type = 'tube' }", "unknown value `tube`"),
        ("light_scale = -1", "not negative"),
        ("hide = [3]", "text in quotes"),
        ("camera = 'Lens'", "no camera named `Lens`; nearest: `lens`"),
        ("sky = 'photo.jpg'", "an .hdr or .exr file"),
        ("sky = { file = 'a.hdr', strength = 2 }", "unknown key `strength`"),
        ("light = { type = 'sun', direction = [0, 0, 0], irradiance = [1, 1, 1] }", "cannot be zero"),
        ("light = { type = 'sun', direction = [0, 1, 0], intensity = [1, 1, 1] }", "unknown key `intensity`"),
        ("light = { type = 'spot', inner_angle = 50 }", "outer angle, 45"),
    ];
    for (text, cause) in cases {
        assert_refused(load_with(text), "my room.toml:2:", cause);
    }
}

#[test]
fn the_hash_follows_content_and_not_paths() {
    let hash = |text| load_with(text).unwrap().hash;
    assert_eq!(hash("sky = [1, 1, 1]"), hash("# in another folder\r\nsky = [1.0, 1.0, 1.0]\r\n"));
    assert_ne!(hash("sky = [1, 1, 1]"), hash("sky = [1, 1, 1.0000001]"));

    let mut model = Model::triangle();
    model
        .texture("tile.png", "tile.png")
        .material(json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}));
    let original = model.scene();
    let changes: [fn(&mut gibench_scenes::Scene); 5] = [
        |scene| scene.vertices[2].uv[1] = 1e-30,
        |scene| scene.triangles[0].vertices.reverse(),
        |scene| scene.materials[0].double_sided = true,
        |scene| scene.textures[0].texels[1][3] += 1,
        |scene| scene.cameras[0].position.x += 1e-5,
    ];
    for change in changes {
        let mut changed = original.clone();
        change(&mut changed);
        assert_ne!(changed.content_hash(), original.content_hash());
    }
}

#[test]
fn a_scene_that_cannot_be_found_gets_advice() {
    assert_refused(load("atruim", None), "`atruim`", "did you mean `atrium`?");
    let empty = tempfile::tempdir().unwrap();
    assert_refused(load_path(&empty.path().join("absent.toml")), "absent.toml", "");
    for data in [None, Some(empty.path())] {
        assert_refused(load("sponza", data), "DIR/sponza/Sponza.gltf", "glTF-Sample-Assets");
    }
}
