//! `run.json`: what a run measures, with what, and so which stored trials are its own.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use gibench_kernels::parameter::Values;
use miette::{IntoDiagnostic, WrapErr};
use serde::{Deserialize, Serialize};

use crate::experiment::Sweep;
use crate::layout::{Layouts, Placed};
use crate::plan::{Plan, Point};
use crate::subject::describes_target;
use crate::{atomic, digest};

/// Raise it with any change to the stored files, to the order of a plan or to the keys of trials.
pub const FORMAT: u32 = 1;

pub const FILE_NAME: &str = "run.json";

/// Content hashes by key and value, such as that of `scene` and `my/room.toml`.
pub type InputHashes = BTreeMap<String, BTreeMap<String, String>>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    pub format: u32,
    pub name: String,
    pub version: String,
    /// Absent from development builds, and from those made outside a git checkout.
    pub commit: Option<String>,
    /// The hash of the executable.
    pub build: String,
    pub device: String,
    pub driver: String,
    pub device_is_cpu: bool,
    pub command: String,
    pub started: String,
    pub shard: Option<String>,
    pub inputs: InputHashes,
    /// The hash of each file behind `inputs`.
    pub files: BTreeMap<String, String>,
    /// What was found in the inputs that a reader should know.
    pub notes: Vec<String>,
    /// The way from this file to the folder with `store/` and `images/`: empty, or ending in a slash.
    pub root: String,
    pub sweeps: Vec<Sweep>,
    #[serde(default, skip_serializing_if = "Layouts::is_empty")]
    pub layouts: Layouts,
}

impl Manifest {
    pub fn read(folder: &Path) -> miette::Result<Self> {
        #[derive(Deserialize)]
        struct Header {
            format: u32,
            checksum: Option<String>,
        }
        let path = folder.join(FILE_NAME);
        let read = || {
            let bytes = std::fs::read(&path).into_diagnostic()?;
            let Header { format, checksum } = serde_json::from_slice(&bytes).into_diagnostic()?;
            miette::ensure!(
                format == FORMAT,
                "it has format {format}, and this gibench reads format {FORMAT}"
            );
            let manifest: Self = serde_json::from_slice(&bytes).into_diagnostic()?;
            let is_sound =
                manifest.sweeps.iter().all(Sweep::is_sound) && manifest.layouts.fit(&manifest.sweeps);
            miette::ensure!(
                is_sound && checksum.is_none_or(|checksum| checksum == manifest.checksum()),
                "it is damaged, or its settings have been edited"
            );
            let trials = manifest.root(folder).join(super::TRIALS);
            miette::ensure!(trials.is_dir(), "{} is missing, and the results are in it", trials.display());
            Ok(manifest)
        };
        read().wrap_err_with(|| format!("cannot read the run {}", path.display()))
    }

    pub fn write(&self, folder: &Path) -> miette::Result<()> {
        #[derive(Serialize)]
        struct Sealed<'a> {
            #[serde(flatten)]
            manifest: &'a Manifest,
            checksum: String,
        }
        let sealed = Sealed { manifest: self, checksum: self.checksum() };
        atomic::write(&folder.join(FILE_NAME), serde_json::to_vec_pretty(&sealed).into_diagnostic()?)
    }

    /// Of all that leads to the stored trials. Were any of it changed, they would seem not to have run.
    fn checksum(&self) -> String {
        digest::in_hex(&(&self.build, &self.device, &self.driver, &self.inputs, &self.sweeps))
    }

    /// Its layouts as `folder` has them, with their points.
    pub fn place_layouts(&self, folder: &Path) -> miette::Result<Vec<Placed<'_>>> {
        self.layouts.place(&self.sweeps, Some(folder))
    }

    pub fn root(&self, folder: &Path) -> PathBuf {
        folder.join(&self.root)
    }

    /// The name of everything that can change a trial's result.
    ///
    /// The card, the shard, the point's number and the place of any file are no part of it.
    pub fn trial_key(&self, point: &Point, repeat: u32) -> String {
        self.key(&point.values, (repeat, &point.sweep.measuring))
    }

    /// The name of the reference that a point is scored against. In a moving scene, each `frame` has its own.
    pub fn reference_key(&self, point: &Point, frame: Option<u32>) -> String {
        let mut target = point.values.clone();
        target.retain(|key, _| describes_target(key));
        self.key(&target, frame)
    }

    fn key(&self, values: &Values, rest: impl Serialize) -> String {
        let hash = |(key, hashes): (&String, &BTreeMap<String, String>)| {
            hashes.get(&values.get(key)?.to_string()).cloned()
        };
        let hashes: Vec<String> = self.inputs.iter().filter_map(hash).collect();
        digest::in_hex(&(FORMAT, &self.build, &self.device, &self.driver, values, hashes, rest))
    }

    pub fn trial_keys(&self) -> Vec<String> {
        let keys =
            |point: Point| (0..point.sweep.repeats()).map(|repeat| self.trial_key(&point, repeat)).collect();
        Plan::new(&self.sweeps).points().flat_map(|point| -> Vec<String> { keys(point) }).collect()
    }

    /// What keeps two runs from being parts of one.
    pub fn differences(&self, other: &Self) -> Vec<&'static str> {
        let measured = |manifest: &Self| -> Vec<_> {
            let essence =
                |sweep: &Sweep| (sweep.repeats(), Sweep { supervision: Values::new(), ..sweep.clone() });
            manifest.sweeps.iter().map(essence).collect()
        };
        let checks = [
            ("build of gibench", self.build != other.build),
            ("device", self.device != other.device),
            ("driver", self.driver != other.driver),
            ("input files", self.inputs != other.inputs),
            ("experiment", measured(self) != measured(other)),
        ];
        checks.into_iter().filter_map(|(what, differs)| differs.then_some(what)).collect()
    }
}
