//! A damaged or oversized model gets an error that names the file and the cause.

use gibench_scenes::Scene;
use gibench_scenes::limits::{MAX_IMAGE_SIDE, MAX_LIGHTS};
use serde_json::{Value, json};

use crate::model::*;

fn textured() -> Model {
    let mut model = Model::triangle();
    model.attribute("TEXCOORD_0", F32, &[[0.5f32; 2]; 3]).texture("tile.png", "tile.png");
    model.material(json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}));
    model
}

#[test]
fn each_wrong_value_is_named() {
    let cases = [
        ("/asset/version", json!("1.0"), "only glTF 2"),
        ("/extensionsRequired", json!(["KHR_texture_basisu"]), "requires the extension KHR_texture_basisu"),
        ("/scenes", json!([]), "no scene"),
        ("/scenes/0/nodes", json!([]), "no triangle"),
        ("/nodes/0/children", json!([0]), "cycle"),
        ("/nodes/0/mesh", json!(4), "nodes[0].mesh"),
        ("/nodes/0/mesh", json!("four"), "nodes[0].mesh"),
        ("/nodes/0/scale", json!([0, 0, 0]), "no triangle with any area"),
        ("/nodes/0/translation", json!([1e30, 0, 0]), "not within"),
        ("/meshes/0/primitives/0/attributes/POSITION", json!(9), "accessor 9"),
        ("/accessors/0/count", json!(6), "past the end of buffer view 0"),
        ("/accessors/0/count", json!(3_000_000_000u64), "1000000000 triangles"),
        ("/accessors/0/type", json!("VEC2"), "does not suit"),
        ("/bufferViews/0/byteOffset", json!(u64::MAX), "past the end"),
        ("/buffers/0/byteLength", json!(999), "model.bin is truncated"),
        ("/buffers/0/uri", json!("absent.bin"), "absent.bin"),
        ("/buffers/0/uri", json!("https://example.invalid/a.bin"), "example.invalid/a.bin is not read"),
        ("/buffers/0/uri", json!("."), "not a regular file"),
        ("/buffers/0/uri", json!("data:application/octet-stream;base64,@@"), "data URI"),
        ("/images/0/uri", json!("absent.png"), "absent.png"),
        ("/images/0/uri", json!("model.bin"), "not a readable PNG or JPEG"),
        ("/materials/0/pbrMetallicRoughness/baseColorFactor", json!([2, 0, 0, 1]), "not between 0 and 1"),
        ("/materials/0/emissiveFactor", json!([-1, 0, 0]), "negative"),
        ("/materials/0/emissiveFactor", json!([1e30, 0, 0]), "limit of 1e15"),
    ];
    for (pointer, value, cause) in cases {
        textured().set(pointer, value).assert_refused(cause);
    }
}

#[test]
fn wrong_data_is_named() {
    Model::triangle().indices(&[0, 1, 3]).assert_refused("index 3 is out of range");
    Model::triangle().attribute("NORMAL", F32, &[[0.0f32; 3]; 2]).assert_refused("NORMAL has 2 elements");
    Model::of(&[[0.0; 3], [f32::NAN; 3], [1.0; 3]]).assert_refused("vertex 1 has a value that is not finite");
}

#[test]
fn a_url_is_never_fetched() {
    let server = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    server.set_nonblocking(true).unwrap();
    let address = server.local_addr().unwrap();
    for uri in [format!("http://{address}/a"), format!("//{address}/a"), format!("%2F%2F{address}/a")] {
        for pointer in ["/buffers/0/uri", "/images/0/uri"] {
            textured().set(pointer, json!(uri)).assert_refused("only relative paths");
        }
    }
    assert_eq!(server.accept().unwrap_err().kind(), std::io::ErrorKind::WouldBlock);
}

#[test]
fn truncated_and_oversized_textures_are_refused() {
    let model = textured();
    let path = model.folder.path().join("tile.png");
    let bytes = std::fs::read(&path).unwrap();
    std::fs::write(&path, &bytes[..bytes.len() - 24]).unwrap();
    model.assert_refused("tile.png");
    image::GrayImage::new(MAX_IMAGE_SIDE + 1, 1).save(&path).unwrap();
    model.assert_refused("16385x1, and the limit");
}

#[test]
fn a_truncated_jpeg_is_refused() {
    let mut model = textured();
    let path = model.folder.path().join("tile.jpg");
    image::RgbImage::from_fn(64, 64, |x, y| image::Rgb([(x * y) as u8; 3])).save(&path).unwrap();
    assert_eq!(model.set("/images/0/uri", json!("tile.jpg")).scene().textures[0].width, 64);
    let bytes = std::fs::read(&path).unwrap();
    std::fs::write(&path, &bytes[..bytes.len() * 3 / 4]).unwrap();
    model.assert_refused(r#""tile.jpg" is truncated"#);
}

#[test]
fn too_many_lights_are_refused() {
    let mut model = Model::triangle();
    let lamp = model.light(json!({"type": "point"})).json["nodes"][0].clone();
    model.set("/nodes", vec![lamp; MAX_LIGHTS + 1].into()).set("/scenes/0/nodes", (0..=MAX_LIGHTS).collect());
    model.assert_refused("1025 lights");
}

#[test]
fn a_glb_loads_whole_and_is_refused_when_cut_anywhere() {
    let mut model = Model::triangle();
    let expected = model.load().unwrap().hash;
    let json = model.set("/buffers/0/uri", Value::Null).json.to_string().into_bytes();
    let header = gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 };
    let mut glb =
        gltf::Glb { header, json: json.into(), bin: Some(model.data.clone().into()) }.to_vec().unwrap();
    assert_eq!(model.load_file("model.glb", &glb).unwrap().hash, expected);
    for length in 0..glb.len() {
        assert_refused(model.load_file("model.glb", &glb[..length]), "model.glb", "");
    }
    glb[8..12].fill(0);
    assert_refused(model.load_file("model.glb", &glb), "model.glb", "header");
}

