//! From an experiment's text to the order of its work, for 100,000 points.

use criterion::{Criterion, criterion_group, criterion_main};
use gibench::experiment::Experiment;
use gibench::plan::Plan;
use gibench::schedule::{Shard, batches};

const GRID: &str = "
    method = 'radiosity'
    voxels = { from = 32, to = 131 }
    rays = { from = 32, to = 131 }
    lambda = { from = 0.1, to = 1.0, step = 0.1 }
";

fn planning(criterion: &mut Criterion) {
    criterion.benchmark_group("planning").sample_size(10).bench_function("100,000 points", |bencher| {
        bencher.iter(|| {
            let experiment = Experiment::parse("grid", GRID, &[]).unwrap();
            let plan = Plan::new(&experiment.sweeps);
            assert_eq!(plan.len(), 100_000);
            batches(&plan, Shard::WHOLE)
        })
    });
}

criterion_group!(benches, planning);
criterion_main!(benches);
