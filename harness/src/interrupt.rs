//! Ctrl-C and SIGTERM: the first asks a run to stop and write its report, and the second ends it at once.

use std::sync::atomic::{AtomicBool, Ordering};

use miette::IntoDiagnostic;

/// What shells report for a process that Ctrl-C ended.
pub const EXIT_STATUS: u8 = 130;

static REQUESTED: AtomicBool = AtomicBool::new(false);

pub fn listen() -> miette::Result<()> {
    let handler = || {
        if REQUESTED.swap(true, Ordering::SeqCst) {
            std::process::exit(EXIT_STATUS.into());
        }
    };
    ctrlc::set_handler(handler).into_diagnostic()
}

pub fn requested() -> bool {
    REQUESTED.load(Ordering::SeqCst)
}
