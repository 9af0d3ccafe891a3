//! What a run found, as tables, charts and the report read it.

use std::collections::BTreeMap;

use gibench_kernels::bandwidth::Ceilings;
use gibench_kernels::parameter::Values;
use serde::{Deserialize, Serialize};

/// The result that says what `tracer` came to.
pub const CHOSEN_TRACER: &str = "chosen_tracer";

/// A run's finished points, in the order of its plan.
#[derive(Clone, Debug, Default)]
pub struct Outcome {
    pub name: String,
    /// Label and text of what a reader needs to judge the numbers: version, commit, device, driver, command.
    pub provenance: Vec<(String, String)>,
    /// Sentences that the report must show, such as that the device is a CPU or that the run is partial.
    pub notes: Vec<String>,
    /// Every parameter that any row has, in the order of the table's columns.
    pub parameters: Vec<String>,
    pub rows: Vec<Row>,
    /// By card. Empty in a run without SpMV points.
    pub ceilings: BTreeMap<String, Ceilings>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Ok,
    Skipped,
    Failed,
}

/// One point, with its repeats combined.
#[derive(Clone, Debug)]
pub struct Row {
    pub point: usize,
    pub status: Status,
    pub reason: Option<String>,
    pub device: String,
    /// Every parameter that applies to the point, `method` and `scene` among them.
    pub parameters: Values,
    /// By column name. One that does not apply is absent, and no number is NaN or infinite.
    /// `NAME_low` and `NAME_high` are the 95% confidence interval of `NAME`.
    pub results: Values,
    pub passes: Vec<PassRow>,
    /// Every sample of `frame_ms` in the order taken, one list for each repeat. Empty if nothing was timed.
    pub frame_samples_ms: Vec<Vec<f64>>,
    /// Every frame up to the scored one, one list for each repeat. Empty if nothing was rendered.
    pub frames: Vec<Vec<FrameRecord>>,
    /// The name and bytes of each buffer that the method holds between frames.
    pub buffers: Vec<(String, u64)>,
    /// The point's PNG, relative to the run's folder.
    pub image: Option<String>,
    /// The PNG of the reference that it was scored against, likewise.
    pub reference_image: Option<String>,
}

/// The results of one frame. Each is None where it was not measured, and never NaN or infinite.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FrameRecord {
    pub gi_ms: Option<f64>,
    pub gi_error: Option<f64>,
    pub gi_energy: Option<f64>,
    pub reference_noise: Option<f64>,
    pub flicker: Option<f64>,
}

/// When a pass runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Stage {
    /// Once: part of `init_ms`.
    Init,
    /// Every frame, the same for all methods: G-buffer and direct light.
    Shared,
    /// Every frame: part of `gi_ms`.
    Gi,
    /// All that an SpMV point times: `spmv_ms`.
    Product,
}

#[derive(Clone, Debug)]
pub struct PassRow {
    pub pass: String,
    pub stage: Stage,
    pub median_ms: f64,
    /// The median's 95% confidence interval. None with too few samples.
    pub interval_ms: Option<(f64, f64)>,
    pub outliers: usize,
    /// What one run of the pass must read and write, if it says.
    pub bytes: Option<u64>,
    /// Every sample in the order taken, one list for each repeat.
    pub samples_ms: Vec<Vec<f64>>,
}
