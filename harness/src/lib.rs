//! The harness: plan, run, score, store, report. No Vulkan calls.

mod atomic;
mod claims;
pub mod commands;
pub mod compare;
mod digest;
pub mod experiment;
mod inputs;
mod interrupt;
pub mod layout;
pub mod outcome;
pub mod plan;
mod program;
pub mod report;
mod runner;
pub mod schedule;
mod scores;
mod spmv;
pub mod statistics;
pub mod store;
mod subject;
mod timing;
mod worker;
