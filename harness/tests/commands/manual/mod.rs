//! The manual agrees with the program. `scripts/test --full` runs the tests that are ignored.

mod columns;
#[cfg(unix)]
mod commands;
mod examples;
#[cfg(unix)]
mod lines;
mod links;
mod pages;
#[cfg(unix)]
mod reader;
mod stand_ins;
