//! Chooses points by their settings.

use gibench_kernels::parameter::{Value, Values};
use gibench_scenes::toml_file::{Error, Node, Place};

use crate::experiment::{parameter_values, setting_name};
use crate::plan::Point;
use crate::report::settings::grouped;
use crate::report::{columns, text};

/// Admits a point that has, for every key here, one of the values.
#[derive(Clone, Debug, Default)]
pub struct Filter(Vec<(String, Vec<Value>)>);

impl Filter {
    /// The filter that a table has under `key`, or one that admits all.
    pub fn under(table: &Node, key: &str) -> Result<Self, Error> {
        table.get(key).map_or(Ok(Self::default()), |node| parameter_values(node).map(Self))
    }

    /// Admits the points that agree with `values` on those of `keys` that it has.
    pub fn like(values: &Values, keys: &[String]) -> Self {
        Self(keys.iter().filter_map(|key| Some((key.clone(), vec![values.get(key)?.clone()]))).collect())
    }

    pub fn and(&self, other: &Self) -> Self {
        Self([self.0.clone(), other.0.clone()].concat())
    }

    /// Whether it would turn a point away for this one setting.
    pub fn refuses(&self, key: &str, values: &Values) -> bool {
        let is_listed = |listed: &[Value]| values.get(key).is_some_and(|value| listed.contains(value));
        self.0.iter().any(|(name, listed)| name == key && !is_listed(listed))
    }

    pub fn admits(&self, values: &Values) -> bool {
        !self.0.iter().any(|(key, _)| self.refuses(key, values))
    }

    /// The points that it admits, or an error at `place` if there is none.
    pub fn select<'a, 'b>(
        &self,
        points: impl IntoIterator<Item = &'a Point<'b>>,
        place: &Place,
    ) -> Result<Vec<&'a Point<'b>>, Error> {
        let selected: Vec<_> = points.into_iter().filter(|point| self.admits(&point.values)).collect();
        if selected.is_empty() { Err(place.error(self.complaint())) } else { Ok(selected) }
    }

    /// What to say if it admits nothing.
    pub fn complaint(&self) -> String {
        let wanted = |(key, listed): &(String, Vec<Value>)| {
            format!("{key} = {}", listed.iter().map(Value::to_string).collect::<Vec<_>>().join(" or "))
        };
        format!("no point has {}", self.0.iter().map(wanted).collect::<Vec<_>>().join(", "))
    }
}

/// The name of a setting.
pub fn setting(node: &Node) -> Result<String, Error> {
    setting_name(node.text()?, &node.place)
}

/// An error at `place` unless each of `keys` is a setting of some point.
pub fn check_present(points: &[&Point], keys: &[String], place: &Place) -> Result<(), Error> {
    match keys.iter().find(|key| points.iter().all(|point| !point.values.contains_key(*key))) {
        Some(key) => Err(place.error(format!("none of these points has the setting `{key}`"))),
        None => Ok(()),
    }
}

/// Points that agree on `keys`: groups of numbers in rising order, others in the order of the file.
pub fn by_keys<'a, 'b>(points: &[&'a Point<'b>], keys: &[String]) -> Vec<Vec<&'a Point<'b>>> {
    let mut groups = grouped(points.iter().copied(), |point| point.label(keys));
    let rank = |points: &[&Point]| points[0].values.get(keys.first()?).and_then(columns::number);
    groups.sort_by(|a, b| rank(a).unwrap_or(f64::MIN).total_cmp(&rank(b).unwrap_or(f64::MIN)));
    groups
}

/// The settings in which points differ.
pub fn differences(points: &[&Point]) -> Vec<String> {
    let keys = std::collections::BTreeSet::from_iter(points.iter().flat_map(|point| point.values.keys()));
    let differs =
        |key: &&String| points.iter().any(|point| point.values.get(*key) != points[0].values.get(*key));
    keys.into_iter().filter(differs).cloned().collect()
}

/// What to say of points of which `what` can show only one.
pub fn crowding(points: &[&Point], what: &str) -> String {
    format!(
        "{} points fall on {what}: they differ in {}",
        points.len(),
        text::listed(&differences(points), 5)
    )
}
