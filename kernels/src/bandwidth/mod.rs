//! The device's ceilings: how fast it reads, copies and gathers, against the size of the working set.

mod plateau;

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::gpu::{Gpu, Pass, random_words};
pub use plateau::Plateau;

const SMALLEST_BYTES: u64 = 1 << 18;

/// Every device can allocate this much at once, and it shows the plateau behind a cache of up to 192 MiB.
const LARGEST_BYTES: u64 = 1 << 30;

/// A CPU driver is given less, or it would take minutes.
const LARGEST_CPU_BYTES: u64 = 1 << 28;

const GROUP_SIZE: u32 = 256;

/// The loads that each lane has in flight.
const LOADS: u32 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Probe {
    /// Reads the set in order.
    Read,
    /// Copies one half of the set to the other. Bytes read and bytes written both count.
    Copy,
    /// Reads four-byte words at random. Only those bytes count, not the cache lines that they come in.
    Gather,
}

impl Probe {
    pub const ALL: [Self; 3] = [Self::Read, Self::Copy, Self::Gather];

    pub fn name(self) -> &'static str {
        match self {
            Self::Read => "read",
            Self::Copy => "copy",
            Self::Gather => "gather",
        }
    }
}

/// The median rate of one probe on one working set.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rate {
    pub probe: Probe,
    pub working_set_bytes: u64,
    pub gb_per_s: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ceilings {
    /// By probe, then by size.
    pub rates: Vec<Rate>,
}

impl Ceilings {
    /// Takes a second or two on a GPU.
    pub fn measure(gpu: &Gpu) -> Result<Self> {
        let largest_bytes = if gpu.info().is_cpu { LARGEST_CPU_BYTES } else { LARGEST_BYTES };
        let spare_bytes = gpu.info().memory_bytes.saturating_sub(gpu.held_bytes()) / 2;
        Self::measure_up_to(gpu, largest_bytes.min(spare_bytes))
    }

    /// Measures working sets of 256 KiB, 384 KiB, 512 KiB and so on, up to this size.
    pub fn measure_up_to(gpu: &Gpu, largest_bytes: u64) -> Result<Self> {
        let words = random_words(gpu, "working_set", largest_bytes as usize)?;
        let sizes =
            (0..32).flat_map(|doublings| [2, 3].map(|halves| (halves * SMALLEST_BYTES / 2) << doublings));
        let sizes = sizes.take_while(|&bytes| bytes <= largest_bytes);
        // A small set is swept many times in one launch, so that the launch is not what is timed.
        let (least_bytes, samples) = if gpu.info().is_cpu { (1 << 22, 3) } else { (1 << 31, 7) };

        let mut rates = Vec::new();
        for probe in Probe::ALL {
            for working_set_bytes in sizes.clone() {
                let (lane_bytes, moved_bytes) = match probe {
                    Probe::Read => (16, working_set_bytes.max(least_bytes)),
                    Probe::Copy => (32, working_set_bytes.max(least_bytes)),
                    Probe::Gather => (4, working_set_bytes.max(least_bytes) / 16),
                };
                let group_size = GROUP_SIZE.min(gpu.max_group_size());
                let group_bytes = lane_bytes * u64::from(group_size * LOADS);
                let groups = moved_bytes / group_bytes;
                let pass = Pass::new(probe.name(), "bandwidth/probe.glsl")
                    .flag("COPY", probe == Probe::Copy)
                    .flag("GATHER", probe == Probe::Gather)
                    .define("LOADS", LOADS)
                    .value("set_groups", (working_set_bytes / group_bytes) as u32)
                    .output("quads", &words)
                    .output("words", &words.cast::<u32>())
                    .groups(groups as u32, group_size);
                let passes = [pass];
                gpu.raise_clock()?;
                gpu.time(&passes)?;
                let mut times_ms = (0..samples).map(|_| gpu.time(&passes)).collect::<Result<Vec<_>>>()?;
                let gb_per_s = (groups * group_bytes) as f64 / median(&mut times_ms) / 1e6;
                rates.push(Rate { probe, working_set_bytes, gb_per_s });
            }
        }
        Ok(Self { rates })
    }

    /// Where the caches end and what memory delivers, unless the sizes measured are too small to show it.
    pub fn plateau(&self) -> Option<Plateau> {
        Plateau::find(&self.rates)
    }
}

/// The upper of two middle values. There is at least one.
pub(crate) fn median(values: &mut [f64]) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
