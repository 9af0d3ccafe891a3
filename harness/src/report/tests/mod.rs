mod browser;
mod charts;
mod folder;
mod history;
mod terminal;
mod text_table;

use std::io::Write;

use super::made_up;
use crate::outcome::{Row, Status};

fn unfinished(settings: &str, status: Status, reason: &str) -> Row {
    let (reason, results, passes) = (Some(reason.to_owned()), Default::default(), Vec::new());
    Row { status, reason, results, passes, ..made_up::row(settings) }
}

/// Writes past the test runner's capture, so that the skip is seen.
pub fn say_skipped(reason: &str) {
    std::io::stderr().write_all(format!("skipped: {reason}\n").as_bytes()).unwrap();
}
