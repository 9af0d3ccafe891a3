//! Time to load a glTF file, to build each procedural scene and a BVH, and to generate and read matrices.

use std::path::Path;

use bytemuck::cast_slice;
use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use gibench_scenes::matrix::{self, Generator, market};
use gibench_scenes::{Bvh, Material, Scene, Triangle, Vertex, load};
use glam::Vec3;
use serde_json::json;

const COPIES: usize = 4;
const TEXTURE_SIDE: u32 = 1024;

/// Writes `COPIES` meshes of the scene's triangles, each with a texture of its own.
fn write_gltf(scene: &Scene, path: &Path) {
    let vertices: &[u8] = cast_slice(&scene.vertices);
    let indices: Vec<u32> = scene.triangles.iter().flat_map(|triangle| triangle.vertices).collect();
    let data = [vertices, cast_slice(&indices)].concat();
    let attribute = |offset: usize, kind: &str| json!({"bufferView": 0, "byteOffset": offset, "componentType": 5126, "count": scene.vertices.len(), "type": kind});
    let each = |item: fn(usize) -> serde_json::Value| (0..COPIES).map(item).collect::<Vec<_>>();
    let document = json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": each(|copy| json!(copy))}],
        "nodes": each(|copy| json!({"mesh": copy, "translation": [0, 10 * copy, 0]})),
        "meshes": each(|copy| json!({"primitives": [
            {"attributes": {"POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2}, "indices": 3, "material": copy},
        ]})),
        "materials": each(|copy| json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": copy}}})),
        "textures": each(|copy| json!({"source": copy})),
        "images": each(|_| json!({"uri": "texture.jpg"})),
        "accessors": [
            attribute(std::mem::offset_of!(Vertex, position), "VEC3"),
            attribute(std::mem::offset_of!(Vertex, normal), "VEC3"),
            attribute(std::mem::offset_of!(Vertex, uv), "VEC2"),
            {"bufferView": 1, "componentType": 5125, "count": indices.len(), "type": "SCALAR"},
        ],
        "bufferViews": [
            {"buffer": 0, "byteLength": vertices.len(), "byteStride": size_of::<Vertex>()},
            {"buffer": 0, "byteOffset": vertices.len(), "byteLength": 4 * indices.len()},
        ],
        "buffers": [{"uri": "model.bin", "byteLength": data.len()}],
    });
    let texel = |x: u32, y: u32| image::Rgb([x as u8, y as u8, (x ^ y) as u8]);
    image::RgbImage::from_fn(TEXTURE_SIDE, TEXTURE_SIDE, texel)
        .save(path.with_file_name("texture.jpg"))
        .unwrap();
    std::fs::write(path.with_file_name("model.bin"), data).unwrap();
    std::fs::write(path, document.to_string()).unwrap();
}

fn loading(criterion: &mut Criterion) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("model.gltf");
    write_gltf(&load("atrium", None).unwrap().scene, &path);
    let mut group = criterion.benchmark_group("load");
    group.sample_size(10);
    for (id, name) in [("gltf", path.to_str().unwrap())]
        .into_iter()
        .chain(["box", "arena", "park", "atrium"].map(|name| (name, name)))
    {
        group.throughput(Throughput::Elements(load(name, None).unwrap().scene.triangles.len() as u64));
        group.bench_function(id, |bencher| bencher.iter(|| load(name, None).unwrap()));
    }
}

/// Long thin triangles that all cross one another.
fn straw(count: u32) -> Scene {
    let scattered = |n: u32| (Vec3::new(12.9, 78.2, 37.7) * (n + 1) as f32).map(f32::sin);
    let stalk = |n| [scattered(2 * n), scattered(2 * n + 1), scattered(2 * n + 1) + 0.002];
    let triangle = |n| Triangle { vertices: [3 * n, 3 * n + 1, 3 * n + 2], material: 0 };
    Scene {
        vertices: (0..count).flat_map(stalk).map(|corner| Vertex::new(corner, Vec3::ZERO)).collect(),
        triangles: (0..count).map(triangle).collect(),
        materials: vec![Material::diffuse(Vec3::ONE)],
        ..Scene::default()
    }
}

/// The two heaps of straw should have about the same throughput.
fn bvh(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("bvh");
    group.sample_size(10);
    let atrium = load("atrium", None).unwrap().scene;
    for (id, scene) in [("atrium", atrium), ("straw 10k", straw(10_000)), ("straw 40k", straw(40_000))] {
        group.throughput(Throughput::Elements(scene.triangles.len() as u64));
        group.bench_function(id, |bencher| bencher.iter(|| Bvh::build(&scene)));
    }
}

/// About four million entries each, or 130 MB of text.
fn matrices(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("matrix");
    group.sample_size(10);
    for spec in ["stencil:side=53,points=27", "fem:nodes=20k", "powerlaw:rows=250k", "uniform:rows=250k"] {
        let generator: Generator = spec.parse().unwrap();
        group.throughput(Throughput::Elements(generator.size().entries.into()));
        group.bench_function(format!("generate {spec}"), |bencher| bencher.iter(|| generator.generate()));
    }
    let mut text = Vec::new();
    matrix::load("fem:nodes=20k").unwrap().write_market(&mut text).unwrap();
    group.throughput(Throughput::Bytes(text.len() as u64));
    group.bench_function("read", |bencher| bencher.iter(|| market::read(&text[..]).unwrap()));
}

criterion_group!(benches, loading, bvh, matrices);
criterion_main!(benches);
