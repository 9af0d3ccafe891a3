//! The words on a chart. A chart gets copied out of its report, so it must say by itself what it shows.

use super::chart::{Chart, Kind};
use super::settings::{self, DEVICE};
use super::{columns, text};
use crate::outcome::{Outcome, Row};

/// Stated even when the whole run shares them.
const ALWAYS_STATED: [&str; 6] = ["scene", "matrix", "resolution", "frames", "cache", DEVICE];
const LISTED_VALUES: usize = 8;
pub const WHISKERS: &str = "Whiskers: 95% confidence intervals, where wide enough to see.";
pub const HOLLOW: &str = "Hollow: noise-limited (under three times the reference's noise).";

pub fn title(chart: &Chart, rows: &[&Row]) -> String {
    let y = columns::title(&chart.y);
    let subject = match chart.kind {
        Kind::Sweep => format!("{y} against {}", chart.x),
        Kind::Passes => format!("{y}, by pass"),
        Kind::TradeOff => format!("{y} against {}", columns::title(&chart.x)),
    };
    if settings::varies(rows, "method") {
        subject
    } else {
        format!("{}: {subject}", settings::show(rows[0], "method"))
    }
}

/// Accounts for every setting that varies in the run but has no place in the chart, then explains the marks.
pub fn notes(chart: &Chart, rows: &[&Row], outcome: &Outcome) -> Vec<String> {
    let placed = [std::slice::from_ref(&chart.x), &chart.series, &chart.panel];
    let is_placed = |key: &str| placed.concat().iter().any(|placed| placed == key);
    let (placed_keys, mut varying): (Vec<&str>, Vec<&str>) =
        settings::keys(outcome).into_iter().partition(|key| is_placed(key));
    varying.retain(|key| *key != "method" && settings::varies(rows, key));
    let held = held(rows, &[placed_keys.as_slice(), &varying].concat(), outcome);

    let mut notes = vec![format!("At {}.", settings::describe(rows[0], &held))];
    if chart.kind == Kind::TradeOff {
        notes.extend(free_settings(rows, &varying));
        notes.push("Line: the Pareto front, with its points' numbers.".to_owned());
    } else {
        let followers = varying.iter().map(|key| follower(rows, key, &placed));
        notes.extend(settings::grouped(followers, |(leaders, _)| leaders.clone()).iter().map(|alike| {
            let values: Vec<&str> = alike.iter().map(|(_, values)| values.as_str()).collect();
            format!("With {}: {}.", alike[0].0, values.join("; "))
        }));
    }
    if chart.kind == Kind::Passes {
        notes.push("Bars: each pass's median. Dots: the median of their total.".to_owned());
    }
    let has_interval =
        |row, column| columns::estimate(row, column).is_some_and(|found| found.interval.is_some());
    if rows.iter().any(|row| has_interval(row, &chart.x) || has_interval(row, &chart.y)) {
        notes.push(WHISKERS.to_owned());
    }
    if rows.iter().any(|row| columns::is_marked(row, &chart.y)) {
        notes.push(HOLLOW.to_owned());
    }
    notes
}

/// The settings that a chart of these rows must state, other than those that it has `shown` already.
pub fn held<'a>(rows: &[&Row], shown: &[&str], outcome: &'a Outcome) -> Vec<&'a str> {
    let mut keys = settings::keys(outcome);
    let swept = settings::distinguishing(&outcome.rows.iter().collect::<Vec<_>>(), &keys);
    let applies = |key: &str| {
        let same_method = |row: &&Row| row.parameters.get("method") == rows[0].parameters.get("method");
        outcome.rows.iter().filter(same_method).any(|row| settings::get(row, key).is_some())
    };
    keys.retain(|key| *key != "method" && !shown.contains(key));
    keys.retain(|key| (swept.contains(key) || ALWAYS_STATED.contains(key)) && applies(key));
    keys
}

/// What decides `key`, and its own values: "voxels = 128, 256" and "rays = 64, 128".
fn follower(rows: &[&Row], key: &str, placed: &[&[String]]) -> (String, String) {
    let decides =
        |keys: &&[String]| settings::by_keys(rows, keys).iter().all(|rows| !settings::varies(rows, key));
    let everything = placed.concat();
    let leaders = placed.iter().copied().find(decides).unwrap_or(&everything);
    let groups = settings::by_keys(rows, leaders);
    let values = |key: &str| {
        let values: Vec<String> = groups.iter().map(|rows| settings::show(rows[0], key)).collect();
        format!("{key} = {}", text::listed(&values, LISTED_VALUES))
    };
    let leaders: Vec<String> = leaders.iter().map(|leader| values(leader)).collect();
    (leaders.join("; "), values(key))
}

fn free_settings(rows: &[&Row], varying: &[&str]) -> Vec<String> {
    let methods = settings::by_method(rows);
    let (swept, fixed): (Vec<&str>, Vec<&str>) =
        varying.iter().partition(|key| methods.iter().any(|rows| settings::varies(rows, key)));
    let by_method = |key: &&str| {
        let values = methods.iter().map(|rows| {
            format!("{} for {}", settings::show(rows[0], key), settings::show(rows[0], "method"))
        });
        format!("{key} = {}.", values.collect::<Vec<_>>().join(", "))
    };
    let mut notes: Vec<String> =
        fixed.iter().filter(|key| ALWAYS_STATED.contains(key)).map(by_method).collect();
    if !swept.is_empty() {
        notes.push(format!("One mark for each setting of {}.", swept.join(", ")));
    }
    notes
}
