//! What people are told about their own scenes.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, assert_says};

/// A glass triangle around the origin, whose files have names with spaces and accents, and `room.toml` for it.
fn with_room(text: &str) -> Sandbox {
    let sandbox = Sandbox::with_sweep("scene = 'room.toml'\nmethod = 'path'\nframes = [1, 2]");
    let model = json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0, "name": "窓"}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
        "materials": [{"name": "Glass", "alphaMode": "BLEND"}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"uri": "caf%C3%A9%20窓.bin", "byteLength": 36}],
    });
    sandbox.write("my café/窓.gltf", &model.to_string());
    let corners = [-1.0f32, -1.0, 0.0, 1.0, -1.0, 0.0, 0.0, 1.0, 0.0];
    std::fs::write(sandbox.path("my café/café 窓.bin"), corners.map(f32::to_le_bytes).as_flattened())
        .unwrap();
    sandbox.write("room.toml", &format!("gltf = 'my café/窓.gltf'\n{text}"));
    sandbox
}

#[test]
fn a_camera_that_sees_only_sky_is_not_scored_and_what_is_ignored_is_recorded() {
    let sandbox = with_room("sky = 1\ncamera = { position = [0, 0, 3], target = [0, 0, 9] }");
    let said = sandbox.run("run sweep.toml --out out", 0);
    assert_eq!(said.stderr.matches("alpha blending").count(), 1, "{}", said.stderr);
    assert_says(&sandbox.read("out/run.json"), "alpha blending is ignored");
    for row in sandbox.outcome("out").rows {
        assert_says(row.reason.as_ref().unwrap(), "the camera sees no surface");
        assert!(
            ["rmse", "flip", "gi_error"].iter().all(|score| !row.results.contains_key(*score)),
            "{row:?}"
        );
    }
    let said = sandbox.run("render room.toml --method direct --set resolution=8x8 --out a.png", 0);
    assert_says(&said.stderr, "the camera sees no surface");
}

#[test]
fn info_gives_the_names_that_a_scene_file_takes() {
    let sandbox = with_room("light = { type = 'area', node = '窓', size = 2, radiance = 3 }\nhide = []");
    let facts: Value =
        serde_json::from_str(&sandbox.run_without_gpu("info room.toml --json", 0).stdout).unwrap();
    assert_eq!((&facts["node_names"], &facts["material_names"]), (&json!(["窓"]), &json!(["Glass"])));
    assert_eq!((&facts["triangles"], &facts["area_lights"][0]["size"]), (&json!(3), &json!([2.0, 2.0])));
    assert_says(&sandbox.run_without_gpu("info room.toml", 0).stdout, "\"窓\"");
}

#[test]
fn a_damaged_scene_is_refused_before_a_device_is_opened() {
    let sandbox = with_room("sky = 'sky.hdr'");
    sandbox.write("sky.hdr", "#?RADIANCE\n\n-Y 8 +X 16\n");
    assert_says(&sandbox.run_without_gpu("run sweep.toml", 2).stderr, "sky.hdr");
    sandbox.write("my café/café 窓.bin", "short");
    assert_says(&sandbox.run_without_gpu("run sweep.toml", 2).stderr, "truncated");
}
