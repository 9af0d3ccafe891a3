//! The lines of one block.

use super::excerpt;
use super::header::{BANDS, Header};

/// Entries and their mirror images, by band of rows and then in the order listed. Indices count from 0.
#[derive(Default)]
pub struct Entries {
    /// An array's places are unknown until the blocks before it are counted, so it has only values.
    pub rows: Vec<u32>,
    pub columns: Vec<u32>,
    pub values: Vec<f64>,
    /// Where each band starts, and where the last ends.
    pub band_starts: Vec<usize>,
    pub listed: u64,
    pub lines: u64,
    /// Whether any entry was listed below the diagonal, and any above.
    pub triangles: [bool; 2],
}

impl Entries {
    /// Parses at most `room` entries. An error comes with the number of lines before it.
    pub fn parse(block: &[u8], header: &Header, room: u64) -> Result<Self, (u64, String)> {
        let lines = memchr::memchr_iter(b'\n', block).count();
        let most = lines * (1 + usize::from(header.symmetry.mirrored(1.0).is_some()));
        let mut entries = Self::default();
        entries.rows.reserve_exact(if header.is_array { 0 } else { most });
        entries.columns.reserve_exact(entries.rows.capacity());
        entries.values.reserve_exact(most);
        let mut rest = Rest(block);
        while !rest.0.is_empty() {
            entries.parse_line(&mut rest, header, room).map_err(|problem| (entries.lines, problem))?;
            entries.lines += 1;
        }
        // Blank lines and comments must not hold on to memory.
        if 2 * entries.listed < entries.lines {
            entries.rows.shrink_to_fit();
            entries.columns.shrink_to_fit();
            entries.values.shrink_to_fit();
        }
        entries.group_by_band(header);
        Ok(entries)
    }

    /// Done while a block is in the cache, this saves a miss for each entry of a file in any other order.
    pub fn group_by_band(&mut self, header: &Header) {
        let shift = header.band_shift();
        if self.rows.is_sorted_by_key(|row| row >> shift) {
            let start = |band| self.rows.partition_point(|row| ((row >> shift) as usize) < band);
            self.band_starts = (0..=BANDS).map(start).collect();
            return;
        }
        let mut next = [0; BANDS + 1];
        self.rows.iter().for_each(|row| next[(row >> shift) as usize + 1] += 1);
        (1..=BANDS).for_each(|band| next[band] += next[band - 1]);
        self.band_starts = next.to_vec();
        let count = self.rows.len();
        let (mut rows, mut columns, mut values) = (vec![0; count], vec![0; count], vec![0.0; count]);
        for ((&row, &column), &value) in self.rows.iter().zip(&self.columns).zip(&self.values) {
            let place = &mut next[(row >> shift) as usize];
            (rows[*place], columns[*place], values[*place]) = (row, column, value);
            *place += 1;
        }
        (self.rows, self.columns, self.values) = (rows, columns, values);
    }

    #[inline]
    fn parse_line(&mut self, rest: &mut Rest, header: &Header, room: u64) -> Result<(), String> {
        if !rest.is_at_line_end() {
            if self.listed == room {
                let Header { listed, size_line, .. } = header;
                return Err(format!("more entries follow than the {listed} that line {size_line} promises"));
            }
            if header.is_array {
                self.values.push(rest.value()?);
            } else {
                let (row, column) = (rest.index("row", header.rows)?, rest.index("column", header.cols)?);
                self.push(header, row, column, if header.is_pattern { 1.0 } else { rest.value()? });
            }
            self.listed += 1;
            if !rest.is_at_line_end() {
                let kind = if header.is_pattern { "a pattern's entry" } else { "the value" };
                return Err(format!("unexpected {} after {kind}", excerpt(rest.word())));
            }
        }
        rest.skip_line();
        Ok(())
    }

    #[inline(always)]
    pub fn push(&mut self, header: &Header, row: u32, column: u32, value: f64) {
        self.rows.push(row);
        self.columns.push(column);
        self.values.push(value);
        if let Some(mirrored) = header.symmetry.mirrored(value).filter(|_| row != column) {
            self.triangles[usize::from(row < column)] = true;
            self.rows.push(column);
            self.columns.push(row);
            self.values.push(mirrored);
        }
    }
}

