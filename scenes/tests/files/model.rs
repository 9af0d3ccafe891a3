//! Small glTF files, written for one test each.

use std::path::Path;

use bytemuck::{Pod, cast_slice};
use gibench_scenes::{Loaded, Result, Scene, load};
use serde_json::{Value, json};
use tempfile::TempDir;

pub const I8: u32 = 5120;
pub const U8: u32 = 5121;
pub const I16: u32 = 5122;
pub const U16: u32 = 5123;
pub const F32: u32 = 5126;

pub const TRIANGLE: [[f32; 3]; 3] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
pub const PRIMITIVE: &str = "/meshes/0/primitives/0";

pub struct Model {
    pub json: Value,
    pub data: Vec<u8>,
    pub folder: TempDir,
}

impl Model {
    /// One node with one mesh, whose positions are accessor 0.
    pub fn of(positions: &[[f32; 3]]) -> Self {
        let json = json!({
            "asset": {"version": "2.0"},
            "scenes": [{"nodes": [0]}],
            "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {}}]}],
            "buffers": [{"uri": "model.bin"}],
            "bufferViews": [],
            "accessors": [],
        });
        let mut model = Self { json, data: Vec::new(), folder: TempDir::new().unwrap() };
        model.attribute("POSITION", F32, positions);
        model
    }

    pub fn triangle() -> Self {
        Self::of(&TRIANGLE)
    }

    /// Sets the value at a JSON pointer, and makes the objects above it as needed.
    pub fn set(&mut self, pointer: &str, value: Value) -> &mut Self {
        let slot = pointer.split('/').skip(1).fold(&mut self.json, |json, key| match key.parse::<usize>() {
            Ok(index) => &mut json[index],
            Err(_) => &mut json[key],
        });
        *slot = value;
        self
    }

    fn push(&mut self, list: &str, item: Value) -> usize {
        let list = self.json[list].as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.data.len(), "byteLength": bytes.len()});
        self.data.extend(bytes);
        self.json["buffers"][0]["byteLength"] = self.data.len().into();
        self.push("bufferViews", view)
    }

    /// Vectors of integers are normalized.
    pub fn accessor<T: Pod, const N: usize>(&mut self, component: u32, elements: &[[T; N]]) -> usize {
        let view = self.view(cast_slice(elements.as_flattened()));
        let accessor = json!({
            "bufferView": view,
            "componentType": component,
            "count": elements.len(),
            "type": (["SCALAR", "VEC2", "VEC3", "VEC4"][N - 1]),
            "normalized": N > 1 && component != F32,
        });
        self.push("accessors", accessor)
    }

    pub fn attribute<T: Pod, const N: usize>(
        &mut self,
        name: &str,
        component: u32,
        elements: &[[T; N]],
    ) -> &mut Self {
        let accessor = self.accessor(component, elements);
        self.set(&format!("{PRIMITIVE}/attributes/{name}"), accessor.into())
    }

    pub fn indices(&mut self, indices: &[u16]) -> &mut Self {
        let accessor = self.accessor::<u16, 1>(U16, cast_slice(indices));
        self.set(&format!("{PRIMITIVE}/indices"), accessor.into())
    }

    pub fn material(&mut self, material: Value) -> &mut Self {
        self.set("/materials", json!([material])).set(&format!("{PRIMITIVE}/material"), json!(0))
    }

    /// Puts a light on node 0.
    pub fn light(&mut self, light: Value) -> &mut Self {
        self.set("/extensions/KHR_lights_punctual/lights", json!([light]));
        self.set("/nodes/0/extensions/KHR_lights_punctual/light", json!(0))
    }

    /// Makes texture 0 the image at `uri`, and writes a red and a half-clear blue texel to `file`.
    pub fn texture(&mut self, uri: &str, file: &str) -> &mut Self {
        let texels = image::RgbaImage::from_raw(2, 1, vec![255, 0, 0, 255, 0, 0, 255, 128]).unwrap();
        texels.save(self.folder.path().join(file)).unwrap();
        self.set("/images", json!([{"uri": uri}])).set("/textures", json!([{"source": 0}]))
    }

    pub fn load(&self) -> Result<Loaded> {
        self.load_file("model.gltf", self.json.to_string().as_bytes())
    }

    /// Writes the model, then writes and loads the file `name` beside it.
    pub fn load_file(&self, name: &str, bytes: &[u8]) -> Result<Loaded> {
        let json = self.json.to_string();
        for (name, bytes) in [("model.gltf", json.as_bytes()), ("model.bin", &self.data), (name, bytes)] {
            std::fs::write(self.folder.path().join(name), bytes).unwrap();
        }
        load_path(&self.folder.path().join(name))
    }

    pub fn scene(&self) -> Scene {
        self.load().unwrap().scene
    }

    #[track_caller]
    pub fn assert_refused(&self, cause: &str) {
        assert_refused(self.load(), "model.gltf", cause);
    }
}

pub fn load_path(path: &Path) -> Result<Loaded> {
    load(path.to_str().unwrap(), None)
}

#[track_caller]
pub fn assert_refused<T>(result: Result<T>, file: &str, cause: &str) {
    let Err(error) = result else { panic!("accepted, but expected: {cause}") };
    let message = error.to_string();
    assert!(message.contains(file) && message.contains(cause), "expected {file} and `{cause}` in: {message}");
}

#[track_caller]
pub fn assert_near(found: glam::Vec3, expected: [f32; 3]) {
    assert!(found.abs_diff_eq(expected.into(), 1e-5), "found {found}, expected {expected:?}");
}

pub fn front(scene: &Scene, triangle: usize) -> glam::Vec3 {
    let [a, b, c] = scene.corners(&scene.triangles[triangle]);
    (b - a).cross(c - a).normalize()
}
