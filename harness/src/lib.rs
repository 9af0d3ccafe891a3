//! The harness: plan, run, score, store, report. No Vulkan calls.

pub mod outcome;
pub mod report;
pub mod statistics;
