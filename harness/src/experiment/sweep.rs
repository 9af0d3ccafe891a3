//! One method's grid of points.

use std::cell::LazyCell;
use std::collections::BTreeMap;

use gibench_kernels::parameter::{Value, Values};
use serde::{Deserialize, Serialize};

use super::keys::parse_resolution;
use crate::digest;

/// Keys that advance together, each with equally many values.
pub type Axis = Vec<(String, Vec<Value>)>;

/// Matches a point that has, for every key here, one of the values.
pub type Exclusion = BTreeMap<String, Vec<Value>>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sweep {
    /// Every parameter that has a value, defaults included. The last axis varies fastest.
    pub axes: Vec<Axis>,
    pub exclusions: Vec<Exclusion>,
    /// The values of [`Supervision`](super::keys::Supervision).
    pub supervision: Values,
    /// The values of [`Measuring`](super::keys::Measuring).
    pub measuring: Values,
}

impl Sweep {
    /// The number of points in the grid, excluded ones too.
    pub fn size(&self) -> u128 {
        self.axes.iter().fold(1, |size, axis| size.saturating_mul(axis[0].1.len() as u128))
    }

    /// Whether one that was read back from a file can be planned.
    pub fn is_sound(&self) -> bool {
        let is_even = |axis: &Axis| {
            !axis.is_empty()
                && axis.iter().all(|(_, column)| !column.is_empty() && column.len() == axis[0].1.len())
        };
        let mut sizes = self.columns().filter(|(key, _)| key == "resolution").flat_map(|(_, column)| column);
        self.axes.iter().all(is_even)
            && self.columns().any(|(key, _)| key == "method")
            && sizes.all(|size| parse_resolution(&size.to_string()).is_ok())
            && self.size().saturating_mul(self.repeats().into()) <= u128::from(super::MAX_TRIALS)
    }

    pub fn columns(&self) -> impl Iterator<Item = &(String, Vec<Value>)> {
        self.axes.iter().flatten()
    }

    /// Where a point of the grid lies along each axis, from the last axis to the first.
    fn positions(&self, mut index: usize) -> impl Iterator<Item = usize> {
        self.axes.iter().rev().map(move |axis| {
            let length = axis[0].1.len();
            let position = index % length;
            index /= length;
            position
        })
    }

    /// The parameters of one point of the grid.
    pub fn values(&self, index: usize) -> Values {
        let axes = self.axes.iter().rev().zip(self.positions(index));
        axes.flat_map(|(axis, at)| axis.iter().map(move |(key, column)| (key.clone(), column[at].clone())))
            .collect()
    }

    /// Gives each point of the grid a digest of those parameters whose key passes. It combines digests
    /// that are made once for each value, which is far quicker than listing each point's parameters.
    pub fn digester(&self, keep: impl Fn(&str) -> bool) -> impl Fn(usize) -> u128 {
        let digest_at = |axis: &Axis, at: usize| {
            let kept = axis.iter().filter(|(key, _)| keep(key));
            kept.fold(0, |all, (key, column)| all ^ digest::of(&(key, &column[at])))
        };
        let along = |axis: &Axis| (0..axis[0].1.len()).map(|at| digest_at(axis, at)).collect();
        let digests: Vec<Vec<u128>> = self.axes.iter().rev().map(along).collect();
        move |index| digests.iter().zip(self.positions(index)).fold(0, |all, (axis, at)| all ^ axis[at])
    }

    pub fn excludes(&self, index: usize) -> bool {
        let values = LazyCell::new(|| self.values(index));
        let matches =
            |(key, listed): (&String, &Vec<Value>)| values.get(key).is_some_and(|v| listed.contains(v));
        self.exclusions.iter().any(|exclusion| exclusion.iter().all(matches))
    }

    /// A sweep that compares shaders repeats by default, since that is what interleaves its variants.
    pub fn repeats(&self) -> u32 {
        let compares_shaders = self.columns().any(|(key, column)| key == "shaders" && column.len() > 1);
        match self.supervision.get("repeats") {
            Some(&Value::Integer(repeats)) => repeats as u32,
            _ if compares_shaders => 5,
            _ => 1,
        }
    }
}
