//! Finds where the caches end, and the rates beyond them.

use serde::{Deserialize, Serialize};

use super::{Probe, Rate, median};

/// A read this much faster than that of the largest sets was helped by a cache.
const CACHED_SPEEDUP: f64 = 1.1;

/// A set this many times the last cache step gets next to nothing from it.
const CACHE_MULTIPLE: u64 = 4;

/// The median of this many of the largest sets outvotes one that was disturbed.
const TAIL: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plateau {
    /// The last cache step: the largest working set that is read faster than memory delivers.
    pub cache_bytes: u64,
    /// Medians over the sets of at least four times that size.
    pub read_gb_per_s: f64,
    pub copy_gb_per_s: f64,
    pub gather_gb_per_s: f64,
}

impl Plateau {
    /// `rates` are in order of size for each probe. Without a step, the smallest set stands for it.
    pub(super) fn find(rates: &[Rate]) -> Option<Self> {
        let of = |probe| rates.iter().filter(move |rate| rate.probe == probe);
        let middle = |mut values: Vec<f64>| (!values.is_empty()).then(|| median(&mut values));
        let tail = middle(of(Probe::Read).rev().take(TAIL).map(|rate| rate.gb_per_s).collect())?;
        let reads: Vec<_> = of(Probe::Read).collect();
        // One fast set after a slow one is noise: a cache that holds a set also holds a smaller one.
        let is_cached = |pair: &&[&Rate]| pair.iter().all(|rate| rate.gb_per_s > CACHED_SPEEDUP * tail);
        let cache_bytes =
            reads.windows(2).rfind(is_cached).map_or(reads[0], |pair| pair[1]).working_set_bytes;
        let beyond = |probe| {
            let rates = of(probe).filter(|rate| rate.working_set_bytes >= CACHE_MULTIPLE * cache_bytes);
            // One set alone does not show that the curve has stopped falling.
            Some(rates.map(|rate| rate.gb_per_s).collect::<Vec<_>>())
                .filter(|rates| rates.len() > 1)
                .and_then(middle)
        };
        Some(Self {
            cache_bytes,
            read_gb_per_s: beyond(Probe::Read)?,
            copy_gb_per_s: beyond(Probe::Copy)?,
            gather_gb_per_s: beyond(Probe::Gather)?,
        })
    }

    /// Whether a cache may serve much of so many bytes, so that their rate says little about memory.
    pub fn is_cached(&self, bytes: u64) -> bool {
        bytes < CACHE_MULTIPLE * self.cache_bytes
    }

    /// The time in which memory can deliver so many bytes.
    pub fn floor_ms(&self, bytes: u64) -> f64 {
        bytes as f64 / self.read_gb_per_s / 1e6
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// From read rates at 1, 2, 4, ... MiB. Copies are half as fast, and gathers a quarter.
    fn find(reads: &[f64]) -> Option<Plateau> {
        let curve = |(probe, share): (Probe, f64)| {
            let rate = move |(read, power): (&f64, u32)| Rate {
                probe,
                working_set_bytes: 1 << power,
                gb_per_s: share * read,
            };
            reads.iter().zip(20..).map(rate)
        };
        Plateau::find(&Probe::ALL.into_iter().zip([1.0, 0.5, 0.25]).flat_map(curve).collect::<Vec<_>>())
    }

    #[test]
    fn the_last_of_several_steps_counts() {
        let plateau = find(&[900.0, 900.0, 500.0, 500.0, 130.0, 106.0, 101.0, 100.0, 99.0]).unwrap();
        let expected = Plateau {
            cache_bytes: 16 << 20,
            read_gb_per_s: 100.0,
            copy_gb_per_s: 50.0,
            gather_gb_per_s: 25.0,
        };
        assert_eq!(plateau, expected);
        assert!(plateau.is_cached((64 << 20) - 1) && !plateau.is_cached(64 << 20));
        assert_eq!(plateau.floor_ms(200_000_000), 2.0);
    }

    #[test]
    fn one_disturbed_set_moves_nothing() {
        for reads in [
            [500.0, 500.0, 100.0, 100.0, 140.0, 100.0, 100.0],
            [500.0, 500.0, 100.0, 100.0, 100.0, 100.0, 60.0],
        ] {
            let plateau = find(&reads).unwrap();
            assert_eq!((plateau.cache_bytes, plateau.read_gb_per_s), (2 << 20, 100.0));
        }
    }

    #[test]
    fn a_curve_that_is_still_falling_has_no_plateau() {
        assert_eq!(find(&[500.0, 500.0, 500.0, 400.0, 200.0, 100.0]).map(|found| found.cache_bytes), None);
        assert_eq!(find(&[100.0]), None);
        assert_eq!(find(&[]), None);
    }
}
