//! The stored result of one repeat of one point.

use std::collections::BTreeMap;

use gibench_kernels::bandwidth::Ceilings;
use gibench_kernels::parameter::Values;
use serde::{Deserialize, Serialize};

use crate::outcome::{FrameRecord, Stage, Status};
use crate::timing::{Stop, change};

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
    /// Every frame up to the scored one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub frames: Vec<FrameRecord>,
    /// The name and bytes of each buffer that the method holds.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub buffers: Vec<(String, u64)>,
    /// For a product: the bandwidth that its worker measured on the card.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ceilings: Option<Ceilings>,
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
    /// The time of an empty pass. Runs from before it was measured lack it, and so do their checksums.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub floor_ms: Option<f64>,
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
            frames: Vec::new(),
            buffers: Vec::new(),
            ceilings: None,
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

    /// How far the card's speed moved while sampling, or stood from its usual, whichever is more.
    pub fn drift(&self, usual_ms: &BTreeMap<String, f64>) -> Option<f64> {
        let conditions = self.conditions?;
        Some(conditions.drift.max(change(conditions.canary_ms, *usual_ms.get(&self.card)?)))
    }

    /// Takes the frame times of a second run if they drifted less. The build's times stay, since other
    /// points share them.
    pub fn with_steadier_timing(mut self, mut second: Self, usual_ms: &BTreeMap<String, f64>) -> Self {
        let discarded: u32 =
            [self.conditions, second.conditions].iter().flatten().map(|it| it.remeasured).sum();
        if second.drift(usual_ms).is_some_and(|drift| Some(drift) < self.drift(usual_ms)) {
            second.times_ms.extend(self.times_ms.remove_entry("init_ms"));
            self.passes.retain(|pass| pass.stage == Stage::Init);
            self.passes.extend(second.passes.into_iter().filter(|pass| pass.stage != Stage::Init));
            (self.card, self.conditions, self.times_ms) = (second.card, second.conditions, second.times_ms);
            // A product's second trial may have chosen another kernel, with other bytes.
            if second.ceilings.is_some() {
                (self.facts, self.ceilings) = (second.facts, second.ceilings);
            }
        }
        self.conditions = self.conditions.map(|kept| Conditions { remeasured: discarded + 1, ..kept });
        self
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

#[cfg(test)]
mod tests {
    use super::*;

    /// A trial in which everything, the canary too, took `ms`.
    fn timed(ms: f64) -> Trial {
        let pass = |stage| PassSamples { name: "pass".to_owned(), stage, bytes: None, samples_ms: vec![ms] };
        Trial {
            times_ms: ["init_ms", "gi_ms"].map(|name| (name.to_owned(), vec![ms])).into(),
            passes: vec![pass(Stage::Init), pass(Stage::Gi)],
            conditions: Some(Conditions {
                stop: Stop::Budget,
                canary_ms: ms,
                floor_ms: None,
                drift: 0.0,
                remeasured: 0,
            }),
            ..Trial::new(Status::Ok, None)
        }
    }

    #[test]
    fn the_timing_nearer_the_usual_speed_is_kept_and_not_the_faster() {
        let usual_ms = usual_canaries_ms([1.0, 1.0, 1.5].into_iter().filter_map(|ms| timed(ms).canary()));
        let kept = |first_ms, second| {
            let trial = timed(first_ms).with_steadier_timing(second, &usual_ms);
            assert_eq!(trial.conditions.unwrap().remeasured, 1);
            let times_ms = [trial.times_ms["init_ms"][0], trial.times_ms["gi_ms"][0]];
            assert_eq!(Vec::from_iter(trial.passes.iter().map(|pass| pass.samples_ms[0])), times_ms);
            times_ms
        };
        assert_eq!(kept(1.5, timed(1.01)), [1.5, 1.01]);
        assert_eq!(kept(1.1, timed(0.7)), [1.1, 1.1]);
        assert_eq!(kept(1.5, Trial::failed("crash")), [1.5, 1.5]);
    }
}
