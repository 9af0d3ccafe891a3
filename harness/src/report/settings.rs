//! A row's settings: its parameters, and the device that it ran on.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::hash::Hash;

use gibench_kernels::parameter::Value;

use super::{columns, text};
use crate::outcome::{Outcome, Row, Status};

/// Times from two devices are as different as times from two settings, so the device counts as one.
pub const DEVICE: &str = "device";
pub const VALUE_CHARACTERS: usize = 40;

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

/// Those of `keys` that the rows have and agree on, with their values.
pub fn shared(rows: &[&Row], keys: &[&str]) -> String {
    let is_shared = |key: &&&str| get(rows[0], key).is_some() && !varies(rows, key);
    describe(rows[0], &keys.iter().filter(is_shared).collect::<Vec<_>>())
}

pub fn varies(rows: &[&Row], key: &str) -> bool {
    rows.windows(2).any(|pair| get(pair[0], key) != get(pair[1], key))
}

/// The settings that tell the rows apart. A method's own parameter counts only if it varies among the rows
/// that have it, or within a method.
pub fn distinguishing<'a>(rows: &[&Row], keys: &[&'a str]) -> Vec<&'a str> {
    let methods = by_method(rows);
    let pairs = methods.iter().flat_map(|rows| rows.windows(2));
    let within_methods: HashSet<&str> = pairs.flat_map(|pair| differences(pair[0], pair[1])).collect();
    // For any other key, one row speaks for its method.
    let between_methods = |key: &str| {
        varies(&Vec::from_iter(methods.iter().map(|rows| rows[0]).filter(|row| get(row, key).is_some())), key)
    };
    keys.iter().copied().filter(|key| within_methods.contains(key) || between_methods(key)).collect()
}

/// The settings in which two rows differ. Every chart asks this of every row, so it looks no key up if it can
/// walk both rows in step.
fn differences<'a>(a: &'a Row, b: &'a Row) -> Vec<&'a str> {
    let (ours, theirs) = (&a.parameters, &b.parameters);
    let keys: Vec<&String> = if ours.keys().eq(theirs.keys()) {
        ours.iter().zip(theirs.values()).filter(|((_, a), b)| a != b).map(|((key, _), _)| key).collect()
    } else {
        ours.keys().chain(theirs.keys()).filter(|key| ours.get(*key) != theirs.get(*key)).collect()
    };
    keys.into_iter().map(String::as_str).chain((a.device != b.device).then_some(DEVICE)).collect()
}

/// The settings by which a point of the run is named: its method, and those that tell it from others.
pub fn naming(outcome: &Outcome) -> Vec<&str> {
    naming_among(&Vec::from_iter(&outcome.rows), &keys(outcome))
}

pub fn naming_among<'a>(rows: &[&Row], keys: &[&'a str]) -> Vec<&'a str> {
    let mut varying = distinguishing(rows, keys);
    if !varying.contains(&"method") {
        varying.insert(0, "method");
    }
    varying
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

/// Each item once, in order of first appearance.
pub fn distinct<T: Clone + Hash + Eq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut seen = HashSet::new();
    items.into_iter().filter(|item| seen.insert(item.clone())).collect()
}

/// At most `limit` of the items, evenly spread and including both ends.
pub fn spread<T: Clone>(items: &[T], limit: usize) -> Vec<T> {
    if items.len() <= limit {
        return items.to_vec();
    }
    (0..limit).map(|index| items[index * (items.len() - 1) / (limit - 1).max(1)].clone()).collect()
}
