//! `gibench rays`.

use std::process::ExitCode;

use gibench_kernels::gpu::Feature;
use gibench_kernels::{BounceRays, Gpu, RayTracer, View, World};
use gibench_scenes::Scene;
use miette::IntoDiagnostic;

use super::{DataFolder, after_checks, print};
use crate::experiment::keys::parse_resolution;
use crate::program::warn;
use crate::statistics::series_median;

#[derive(clap::Args)]
pub struct Arguments {
    /// A built-in scene, a scene file, or a .gltf or .glb file
    scene: String,
    /// [default: 1920x1080, or 320x180 on a CPU]
    #[arg(long, value_name = "WIDTHxHEIGHT", value_parser = parse_resolution)]
    resolution: Option<(u32, u32)>,
    /// An index or part of a name [default: the best]
    #[arg(long, value_name = "INDEX|NAME")]
    device: Option<String>,
    #[command(flatten)]
    folder: DataFolder,
}

pub fn run(arguments: Arguments) -> miette::Result<ExitCode> {
    let loaded = gibench_scenes::load(&arguments.scene, arguments.folder.data.as_deref())?;
    warn(&loaded.warnings);
    let device = arguments.device.as_deref();
    let gpu = Gpu::open_for_rays(device).or_else(|_| Gpu::open(device)).into_diagnostic()?;
    let size = arguments.resolution.unwrap_or(if gpu.info().is_cpu { (320, 180) } else { (1920, 1080) });

    let tracers = [Some(RayTracer::Bvh), gpu.has(Feature::RayPipelines).then_some(RayTracer::Hardware)];
    let measure_all = || {
        print(&format!("{} at {}x{} on {}", arguments.scene, size.0, size.1, gpu.info().name))?;
        for tracer in tracers.into_iter().flatten() {
            print(&format!(
                "{:9} {}",
                tracer.name(),
                measure(&gpu, &loaded.scene, size, tracer).into_diagnostic()?
            ))?;
        }
        Ok(ExitCode::SUCCESS)
    };
    after_checks(measure_all())
}

fn measure(
    gpu: &Gpu,
    scene: &Scene,
    (width, height): (u32, u32),
    tracer: RayTracer,
) -> gibench_kernels::Result<String> {
    let (samples, checked_pixels) = if gpu.info().is_cpu { (10, 128) } else { (100, 4096) };
    let world = World::with_tracer(gpu, scene, tracer)?;
    let rays = BounceRays::new(&View::new(&world, &scene.cameras[0], width, height)?)?;
    // The first time compiles the kernel, while the clock falls.
    rays.time()?;
    gpu.raise_clock()?;
    let times_ms = (0..samples).map(|_| rays.time()).collect::<Result<Vec<_>, _>>()?;
    let (agreeing, checked) = rays.check(checked_pixels)?;

    let median = series_median(&times_ms);
    let (low_ms, high_ms) = median.interval.expect("there are ten samples or more");
    Ok(format!(
        "{:.1} Mrays/s: {} rays in {:.3} ms (95%: {low_ms:.3} to {high_ms:.3}); {agreeing} of {checked} checked rays agree",
        rays.count as f64 / median.value / 1e3,
        rays.count,
        median.value,
    ))
}
