//! The vectors of a timed product, and the check of `y` against the host's product in `f64`.

use gibench_scenes::matrix::Matrix;
use rayon::prelude::*;

use super::{Precision, Settings, Vectors};
use crate::gpu::{Bind, Buffer, Gpu, Pass};
use crate::{Error, Result};

/// `packed` keeps eight bits of each number of `x`.
const LOSSY_TOLERANCE: f64 = 1.0 / 64.0;

/// Number `index` of `x`: pseudo-random in [0.5, 1), and exact in either precision.
fn x_number(index: usize) -> f32 {
    let mixed = (index as u64 + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    let mixed = (mixed ^ mixed >> 29).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    f32::from_bits(0.5f32.to_bits() | (mixed >> 41) as u32)
}

pub struct Operands {
    precision: Precision,
    vectors: Vectors,
    pub x: Buffer<u32>,
    pub y: Buffer<u32>,
}

impl Bind for Operands {
    fn bind(&self, pass: Pass) -> Pass {
        let pass =
            pass.flag("DOUBLE", self.precision == Precision::F64).flag("RGB", self.vectors == Vectors::Rgb);
        let (x, y) = (&self.x, &self.y);
        match (self.precision, self.vectors) {
            (Precision::F32, Vectors::One) => pass.input::<f32>("x", &x.cast()).output::<f32>("y", &y.cast()),
            (Precision::F64, Vectors::One) => pass.input::<f64>("x", &x.cast()).output::<f64>("y", &y.cast()),
            (Precision::F32, Vectors::Rgb) => {
                pass.input::<[f32; 4]>("x", &x.cast()).output::<[f32; 4]>("y", &y.cast())
            }
            (Precision::F64, Vectors::Rgb) => {
                pass.input::<[f64; 4]>("x", &x.cast()).output::<[f64; 4]>("y", &y.cast())
            }
        }
    }
}

impl Operands {
    pub fn new(gpu: &Gpu, matrix: &Matrix, settings: &Settings) -> Result<Self> {
        let (precision, vectors) = (settings.precision, settings.vectors);
        let bytes = |elements: u32| u64::from(elements) * vectors.stride() as u64 * precision.bytes();
        gpu.check_room("vectors", &[bytes(matrix.cols), bytes(matrix.rows)])?;
        let numbers = (0..matrix.cols as usize * vectors.stride()).into_par_iter().map(x_number);
        let x = match precision {
            Precision::F32 => gpu.upload("x", &numbers.collect::<Vec<_>>())?.cast(),
            Precision::F64 => gpu.upload("x", &numbers.map(f64::from).collect::<Vec<_>>())?.cast(),
        };
        Ok(Self { precision, vectors, x, y: gpu.buffer("y", bytes(matrix.rows) as usize / 4)? })
    }

    /// Fills `y` with NaN, so that a row which no kernel writes cannot pass the check.
    pub fn poison(&self, gpu: &Gpu) -> Result<()> {
        let pass = Pass::new("poison", "spmv/formats/poison.glsl").output("words", &self.y);
        gpu.time(&[pass.threads(self.y.count() as u32)]).map(drop)
    }

    /// The relative error of `y` in the 2-norm. Fails if any one row errs by more than rounding explains.
    pub fn check(&self, gpu: &Gpu, matrix: &Matrix, is_lossy: bool) -> Result<f64> {
        let y = match self.precision {
            Precision::F32 => gpu.read(&self.y.cast::<f32>())?.into_par_iter().map(f64::from).collect(),
            Precision::F64 => gpu.read(&self.y.cast::<f64>())?,
        };
        relative_error(matrix, &y, self.precision, self.vectors, is_lossy)
    }
}

fn relative_error(
    matrix: &Matrix,
    y: &[f64],
    precision: Precision,
    vectors: Vectors,
    is_lossy: bool,
) -> Result<f64> {
    let (epsilon, smallest) = match precision {
        Precision::F32 => (f32::EPSILON.into(), f32::MIN_POSITIVE.into()),
        Precision::F64 => (f64::EPSILON, f64::MIN_POSITIVE),
    };
    // Norms of the error and of the product. Unlike a sum of squares, `hypot` cannot overflow.
    let join = |a: (f64, f64), b: (f64, f64)| (a.0.hypot(b.0), a.1.hypot(b.1));
    let check_row = |norms, row: usize| {
        let (columns, values) = matrix.row(row as u32);
        let length = columns.len() as f64;
        // Rounding errors add up like a random walk. Devices may flush a subnormal term to zero.
        let tolerance = if is_lossy { LOSSY_TOLERANCE } else { epsilon * (4.0 + 2.0 * length.sqrt()) };
        (0..vectors.count()).try_fold(norms, |norms, channel| {
            let x = |&column: &u32| f64::from(x_number(column as usize * vectors.stride() + channel));
            let terms = values.iter().zip(columns).map(|(value, column)| value * x(column));
            let (expected, magnitude) =
                terms.fold((0.0, 0.0), |(sum, magnitude), term| (sum + term, magnitude + term.abs()));
            let found = y[row * vectors.stride() + channel];
            if (found - expected).abs() <= tolerance * magnitude + 2.0 * length * smallest {
                Ok(join(norms, (found - expected, expected)))
            } else {
                Err(Error::Invalid(format!("the product is wrong: row {row} is {found:e}, not {expected:e}")))
            }
        })
    };
    let rows = (0..matrix.rows as usize).into_par_iter();
    let (error, norm) =
        rows.try_fold(|| (0.0, 0.0), check_row).try_reduce(|| (0.0, 0.0), |a, b| Ok(join(a, b)))?;
    Ok(error / norm.max(f64::MIN_POSITIVE))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_wrong_or_unwritten_row_fails_however_small_it_is() {
        let (row_starts, columns, values) = (vec![0, 2, 2, 3], vec![0, 1, 1], vec![3e9, -2e9, 1e-6]);
        let matrix = Matrix { rows: 3, cols: 2, row_starts, columns, values };
        let x = [0, 1].map(|index| f64::from(x_number(index)));
        let y = [3e9 * x[0] - 2e9 * x[1], 0.0, 1e-6 * x[1]];
        let error = |y: [f64; 3], precision| relative_error(&matrix, &y, precision, Vectors::One, false);

        assert_eq!(error(y, Precision::F64).unwrap(), 0.0);
        let rounded = [y[0] * (1.0 + 1e-7), y[1], y[2]];
        assert!((error(rounded, Precision::F32).unwrap() - 1e-7).abs() < 1e-12);
        assert!(error(rounded, Precision::F64).is_err());
        assert!(error([y[0], f64::NAN, y[2]], Precision::F32).unwrap_err().to_string().contains("row 1"));
        assert!(error([y[0], y[1], y[2] * 1.001], Precision::F32).is_err());
    }
}
