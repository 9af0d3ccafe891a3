//! Sparse matrices that count hits, and their products with RGB vectors.
//!
//! Row `i` of such a matrix comes from a fixed number of samples, each of which names a column or none.
//! An entry is the share of the row's samples that name its column.

use gibench_scenes::matrix::Matrix as HostMatrix;
use glam::Vec4;

use super::{packed, rows};
use crate::gpu::{Bind, Buffer, Gpu, Pass, Role};
use crate::{Error, Result, choices};

choices! {
    pub enum Storage { Packed = "packed", Rows = "rows" }
}

/// A row's samples are sorted in the 16 KiB of shared memory that every device has.
pub const MAX_SAMPLES: u32 = 4096;

/// Every device can allocate this much at once. Larger matrices are stored in several slabs of rows.
const SLAB_BYTES: u64 = 1 << 30;

/// The samples of consecutive rows, laid out as `samples.glsl` says.
pub struct Samples {
    pub first_row: u32,
    pub rows: u32,
    pub per_row: u32,
    pub columns: Buffer<u32>,
}

impl Samples {
    /// Rows are interleaved in bands of this many.
    pub const BAND: u32 = 32;

    pub fn new(gpu: &Gpu, first_row: u32, rows: u32, per_row: u32) -> Result<Self> {
        let columns = gpu.buffer("samples", rows.next_multiple_of(Self::BAND) as usize * per_row as usize)?;
        Ok(Self { first_row, rows, per_row, columns })
    }
}

impl Bind for Samples {
    fn bind(&self, pass: Pass) -> Pass {
        pass.define("BAND", Self::BAND)
            .value("first_row", self.first_row)
            .value("row_count", self.rows)
            .value("samples_per_row", self.per_row)
            .gathered_output("samples", &self.columns)
    }
}

/// Consecutive rows in one storage.
pub(super) struct Slab {
    /// Lacks only `x` and `y`.
    pub product: Pass,
    pub entries: u64,
    pub stored_bytes: u64,
    /// What a product reads of them.
    pub read_bytes: u64,
    pub rows: u32,
    pub packed: Option<packed::Arrays>,
}

/// A square matrix, and the vectors of its product.
pub struct Matrix {
    storage: Storage,
    rows: u32,
    slabs: Vec<Slab>,
}

/// An RGB vector in the form that a storage's product gathers fastest. Kernels call `store_x`.
pub struct Input {
    storage: Storage,
    words: Buffer<u32>,
}

impl Bind for Input {
    fn bind(&self, pass: Pass) -> Pass {
        let pass = pass.flag("COMPACT_X", self.storage == Storage::Packed);
        match self.storage {
            Storage::Packed => pass.output("x", &self.words),
            Storage::Rows => pass.output("x", &self.words.cast::<Vec4>()),
        }
    }
}

impl Input {
    pub fn bytes(&self) -> u64 {
        self.words.bytes()
    }
}

impl Matrix {
    /// Builds the matrix slab by slab. `sample` fills in the columns of the rows that it is given.
    pub fn build(
        gpu: &Gpu,
        storage: Storage,
        rows: u32,
        per_row: u32,
        mut sample: impl FnMut(&Samples) -> Result<()>,
    ) -> Result<Self> {
        let sample_bytes = match storage {
            Storage::Rows => size_of::<rows::Entry>(),
            Storage::Packed if rows <= packed::MAX_COLUMNS => size_of::<u32>(),
            Storage::Packed => {
                let limit = packed::MAX_COLUMNS;
                return Err(Error::BeyondLimit(format!(
                    "a packed matrix has at most {limit} rows, not {rows}"
                )));
            }
        };
        let slab_rows = (SLAB_BYTES / (sample_bytes as u64 * u64::from(per_row.next_multiple_of(4)))) as u32;
        let slab_rows = slab_rows / Samples::BAND * Samples::BAND;
        let slab = |first_row: u32| {
            let samples = Samples::new(gpu, first_row, slab_rows.min(rows - first_row), per_row)?;
            sample(&samples)?;
            match storage {
                Storage::Packed => packed::slab(gpu, &samples),
                Storage::Rows => rows::slab(gpu, &samples),
            }
        };
        let slabs = (0..rows).step_by(slab_rows as usize).map(slab).collect::<Result<_>>()?;
        Ok(Self { storage, rows, slabs })
    }

    pub fn entries(&self) -> u64 {
        self.slabs.iter().map(|slab| slab.entries).sum()
    }

    pub fn stored_bytes(&self) -> u64 {
        self.slabs.iter().map(|slab| slab.stored_bytes).sum()
    }

    /// Copies a packed matrix to the host.
    pub fn read(&self, gpu: &Gpu) -> Result<HostMatrix> {
        let rows = self.rows;
        if u32::try_from(self.entries()).is_err() {
            return Err(Error::BeyondLimit(format!("a matrix on the host has at most {} entries", u32::MAX)));
        }
        let mut matrix =
            HostMatrix { rows, cols: rows, row_starts: vec![0], columns: Vec::new(), values: Vec::new() };
        for slab in &self.slabs {
            slab.packed.as_ref().expect("the storage is packed").append_to(gpu, &mut matrix)?;
        }
        Ok(matrix)
    }

    /// A vector of zeros.
    pub fn input(&self, gpu: &Gpu) -> Result<Input> {
        let words_per_row = if self.storage == Storage::Packed { 1 } else { 4 };
        Ok(Input { storage: self.storage, words: gpu.buffer("x", self.rows as usize * words_per_row)? })
    }

    /// The passes of `y = A x`. Their bytes count `x` once.
    pub fn product(&self, x: &Input, y: &Buffer<Vec4>) -> Vec<Pass> {
        let pass = |(index, slab): (usize, &Slab)| {
            let x_bytes = if index == 0 { x.bytes() } else { 0 };
            let bytes = slab.read_bytes + x_bytes + u64::from(slab.rows) * size_of::<Vec4>() as u64;
            let pass = slab.product.clone();
            let pass = match x.storage {
                Storage::Packed => pass.gathered("x", &x.words),
                Storage::Rows => pass.input("x", &x.words.cast::<Vec4>()),
            };
            pass.output("y", y).bytes(bytes).role(Role::Solve)
        };
        self.slabs.iter().enumerate().map(pass).collect()
    }
}
