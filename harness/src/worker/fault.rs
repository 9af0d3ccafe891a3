//! Why a trial has no result.

use crate::outcome::Status;
use crate::store::Trial;

pub struct Fault {
    status: Status,
    reason: String,
}

impl From<String> for Fault {
    fn from(reason: String) -> Self {
        Self { status: Status::Failed, reason }
    }
}

impl From<gibench_kernels::Error> for Fault {
    fn from(error: gibench_kernels::Error) -> Self {
        Self {
            status: if error.is_skip() { Status::Skipped } else { Status::Failed },
            reason: error.to_string(),
        }
    }
}

impl From<gibench_scenes::Error> for Fault {
    fn from(error: gibench_scenes::Error) -> Self {
        error.to_string().into()
    }
}

impl From<miette::Report> for Fault {
    fn from(report: miette::Report) -> Self {
        report.chain().map(ToString::to_string).collect::<Vec<_>>().join(": ").into()
    }
}

impl From<Fault> for Trial {
    fn from(fault: Fault) -> Self {
        Self::new(fault.status, Some(fault.reason))
    }
}
