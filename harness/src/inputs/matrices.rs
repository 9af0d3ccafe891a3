//! The matrices of SpMV points. A file is read in full, so that a bad one stops the run before it begins.

use gibench_kernels::parameter::{Parameters, Values};
use gibench_kernels::spmv::Settings;
use gibench_scenes::matrix::{Generator, Size, ladder, market};

use super::Inputs;
use crate::digest;
use crate::experiment::Experiment;
use crate::spmv::{Operand, Source};
use crate::worker::protocol::Input;

impl Inputs {
    pub(super) fn read_matrix(&mut self, experiment: &Experiment, values: &Values) -> miette::Result<()> {
        let name = Operand::read(values).matrix;
        let (path, key) = (experiment.path("matrix", &name), ("matrix".to_owned(), name.clone()));
        if self.named.contains_key(&key) {
            return Ok(());
        }
        let hash = match Source::of(&name) {
            Source::Generator => {
                self.matrices.insert(name.clone(), name.parse::<Generator>()?.size());
                format!("{name} (version {})", ladder::VERSION)
            }
            Source::File => {
                let matrix = market::read_file(&path)?;
                self.files.insert(path.display().to_string(), digest::of_file(&path)?);
                self.matrices.insert(name, matrix.size());
                matrix.content_hash()
            }
            Source::Scene => {
                let loaded = gibench_scenes::load(&path.to_string_lossy(), self.data.as_deref())?;
                self.files.extend(loaded.inputs);
                loaded.hash
            }
        };
        self.named.insert(key, Input { path, hash });
        Ok(())
    }

    /// What a product takes in plain CSR, with its vectors. A scene's matrix has no size until it is built.
    pub fn estimate_product_bytes(&self, values: &Values) -> Option<u64> {
        let Size { rows, cols, entries } = *self.matrices.get(&Operand::read(values).matrix)?;
        let ([rows, cols, entries], settings) =
            ([rows, cols, entries].map(u64::from), Settings::read(values));
        let numbers = entries + (rows + cols) * settings.vectors.stride() as u64;
        Some(numbers * settings.precision.bytes() + (entries + rows + 1) * size_of::<u32>() as u64)
    }
}
