//! Each glTF feature on a file whose answer is known.

use std::f32::consts::{FRAC_1_SQRT_2, FRAC_PI_2};

use gibench_scenes::{Light, Projection, Wrap};
use glam::{Vec2, Vec3, vec3};
use serde_json::{Value, json};

use crate::model::*;

fn quarter_turn_about_y() -> Value {
    json!([0, FRAC_1_SQRT_2, 0, FRAC_1_SQRT_2])
}

#[test]
fn strips_and_fans_keep_one_front() {
    let strip = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [1.0, 1.0, 0.0], [0.5, 2.0, 0.0]];
    for (mode, order) in [(5, [0, 1, 2, 3, 4]), (6, [0, 1, 3, 4, 2])] {
        let mut model = Model::of(&strip);
        let scene = model.indices(&order).set(&format!("{PRIMITIVE}/mode"), json!(mode)).scene();
        assert_eq!(scene.triangles.len(), 3);
        (0..3).for_each(|triangle| assert_near(front(&scene, triangle), [0.0, 0.0, 1.0]));
    }
}

#[test]
fn a_mirrored_node_keeps_its_front_and_perpendicular_normals() {
    let mut model = Model::of(&[[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]]);
    model.attribute("NORMAL", F32, &[[1.0f32; 3]; 3]).set("/nodes/0/scale", json!([-2, 1, 4]));
    let scene = model.scene();
    let outwards = vec3(-0.5, 1.0, 0.25).normalize().into();
    assert_near(front(&scene, 0), outwards);
    assert_near(scene.vertices[0].normal, outwards);
}

#[test]
fn large_offsets_that_cancel_lose_no_precision() {
    let nodes = json!([
        {"translation": [1e7, 0, 0], "children": [1]},
        {"translation": [0.25, 0, 0], "children": [2]},
        {"translation": [-1e7, 0, 0], "mesh": 0},
    ]);
    assert_eq!(Model::triangle().set("/nodes", nodes).scene().bounds().min.x, 0.25);
}

#[test]
fn instances_apply_before_their_node() {
    let mut model = Model::triangle();
    let translations = model.accessor(F32, &[[0.0f32, 0.0, 0.0], [0.0, 0.0, 5.0]]);
    let scales = model.accessor(F32, &[[1.0f32; 3], [2.0; 3]]);
    let attributes = json!({"TRANSLATION": translations, "SCALE": scales});
    model.set("/nodes/0/extensions/EXT_mesh_gpu_instancing/attributes", attributes);
    let scene = model.set("/nodes/0/rotation", quarter_turn_about_y()).scene();
    assert_eq!(scene.triangles.len(), 2);
    assert_near(scene.corners(&scene.triangles[1])[1], [5.0, 0.0, -2.0]);
}

#[test]
fn normalized_integers_reach_exactly_one() {
    let mut model = Model::triangle();
    model.attribute("POSITION", I16, &[[0i16, 0, 0], [32767, 0, 0], [0, -32768, 0]]);
    model.attribute("NORMAL", I8, &[[0i8, 0, -127]; 3]).attribute("COLOR_0", U8, &[[255u8, 51, 0]; 3]);
    let scene = model.scene();
    assert_eq!(scene.corners(&scene.triangles[0]), [Vec3::ZERO, Vec3::X, Vec3::NEG_Y]);
    assert_eq!((scene.vertices[0].normal, scene.vertices[0].color), (Vec3::NEG_Z, [1.0, 0.2, 0.0, 1.0]));
}

#[test]
fn a_sparse_accessor_without_a_view_starts_from_zero() {
    let mut model = Model::triangle();
    let (indices, values) = (model.view(&[1, 2]), model.view(bytemuck::cast_slice(&TRIANGLE[1..])));
    let sparse = json!({
        "count": 2,
        "indices": {"bufferView": indices, "componentType": U8},
        "values": {"bufferView": values},
    });
    let scene = model.set("/accessors/0/bufferView", Value::Null).set("/accessors/0/sparse", sparse).scene();
    assert_eq!(scene.corners(&scene.triangles[0]), TRIANGLE.map(Vec3::from));
}

