//! Runs SpMV trials, and keeps the ceilings and the matrix that the next one may share.

use gibench_kernels::bandwidth::Ceilings;
use gibench_kernels::gpu::Canary;
use gibench_kernels::parameter::{Parameters, Value, Values};
use gibench_kernels::spmv::{Description, Product, Settings};
use gibench_kernels::{Cache, Error, Gpu};
use gibench_scenes::matrix::{Generator, Matrix, market};

use super::protocol::{Job, Step};
use super::sampling::{Sampler, Samples, Work, first_sample};
use super::{Fault, Kept, announce};
use crate::digest;
use crate::experiment::keys::{Measuring, Playback};
use crate::outcome::{Stage, Status};
use crate::spmv::{Operand, Source, describes_matrix};
use crate::store::Trial;
use crate::subject::select;

pub struct Products {
    ceilings: Kept<Ceilings>,
    /// With its content hash.
    matrix: Kept<(Matrix, String)>,
}

impl Work for Product {
    const WHOLE: &str = "spmv_ms";

    fn run_whole(&mut self, cache: Cache) -> gibench_kernels::Result<()> {
        self.time(cache).map(drop)
    }

    fn add_sample(&mut self, cache: Cache, samples: &mut Samples) -> gibench_kernels::Result<()> {
        let pass = self.time(cache)?;
        samples.times_ms.entry(Self::WHOLE.to_owned()).or_default().push(pass.ms);
        match samples.passes.first_mut() {
            Some(known) => known.samples_ms.push(pass.ms),
            None => samples.passes.push(first_sample(&pass, Stage::Product)),
        }
        Ok(())
    }
}

impl Products {
    pub const NOTHING: Self = Self { ceilings: Kept::NOTHING, matrix: Kept::NOTHING };

    pub fn run(&mut self, gpu: &Gpu, canary: &Canary, job: &Job) -> Result<Trial, Fault> {
        let (settings, rule) = (Settings::read(&job.values), Measuring::read(&job.measuring));
        check_room(gpu, &Operand::read(&job.values).matrix, &settings)?;
        let ceilings = self.ceilings.get(0, || {
            announce(Step::Ceilings, None);
            Ok(Ceilings::measure(gpu)?)
        })?;
        let key = digest::of(&(&job.inputs["matrix"].hash, select(&job.values, describes_matrix)));
        let (matrix, hash) = self.matrix.get(key, || load(gpu, job))?;

        announce(Step::Convert, None);
        let mut product = Product::new(gpu, matrix, &settings)?;
        let cache = Playback::read(&job.values).cache;
        let mut sampler =
            Sampler { work: &mut product, canary, cache, rule: &rule, device_is_cpu: gpu.info().is_cpu };
        let (samples, conditions) = sampler.measure()?;
        announce(Step::Score, None);
        let rel_error = product.check(matrix)?;

        let mut trial = Trial::new(Status::Ok, None);
        trial.facts = facts(matrix, hash, product.description(), rel_error);
        (trial.passes, trial.times_ms) = (samples.passes, samples.times_ms);
        trial.times_ms.insert("convert_ms".to_owned(), vec![product.description().convert_ms]);
        (trial.conditions, trial.ceilings) = (Some(conditions), Some(ceilings.clone()));
        Ok(trial)
    }
}

/// Saves generating a matrix whose values alone are more than the device holds.
fn check_room(gpu: &Gpu, name: &str, settings: &Settings) -> Result<(), Error> {
    let entries = name.parse::<Generator>().map_or(0, |generator| generator.size().entries);
    let (needed_bytes, limit_bytes) =
        (u64::from(entries) * settings.precision.bytes(), gpu.info().memory_bytes);
    if needed_bytes > limit_bytes {
        let what = "the matrix".to_owned();
        return Err(Error::DoesNotFit { what, needed_bytes, limit: "the device's memory", limit_bytes });
    }
    Ok(())
}

fn load(gpu: &Gpu, job: &Job) -> Result<(Matrix, String), Fault> {
    announce(Step::Build, None);
    let (name, input) = (Operand::read(&job.values).matrix, &job.inputs["matrix"]);
    let matrix = match Source::of(&name) {
        Source::Generator => name.parse::<Generator>()?.generate(),
        Source::File => market::read_file(&input.path)?,
        Source::Scene => {
            let loaded = gibench_scenes::load(&input.path.to_string_lossy(), job.data.as_deref())?;
            input.check_unchanged(&loaded.hash)?;
            Source::matrix_of_scene(gpu, &loaded.scene, &job.values)?
        }
    };
    let hash = matrix.content_hash();
    if Source::of(&name) == Source::File {
        input.check_unchanged(&hash)?;
    }
    Ok((matrix, hash))
}

fn facts(matrix: &Matrix, hash: &str, description: &Description, rel_error: f64) -> Values {
    let (size, tuning) = (matrix.size(), description.tuning);
    let counts = [
        ("rows", Some(size.rows)),
        ("cols", Some(size.cols)),
        ("nnz", Some(size.entries)),
        ("chosen_lanes", tuning.lanes),
        ("chosen_group_size", Some(tuning.group_size)),
        ("chosen_subgroup_size", tuning.subgroup_size),
        ("chosen_unroll", tuning.unroll),
        ("chosen_tiles", tuning.tiles),
    ];
    let counts = counts.into_iter().filter_map(|(name, count)| Some((name, Value::Integer(count?.into()))));
    let others = [
        ("matrix_hash", Value::Text(hash.to_owned())),
        ("chosen_format", Value::Text(tuning.format.name().to_owned())),
        ("lossy", Value::Flag(tuning.format.is_lossy())),
        ("matrix_bytes", Value::Integer(description.matrix_bytes as i64)),
        ("moved_bytes", Value::Integer(description.moved_bytes as i64)),
        ("rel_error", Value::Number(rel_error)),
    ];
    counts.chain(others).map(|(name, value)| (name.to_owned(), value)).collect()
}
