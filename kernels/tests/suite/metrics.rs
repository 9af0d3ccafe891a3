//! Image metrics against closed forms, a direct `f64` SSIM, and values recorded from the peers.
//!
//! To record `metrics_peers.csv` again, run these tests, which leave their pairs on disk, and then
//! `scripts/peers/metrics.py --record target/tmp/metrics > kernels/tests/suite/metrics_peers.csv`.

use std::path::Path;

use gibench_kernels::metrics::{Scorer, Scores};
use gibench_kernels::{Error, Gpu};
use gibench_scenes::Encoding::{self, Display, Linear};
use gibench_scenes::Image;

/// An image from a function of x, y and channel.
fn image(width: u32, height: u32, value: impl Fn(u32, u32, u32) -> f32) -> Image {
    let pixel = |index: u32| [0, 1, 2].map(|channel| value(index % width, index / width, channel));
    Image { width, height, pixels: (0..width * height).map(pixel).collect() }
}

fn flat(width: u32, height: u32, value: f32) -> Image {
    image(width, height, |_, _, _| value)
}

/// A copy with each value changed, given a seeded number from 0 to 1.
fn changed(source: &Image, change: impl Fn(f32, f32) -> f32) -> Image {
    image(source.width, source.height, |x, y, channel| {
        change(source.pixels[(y * source.width + x) as usize][channel as usize], random([x, y, channel, 1]))
    })
}

