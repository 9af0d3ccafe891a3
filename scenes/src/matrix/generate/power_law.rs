//! A directed Chung-Lu graph whose row lengths and column counts both follow a power law.
//!
//! The share of entries in the vertices up to some rank is a root of that rank: the square root for
//! `skew` 1, the fourth for 2 and the eighth for 3. Degrees then have the exponents 3, 2.33 and 2.14.

use super::random::{Purpose, Random};
use super::{Family, Parameter, RowsAndEntries, assemble, starts_from_lengths};
use crate::matrix::Matrix;

pub const FAMILY: Family = Family {
    name: "powerlaw",
    parameters: &[
        Parameter { name: "rows", default: 1_000_000, range: 1..=u32::MAX },
        Parameter { name: "per_row", default: 16, range: 1..=u32::MAX },
        Parameter { name: "skew", default: 2, range: 1..=3 },
        Parameter { name: "scatter", default: 1, range: 0..=1 },
    ],
    size: |settings| Graph::new(settings).size(),
    generate: |settings, seed| Graph::new(settings).generate(seed),
};

/// The law starts at this rank. From rank 0, one vertex would hold several percent of a large graph.
const FIRST_RANK: f64 = 16.0;

struct Graph {
    rows: u32,
    entries: u64,
    skew: u32,
    /// Whether popular columns are those of the long rows, which lie anywhere, or are the first ones.
    scatter: bool,
    /// The roots of the first rank and of the one past the last.
    roots: (f64, f64),
}

fn root(rank: u32, skew: u32) -> f64 {
    (0..skew).fold(FIRST_RANK + f64::from(rank), |value, _| value.sqrt())
}

impl Graph {
    fn new(settings: &[u32]) -> Self {
        let (rows, skew) = (settings[0], settings[2]);
        let entries = u64::from(rows) * u64::from(settings[1]);
        Self { rows, entries, skew, scatter: settings[3] == 1, roots: (root(0, skew), root(rows, skew)) }
    }

    fn entries_before(&self, rank: u32) -> u64 {
        let (first, last) = self.roots;
        ((root(rank, self.skew) - first) / (last - first) * self.entries as f64) as u64
    }

    fn draw_rank(&self, random: &mut Random) -> u32 {
        let (first, last) = self.roots;
        let rank = (0..self.skew).fold(first + random.unit() * (last - first), |value, _| value * value);
        ((rank - FIRST_RANK) as u32).min(self.rows - 1)
    }

    fn size(&self) -> RowsAndEntries {
        // Different columns are found by drawing again, which would take long in a nearly full row.
        if self.entries_before(1) >= u64::from(self.rows / 2) {
            return Err("the longest row would be over half full: lower `per_row` or `skew`".to_owned());
        }
        Ok((self.rows.into(), self.entries.into()))
    }

    fn generate(&self, seed: u32) -> Matrix {
        let mut vertex_of_rank: Vec<u32> = (0..self.rows).collect();
        let mut random = Random::new(seed, Purpose::Order, 0);
        for last in 1..self.rows {
            vertex_of_rank.swap(last as usize, random.below(last + 1) as usize);
        }
        let mut rank_of_vertex = vec![0; self.rows as usize];
        for (rank, vertex) in (0..).zip(&vertex_of_rank) {
            rank_of_vertex[*vertex as usize] = rank;
        }
        let starts = starts_from_lengths(self.rows, |row| {
            let rank = rank_of_vertex[row as usize];
            (self.entries_before(rank + 1) - self.entries_before(rank)) as u32
        });
        assemble(seed, starts, |row, length, columns| {
            Random::new(seed, Purpose::Columns, row).top_up(columns, length, |random| {
                let rank = self.draw_rank(random);
                if self.scatter { vertex_of_rank[rank as usize] } else { rank }
            });
        })
    }
}
