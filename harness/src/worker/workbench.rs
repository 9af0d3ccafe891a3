//! Runs trials on one device, and keeps the scene, reference and build that the next one may share.

use gibench_kernels::gpu::Canary;
use gibench_kernels::parameter::{Parameters, Value};
use gibench_kernels::{Build, Gpu, Method, Renderer, World};
use gibench_scenes::Camera;

use super::products::Products;
use super::protocol::{Job, Step};
use super::sampling::{Sampler, first_sample};
use super::target::{Target, indirect_part, read_input};
use super::{Fault, Kept, announce, history};
use crate::digest;
use crate::experiment::keys::{Measuring, Playback, Shot};
use crate::outcome::{Stage, Status};
use crate::report::WARNING;
use crate::store::Trial;
use crate::subject::{Subject, select};

pub struct Workbench {
    gpu: Gpu,
    canary: Canary,
    scene: Kept<(World, Vec<Camera>)>,
    target: Kept<Target>,
    build: Kept<Build>,
    products: Products,
}

impl Workbench {
    pub fn open(device: &str) -> Result<Self, Fault> {
        Self::on(Gpu::open(Some(device))?)
    }

    fn on(gpu: Gpu) -> Result<Self, Fault> {
        let canary = Canary::new(&gpu)?;
        Ok(Self {
            gpu,
            canary,
            scene: Kept::NOTHING,
            target: Kept::NOTHING,
            build: Kept::NOTHING,
            products: Products::NOTHING,
        })
    }

    pub fn run(&mut self, job: &Job) -> Trial {
        let trial = self.try_to_run(job).unwrap_or_else(Trial::from);
        Trial { card: self.gpu.info().uuid.clone(), ..trial }
    }

    fn try_to_run(&mut self, job: &Job) -> Result<Trial, Fault> {
        let tracer = Shot::read(&job.values).tracer;
        if tracer.on(&self.gpu).is_err() {
            // Emulated ray tracing is started only for the first point that asks for it.
            let gpu = tracer.open(Some(&self.gpu.info().index.to_string()))?;
            self.build = Kept::NOTHING;
            *self = Self::on(gpu)?;
        }
        let Self { gpu, canary, scene, target, build, products } = self;
        // Passes that measure a method, or that all methods share, are built in and ignore these.
        gpu.use_shaders(job.shaders.clone());
        let subject = Subject::of(&job.values);
        if let Subject::Spmv = subject {
            (*build, *target, *scene) = (Kept::NOTHING, Kept::NOTHING, Kept::NOTHING);
            return products.run(gpu, canary, job);
        }
        let input = &job.inputs["scene"];
        let tracer = tracer.on(gpu)?;
        tracer.check_shaders(&job.shaders)?;
        let scene_key = digest::of(&(&input.hash, tracer.name()));
        let build_keys = subject.build_keys();
        let build_key = digest::of(&(scene_key, select(&job.values, |key| build_keys.contains(&key))));
        // What this job does not share must not take up memory that it needs.
        build.forget_unless(build_key);
        if !scene.holds(scene_key) {
            *target = Kept::NOTHING;
        }

        let (world, cameras) = scene.get(scene_key, || {
            announce(Step::Scene, None);
            let loaded = gibench_scenes::load(&input.path.to_string_lossy(), job.data.as_deref())?;
            input.check_unchanged(&loaded.hash)?;
            Ok((World::with_tracer(gpu, &loaded.scene, tracer)?, loaded.scene.cameras))
        })?;
        let camera = Shot::read(&job.values).camera_among(cameras).expect("the camera has been checked");
        let target = target.get(Target::key(job, camera), || Target::new(world, camera, job))?;

        match subject {
            Subject::Spmv => unreachable!("a product has no scene"),
            Subject::Image => score_file(job, target),
            Subject::Rendered(method) => {
                target.prepare_frames(job, camera)?;
                let build = build.get(build_key, || make_build(method, world, job))?;
                render_and_time(job, method, target, build, canary)
            }
        }
    }
}

fn score_file(job: &Job, target: &Target) -> Result<Trial, Fault> {
    let (image, _) = read_input(job, "file")?.expect("`file` has been checked");
    let gi = read_input(job, "direct_file")?.map(|(direct, _)| indirect_part(&image, &direct));
    let mut trial = Trial::new(Status::Ok, None);
    target.score(job, image, gi.as_ref(), &mut trial)?;
    Ok(trial)
}

fn make_build(method: &Method, world: &World, job: &Job) -> Result<Build, Fault> {
    announce(Step::Build, None);
    let world = &world.shaded(Shot::read(&job.values).materials)?;
    Ok(method.build(world, &job.values, Playback::read(&job.values).seed)?)
}

fn render_and_time(
    job: &Job,
    method: &Method,
    target: &Target,
    build: &Build,
    canary: &Canary,
) -> Result<Trial, Fault> {
    let (gpu, playback, rule) =
        (target.view.gpu(), Playback::read(&job.values), Measuring::read(&job.measuring));
    announce(Step::Render, None);
    let mut renderer = Renderer::new(build, &target.view, &job.values, playback.seed)?;
    let mut trial = Trial::new(Status::Ok, None);
    let converge_frames;
    (trial.frames, converge_frames) = history::render(&mut renderer, target, playback.frames)?;
    trial.scores.extend(history::settled_flicker(&trial.frames).map(|mean| ("flicker".to_owned(), mean)));

    // Response and timing render more frames, so all that describes the scored frame is read first.
    let (image, gi) = renderer.final_and_gi()?;
    trial.facts = renderer.figures()?;
    trial.facts.retain(|_, figure| !matches!(figure, Value::Number(number) if !number.is_finite()));
    for (name, bytes) in [("gi_bytes", renderer.gi_bytes()), ("peak_bytes", renderer.peak_bytes())] {
        trial.facts.insert(name.to_owned(), Value::Integer(bytes as i64));
    }
    trial.buffers = renderer.buffers().iter().map(|(name, bytes)| (name.to_string(), bytes)).collect();
    let warnings = renderer.warnings()?;
    trial
        .facts
        .extend((!warnings.is_empty()).then(|| (WARNING.to_owned(), Value::Text(warnings.join("; ")))));

    target.send_own_views(job, method, &renderer)?;

    if playback.response_limit > 0 {
        let frames = renderer.response_frames(playback.response_limit, |_| announce(Step::Response, None))?;
        trial.scores.extend(frames.map(|frames| ("response_frames".to_owned(), frames.into())));
    }

    let mut sampler = Sampler {
        work: &mut renderer,
        canary,
        cache: playback.cache,
        rule: &rule,
        device_is_cpu: gpu.info().is_cpu,
    };
    let (samples, conditions) = sampler.measure()?;
    drop(renderer);
    trial.conditions = Some(conditions);
    trial.passes =
        build.passes.iter().map(|pass| first_sample(pass, Stage::Init)).chain(samples.passes).collect();
    trial.times_ms = samples.times_ms;
    let bounces = converge_frames.filter(|_| trial.times_ms.contains_key("solve_ms"));
    trial.facts.extend(bounces.map(|count| ("converge_bounces".to_owned(), Value::Integer(count as i64))));
    let init_ms = build.passes.iter().map(|pass| pass.ms).reduce(|a, b| a + b);
    trial.times_ms.extend(init_ms.map(|ms| ("init_ms".to_owned(), vec![ms])));

    target.score(job, image, Some(&gi), &mut trial)?;
    Ok(trial)
}
