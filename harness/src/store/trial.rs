//! The stored result of one repeat of one point.

use std::collections::BTreeMap;

use gibench_kernels::parameter::Values;
use serde::{Deserialize, Serialize};

use crate::outcome::{Stage, Status};
use crate::timing::Stop;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trial {
    pub status: Status,
    pub reason: Option<String>,
    /// The UUID of the card that ran it.
    pub card: String,
    /// Errors by column name. Repeats are averaged.
    pub scores: BTreeMap<String, f64>,
    /// Other columns, such as sizes. The first repeat speaks for all.
    pub facts: Values,
    /// The samples of each time column.
    pub times_ms: BTreeMap<String, Vec<f64>>,
    pub passes: Vec<PassSamples>,
    /// Absent if nothing was timed.
    pub conditions: Option<Conditions>,
    /// File names in `images/`.
    pub image: Option<String>,
    pub reference_image: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PassSamples {
    pub name: String,
    pub stage: Stage,
    pub bytes: Option<u64>,
    pub samples_ms: Vec<f64>,
}

/// How the timing went.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Conditions {
    pub stop: Stop,
    /// The time of a fixed kernel around the samples, which shows the device's speed at that moment.
    pub canary_ms: f64,
    /// The change in speed while sampling, as a share.
    pub drift: f64,
    /// How many other timings of this trial were discarded because of drift.
    pub remeasured: u32,
}

impl Trial {
    /// A trial without results.
    pub fn new(status: Status, reason: Option<String>) -> Self {
        Self {
            status,
            reason,
            card: String::new(),
            scores: BTreeMap::new(),
            facts: Values::new(),
            times_ms: BTreeMap::new(),
            passes: Vec::new(),
            conditions: None,
            image: None,
            reference_image: None,
        }
    }

    pub fn failed(reason: impl Into<String>) -> Self {
        Self::new(Status::Failed, Some(reason.into()))
    }

    /// The card and its canary time, if anything was timed.
    pub fn canary(&self) -> Option<(String, f64)> {
        Some((self.card.clone(), self.conditions?.canary_ms))
    }
}

/// The median canary time of each card.
pub fn usual_canaries_ms(canaries: impl Iterator<Item = (String, f64)>) -> BTreeMap<String, f64> {
    let mut by_card: BTreeMap<String, Vec<f64>> = BTreeMap::new();
    for (card, canary_ms) in canaries {
        by_card.entry(card).or_default().push(canary_ms);
    }
    by_card.into_iter().map(|(card, times_ms)| (card, crate::statistics::median(&times_ms))).collect()
}
