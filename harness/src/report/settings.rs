//! A row's settings: its parameters, and the device that it ran on.

use std::borrow::Cow;
use std::collections::HashMap;
use std::hash::Hash;

use gibench_kernels::parameter::Value;

use super::{columns, text};
use crate::outcome::{Outcome, Row, Status};

/// Times from two devices are as different as times from two settings, so the device counts as one.
pub const DEVICE: &str = "device";
const VALUE_CHARACTERS: usize = 40;

/// One value of a setting. None where the setting does not apply or is not set.
pub type Level = Option<Value>;

pub fn keys(outcome: &Outcome) -> Vec<&str> {
    outcome.parameters.iter().map(String::as_str).chain([DEVICE]).collect()
}

pub fn get<'a>(row: &'a Row, key: &str) -> Option<Cow<'a, Value>> {
    match key {
        DEVICE => Some(Cow::Owned(Value::Text(row.device.clone()))),
        _ => row.parameters.get(key).map(Cow::Borrowed),
    }
}

pub fn level(row: &Row, key: &str) -> Level {
    get(row, key).map(Cow::into_owned)
}

pub fn number(row: &Row, key: &str) -> Option<f64> {
    row.parameters.get(key).and_then(columns::number)
}

/// A key that is equal for rows that agree on all of `keys`.
pub fn identity(row: &Row, keys: &[impl AsRef<str>]) -> Vec<Option<String>> {
    keys.iter().map(|key| get(row, key.as_ref()).map(|value| value.to_string())).collect()
}

pub fn show(row: &Row, key: &str) -> String {
    get(row, key).map_or("unset".to_owned(), |value| text::shortened(&value.to_string(), VALUE_CHARACTERS))
}

/// "voxels = 128, rays = 256".
pub fn describe(row: &Row, keys: &[impl AsRef<str>]) -> String {
    let pairs = keys.iter().map(|key| format!("{} = {}", key.as_ref(), show(row, key.as_ref())));
    pairs.collect::<Vec<_>>().join(", ")
}

pub fn varies(rows: &[&Row], key: &str) -> bool {
    rows.windows(2).any(|pair| get(pair[0], key) != get(pair[1], key))
}

/// The settings that tell the rows apart. A method's own parameter counts only if it varies among the rows
/// that have it, or within a method.
pub fn distinguishing<'a>(rows: &[&Row], keys: &[&'a str]) -> Vec<&'a str> {
    let methods = by_method(rows);
    let tells_apart = |key: &&str| {
        let having: Vec<&Row> = rows.iter().copied().filter(|row| get(row, key).is_some()).collect();
        varies(&having, key) || methods.iter().any(|rows| varies(rows, key))
    };
    keys.iter().copied().filter(tells_apart).collect()
}

pub fn ok_rows(outcome: &Outcome) -> Vec<&Row> {
    outcome.rows.iter().filter(|row| row.status == Status::Ok).collect()
}

pub fn by_method<'a>(rows: &[&'a Row]) -> Vec<Vec<&'a Row>> {
    grouped(rows.iter().copied(), |row| identity(row, &["method"]))
}

/// Rows that agree on `keys`: groups of numbers in rising order, others in the order of the plan.
pub fn by_keys<'a>(rows: &[&'a Row], keys: &[impl AsRef<str>]) -> Vec<Vec<&'a Row>> {
    let mut groups = grouped(rows.iter().copied(), |row| identity(row, keys));
    if let Some(key) = keys.first() {
        let rank = |rows: &[&Row]| number(rows[0], key.as_ref()).unwrap_or(f64::NEG_INFINITY);
        groups.sort_by(|a, b| rank(a).total_cmp(&rank(b)));
    }
    groups
}

/// Items with equal keys, in order of first appearance.
pub fn grouped<T, K: Hash + Eq>(items: impl IntoIterator<Item = T>, key: impl Fn(&T) -> K) -> Vec<Vec<T>> {
    let mut places = HashMap::new();
    let mut groups: Vec<Vec<T>> = Vec::new();
    for item in items {
        let place = *places.entry(key(&item)).or_insert(groups.len());
        if place == groups.len() {
            groups.push(Vec::new());
        }
        groups[place].push(item);
    }
    groups
}

/// At most `limit` of the items, evenly spread and including both ends.
pub fn spread<T: Clone>(items: &[T], limit: usize) -> Vec<T> {
    if items.len() <= limit {
        return items.to_vec();
    }
    (0..limit).map(|index| items[index * (items.len() - 1) / (limit - 1).max(1)].clone()).collect()
}
