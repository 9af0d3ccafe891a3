//! Public sample files, which are not part of the repository.

use std::io::Write;
use std::path::{Path, PathBuf};

use gibench_scenes::{Encoding, Image, load};
use glam::Vec3;

use crate::bad_gltf::assert_sound;
use crate::model::load_path;

pub fn sample_folder(name: &str) -> Option<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/data").join(name);
    if !folder.is_dir() {
        // Unlike `eprintln!`, this gets past the test runner's capture.
        let note = format!("skipped: no sample data in {}\n", folder.display());
        std::io::stderr().write_all(note.as_bytes()).unwrap();
        return None;
    }
    Some(folder)
}

#[test]
fn khronos_samples_have_the_triangles_and_bounds_that_gltf_transform_finds() {
    let Some(folder) = sample_folder("gltf") else { return };
    let table = std::fs::read_to_string(folder.join("expected.csv")).unwrap();
    assert!(table.lines().count() > 1);
    for row in table.lines().skip(1) {
        let cells: Vec<_> = row.split(',').collect();
        let corner = |first: usize| Vec3::from([0, 1, 2].map(|axis| cells[first + axis].parse().unwrap()));
        let scene = load_path(&folder.join(cells[0])).unwrap().scene;
        assert_sound(&scene);
        assert_eq!(scene.triangles.len().to_string(), cells[1], "{row}");
        let bounds = scene.bounds();
        assert!(
            bounds.min.abs_diff_eq(corner(2), 1e-5) && bounds.max.abs_diff_eq(corner(5), 1e-5),
            "{row}: {bounds:?}"
        );
    }
}

#[test]
fn draco_gives_the_normals_of_the_plain_file() {
    let Some(folder) = sample_folder("gltf") else { return };
    let [plain, draco] =
        ["Box/Box.gltf", "Box-Draco/Box.gltf"].map(|name| load_path(&folder.join(name)).unwrap().scene);
    assert_eq!(plain.vertices.len(), draco.vertices.len());
    for vertex in &plain.vertices {
        let is_twin = |other: &gibench_scenes::Vertex| {
            other.position.abs_diff_eq(vertex.position, 1e-3) && other.normal.abs_diff_eq(vertex.normal, 1e-2)
        };
        assert!(draco.vertices.iter().any(is_twin), "{vertex:?}");
    }
}

#[test]
fn the_benchmark_scenes_load() {
    let Some(folder) = sample_folder("scenes") else { return };
    let triangle_counts = [
        ("sponza.toml", 262_267),
        ("cornell-box.toml", 32),
        ("modern-hall.toml", 31_077),
        ("classroom.toml", 103_832),
        ("bridge-garden/bridge-garden.gltf", 21_883),
    ];
    for (name, triangles) in triangle_counts {
        let scene = load_path(&folder.join(name)).unwrap().scene;
        assert_sound(&scene);
        assert_eq!(scene.triangles.len(), triangles, "{name}");
    }
    assert_eq!(
        load("sponza", Some(&folder)).unwrap().hash,
        load_path(&folder.join("sponza.toml")).unwrap().hash
    );
}

#[test]
fn mitsuba_images_are_read() {
    let Some(folder) = sample_folder("references") else { return };
    let (image, encoding) = Image::read(folder.join("cornell-box.final.exr")).unwrap();
    assert_eq!((image.width, image.height, encoding), (160, 90, Encoding::Linear));
    // The red wall is on the left, and the lamp is at the top.
    let [red, green, _] = image.pixels[45 * 160 + 42];
    assert!(red > 3.0 * green);
    let lamp = image.pixels.iter().position(|pixel| pixel[1] > 5.0).unwrap();
    assert!(lamp / 160 < 20);
}
