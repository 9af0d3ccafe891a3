//! The banner and the size line.

use std::io::{BufRead, Read};

use super::blocks::too_long;
use super::{excerpt, on_line};
use crate::limits::MAX_MATRIX_LINE_BYTES;
use crate::matrix::Size;

/// The most bands that the rows are split into.
pub const BANDS: usize = 256;

const EXAMPLE: &str = "`%%MatrixMarket matrix coordinate real general`";

#[derive(Clone, Copy, PartialEq)]
pub enum Symmetry {
    General,
    Symmetric,
    Skew,
}

pub struct Header {
    /// An array lists every value by column, with no indices.
    pub is_array: bool,
    /// A pattern lists no values: each is 1.
    pub is_pattern: bool,
    pub symmetry: Symmetry,
    pub rows: u32,
    pub cols: u32,
    /// The entries that the file says it lists.
    pub listed: u64,
    pub size_line: u64,
}

impl Symmetry {
    /// The value across the diagonal, if the file leaves it out.
    pub fn mirrored(self, value: f64) -> Option<f64> {
        match self {
            Self::General => None,
            Self::Symmetric => Some(value),
            Self::Skew => Some(-value),
        }
    }
}

impl Header {
    pub fn read(text: &mut impl BufRead) -> Result<Self, String> {
        let (mut header, mut bytes): (Option<Self>, _) = (None, Vec::new());
        for line in 1.. {
            let here = |problem: String| on_line(line, problem);
            bytes.clear();
            let read = text.take(MAX_MATRIX_LINE_BYTES as u64).read_until(b'\n', &mut bytes);
            let read = read.map_err(|error| here(error.to_string()))?;
            let content = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes).trim_ascii();
            header = match header {
                _ if read == 0 => break,
                None if !content.is_empty() => Some(Self::from_banner(content).map_err(here)?),
                Some(header) if !content.is_empty() && content[0] != b'%' => {
                    return Ok(Self { size_line: line, ..header.with_size(content).map_err(here)? });
                }
                unchanged => unchanged,
            };
            if read == MAX_MATRIX_LINE_BYTES {
                return Err(here(too_long()));
            }
        }
        Err(if header.is_some() { "the file ends before its size line" } else { "the file is empty" }.into())
    }

    /// A row's band is its index shifted by this. One band's part of the matrix is small enough for a cache.
    pub fn band_shift(&self) -> u32 {
        self.rows.div_ceil(BANDS as u32).next_power_of_two().ilog2()
    }

    fn from_banner(line: &[u8]) -> Result<Self, String> {
        if line.contains(&b'\r') {
            return Err("lines end in CR alone: save the file with LF or CRLF".to_owned());
        }
        let text = String::from_utf8_lossy(line).to_lowercase();
        let words: Vec<&str> = text.split_ascii_whitespace().collect();
        let ["%%matrixmarket" | "%matrixmarket", object, format, field, symmetry] = words[..] else {
            return Err(format!("expected a banner such as {EXAMPLE} in plain text, not {}", excerpt(line)));
        };
        let choose = |what: &str, found: &str, allowed: &[&str]| {
            let problem =
                || format!("the {what} is {}; allowed: {}", excerpt(found.as_bytes()), allowed.join(", "));
            allowed.contains(&found).then_some(()).ok_or_else(problem)
        };
        if field == "complex" {
            return Err("the matrix is complex, and gibench multiplies only real matrices".to_owned());
        }
        choose("object", object, &["matrix"])?;
        choose("format", format, &["coordinate", "array"])?;
        choose("field", field, &["real", "double", "integer", "unsigned-integer", "pattern"])?;
        choose("symmetry", symmetry, &["general", "symmetric", "skew-symmetric", "hermitian"])?;
        let (is_array, is_pattern) = (format == "array", field == "pattern");
        if is_array && is_pattern {
            return Err("an array lists values, so it cannot be a pattern".to_owned());
        }
        let symmetry = match symmetry {
            "general" => Symmetry::General,
            "skew-symmetric" => Symmetry::Skew,
            _ => Symmetry::Symmetric,
        };
        Ok(Self { is_array, is_pattern, symmetry, rows: 0, cols: 0, listed: 0, size_line: 0 })
    }

    fn with_size(self, line: &[u8]) -> Result<Self, String> {
        let text = String::from_utf8_lossy(line);
        let numbers: Option<Vec<u128>> =
            text.split_ascii_whitespace().map(|word| word.parse::<u64>().ok().map(u128::from)).collect();
        let (rows, cols, listed) = match (self.is_array, numbers.as_deref()) {
            (false, Some(&[rows, cols, listed])) => (rows, cols, listed),
            (true, Some(&[rows, cols])) => match self.symmetry {
                Symmetry::General => (rows, cols, rows * cols),
                Symmetry::Symmetric => (rows, cols, rows * (rows + 1) / 2),
                Symmetry::Skew => (rows, cols, rows * rows.saturating_sub(1) / 2),
            },
            _ => {
                let wanted = if self.is_array { "rows and columns" } else { "rows, columns and entries" };
                return Err(format!("expected {wanted} as whole numbers from 0, not {}", excerpt(line)));
            }
        };
        let Size { rows, cols, entries } = Size::new(rows, cols, listed)?;
        if self.symmetry != Symmetry::General && rows != cols {
            return Err(format!("a symmetric matrix is square, and this one is {rows} by {cols}"));
        }
        Ok(Self { rows, cols, listed: entries.into(), ..self })
    }
}
