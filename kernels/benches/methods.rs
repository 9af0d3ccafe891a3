//! Each method's build and frame on the atrium, in the device's own time. `--bench methods radiosity` picks one.

use std::time::Duration;

use criterion::{Criterion, criterion_group, criterion_main};
use gibench_kernels::parameter::Values;
use gibench_kernels::{Cache, Gpu, METHODS, PassTime, Renderer, View, World};
use gibench_scenes::Bvh;

fn duration(times_ms: impl Iterator<Item = f64>) -> Duration {
    Duration::from_secs_f64(times_ms.sum::<f64>() / 1e3)
}

fn methods(criterion: &mut Criterion) {
    let scene = gibench_scenes::load("atrium", None).unwrap().scene;
    criterion.bench_function("bvh_build", |bencher| bencher.iter(|| Bvh::build(&scene)));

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

criterion_group!(benches, methods);
criterion_main!(benches);
