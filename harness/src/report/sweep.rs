//! The shape of one method's sweep, recovered from its rows: the axes, and the lines along each.
//!
//! Rows need not form a full product, so nothing here assumes that a combination of levels exists.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::settings::{self, grouped};
use crate::outcome::Row;

/// Settings that always change together.
pub struct Axis<'a> {
    /// The first names the axis.
    pub keys: Vec<&'a str>,
    /// Each row's level: the rank of its value.
    pub levels: Vec<usize>,
    /// How many rows each level has.
    counts: Vec<usize>,
    /// The level to hold when the sweep itself favours none: the middle number, or the first choice.
    usual: usize,
}

pub struct Sweep<'a> {
    pub rows: Vec<&'a Row>,
    pub axes: Vec<Axis<'a>>,
}

impl<'a> Axis<'a> {
    fn of(rows: &[&Row], key: &'a str) -> Self {
        let groups = settings::by_keys(rows, &[key]);
        let ranks =
            groups.iter().enumerate().flat_map(|(rank, rows)| rows.iter().map(move |row| (row.point, rank)));
        let ranks: HashMap<usize, usize> = ranks.collect();
        let is_numeric = rows.iter().all(|row| settings::number(row, key).is_some());
        Self {
            keys: vec![key],
            levels: rows.iter().map(|row| ranks[&row.point]).collect(),
            counts: groups.iter().map(Vec::len).collect(),
            usual: if is_numeric { groups.len() / 2 } else { 0 },
        }
    }

    fn moves_with(&self, other: &Self) -> bool {
        let mut partners = vec![None; self.counts.len()];
        let mut pairs = self.levels.iter().zip(&other.levels);
        self.counts.len() == other.counts.len()
            && pairs.all(|(&ours, theirs)| *partners[ours].get_or_insert(theirs) == theirs)
    }

    pub fn name(&self) -> &'a str {
        self.keys[0]
    }

    pub fn level_count(&self) -> usize {
        self.counts.len()
    }
}

impl<'a> Sweep<'a> {
    pub fn new(rows: Vec<&'a Row>, keys: &[&'a str]) -> Self {
        let mut axes: Vec<Axis> = Vec::new();
        for key in keys.iter().filter(|key| settings::varies(&rows, key)) {
            let axis = Axis::of(&rows, key);
            match axes.iter_mut().find(|earlier| earlier.moves_with(&axis)) {
                // A preset is the cause of the values that it fills.
                Some(earlier) if *key == "preset" => earlier.keys.insert(0, key),
                Some(earlier) => earlier.keys.push(key),
                None => axes.push(axis),
            }
        }
        Self { rows, axes }
    }

    pub fn method(&self) -> String {
        settings::show(self.rows[0], "method")
    }

    /// A row's levels on every axis but the `free` ones.
    pub fn held(&self, row: usize, free: &[usize]) -> Vec<usize> {
        let held = self.axes.iter().enumerate().filter(|(axis, _)| !free.contains(axis));
        held.map(|(_, axis)| axis.levels[row]).collect()
    }

    /// The sets of rows that differ only along `axis`, each in the axis's order.
    pub fn lines(&self, axis: usize) -> Vec<Vec<usize>> {
        let mut lines = grouped(0..self.rows.len(), |&row| self.held(row, &[axis]));
        for line in &mut lines {
            line.sort_by_key(|&row| self.axes[axis].levels[row]);
        }
        lines
    }

    /// The longest line along `axis`. Of equals, the one through the most used levels, which is the base of
    /// a sweep that varies one axis at a time.
    pub fn fullest_line(&self, axis: usize) -> Vec<usize> {
        let typicality = |row: usize| {
            let others =
                || self.axes.iter().enumerate().filter(|(other, _)| *other != axis).map(|(_, other)| other);
            let uses: usize = others().map(|other| other.counts[other.levels[row]]).sum();
            let distance: usize = others().map(|other| other.levels[row].abs_diff(other.usual)).sum();
            (uses, Reverse(distance), Reverse(row))
        };
        self.lines(axis).into_iter().max_by_key(|line| (line.len(), typicality(line[0]))).unwrap_or_default()
    }

    /// For an axis that never changes alone: a row, and the fewest other axes that change with it from there.
    pub fn companions(&self, axis: usize) -> (usize, Vec<usize>) {
        let levels = &self.axes[axis].levels;
        let rarest = (0..self.rows.len()).min_by_key(|&row| self.axes[axis].counts[levels[row]]).unwrap_or(0);
        let changes = |row: usize| {
            let differs = |&other: &usize| self.axes[other].levels[row] != self.axes[other].levels[rarest];
            (0..self.axes.len()).filter(|other| *other != axis).filter(differs).collect::<Vec<_>>()
        };
        let elsewhere = (0..self.rows.len()).filter(|&row| levels[row] != levels[rarest]);
        (rarest, elsewhere.map(changes).min_by_key(Vec::len).unwrap_or_default())
    }
}