#[test]
fn each_texture_has_its_own_uv_set_and_transform() {
    let transform = json!({"offset": [10, 20], "rotation": FRAC_PI_2, "scale": [2, 3]});
    let mut model = Model::triangle();
    model.attribute("TEXCOORD_0", F32, &[[1.0f32, 0.5]; 3]).attribute(
        "TEXCOORD_1",
        F32,
        &[[0.25f32, 0.75]; 3],
    );
    model.texture("gr%C3%BCn%20tile.png", "grün tile.png").material(json!({
        "pbrMetallicRoughness": {"baseColorTexture": {"index": 0, "extensions": {"KHR_texture_transform": transform}}},
        "emissiveTexture": {"index": 0, "texCoord": 1},
        "emissiveFactor": [1, 0.5, 0],
        "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 8}},
        "alphaMode": "MASK",
    }));
    model.set("/samplers", json!([{"wrapS": 33071, "wrapT": 33648}])).set("/textures/0/sampler", json!(0));
    let scene = model.scene();
    // Scaled to (2, 1.5); a quarter turn then takes +u to -v, and +v to +u.
    assert!(Vec2::from(scene.vertices[0].uv).abs_diff_eq(Vec2::new(11.5, 18.0), 1e-5));
    assert_eq!(scene.vertices[0].emission_uv, [0.25, 0.75]);
    let material = &scene.materials[0];
    assert_eq!((material.emission, material.alpha_cutoff), (vec3(8.0, 4.0, 0.0), Some(0.5)));
    assert_eq!((material.base_color_texture, material.emission_texture), (Some(0), Some(0)));
    assert_eq!(scene.textures[0].texels, [[255, 0, 0, 255], [0, 0, 255, 128]]);
    assert_eq!(scene.textures[0].wrap, [Wrap::Clamp, Wrap::Mirror]);
}

#[test]
fn textures_that_are_not_rendered_are_not_read() {
    let mut model = Model::triangle();
    model.texture("absent.png", "other.png").material(json!({"occlusionTexture": {"index": 0}}));
    let loaded = model.load().unwrap();
    assert!(loaded.scene.textures.is_empty());
    assert_eq!(loaded.inputs.len(), 2);
}

#[test]
fn lights_and_cameras_point_along_minus_z() {
    let mut model = Model::triangle();
    let spot = json!({"innerConeAngle": 0.25, "outerConeAngle": 0.5});
    model.light(json!({"type": "spot", "color": [1, 0.5, 0], "intensity": 6, "spot": spot}));
    model.set(
        "/cameras",
        json!([{"type": "orthographic", "orthographic": {"xmag": 1, "ymag": 2, "znear": 0, "zfar": 9}}]),
    );
    model.set("/nodes/0/camera", json!(0)).set("/nodes/0/rotation", quarter_turn_about_y());
    let scene =
        model.set("/nodes/0/translation", json!([1, 2, 3])).set("/nodes/0/scale", json!([5, 5, 5])).scene();
    let Light::Spot { position, direction, intensity, inner_angle: 0.25, outer_angle: 0.5 } = scene.lights[0]
    else {
        panic!("{:?}", scene.lights)
    };
    assert_eq!((position, intensity), (vec3(1.0, 2.0, 3.0), vec3(6.0, 3.0, 0.0)));
    assert_near(direction, [-1.0, 0.0, 0.0]);
    let camera = &scene.cameras[0];
    assert_eq!(
        (camera.name.as_str(), camera.projection),
        ("0", Projection::Orthographic { half_height: 2.0 })
    );
    assert_near(camera.forward, [-1.0, 0.0, 0.0]);
    assert_near(camera.up, [0.0, 1.0, 0.0]);
}

