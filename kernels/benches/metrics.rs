//! Host time to prepare a 1080p reference, and to score an image against it, uploads included.

use criterion::{Criterion, SamplingMode, criterion_group, criterion_main};
use gibench_kernels::Gpu;
use gibench_kernels::metrics::Scorer;
use gibench_scenes::{Encoding, Image};

const WIDTH: u32 = 1920;
const HEIGHT: u32 = 1080;

/// Stripes of colour under a ramp of light. Over 23 stops, HDR-FLIP takes twelve exposures.
fn ramp(stops: f32, stripe_pixels: u32) -> Image {
    let pixel = |index: u32| {
        let (x, y) = (index % WIDTH, index / WIDTH);
        let light = (-stops * y as f32 / HEIGHT as f32).exp2();
        let stripe = (x % stripe_pixels) as f32 / stripe_pixels as f32;
        [stripe, 0.5, 1.0 - stripe].map(|albedo| albedo * light)
    };
    Image { width: WIDTH, height: HEIGHT, pixels: (0..WIDTH * HEIGHT).map(pixel).collect() }
}

fn metrics(criterion: &mut Criterion) {
    let gpu = Gpu::open(None).expect("a Vulkan device");
    eprintln!("on {}", gpu.info().name);
    let mut group = criterion.benchmark_group("metrics_1080p");
    group.sample_size(10).sampling_mode(SamplingMode::Flat);
    for (name, encoding, stops) in [("linear", Encoding::Linear, 23.0), ("display", Encoding::Display, 2.0)] {
        let (image, reference) = (ramp(stops, 37), ramp(stops, 41));
        let prepare = || Scorer::new(&gpu, &reference, encoding).unwrap();
        group.bench_function(format!("prepare_{name}"), |bencher| bencher.iter(prepare));
        let scorer = prepare();
        group.bench_function(format!("score_{name}"), |bencher| {
            bencher.iter(|| scorer.score(&image).unwrap())
        });
        if encoding == Encoding::Linear {
            let buffer = gpu.upload("image", &image.pixels).unwrap();
            group.bench_function("upload", |bencher| {
                bencher.iter(|| gpu.write(&buffer, &image.pixels).unwrap())
            });
        }
    }
}

criterion_group!(benches, metrics);
criterion_main!(benches);
