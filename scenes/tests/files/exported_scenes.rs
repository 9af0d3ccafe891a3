//! What a scene file does to a model from a modelling program: scale its lamps, hide parts, and add what was dropped.

use std::f32::consts::{FRAC_1_SQRT_2, PI};

use gibench_scenes::{Light, Loaded, Result};
use glam::{Vec2, Vec3};
use serde_json::json;

use crate::bad_gltf::assert_sound;
use crate::model::*;

/// A wall with a pane, a door with a handle and a sun on it, two cameras, and an empty node that faces down.
fn load_with(text: &str) -> Result<Loaded> {
    let mut model = Model::triangle();
    let glass = json!({"KHR_materials_transmission": {"transmissionFactor": 1}, "KHR_materials_ior": {}});
    let part = |material: u32| json!({"attributes": {"POSITION": 0}, "material": material});
    let lens = json!({"type": "perspective", "perspective": {"yfov": 1, "znear": 0.1}});
    let nodes = json!([
        {"name": "Tür", "mesh": 1, "children": [1, 2]},
        {"name": "Handle", "mesh": 1},
        {"name": "Near", "camera": 0},
        {"name": "Wall", "mesh": 0},
        {"name": "Far", "camera": 1},
        {"name": "Area", "translation": [1, 2, 3], "scale": [2, 1, 1], "rotation": [-FRAC_1_SQRT_2, 0, 0, FRAC_1_SQRT_2]},
    ]);
    model
        .set("/nodes", nodes)
        .set("/scenes/0/nodes", json!([0, 3, 4, 5]))
        .set("/cameras", json!([lens, lens]));
    model.set("/meshes", json!([{"primitives": [part(0), part(1)]}, {"primitives": [part(0)]}]));
    model.texture("tile.png", "tile.png").set(
        "/materials",
        json!([{"name": "Paint", "normalTexture": {"index": 0}}, {"name": "Glass", "extensions": glass}]),
    );
    model.light(json!({"type": "directional", "intensity": 1366}));
    model.set("/asset/generator", json!("Khronos glTF Blender I/O v4.5.51"));
    model.load_file("room.toml", format!("gltf = 'model.gltf'\n{text}").as_bytes())
}

fn warns(text: &str, topic: &str) -> bool {
    load_with(text).unwrap().warnings.iter().any(|warning| warning.contains(topic))
}

#[test]
fn light_scale_undoes_the_exporters_factor() {
    let sun = |irradiance| [Light::Sun { direction: Vec3::NEG_Z, irradiance: Vec3::splat(irradiance) }];
    assert_eq!(load_with("").unwrap().scene.lights, sun(1366.0));
    assert_eq!(load_with("light_scale = 0.5").unwrap().scene.lights, sun(683.0));
    assert!(warns("", "683") && !warns("light_scale = 1", "683") && !warns("light = []", "683"));
    assert!(warns("light_scale = 2\nlight = []", "does nothing") && warns("light_scale = 0", "no light"));
    assert_refused(load_with("light_scale = 1e38"), "room.toml:2", "limit");
}

#[test]
fn hide_removes_materials_and_whole_branches() {
    let counts = |text| {
        let scene = load_with(text).unwrap().scene;
        assert_sound(&scene);
        [scene.triangles.len(), scene.lights.len(), scene.cameras.len()]
    };
    assert_eq!(counts(""), [4, 1, 2]);
    assert_eq!(counts("hide = 'Glass'"), [3, 1, 2]);
    assert_eq!(counts("hide = ['Tür']"), [2, 0, 2]);
    assert_eq!(counts("hide = ['Handle', 'Glass']"), [2, 1, 2]);
    assert!(warns("", r#"`hide = ["Glass"]`"#));
    assert!(!warns("hide = 'Glass'", "transmission") && !warns("hide = 'Wall'", "KHR_materials_ior"));
    assert_refused(load_with("hide = ['Wall', 'glas']"), "room.toml:2", "named `glas`; nearest: `Glass`");
    assert_refused(load_with("hide = ['Wall', 'Tür']"), "model.gltf", "apart from what `hide` names");
}

#[test]
fn a_named_camera_becomes_the_default() {
    let cameras = load_with("camera = 'Far'").unwrap().scene.cameras;
    assert_eq!(cameras.iter().map(|camera| &camera.name).collect::<Vec<_>>(), ["Far", "Near"]);
}

#[test]
fn an_area_light_is_a_glowing_rectangle_beside_the_models_lights() {
    let by_node = "node = 'Area', size = [1, 0.5], power = 6";
    let by_place =
        format!("position = [1, 2, 3], direction = [0, -3, 0], size = [2, 0.5], radiance = {}", 6.0 / PI);
    for keys in [by_node, &by_place] {
        let Loaded { scene, outline, .. } =
            load_with(&format!("light = {{ type = 'area', {keys} }}")).unwrap();
        assert_sound(&scene);
        assert_eq!((scene.triangles.len(), scene.lights.len()), (6, 1));
        assert!(outline.area_lights[0].size.abs_diff_eq(Vec2::new(2.0, 0.5), 1e-5));
        for index in 4..6 {
            let triangle = &scene.triangles[index];
            assert_near(front(&scene, index), [0.0, -1.0, 0.0]);
            assert_near(scene.materials[triangle.material as usize].emission, [6.0 / PI; 3]);
            for corner in scene.corners(triangle) {
                assert_near((corner - Vec3::new(1.0, 2.0, 3.0)).abs(), [1.0, 0.002, 0.25]);
            }
        }
    }
}

#[test]
fn a_wrong_area_light_gets_its_line() {
    let cases = [
        ("node = 'Aera', size = 1, power = 1", "nearest: `Area`"),
        ("node = 'Area', position = [0, 0, 0], size = 1, power = 1", "already"),
        ("node = 'Area', size = 1", "either"),
        ("node = 'Area', size = 1, power = 1, radiance = 1", "either"),
        ("node = 'Area', size = [1, 0], power = 1", "above 0"),
        ("node = 'Area', size = 1e-30, power = 1", "too small"),
        ("node = 'Area', size = 1e60, power = 1", "not within"),
        ("position = [0, 0, 0], size = 1, power = 1", "`direction` is missing"),
    ];
    for (keys, cause) in cases {
        assert_refused(load_with(&format!("light = {{ type = 'area', {keys} }}")), "room.toml:2", cause);
    }
}
