//! Environment maps as a scene's sky.

use std::f32::consts::{PI, TAU};

use gibench_scenes::{Image, Light, Loaded, Result};
use glam::Vec3;
use image::codecs::hdr::HdrEncoder;

use crate::model::*;

const WIDTH: u32 = 512;
const HEIGHT: u32 = 256;

/// A map of radiance 1, but for rectangles, each given by its first column and row, its side and its radiance.
fn map(patches: &[(u32, u32, u32, f32)]) -> Image {
    let mut pixels = vec![[1.0; 3]; (WIDTH * HEIGHT) as usize];
    for &(column, row, side, radiance) in patches {
        for index in 0..side * side {
            pixels[((row + index / side) * WIDTH + (column + index % side) % WIDTH) as usize] = [radiance; 3];
        }
    }
    Image { width: WIDTH, height: HEIGHT, pixels }
}

fn hdr(image: &Image) -> Vec<u8> {
    let (mut bytes, pixels) = (Vec::new(), Vec::from_iter(image.pixels.iter().copied().map(image::Rgb)));
    HdrEncoder::new(&mut bytes).encode(&pixels, image.width as usize, image.height as usize).unwrap();
    bytes
}

fn exr(image: &Image) -> Vec<u8> {
    let file = tempfile::NamedTempFile::new().unwrap();
    image.write_exr(file.path()).unwrap();
    std::fs::read(file.path()).unwrap()
}

/// `keys` are those beside `file`.
fn load_with(file: &str, bytes: &[u8], keys: &str) -> Result<Loaded> {
    let model = Model::triangle();
    std::fs::write(model.folder.path().join(file), bytes).unwrap();
    let sky = if keys.is_empty() { format!("'{file}'") } else { format!("{{ file = '{file}', {keys} }}") };
    model.load_file("room.toml", format!("gltf = 'model.gltf'\nsky = {sky}").as_bytes())
}

#[test]
fn both_formats_give_the_same_sky_and_every_setting_changes_its_hash() {
    let image = map(&[(9, 9, 2, 65536.0)]);
    let loaded = load_with("Küste 1.HDR", &hdr(&image), "").unwrap();
    assert_eq!((loaded.inputs.len(), loaded.warnings.len()), (4, 0));
    assert_eq!(load_with("a.exr", &exr(&image), "rotation = -360").unwrap().hash, loaded.hash);
    let other_signature = [b"#?RGBE", &hdr(&image)[b"#?RADIANCE".len()..]].concat();
    assert_eq!(load_with("a.hdr", &other_signature, "").unwrap().hash, loaded.hash);

    let plain = hdr(&map(&[(9, 9, 2, 2.0)]));
    let hash = |bytes: &[u8], keys| load_with("a.hdr", bytes, keys).unwrap().hash;
    assert_ne!(hash(&plain, "rotation = 1"), hash(&plain, ""));
    assert_ne!(hash(&hdr(&map(&[(10, 9, 2, 2.0)])), ""), hash(&plain, ""));
    assert_ne!(hash(&hdr(&image), "suns = false"), loaded.hash);
    assert_near(load_with("a.hdr", &hdr(&map(&[])), "scale = 2.5").unwrap().scene.sky, [2.5; 3]);
}

#[test]
fn a_small_bright_spot_becomes_a_sun_and_no_light_is_lost() {
    // Across the seam, which is at -X, and 45° up.
    let bytes = exr(&map(&[(WIDTH - 1, HEIGHT / 4 - 1, 2, 5e4)]));
    let kept = load_with("a.exr", &bytes, "suns = false").unwrap().scene;
    let scene = load_with("a.exr", &bytes, "rotation = 90").unwrap().scene;
    let [Light::Sun { direction, irradiance }] = scene.lights[..] else { panic!("{:?}", scene.lights) };
    assert!(kept.lights.is_empty());
    assert!(direction.abs_diff_eq(Vec3::new(0.0, -1.0, 1.0).normalize(), 1e-3), "{direction}");
    assert_near(scene.sky + irradiance / (4.0 * PI), kept.sky.into());
    let solid_angle = 4.0 * (PI / 4.0).sin() * (TAU / WIDTH as f32).powi(2);
    assert!((irradiance.x / (5e4 * solid_angle) - 1.0).abs() < 0.01, "{irradiance}");
}

#[test]
fn a_large_lamp_and_a_faint_spot_stay_in_the_map() {
    let suns = |patches: &[_]| load_with("a.exr", &exr(&map(patches)), "").unwrap().scene.lights.len();
    assert_eq!(suns(&[(100, 100, 20, 500.0), (300, 100, 1, 500.0)]), 0);
    assert_eq!(suns(&[(100, 100, 20, 500.0), (300, 100, 1, 5e4), (400, 100, 4, 5e3)]), 2);
}

#[test]
fn a_bad_map_is_named() {
    let (good_hdr, good_exr) = (hdr(&map(&[])), exr(&map(&[])));
    let header = |size: &str| format!("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n{size}\n").into_bytes();
    let cases = [
        ("a.hdr", good_hdr[..good_hdr.len() - 9].to_vec(), ""),
        ("a.exr", good_exr[..good_exr.len() - 9].to_vec(), ""),
        ("a.hdr", Vec::new(), ""),
        ("a.hdr", good_exr.clone(), ""),
        ("a.exr", good_hdr.clone(), ""),
        ("a.hdr", header("-Y 100000 +X 200000"), "limit is 16384"),
        ("a.hdr", header("-Y 0 +X 0"), "no pixels"),
        ("a.exr", exr(&map(&[(3, 4, 1, f32::INFINITY)])), "pixel (3, 4) is not finite"),
        ("a.exr", exr(&map(&[(0, 0, 200, -1.0)])), "negative"),
        ("a.exr", exr(&map(&[(3, 4, 1, 1e30)])), "limit"),
    ];
    for (file, bytes, cause) in cases {
        assert_refused(load_with(file, &bytes, ""), file, cause);
    }
    assert_refused(crate::scene_files::load_with("sky = 'absent.hdr'"), "absent.hdr", "");
}

#[test]
fn odd_maps_load_with_a_warning_or_none() {
    let warnings = |image: &Image| load_with("a.exr", &exr(image), "").unwrap().warnings.join("\n");
    assert!(
        warnings(&Image { width: 3, height: 4, pixels: vec![[1.0; 3]; 12] }).contains("3x4, and not 2:1")
    );
    assert!(warnings(&Image { width: 2, height: 1, pixels: vec![[0.0; 3]; 2] }).contains("no light"));
    let ringing = load_with("a.exr", &exr(&map(&[(3, 4, 1, -2.0)])), "").unwrap();
    assert!(ringing.warnings.is_empty(), "{:?}", ringing.warnings);
    assert!(ringing.scene.sky_map.unwrap().texels.iter().all(|texel| texel.min_element() >= 0.0));
}
