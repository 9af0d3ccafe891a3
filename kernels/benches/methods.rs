//! Each method's build and frame on the atrium, in the device's own time, and the tracer's speed.
//! `--bench methods radiosity` picks one.

use std::time::Duration;

use criterion::{Criterion, criterion_group, criterion_main};
use gibench_kernels::parameter::Values;
use gibench_kernels::reference::{Reference, Settings};
use gibench_kernels::{BounceRays, Cache, Gpu, METHODS, PassTime, Renderer, View, World};

fn duration(times_ms: impl Iterator<Item = f64>) -> Duration {
    Duration::from_secs_f64(times_ms.sum::<f64>() / 1e3)
}

fn methods(criterion: &mut Criterion) {
    let scene = gibench_scenes::load("atrium", None).unwrap().scene;
    let gpu = Gpu::open(None).unwrap();
    let (width, height) = if gpu.info().is_cpu { (160, 90) } else { (1920, 1080) };
    let world = World::new(&gpu, &scene).unwrap();
    let view = View::new(&world, &scene.cameras[0], width, height).unwrap();
    let defaults = Values::new();

    for method in METHODS {
        let mut group = criterion.benchmark_group(method.name);
        group.sample_size(10);
        let make = || method.build(&world, &defaults, 1).unwrap();
        let build = make();
        if !build.passes.is_empty() {
            let build_ms = |_| make().passes.iter().map(|pass| pass.ms).sum();
            group.bench_function("init", |bencher| {
                bencher.iter_custom(|count| duration((0..count).map(build_ms)))
            });
        }

        let mut renderer = Renderer::new(&build, &view, &defaults, 1).unwrap();
        renderer.render(16).unwrap();
        for PassTime { name, .. } in renderer.time_passes(Cache::Warm).unwrap() {
            let mut pass_ms = |_| {
                renderer.time_passes(Cache::Warm).unwrap().iter().find(|pass| pass.name == name).unwrap().ms
            };
            group.bench_function(&name, |bencher| {
                gpu.raise_clock().unwrap();
                bencher.iter_custom(|count| duration((0..count).map(&mut pass_ms)));
            });
        }
    }
}

/// Bounce rays by the device's time, and a whole reference by the host's, in a small scene and a large one.
fn tracing(criterion: &mut Criterion) {
    let gpu = Gpu::open(None).unwrap();
    let (width, height) = if gpu.info().is_cpu { (160, 90) } else { (1920, 1080) };
    let mut group = criterion.benchmark_group("tracing");
    group.sample_size(10);
    for name in ["box", "atrium"] {
        let scene = gibench_scenes::load(name, None).unwrap().scene;
        let view = View::new(&World::new(&gpu, &scene).unwrap(), &scene.cameras[0], width, height).unwrap();
        let rays = BounceRays::new(&view).unwrap();
        group.bench_function(format!("rays {name}"), |bencher| {
            bencher.iter_custom(|count| duration((0..count).map(|_| rays.time().unwrap())))
        });
        let settings = Settings { samples: 16, noise: 1.0, max_samples: 16, pixels: 16 };
        group.bench_function(format!("reference {name}"), |bencher| {
            bencher.iter(|| Reference::render(&view, &settings, |_| ()).unwrap())
        });
    }
}

criterion_group!(benches, methods, tracing);
criterion_main!(benches);
