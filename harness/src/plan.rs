//! The distinct points of an experiment, numbered.

use std::collections::{HashMap, HashSet};

use gibench_kernels::parameter::Values;
use rayon::prelude::*;

use crate::digest;
use crate::experiment::Sweep;
use crate::layout::words;
use crate::report::settings::distinct;
use crate::subject::Subject;

const KEYS_IN_FULL: usize = 24;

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
            let digest = sweep.digester(|_| true);
            let kept = (0..sweep.size() as usize).filter(|&index| !sweep.excludes(index));
            places.extend(kept.filter(|&index| seen.insert(digest(index))).map(|index| (sweep, index)));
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

    /// For each point, the number of the first that agrees with it on those of its subject's keys that pass.
    pub fn first_alike(&self, keep: impl Fn(Subject, &str) -> bool) -> Vec<usize> {
        let (mut firsts, mut by_digest) = (Vec::with_capacity(self.len()), HashMap::new());
        for places in self.places.chunk_by(|a, b| std::ptr::eq(a.0, b.0)) {
            let sweep = places[0].0;
            let subject = Subject::of(&sweep.values(0));
            let digest = sweep.digester(|key| keep(subject, key));
            for &(_, index) in places {
                firsts.push(*by_digest.entry(digest(index)).or_insert(firsts.len()));
            }
        }
        firsts
    }

    pub fn repeats(&self, number: usize) -> u32 {
        self.places[number].0.repeats()
    }

    /// Every parameter that any sweep has, in the order of first appearance.
    pub fn parameters(&self) -> Vec<String> {
        distinct(self.sweeps.iter().flat_map(Sweep::columns).map(|(key, _)| key.clone()))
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

    /// A [`Self::label`] for people. Of many keys, it leaves out the method's own that are as the preset has them.
    pub fn short_label(&self, keys: &[String]) -> String {
        if keys.len() <= KEYS_IN_FULL {
            return self.label(keys);
        }
        let is_implied = |key: &str| key.starts_with("reference.") || words::is_implied(&self.values, key);
        self.label(&Vec::from_iter(keys.iter().filter(|key| !is_implied(key)).cloned()))
    }
}

/// The seed of one repeat. The first uses the point's own; adding to it would collide along a `seed` axis.
pub fn repeat_seed(seed: u32, repeat: u32) -> u32 {
    if repeat == 0 { seed } else { digest::of(&(seed, repeat)) as u32 }
}
