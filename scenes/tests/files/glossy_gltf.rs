//! Metalness, roughness, normal maps and tangents.

use gibench_scenes::VertexDetail;
use serde_json::json;

use crate::bad_gltf::assert_sound;
use crate::model::*;

fn mapped() -> Model {
    let mut model = Model::triangle();
    let transform = json!({"KHR_texture_transform": {"scale": [2, 4]}});
    model.texture("tile.png", "tile.png").light(json!({"type": "point"})).material(json!({
        "normalTexture": {"index": 0, "scale": 0.5, "extensions": transform},
        "pbrMetallicRoughness": {
            "metallicFactor": 0.25,
            "roughnessFactor": 0.75,
            "metallicRoughnessTexture": {"index": 0, "texCoord": 1},
        },
    }));
    model.attribute("TEXCOORD_0", F32, &[[0.5f32; 2]; 3]).attribute("TEXCOORD_1", F32, &[[0.25f32; 2]; 3]);
    model.attribute("NORMAL", F32, &[[0.0f32, 0.0, 1.0]; 3]);
    model
}

#[test]
fn factors_maps_and_their_coordinates_are_read() {
    let loaded = mapped().load().unwrap();
    assert_eq!(loaded.warnings, [""; 0]);
    let material = &loaded.scene.materials[0];
    assert_eq!((material.metallic, material.roughness, material.normal_scale), (0.25, 0.75, 0.5));
    assert_eq!((material.normal_texture, material.metallic_roughness_texture), (Some(0), Some(0)));
    let detail = VertexDetail { tangent: [0.0; 4], normal_uv: [1.0, 2.0], metallic_roughness_uv: [0.25; 2] };
    assert_eq!(loaded.scene.details, [detail; 3]);
    assert_eq!(Model::triangle().scene().details, []);
}

#[test]
fn a_mirror_turns_the_tangent_and_flips_its_handedness() {
    let mut model = mapped();
    let plain = model.attribute("TANGENT", F32, &[[1.0f32, 0.0, 0.0, 1.0]; 3]).load().unwrap();
    assert_eq!(plain.scene.details[0].tangent, [1.0, 0.0, 0.0, 1.0]);
    assert_ne!(plain.hash, mapped().load().unwrap().hash);
    assert_eq!(
        model.set("/nodes/0/scale", json!([-3, 1, 1])).scene().details[0].tangent,
        [-1.0, 0.0, 0.0, -1.0]
    );
}

#[test]
fn details_line_up_with_vertices_among_plain_meshes() {
    let mut model = mapped();
    let (plain, textured) = (json!({"attributes": {"POSITION": 0}}), model.json.pointer(PRIMITIVE).cloned());
    let scene = model.set("/meshes/0/primitives", json!([plain, textured, plain])).scene();
    let first_us: Vec<_> = scene.details.iter().map(|detail| detail.normal_uv[0]).collect();
    assert_eq!(first_us, [0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 0.0, 0.0, 0.0]);
}

#[test]
fn a_fault_that_only_gloss_would_show_is_a_warning() {
    let cases = [
        ("/images/0/uri", json!("absent.png"), "absent.png"),
        ("/images/0/uri", json!("model.bin"), "not a readable PNG or JPEG"),
        ("/accessors/2/count", json!(1), "TEXCOORD_1 has 1 elements"),
        ("/materials/0/pbrMetallicRoughness/roughnessFactor", json!(7), "clamped"),
    ];
    for (pointer, value, cause) in cases {
        let loaded = mapped().set(pointer, value).load().unwrap();
        assert_sound(&loaded.scene);
        assert!(matches!(&loaded.warnings[..], [only] if only.contains(cause)), "{:?}", loaded.warnings);
    }
}