#[test]
fn cameras_get_distinct_names() {
    let lens = json!({"name": "lens", "type": "perspective", "perspective": {"yfov": 1, "znear": 0.1}});
    let nodes = json!([{"mesh": 0, "children": [1, 2, 3]}, {"camera": 0}, {"camera": 0}, {"camera": 0, "name": "top"}]);
    let scene = Model::triangle().set("/cameras", json!([lens])).set("/nodes", nodes).scene();
    assert_eq!(
        scene.cameras.iter().map(|camera| &camera.name).collect::<Vec<_>>(),
        ["lens", "lens.2", "top"]
    );
}

#[test]
fn a_model_without_a_camera_is_framed() {
    let scene = Model::triangle().set("/nodes/0/translation", json!([100, -50, 7])).scene();
    let camera = &scene.cameras[0];
    let Projection::Perspective { fov_y_degrees } = camera.projection else { panic!("{camera:?}") };
    for corner in scene.corners(&scene.triangles[0]) {
        let share =
            camera.forward.angle_between(corner - camera.position).to_degrees() / (0.5 * fov_y_degrees);
        assert!((0.5..=1.001).contains(&share), "{share}");
    }
}

#[test]
fn what_is_ignored_is_said_once() {
    let mut model = Model::triangle();
    let extensions = json!({"KHR_materials_transmission": {"transmissionFactor": 1}, "KHR_materials_ior": {}, "KHR_materials_unlit": {}});
    model
        .material(json!({"alphaMode": "BLEND", "extensions": extensions}))
        .set("/meshes/0/weights", json!([0.5]));
    model.attribute("TEXCOORD_0", F32, &[[0.5f32; 2]; 3]).texture("tile.png", "tile.png");
    model.set("/materials/0/pbrMetallicRoughness/baseColorTexture/index", json!(0));
    model.set("/samplers", json!([{"magFilter": 9728}])).set("/textures/0/sampler", json!(0));
    model.set("/nodes", json!([{"mesh": 0, "children": [1]}, {"mesh": 0}]));
    let warnings =
        model.set("/extensionsUsed", json!(["KHR_materials_transmission"])).load().unwrap().warnings;
    assert_eq!(warnings.len(), 7, "{warnings:?}");
    for topic in ["blending", "morph", "transmission", "ior", "unlit", "nearest", "no light"] {
        assert!(warnings.iter().any(|warning| warning.contains(topic)), "{topic} in {warnings:?}");
    }
    assert_eq!(Model::triangle().light(json!({"type": "point"})).load().unwrap().warnings, [""; 0]);
}

#[test]
fn legal_oddities_change_nothing() {
    let mut model = Model::triangle();
    let plain = model.load().unwrap().hash;
    model
        .attribute("_BATCHID", F32, &[[0.0f32]; 3])
        .set("/scenes", json!([{"nodes": [0]}, {"name": "empty"}]));
    let with_byte_order_mark = format!("\u{feff}{}", model.json);
    assert_eq!(model.load_file("Mödel 1.GLTF", with_byte_order_mark.as_bytes()).unwrap().hash, plain);
}

#[test]
fn an_accessor_without_data_is_all_zeros() {
    let mut model = Model::triangle();
    model.attribute("COLOR_0", F32, &[[1.0f32; 3]; 3]).set("/accessors/1/bufferView", Value::Null);
    assert_eq!(model.scene().vertices[0].color, [0.0, 0.0, 0.0, 1.0]);
    model.set("/accessors/0/bufferView", Value::Null).assert_refused("no triangle with any area");
}

#[test]
fn a_primitive_without_positions_is_left_out_and_said_to_be() {
    let mut model = Model::triangle();
    let whole = model.indices(&[0, 1, 2]).json.pointer(PRIMITIVE).cloned();
    model.set("/meshes/0/primitives", json!([{"attributes": {"NORMAL": 0}, "indices": 1}, whole]));
    let loaded = model.load().unwrap();
    assert_eq!(loaded.scene.triangles.len(), 1);
    assert!(loaded.warnings.iter().any(|warning| warning.contains("without positions")));
}
