//! The distinct points of an experiment, numbered.

use std::collections::HashSet;

use gibench_kernels::parameter::Values;
use rayon::prelude::*;

use crate::digest;
use crate::experiment::Sweep;

/// Holds only each point's place in its sweep, so that a million points take little memory.
pub struct Plan<'a> {
    sweeps: &'a [Sweep],
    places: Vec<(&'a Sweep, usize)>,
}

pub struct Point<'a> {
    pub number: usize,
    pub values: Values,
    pub sweep: &'a Sweep,
}

impl<'a> Plan<'a> {
    /// Leaves out excluded points, and those that came before.
    pub fn new(sweeps: &'a [Sweep]) -> Self {
        let (mut places, mut seen) = (Vec::new(), HashSet::new());
        for sweep in sweeps {
            let identify = |index| {
                let values = sweep.values(index);
                (!sweep.excludes(&values)).then(|| (index, digest::of(&values)))
            };
            let kept: Vec<_> = (0..sweep.size() as usize).into_par_iter().filter_map(identify).collect();
            places
                .extend(kept.into_iter().filter(|(_, id)| seen.insert(*id)).map(|(index, _)| (sweep, index)));
        }
        Self { sweeps, places }
    }

    pub fn len(&self) -> usize {
        self.places.len()
    }

    pub fn is_empty(&self) -> bool {
        self.places.is_empty()
    }

    pub fn point(&self, number: usize) -> Point<'a> {
        let (sweep, index) = self.places[number];
        Point { number, values: sweep.values(index), sweep }
    }

    pub fn points(&self) -> impl Iterator<Item = Point<'a>> {
        (0..self.len()).map(|number| self.point(number))
    }

    pub fn parallel_points(&self) -> impl IndexedParallelIterator<Item = Point<'a>> {
        (0..self.len()).into_par_iter().map(|number| self.point(number))
    }

    /// Every parameter that any sweep has, in the order of first appearance.
    pub fn parameters(&self) -> Vec<String> {
        let mut seen = HashSet::new();
        let keys = self.sweeps.iter().flat_map(Sweep::columns).map(|(key, _)| key);
        keys.filter(|key| seen.insert(*key)).cloned().collect()
    }

    /// The parameters that tell points apart: `method`, and those with more than one value.
    pub fn varying(&self) -> Vec<String> {
        let varies = |name: &String| {
            let columns = self.sweeps.iter().flat_map(Sweep::columns).filter(|(key, _)| key == name);
            let mut values = columns.flat_map(|(_, column)| column);
            name == "method" || values.next().is_some_and(|first| values.any(|value| value != first))
        };
        self.parameters().into_iter().filter(varies).collect()
    }
}

impl Point<'_> {
    /// Such as `method=path samples=4`, for those of `keys` that it has.
    pub fn label(&self, keys: &[String]) -> String {
        let pairs = keys.iter().filter_map(|key| Some(format!("{key}={}", self.values.get(key)?)));
        pairs.collect::<Vec<_>>().join(" ")
    }
}

/// The seed of one repeat. The first uses the point's own; adding to it would collide along a `seed` axis.
pub fn repeat_seed(seed: u32, repeat: u32) -> u32 {
    if repeat == 0 { seed } else { digest::of(&(seed, repeat)) as u32 }
}
