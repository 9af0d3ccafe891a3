//! meshopt streams from the library's own encoder.

use glam::Vec3;
use serde_json::json;

use crate::model::*;

const EXTENSION: &str = "/extensions/EXT_meshopt_compression";

/// Replaces the data of view `view` by a compressed stream of three elements.
fn compress(model: &mut Model, view: usize, encoded: &[u8], stride_bytes: usize, mode: &str, filter: &str) {
    let stream = json!({
        "buffer": 0,
        "byteOffset": model.data.len(),
        "byteLength": encoded.len(),
        "byteStride": stride_bytes,
        "count": 3,
        "mode": mode,
        "filter": filter,
    });
    model.view(encoded);
    model.set(&format!("/bufferViews/{view}{EXTENSION}"), stream);
    if mode == "ATTRIBUTES" {
        model.set(&format!("/bufferViews/{view}/byteStride"), stride_bytes.into());
    }
}

/// The usual triangle with normals along -Z. Its uncompressed data is all zero.
fn compressed_triangle() -> Model {
    let mut model = Model::of(&[[0.0; 3]; 3]);
    model.attribute("NORMAL", I8, &[[0i8; 3]; 3]).indices(&[0; 3]);
    // The exponential filter's word is an exponent byte above a 24-bit mantissa: 4 * 2^-2.
    let positions = TRIANGLE.map(|corner| corner.map(|x| 0xfe00_0000 | (4 * x as u32)));
    let normals = meshopt::encode_filter_oct::<i8>(&[[0.0, 0.0, -1.0, 0.0]; 3], 8);
    compress(
        &mut model,
        0,
        &meshopt::encode_vertex_buffer(&positions).unwrap(),
        12,
        "ATTRIBUTES",
        "EXPONENTIAL",
    );
    compress(&mut model, 1, &meshopt::encode_vertex_buffer(&normals).unwrap(), 4, "ATTRIBUTES", "OCTAHEDRAL");
    compress(&mut model, 2, &meshopt::encode_index_buffer(&[0, 1, 2], 3).unwrap(), 2, "TRIANGLES", "NONE");
    model
}

#[test]
fn meshopt_streams_are_decoded_and_unfiltered() {
    let scene = compressed_triangle().scene();
    assert_eq!(scene.corners(&scene.triangles[0]), TRIANGLE.map(Vec3::from));
    assert_eq!(scene.vertices[0].normal, Vec3::NEG_Z);
}

#[test]
fn meshopt_parameters_that_would_abort_the_decoder_are_refused() {
    let cases = [
        (0, "byteStride", json!(6), "cannot have"),
        (0, "byteStride", json!(0), "cannot have"),
        (0, "count", json!(1u64 << 40), "cannot hold"),
        (0, "filter", json!("QUATERNION"), "no filter"),
        (0, "byteLength", json!(9), "damaged"),
        (2, "count", json!(4), "cannot have"),
        (2, "buffer", json!(7), "past the end"),
    ];
    for (view, key, value, cause) in cases {
        compressed_triangle()
            .set(&format!("/bufferViews/{view}{EXTENSION}/{key}"), value)
            .assert_refused(cause);
    }
}

#[test]
fn damaged_draco_data_is_refused() {
    let pointer = format!("{PRIMITIVE}/extensions/KHR_draco_mesh_compression");
    let compressed = json!({"bufferView": 0, "attributes": {"POSITION": 0}});
    Model::triangle().set(&pointer, compressed).assert_refused("Draco data is damaged");
}
