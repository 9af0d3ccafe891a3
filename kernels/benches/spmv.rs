//! For each format that takes any matrix: host time to make a product ready, trial included, and device time of the product.

use std::time::Duration;

use criterion::{Criterion, SamplingMode, Throughput, criterion_group, criterion_main};
use gibench_kernels::spmv::{Format, Product, Settings};
use gibench_kernels::{Cache, Gpu};
use gibench_scenes::matrix::{ladder, load};

const FORMATS: [Format; 6] =
    [Format::Rows, Format::Csr, Format::Balanced, Format::Sell, Format::Compressed, Format::Tiled];

fn spmv(criterion: &mut Criterion) {
    let gpu = Gpu::open(None).expect("a Vulkan device");
    eprintln!("on {}", gpu.info().name);
    let specs = if gpu.info().is_cpu { ladder::SMALL } else { ladder::FULL };
    // The ladder has two matrices from each generator.
    for spec in specs.into_iter().step_by(2) {
        let matrix = load(spec).unwrap();
        let mut group = criterion.benchmark_group(spec.split_once(':').map_or(spec, |(family, _)| family));
        group.sample_size(10).sampling_mode(SamplingMode::Flat);
        group.warm_up_time(Duration::from_millis(200)).measurement_time(Duration::from_secs(1));
        group.throughput(Throughput::Elements(matrix.values.len() as u64));
        for format in FORMATS {
            let prepare = || Product::new(&gpu, &matrix, &Settings { format, ..Settings::default() });
            let mut product = match prepare() {
                Err(error) if error.is_skip() => {
                    eprintln!("skipped {spec}: {error}");
                    continue;
                }
                product => product.unwrap(),
            };
            group.bench_function(format!("prepare_{}", format.name()), |bencher| {
                bencher.iter(|| prepare().unwrap())
            });
            group.bench_function(format.name(), |bencher| {
                bencher.iter_custom(|count| {
                    let ms: f64 = (0..count).map(|_| product.time(Cache::Warm).unwrap().ms).sum();
                    Duration::from_secs_f64(ms / 1e3)
                });
                product.check(&matrix).unwrap();
            });
        }
    }
}

criterion_group!(benches, spmv);
criterion_main!(benches);
