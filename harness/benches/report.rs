//! Writing the whole report of a made-up run.

use std::time::Duration;

use criterion::{Criterion, SamplingMode, criterion_group, criterion_main};
use gibench::{outcome, report};

#[path = "../src/report/made_up.rs"]
mod made_up;

fn write_report(criterion: &mut Criterion) {
    let steps = |count: u32, step: u32| {
        (1..=count).map(|index| (index * step).to_string()).collect::<Vec<_>>().join(",")
    };
    let large =
        format!("scene=box,sponza voxels={} rays={} normals=axis6,octahedral", steps(25, 16), steps(10, 32));
    let article = "voxels=128,256,384 rays=128,256,384 normals=axis6,axis26,octahedral";
    let mut group = criterion.benchmark_group("report");
    group.sample_size(10).sampling_mode(SamplingMode::Flat).measurement_time(Duration::from_secs(30));
    for axes in [article, &large] {
        let mut outcome = made_up::run(&[&format!("{axes} traversal=dda,sdf lambda=0.6,0.7,0.8,0.9,1.0")]);
        outcome.rows.iter_mut().for_each(|row| row.frames = vec![made_up::frames(64)]);
        let folder = tempfile::tempdir().expect("a temporary folder can be made");
        group.bench_function(format!("{} points", outcome.rows.len()), |bencher| {
            bencher.iter(|| {
                report::write(&outcome, folder.path())
                    .map(|()| report::summary(&outcome))
                    .expect("the folder is writable")
            });
        });
    }
}

criterion_group!(benches, write_report);
criterion_main!(benches);
