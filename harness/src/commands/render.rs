//! `gibench render`.

use std::path::PathBuf;
use std::process::ExitCode;

use gibench_kernels::parameter::{Kind, Parameters, Setting, Value};
use gibench_kernels::{DebugView, Gpu, Layer, Method, Renderer, View, World};
use gibench_scenes::toml_file::suggestion;
use gibench_scenes::{Camera, Image, Scene};
use miette::IntoDiagnostic;

use super::shaders::rendering_method;
use super::{DataFolder, after_checks, print};
use crate::atomic;
use crate::experiment::Experiment;
use crate::experiment::keys::{Playback, Shot};
use crate::inputs::Inputs;
use crate::plan::Plan;
use crate::program::warn;
use crate::worker::protocol::Job;

#[derive(clap::Args)]
pub struct Arguments {
    /// A built-in scene, a scene file, or a .gltf or .glb file
    scene: String,
    /// A rendering method, such as radiosity
    #[arg(long)]
    method: String,
    /// Any key of an experiment, or `view`: final, direct, gi or one that `gibench list` gives for the method
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Linear radiance as .exr, or tone-mapped as .png
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// The factor on a PNG's radiance [default: brings the final image's mean to middle grey]
    #[arg(long)]
    exposure: Option<f32>,
    /// An index or part of a name [default: the best]
    #[arg(long, value_name = "INDEX|NAME")]
    device: Option<String>,
    #[command(flatten)]
    folder: DataFolder,
}

#[derive(Clone, Copy)]
enum Shown {
    Layer(Layer),
    Debug(DebugView),
}

pub fn run(mut arguments: Arguments) -> miette::Result<ExitCode> {
    let extension = arguments.out.extension().unwrap_or_default().to_ascii_lowercase();
    miette::ensure!(extension == "exr" || extension == "png", "--out takes an .exr or .png file");
    let is_usable = |exposure: f32| exposure.is_finite() && exposure > 0.0;
    miette::ensure!(arguments.exposure.is_none_or(is_usable), "--exposure takes a number above 0");
    let method = rendering_method(&arguments.method)?;
    let shown = take_view(&mut arguments.set, method)?;
    arguments
        .set
        .extend([format!("method={}", method.name), format!("scene={}", toml::Value::from(arguments.scene))]);
    let experiment = Experiment::parse("render", "", &arguments.set)?;
    let plan = Plan::new(&experiment.sweeps);
    miette::ensure!(
        plan.len() == 1,
        help = "`gibench run` sweeps",
        "these settings make {} images, not one",
        plan.len()
    );

    let values = plan.point(0).values;
    let shot = Shot::read(&values);
    let path = experiment.path("scene", &shot.scene);
    let loaded = gibench_scenes::load(&path.to_string_lossy(), arguments.folder.data.as_deref())?;
    warn(&loaded.warnings);
    let camera = experiment.camera(&shot, &loaded.scene.cameras)?;
    let job = Inputs::of_shaders(&experiment, std::slice::from_ref(&values))?.job(values);
    let gpu = shot.tracer.open(arguments.device.as_deref()).into_diagnostic()?;

    let write = |(image, exposure): (Image, Option<f32>)| {
        atomic::write_with(&arguments.out, |path| match arguments.exposure.or(exposure) {
            _ if extension == "exr" => Ok(image.write_exr(path)?),
            _ if matches!(shown, Shown::Debug(view) if !view.is_radiance) => {
                Ok(image.write_display_png(path)?)
            }
            exposure => Ok(image.write_png(path, exposure.unwrap_or(1.0))?),
        })?;
        print(&arguments.out.display().to_string())
    };
    after_checks(render(&gpu, &loaded.scene, camera, method, job, shown).into_diagnostic().and_then(write))
}

/// Removes `view=...`, which is no key of an experiment.
fn take_view(assignments: &mut Vec<String>, method: &Method) -> miette::Result<Shown> {
    let view = |assignment: &str| {
        let (key, name) = assignment.split_once('=')?;
        key.trim().eq_ignore_ascii_case("view").then(|| name.trim_matches([' ', '"', '\'']).to_lowercase())
    };
    let views = assignments.extract_if(.., |assignment| view(assignment).is_some());
    let Some(name) = views.last().and_then(|assignment| view(&assignment)) else {
        return Ok(Shown::Layer(Layer::Final));
    };
    let Kind::Choice(layers) = Layer::KIND else { unreachable!("a layer is a choice") };
    let names: Vec<_> = layers.iter().copied().chain(method.views.iter().map(|view| view.name)).collect();
    let debug_view = method.views.iter().copied().find(|view| view.name == name).map(Shown::Debug);
    let shown = Layer::from_value(&Value::Text(name.clone())).map(Shown::Layer).or(debug_view);
    shown.ok_or_else(|| {
        miette::miette!(help = suggestion(&name, &names), "{} has no view `{name}`", method.name)
    })
}

/// The image, and the exposure of the final one, at which the parts can be compared.
fn render(
    gpu: &Gpu,
    scene: &Scene,
    camera: &Camera,
    method: &Method,
    job: Job,
    shown: Shown,
) -> gibench_kernels::Result<(Image, Option<f32>)> {
    let (playback, shot) = (Playback::read(&job.values), Shot::read(&job.values));
    let (width, height) = shot.size();
    let world = World::with_tracer(gpu, scene, shot.tracer)?.shaded(shot.materials)?;
    world.tracer().check_shaders(&job.shaders)?;
    let view = View::new(&world, camera, width, height)?;
    warn(view.sees_nothing()?.then_some(crate::scores::SEES_NOTHING));
    gpu.use_shaders(job.shaders);
    let build = method.build(&world, &job.values, playback.seed)?;
    let mut renderer = Renderer::new(&build, &view, &job.values, playback.seed)?;
    let bar =
        indicatif::ProgressBar::new(playback.frames.into()).with_finish(indicatif::ProgressFinish::AndClear);
    bar.wrap_iter(1..=playback.frames).try_for_each(|frames| renderer.render(frames))?;
    drop(bar);
    warn(renderer.warnings()?);
    let image = match shown {
        Shown::Layer(layer) => renderer.image(layer)?,
        Shown::Debug(view) => renderer.debug_view(view.name)?,
    };
    Ok((image, renderer.image(Layer::Final)?.exposure()))
}
