//! EXR and PNG files.

use gibench_scenes::{Encoding, Image};

use crate::model::assert_refused;

fn row(pixels: &[[f32; 3]]) -> Image {
    Image { width: pixels.len() as u32, height: 1, pixels: pixels.to_vec() }
}

#[test]
fn exr_keeps_every_bit() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.EXR");
    let pixels = (0..7 * 40).map(|index| [(index as f32).sqrt(), -1e-30, 1e30 * index as f32]).collect();
    let image = Image { width: 7, height: 40, pixels };
    image.write_exr(&path).unwrap();
    assert_eq!(Image::read(&path).unwrap(), (image, Encoding::Linear));
}

#[test]
fn png_is_exposed_compressed_and_encoded() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.png");
    row(&[[0.0, 0.5, 1.5], [-1.0, f32::INFINITY, 0.0005]]).write_png(&path, 2.0).unwrap();
    // In sRGB, 1/2 is 187.5, 3/4 is 224.6 and 1/1000 is 3.3.
    assert_eq!(image::open(&path).unwrap().as_bytes(), [0, 188, 225, 0, 255, 3]);
}

#[test]
fn png_values_are_read_as_they_are() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.png");
    let image = Image { width: 1, height: 2, pixels: vec![[0.0, 0.2, 1.0], [0.4, 0.6, 0.8]] };
    image.write_display_png(&path).unwrap();
    let (read, encoding) = Image::read(&path).unwrap();
    assert_eq!((read.width, read.height, encoding), (1, 2, Encoding::Display));
    assert_eq!(read, image);

    image::ImageBuffer::from_pixel(1, 1, image::Luma([1000u16])).save(&path).unwrap();
    assert_eq!(Image::read(&path).unwrap().0.pixels, [[1000.0 / 65535.0; 3]]);
}

#[test]
fn exposure_brings_the_mean_luminance_to_middle_grey() {
    let exposure = row(&[[0.0, 2.0, 0.0], [0.0; 3]]).exposure().unwrap();
    assert!((exposure - 0.18 / 0.7152).abs() < 1e-6);
    assert_eq!(row(&[[0.0; 3]]).exposure(), None);
}

#[test]
fn faults_name_the_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    let image = row(&[[0.0; 3], [0.0, f32::NAN, 0.0]]);
    image.write_exr(path("nan.exr")).unwrap();
    assert_refused(Image::read(path("nan.exr")), "nan.exr", "pixel (1, 0) is not finite");
    assert_refused(Image::read(path("photo.jpg")), "photo.jpg", ".exr, .hdr or .png");
    assert_refused(image.write_png(path("absent/a.png"), 1.0), "a.png", "");
    // The same check keeps a pipe from being waited for.
    for name in ["folder.exr", "folder.hdr", "folder.png"] {
        std::fs::create_dir(path(name)).unwrap();
        assert_refused(Image::read(path(name)), name, "not a regular file");
    }

    row(&[[1.0; 3]; 50]).write_exr(path("cut.exr")).unwrap();
    image.write_png(path("cut.png"), 1.0).unwrap();
    for name in ["cut.exr", "cut.png"] {
        let bytes = std::fs::read(path(name)).unwrap();
        for length in (0..bytes.len() - 20).step_by(7) {
            std::fs::write(path(name), &bytes[..length]).unwrap();
            assert_refused(Image::read(path(name)), name, "");
        }
    }
}

#[test]
fn brightening_stored_bytes_is_like_a_longer_exposure() {
    let pixels = [0.0, 0.002, 0.02, 0.2, 2.0, 20.0, 1e9].map(|radiance| [radiance; 3]).to_vec();
    let (image, curve) = (Image { width: 7, height: 1, pixels }, Image::brightening(4.0));
    for (stored, exposed) in image.screen_bytes(Some(1.0)).into_iter().zip(image.screen_bytes(Some(4.0))) {
        assert!(curve[usize::from(stored)].abs_diff(exposed) <= 2, "{stored} should become {exposed}");
    }
    assert!(Image::brightening(1.0).into_iter().eq(0..=255));
}