/// Every value of a file that uses most features is replaced in turn by each of several wrong ones.
#[test]
fn no_single_change_causes_a_panic_or_an_unsound_scene() {
    let mut model = textured();
    let (sparse_indices, offsets) = (model.view(&[1]), model.accessor(F32, &[[0.0f32; 3], [1.0; 3]]));
    model.indices(&[0, 1, 2]).attribute("COLOR_0", U8, &[[9u8; 4]; 3]).attribute(
        "NORMAL",
        I8,
        &[[9i8; 3]; 3],
    );
    model.light(
        json!({"type": "spot", "intensity": 2, "spot": {"innerConeAngle": 0.1, "outerConeAngle": 0.2}}),
    );
    let indices = json!({"bufferView": sparse_indices, "byteOffset": 0, "componentType": U8});
    let transform = json!({"texCoord": 0, "scale": [1, 1], "rotation": 1});
    let changes = [
        ("/accessors/1/sparse", json!({"count": 1, "indices": indices, "values": {"bufferView": 0}})),
        ("/accessors/0/byteOffset", json!(0)),
        ("/bufferViews/0/byteStride", json!(12)),
        ("/cameras", json!([{"type": "perspective", "perspective": {"yfov": 1, "znear": 1}}])),
        ("/materials/0/alphaMode", json!("MASK")),
        ("/materials/0/alphaCutoff", json!(0.5)),
        ("/materials/0/normalTexture", json!({"index": 0})),
        ("/materials/0/emissiveTexture", json!({"index": 0})),
        ("/materials/0/emissiveFactor", json!([1, 1, 1])),
        ("/materials/0/pbrMetallicRoughness/baseColorTexture/extensions/KHR_texture_transform", transform),
        ("/meshes/0/primitives/0/mode", json!(4)),
        ("/nodes/0/camera", json!(0)),
        ("/nodes/0/rotation", json!([0, 0, 0, 1])),
        ("/nodes/0/scale", json!([1, 1, 1])),
        ("/nodes/0/extensions/EXT_mesh_gpu_instancing/attributes/TRANSLATION", json!(offsets)),
        ("/samplers", json!([{"wrapS": 10497}])),
        ("/textures/0/sampler", json!(0)),
        ("/scene", json!(0)),
    ];
    for (pointer, value) in changes {
        model.set(pointer, value);
    }
    assert_sound(&model.scene());

    let original = model.json.clone();
    let wrong = json!([null, 0, 1, 7, -1, F32, u32::MAX, u64::MAX, 1e39, "", "MAT4", "orthographic", [], {}]);
    for pointer in pointers(&original) {
        for value in wrong.as_array().unwrap() {
            model.json = original.clone();
            match model.set(&pointer, value.clone()).load() {
                Ok(loaded) => assert_sound(&loaded.scene),
                refused => assert_refused(refused, "model.gltf", ""),
            }
        }
    }
}

fn pointers(json: &Value) -> Vec<String> {
    let children: Vec<(String, &Value)> = match json {
        Value::Array(list) => {
            list.iter().enumerate().map(|(index, item)| (index.to_string(), item)).collect()
        }
        Value::Object(map) => map.iter().map(|(key, item)| (key.clone(), item)).collect(),
        _ => Vec::new(),
    };
    let below = |(key, item): (String, &Value)| {
        pointers(item).into_iter().chain([String::new()]).map(move |rest| format!("/{key}{rest}"))
    };
    children.into_iter().flat_map(below).collect()
}

/// What [`Scene`] promises.
#[track_caller]
pub fn assert_sound(scene: &Scene) {
    assert!(!scene.triangles.is_empty() && !scene.cameras.is_empty());
    assert!(bytemuck::cast_slice::<_, f32>(&scene.vertices).iter().all(|value| value.is_finite()));
    for triangle in &scene.triangles {
        assert!(triangle.vertices.iter().all(|&index| (index as usize) < scene.vertices.len()));
        assert!((triangle.material as usize) < scene.materials.len());
    }
    let maps = scene.materials.iter().flat_map(|it| [it.normal_texture, it.metallic_roughness_texture]);
    assert_eq!(scene.details.len(), maps.clone().flatten().next().map_or(0, |_| scene.vertices.len()));
    assert!(bytemuck::cast_slice::<_, f32>(&scene.details).iter().all(|value| value.is_finite()));
    let textures = scene.materials.iter().flat_map(|it| [it.base_color_texture, it.emission_texture]);
    assert!(textures.chain(maps).flatten().all(|index| (index as usize) < scene.textures.len()));
    assert!(scene.cameras.iter().all(|camera| camera.forward.cross(camera.up).is_normalized()));
    let rest = format!("{:?}", (&scene.materials, &scene.lights, &scene.cameras));
    assert!(!rest.contains("NaN") && !rest.contains("inf"), "{rest}");
}
