//! Ctrl-C and SIGTERM ask a run to stop and write its report. A second Ctrl-C ends it at once.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use miette::IntoDiagnostic;

/// What shells report for a process that Ctrl-C ended.
pub const EXIT_STATUS: u8 = 130;

static REQUESTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

pub fn listen() -> miette::Result<()> {
    let handler = || {
        if REQUESTED.swap(true, Ordering::SeqCst) {
            std::process::exit(EXIT_STATUS.into());
        }
    };
    // `ctrlc` can take SIGTERM too, but only along with SIGHUP, which would undo `nohup`.
    signal_hook::flag::register(signal_hook::consts::SIGTERM, REQUESTED.clone()).into_diagnostic()?;
    ctrlc::set_handler(handler).into_diagnostic()
}

pub fn requested() -> bool {
    REQUESTED.load(Ordering::SeqCst)
}
