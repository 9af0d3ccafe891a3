//! Small files in place of those that the manual supposes its reader to have.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::pages::repository;
use crate::sandbox::{Sandbox, expect, grey};

pub fn spmv_run() -> PathBuf {
    repository().join("results/spmv-sponza")
}

/// A sunlit floor, with the names that the pages use.
fn model() -> String {
    let floor = "data:application/octet-stream;base64,AAAQwQAAAAAAABBBAAAQQQAAAAAAABBBAAAAAAAAAAAAABDB";
    let mesh =
        |material| json!({ "primitives": [{ "attributes": { "POSITION": 0 }, "material": material }] });
    let corners = json!({
        "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [-9, 0, -9], "max": [9, 0, 9]
    });
    let model = json!({
        "asset": { "version": "2.0" },
        "buffers": [{ "uri": floor, "byteLength": 36 }],
        "bufferViews": [{ "buffer": 0, "byteLength": 36 }],
        "accessors": [corners],
        "materials": [{ "name": "Floor" }, { "name": "Glass" }],
        "meshes": [mesh(0), mesh(1)],
        "cameras": [{ "type": "perspective", "perspective": { "yfov": 1, "znear": 0.1 } }],
        "extensionsUsed": ["KHR_lights_punctual"],
        "extensions": { "KHR_lights_punctual": { "lights": [{ "type": "directional" }] } },
        "nodes": [
            { "mesh": 0 },
            { "mesh": 1, "translation": [0, 2, 0] },
            { "name": "Inside", "camera": 0, "translation": [0, 1, 4] },
            { "name": "Area", "translation": [0, 1, 0] },
            { "rotation": [-0.6, 0, 0, 0.8], "extensions": { "KHR_lights_punctual": { "light": 0 } } },
        ],
        "scenes": [{ "nodes": [0, 1, 2, 3, 4] }],
    });
    model.to_string()
}

pub fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    for name in ["room.glb", "my/room.glb", "room/room.gltf", "data/sponza/Sponza.gltf"] {
        sandbox.write(name, &model());
    }
    for name in ["my/room", "san-miguel", "modern-hall", "classroom"] {
        sandbox.write(&format!("{name}.toml"), "gltf = 'room.glb'\nhide = ['Glass']\nsky = 1");
    }
    for name in ["my.toml", "cycles/score.toml"] {
        sandbox
            .write(name, "method = 'radiosity'\nresolution = '16x12'\nframes = 2\nvoxels = 8\nseed = [1, 2]");
    }
    for (name, width, height) in [("other", 320, 180), ("other-direct", 320, 180), ("sunrise", 32, 16)] {
        grey(width, height, 0.5).write_exr(sandbox.path(&format!("{name}.exr"))).unwrap();
    }
    sandbox.write("audikw_1/audikw_1.mtx", "%%MatrixMarket matrix coordinate real general\n2 2 1\n1 2 3\n");
    expect(sandbox.program("tar").args(["czf", "audikw_1.tar.gz", "audikw_1/audikw_1.mtx"]), 0);
    std::fs::copy(spmv_run().join("peers/cusparse.json"), sandbox.path("cusparse.json")).unwrap();
    sandbox
}

/// Copies a run, unless the page has made its own.
pub fn provide_run(stored: &Path, folder: &Path) {
    if folder.join("run.json").exists() {
        return;
    }
    std::fs::create_dir_all(folder.join("store")).unwrap();
    let trials = std::fs::read_dir(stored.join("store")).unwrap().map(|entry| entry.unwrap().path());
    for path in trials.chain([stored.join("run.json")]) {
        std::fs::copy(&path, folder.join(path.strip_prefix(stored).unwrap())).unwrap();
    }
}
