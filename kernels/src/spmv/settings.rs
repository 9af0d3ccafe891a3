//! What a user may ask of a product, and what was chosen for it.

use crate::{choices, parameters};

choices! {
    pub enum Format {
        Auto = "auto",
        Rows = "rows",
        Csr = "csr",
        Balanced = "balanced",
        Sell = "sell",
        Compressed = "compressed",
        Tiled = "tiled",
        Packed = "packed",
    }
}

choices! {
    pub enum Precision { F32 = "f32", F64 = "f64" }
}

choices! {
    pub enum Vectors { One = "one", Rgb = "rgb" }
}

parameters! {
    pub struct Settings {
        /// How the matrix is stored. `auto` tries the exact formats; `packed` is lossy, and only for radiosity's matrices.
        format: Format = Format::Auto;
        /// Of the matrix's values, the vectors and the sums.
        precision: Precision = Precision::F32;
        /// One vector, or three at once.
        vectors: Vectors = Vectors::One;
        /// Lanes that share a row. By default a short trial decides.
        lanes: Option<u32> = None, 1..=128, powers_of_two;
        /// Lanes in a group. By default a short trial decides.
        group_size: Option<u32> = None, 32..=1024, powers_of_two;
        /// Lanes in a subgroup, on devices that offer several sizes. By default a short trial decides.
        subgroup_size: Option<u32> = None, 1..=128, powers_of_two;
        /// Steps of a lane's loop whose loads are in flight together. By default a short trial decides.
        unroll: Option<u32> = None, 1..=16;
        /// With `tiled`: how many tiles to aim for. By default a short trial decides.
        tiles: Option<u32> = None, 1..=1_000_000;
    }
}

impl Format {
    /// Whether the product errs by more than its precision's rounding.
    pub fn is_lossy(self) -> bool {
        self == Self::Packed
    }
}

impl Precision {
    pub fn bytes(self) -> u64 {
        if self == Self::F32 { 4 } else { 8 }
    }
}

impl Vectors {
    pub fn count(self) -> usize {
        if self == Self::One { 1 } else { 3 }
    }

    /// The numbers in an element of `x` or `y`. RGB is padded, so that an element loads at once.
    pub fn stride(self) -> usize {
        self.count().next_power_of_two()
    }
}

impl Default for Settings {
    fn default() -> Self {
        crate::parameter::Parameters::read(&Default::default())
    }
}

/// One way to run a product. What its format has no use for is `None`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tuning {
    /// Never `Auto`.
    pub format: Format,
    pub lanes: Option<u32>,
    pub group_size: u32,
    /// `None` where the driver decides.
    pub subgroup_size: Option<u32>,
    pub unroll: Option<u32>,
    pub tiles: Option<u32>,
}

impl Tuning {
    /// The rows of a group, in formats that give every row the same lanes.
    pub(super) fn group_rows(&self) -> u32 {
        self.group_size / self.lanes.unwrap_or(1)
    }
}
