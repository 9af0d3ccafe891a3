//! Device memory by the name of the buffers that hold it.

use std::collections::BTreeMap;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Holdings(BTreeMap<String, u64>);

impl Holdings {
    pub fn bytes(&self) -> u64 {
        self.0.values().sum()
    }

    /// Each name that holds anything, and its bytes.
    pub fn iter(&self) -> impl Iterator<Item = (&str, u64)> {
        self.0.iter().map(|(name, bytes)| (name.as_str(), *bytes))
    }

    pub(super) fn add(&mut self, name: &str, bytes: u64) {
        if bytes > 0 {
            *self.0.entry(name.to_owned()).or_default() += bytes;
        }
    }

    pub(super) fn remove(&mut self, name: &str, bytes: u64) {
        if let Some(held) = self.0.get_mut(name) {
            *held = held.saturating_sub(bytes);
        }
        self.0.retain(|_, held| *held > 0);
    }

    pub fn plus(&self, other: &Self) -> Self {
        let mut sum = self.clone();
        other.iter().for_each(|(name, bytes)| sum.add(name, bytes));
        sum
    }

    pub fn minus(&self, other: &Self) -> Self {
        let mut rest = self.clone();
        other.iter().for_each(|(name, bytes)| rest.remove(name, bytes));
        rest
    }
}