fn random(key: [u32; 4]) -> f32 {
    let mix = |state: u64, word: &u32| {
        let product = (state ^ u64::from(*word)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        product ^ (product >> 29)
    };
    (mix(key.iter().fold(1, mix), &0) >> 40) as f32 / (1 << 24) as f32
}

/// Coloured tiles under a ramp of light, from 0 to 1.
fn tiles(width: u32, height: u32) -> Image {
    image(width, height, |x, y, channel| {
        random([x / 13, y / 9, channel, 0]) * (x + y + 1) as f32 / (width + height) as f32
    })
}

/// The same, with a range of several stops.
fn room(width: u32, height: u32) -> Image {
    changed(&tiles(width, height), |value, _| 40.0 * value * value * value)
}

fn noisy(source: &Image, amount: f32) -> Image {
    changed(source, |value, random| value * (1.0 + amount * (2.0 * random - 1.0)))
}

fn scaled(source: &Image, factor: f32) -> Image {
    changed(source, |value, _| value * factor)
}

fn score(gpu: &Gpu, image: &Image, reference: &Image, encoding: Encoding) -> Scores {
    Scorer::new(gpu, reference, encoding).unwrap().score(image).unwrap()
}

#[track_caller]
fn assert_near(got: impl Into<Option<f64>>, expected: f64, tolerance: f64) {
    let got = got.into().expect("the score is defined");
    assert!((got - expected).abs() <= tolerance, "got {got}, expected {expected} within {tolerance}");
}

/// Name, image and reference. The name's first word is the encoding.
fn peer_cases() -> Vec<(&'static str, Image, Image)> {
    let (room, tiles) = (room(150, 71), tiles(71, 150));
    let lamp =
        image(90, 70, |x, y, channel| if x / 20 == 2 && y / 9 == 1 { 17.0 - channel as f32 } else { 0.0 });
    let four_stops = image(40, 30, |x, _, _| if x < 30 { 0.25 } else { 4.0 });
    let primaries = |shift: u32| image(66, 33, |x, _, channel| f32::from((x / 22 + shift) % 3 == channel));
    let fireflies = changed(&room, |value, random| if random < 0.002 { 500.0 } else { value });
    let (speck, row) = (self::room(3, 2), self::room(200, 1));
    vec![
        ("linear_noisy", noisy(&room, 0.5), room.clone()),
        ("linear_faint_noise", noisy(&room, 0.002), room.clone()),
        ("linear_dark", scaled(&room, 0.8), room.clone()),
        ("linear_fireflies", fireflies, room.clone()),
        ("linear_negative", changed(&room, |value, random| value - random), room.clone()),
        ("linear_bright", scaled(&noisy(&room, 0.5), 1e9), scaled(&room, 1e9)),
        ("linear_dim", scaled(&noisy(&room, 0.5), 1e-7), scaled(&room, 1e-7)),
        ("linear_mostly_black", changed(&lamp, |value, random| value + 1e-6 * random), lamp),
        ("linear_whole_stops", noisy(&four_stops, 0.5), four_stops),
        ("linear_speck", noisy(&speck, 0.5), speck),
        ("linear_row", noisy(&row, 0.5), row),
        ("display_noisy", changed(&tiles, |value, random| 0.8 * value + 0.2 * random), tiles.clone()),
        ("display_inverted", changed(&tiles, |value, _| 1.0 - value), tiles.clone()),
        ("display_primaries", primaries(1), primaries(0)),
        ("display_black", tiles, flat(71, 150, 0.0)),
    ]
}

#[test]
fn scores_match_those_recorded_from_the_peers() {
    let (gpu, cases) = (Gpu::open(None).unwrap(), peer_cases());
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("metrics");
    std::fs::create_dir_all(&folder).unwrap();
    for (name, image, reference) in &cases {
        image.write_exr(folder.join(format!("{name}.image.exr"))).unwrap();
        reference.write_exr(folder.join(format!("{name}.reference.exr"))).unwrap();
    }

    let table: Vec<Vec<&str>> =
        include_str!("metrics_peers.csv").lines().map(|line| line.split(',').collect()).collect();
    assert_eq!(table[0], ["pair", "exposure", "rmse", "rel_mse", "smape", "psnr", "ssim", "flip"]);
    for (name, image, reference) in &cases {
        let encoding = if name.starts_with("linear") { Linear } else { Display };
        let Scores { exposure, rmse, rel_mse, smape, psnr, ssim, flip } =
            score(&gpu, image, reference, encoding);
        let row = table.iter().find(|row| row[0] == *name).expect("every pair is recorded");
        for (column, got) in (1..).zip([exposure, Some(rmse), rel_mse, smape, psnr, ssim, flip]) {
            let (metric, expected) = (table[0][column], row[column].parse::<f64>().ok());
            let agrees = |(got, expected): (f64, f64)| match metric {
                "psnr" => (got - expected).abs() < 1e-3,
                "ssim" | "flip" => (got - expected).abs() < 1e-4,
                _ => (got / expected - 1.0).abs() < 1e-5,
            };
            let is_right = got.zip(expected).map_or(got == expected, agrees);
            assert!(is_right, "{metric} of {name}: got {got:?}, expected {expected:?}");
        }
    }
}

#[test]
fn an_image_scores_perfectly_against_itself() {
    let (gpu, image) = (Gpu::open(None).unwrap(), tiles(67, 31));
    for encoding in [Linear, Display] {
        let Scores { rmse, rel_mse, smape, psnr, ssim, flip, .. } = score(&gpu, &image, &image, encoding);
        assert_eq!((rmse, rel_mse, smape), (0.0, Some(0.0), Some(0.0)));
        assert_eq!((psnr, ssim, flip), (None, Some(1.0), Some(0.0)));
    }
}

#[test]
fn flat_images_give_the_closed_forms() {
    let gpu = Gpu::open(None).unwrap();
    let scores = score(&gpu, &flat(11, 11, 3.0), &flat(11, 11, 2.0), Linear);
    assert_near(scores.exposure, 0.09, 1e-8);
    assert_near(scores.rmse, 1.0, 1e-6);
    assert_near(scores.rel_mse, 0.09 * 0.09 / (0.18 * 0.18 + 0.01), 1e-6);
    assert_near(scores.smape, 0.09 / (0.27 + 0.18 + 0.01), 1e-6);
    let [t, r] = [0.27f64, 0.18].map(|x| 1.055 * (x / (1.0 + x)).powf(1.0 / 2.4) - 0.055);
    assert_near(scores.psnr, -20.0 * (t - r).log10(), 1e-3);
    assert_near(scores.ssim, (2.0 * t * r + 1e-4) / (t * t + r * r + 1e-4), 1e-5);
}

#[test]
fn sums_stay_accurate_over_a_4k_image() {
    let gpu = Gpu::open(None).unwrap();
    let green = image(3840, 2160, |_, _, channel| f32::from(channel == 1));
    let blue = image(3840, 2160, |_, _, channel| f32::from(channel == 2));
    let scores = score(&gpu, &green, &blue, Display);
    assert_eq!(scores.exposure, None);
    assert_near(scores.rmse, (2.0f64 / 3.0).sqrt(), 1e-6);
    assert_near(scores.rel_mse, (1.0 / 0.01 + 1.0 / 1.01) / 3.0, 3e-4);
    assert_near(scores.smape, 2.0 / 1.01 / 3.0, 1e-5);
    assert_near(scores.psnr, 10.0 * 1.5f64.log10(), 1e-5);
    assert_near(scores.ssim, (1.0 + 2.0 * 1e-4 / (1.0 + 1e-4)) / 3.0, 1e-5);
    // FLIP's scale is defined by this pair of colours.
    assert_near(scores.flip, 1.0, 1e-5);
}

/// Equation 13 of Wang et al., window by window.
fn direct_ssim(image: &Image, reference: &Image) -> f64 {
    let (width, height) = (image.width as usize, image.height as usize);
    let bell = |tap: usize| (-(tap as f64 - 5.0).powi(2) / (2.0 * 1.5 * 1.5)).exp();
    let volume = (0..11).map(bell).sum::<f64>().powi(2);
    let of_window = |index: usize| {
        let (channel, x, y) = (index % 3, index / 3 % (width - 10), index / 3 / (width - 10));
        let mean = |term: fn(f64, f64) -> f64| {
            let weighted = |(dx, dy)| {
                let at: usize = (y + dy) * width + x + dx;
                let [t, r] = [image, reference].map(|one| one.pixels[at][channel]);
                bell(dx) * bell(dy) * term(t.into(), r.into())
            };
            (0..121).map(|tap| weighted((tap % 11, tap / 11))).sum::<f64>() / volume
        };
        let (t, r) = (mean(|t, _| t), mean(|_, r| r));
        let (variances, covariance) =
            (mean(|t, r| t * t + r * r) - t * t - r * r, mean(|t, r| t * r) - t * r);
        (2.0 * t * r + 1e-4) * (2.0 * covariance + 9e-4) / ((t * t + r * r + 1e-4) * (variances + 9e-4))
    };
    let count = 3 * (width - 10) * (height - 10);
    (0..count).map(of_window).sum::<f64>() / count as f64
}

#[test]
fn ssim_matches_its_definition_even_where_variances_are_tiny() {
    let gpu = Gpu::open(None).unwrap();
    let (tiles, nearly_white) = (scaled(&tiles(75, 76), 0.5), flat(74, 12, 0.99));
    for (image, reference) in [(noisy(&tiles, 0.9), tiles), (noisy(&nearly_white, 0.001), nearly_white)] {
        assert_near(score(&gpu, &image, &reference, Display).ssim, direct_ssim(&image, &reference), 1e-6);
    }
}

#[test]
fn units_of_light_change_only_exposure_and_rmse() {
    let (gpu, reference) = (Gpu::open(None).unwrap(), room(40, 30));
    let image = noisy(&reference, 0.5);
    let plain = score(&gpu, &image, &reference, Linear);
    // The squares of these differences are beyond `f32`.
    for factor in [1e30, 1e-30] {
        let scores = score(&gpu, &scaled(&image, factor), &scaled(&reference, factor), Linear);
        assert_near(scores.rmse / f64::from(factor), plain.rmse, 1e-5);
        assert_near(scores.exposure.unwrap() * f64::from(factor), plain.exposure.unwrap(), 1e-6);
        assert_near(scores.rel_mse, plain.rel_mse.unwrap(), 1e-6);
        assert_near(scores.smape, plain.smape.unwrap(), 1e-6);
        assert_near(scores.psnr, plain.psnr.unwrap(), 1e-3);
        assert_near(scores.ssim, plain.ssim.unwrap(), 1e-5);
        if factor > 1.0 {
            assert_near(scores.flip, plain.flip.unwrap(), 1e-4);
        } else {
            assert_eq!(scores.flip, None);
        }
    }
}

#[test]
fn a_diverged_image_gets_finite_scores() {
    let scores = score(&Gpu::open(None).unwrap(), &flat(12, 12, 1e30), &flat(12, 12, 0.18), Linear);
    assert_near(scores.rmse / 1e30, 1.0, 1e-6);
    assert_near(scores.rel_mse.unwrap() / 1e60, 1.0 / (0.18 * 0.18 + 0.01), 1e-3);
    assert_near(scores.smape, 1.0, 1e-6);
    assert!([scores.psnr, scores.ssim, scores.flip].iter().all(|score| score.unwrap() > 0.0));
}

#[test]
fn undefined_scores_are_none() {
    let gpu = Gpu::open(None).unwrap();
    let Scores { exposure, rmse, rel_mse, smape, psnr, ssim, flip } =
        score(&gpu, &flat(16, 16, 2.0), &flat(16, 16, 0.0), Linear);
    assert_eq!((rmse, [exposure, rel_mse, smape, psnr, ssim, flip]), (2.0, [None; 6]));
    for (width, height) in [(10, 11), (11, 10), (1, 1)] {
        let scores = score(&gpu, &flat(width, height, 0.5), &flat(width, height, 0.4), Display);
        assert_eq!(scores.ssim, None);
        assert_near(scores.psnr, 20.0, 1e-4);
    }
}

#[test]
fn scores_depend_on_neither_the_cache_nor_earlier_images() {
    let (gpu, reference) = (Gpu::open(None).unwrap(), room(64, 64));
    let image = noisy(&reference, 0.2);
    let expected = score(&gpu, &image, &reference, Linear);
    let exposure_bytes = 64 * 64 * 20;
    let held_bytes = [0, 3 * exposure_bytes].map(|cache_bytes| {
        let scorer = Scorer::with_cache(&gpu, &reference, Linear, cache_bytes).unwrap();
        assert!(scorer.score(&scaled(&reference, 5.0)).unwrap().flip > expected.flip);
        assert_eq!(scorer.score(&image).unwrap(), expected);
        gpu.held_bytes()
    });
    assert_eq!(held_bytes[1] - held_bytes[0], 2 * exposure_bytes);
}

#[test]
fn bad_images_are_refused_with_the_reason() {
    let (gpu, good) = (Gpu::open(None).unwrap(), flat(20, 12, 1.0));
    let refuses = |result: Result<(), Error>, reason: &str| {
        assert!(matches!(&result, Err(Error::Invalid(text)) if text.contains(reason)), "{result:?}");
    };
    let as_reference = |image: &Image| Scorer::new(&gpu, image, Linear).map(drop);
    let scorer = Scorer::new(&gpu, &good, Linear).unwrap();
    let as_image = |image: &Image| scorer.score(image).map(drop);

    refuses(as_image(&flat(12, 20, 1.0)), "12x20, but the reference's is 20x12");
    refuses(as_image(&Image { pixels: vec![[0.0; 3]; 7], ..good.clone() }), "has 7 pixels");
    refuses(as_reference(&flat(0, 5, 1.0)), "has 0 pixels");
    let faults = [(f32::NAN, "not finite"), (f32::NEG_INFINITY, "not finite"), (f32::MAX, "too large")];
    for (value, fault) in faults {
        let bad = image(20, 12, |x, y, channel| if (x, y, channel) == (19, 11, 2) { value } else { 1.0 });
        refuses(as_image(&bad), &format!("pixel (19, 11) of the image is {fault}"));
        refuses(as_reference(&bad), &format!("pixel (19, 11) of the reference is {fault}"));
    }
    assert_eq!(scorer.score(&good).unwrap().flip, Some(0.0));
}