/// The value and the count of the digits that eight bytes begin with, found without a branch on their count.
#[inline]
fn leading_digits(bytes: &[u8; 8]) -> (u64, usize) {
    const EACH_BYTE: u64 = u64::MAX / 255;
    let digits = u64::from_le_bytes(*bytes) ^ (u64::from(b'0') * EACH_BYTE);
    let above_nine = (digits | digits.wrapping_add((128 - 10) * EACH_BYTE)) & (128 * EACH_BYTE);
    let length = above_nine.trailing_zeros() / 8;
    // Neighbours are joined into numbers of two digits, then four, then eight.
    let digits = digits.unbounded_shl(64 - 8 * length);
    let pairs = (10 * digits + (digits >> 8)) & 0x00ff_00ff_00ff_00ff;
    let quads = (100 * pairs + (pairs >> 16)) & 0x0000_ffff_0000_ffff;
    (10_000 * (quads & 0xffff) + (quads >> 32), length as usize)
}

/// What is left of a block. It ends in a line break, which stops every scan.
struct Rest<'a>(&'a [u8]);

impl Rest<'_> {
    #[inline]
    fn skip_blanks(&mut self) {
        while let [b' ' | b'\t' | b'\r', rest @ ..] = self.0 {
            self.0 = rest;
        }
    }

    #[inline]
    fn is_at_line_end(&mut self) -> bool {
        self.skip_blanks();
        matches!(self.0[0], b'\n' | b'%')
    }

    #[inline]
    fn skip_line(&mut self) {
        let end = self.0.iter().position(|byte| *byte == b'\n').expect("a block ends in a line break");
        self.0 = &self.0[end + 1..];
    }

    fn word(&self) -> &[u8] {
        self.0.split(u8::is_ascii_whitespace).next().unwrap_or_default()
    }

    #[inline(always)]
    fn index(&mut self, what: &str, count: u32) -> Result<u32, String> {
        self.skip_blanks();
        let (mut index, length) = self.0.first_chunk().map_or((0, 0), leading_digits);
        let mut rest = &self.0[length..];
        while let [digit @ b'0'..=b'9', more @ ..] = rest
            && index <= count.into()
        {
            (index, rest) = (10 * index + u64::from(digit - b'0'), more);
        }
        if index == 0 || index > count.into() || !rest[0].is_ascii_whitespace() {
            return Err(self.expected(&format!("a {what} from 1 to {count}")));
        }
        self.0 = rest;
        Ok(index as u32 - 1)
    }

    #[inline(always)]
    fn value(&mut self) -> Result<f64, String> {
        self.skip_blanks();
        // A branch on the sign would be mispredicted for half of all values.
        let sign = usize::from((self.0[0] == b'-') & self.0.get(1).is_some_and(u8::is_ascii_digit));
        let parsed = fast_float2::parse_partial::<f64, _>(&self.0[sign..]).ok();
        let parsed = parsed.map(|(value, length)| (value * [1.0, -1.0][sign], sign + length));
        let whole = parsed.filter(|&(_, length)| self.0[length].is_ascii_whitespace());
        match whole.or_else(|| self.fortran_value()) {
            Some((value, length)) if value.is_finite() => {
                self.0 = &self.0[length..];
                Ok(value)
            }
            _ => Err(self.expected("a finite number such as -1.5e3")),
        }
    }

    /// Fortran writes the exponent of a double as in `1.5D+03`.
    #[cold]
    fn fortran_value(&self) -> Option<(f64, usize)> {
        let word = str::from_utf8(self.word()).ok()?;
        Some((word.replace(['D', 'd'], "e").parse().ok()?, word.len()))
    }

    #[cold]
    fn expected(&self, what: &str) -> String {
        match self.word() {
            [] => format!("expected {what}, but the line ends"),
            word => format!("expected {what}, not {}", excerpt(word)),
        }
    }
}
