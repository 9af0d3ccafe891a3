//! A run's folder. Each finished trial is one file in `store/`; tables and charts are drawn from those.

mod manifest;
mod rows;
mod trial;

use std::collections::HashSet;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

pub use manifest::{FORMAT, InputHashes, Manifest};
use miette::{IntoDiagnostic, WrapErr};
pub use rows::{COLUMNS, is_finished, load, load_whole};
pub use trial::{Conditions, PassSamples, Trial, usual_canaries_ms};

use crate::program::{say, warn};
use crate::report::section::TABLES_FOLDER;
use crate::{atomic, layout};

pub const EXPERIMENT_FILE: &str = "experiment.toml";
pub const IMAGES: &str = "images";
const TRIALS: &str = "store";
const EARLIER: &str = "earlier";

/// What is written anew by each run in a folder, besides its manifest.
const OUTPUTS: &[&str] = &[
    EXPERIMENT_FILE,
    "report.html",
    "charts",
    layout::INDEX,
    "figures",
    "claims.csv",
    "claims.md",
    "claims.tex",
    "claim-cases.csv",
    "claim-cases.md",
    "claim-cases.tex",
    "points.csv",
    "points.parquet",
    "passes.csv",
    "passes.parquet",
    "samples.csv",
    "samples.parquet",
    "frames.csv",
    "frames.parquet",
    "buffers.csv",
    "buffers.parquet",
    "ceilings.csv",
    "ceilings.parquet",
];

/// The sole right to write in a run's folder. It ends with the process, however that ends.
pub struct Store {
    pub folder: PathBuf,
    _lock: File,
}

fn trial_path(root: &Path, key: &str) -> PathBuf {
    root.join(TRIALS).join(format!("{key}.json"))
}

fn try_read_trial(root: &Path, key: &str) -> Result<Option<Trial>, String> {
    let path = trial_path(root, key);
    let bytes = match fs::read(&path) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => return Ok(None),
        bytes => bytes.map_err(|error| format!("{} cannot be read ({error})", path.display()))?,
    };
    match serde_json::from_slice::<(String, Trial)>(&bytes) {
        Ok((stated, trial)) if stated == checksum(key, &trial) => Ok(Some(trial)),
        _ => Err(format!("{} is damaged", path.display())),
    }
}

/// A trial that is missing or damaged has yet to be run.
pub fn read_trial(root: &Path, key: &str) -> Option<Trial> {
    try_read_trial(root, key)
        .inspect_err(|problem| warn([format!("{problem}, and counts as not run")]))
        .ok()?
}

fn checksum(key: &str, trial: &Trial) -> String {
    crate::digest::in_hex(&(key, trial))
}

impl Store {
    /// Makes the folder if need be. Refuses one in which it would overwrite someone else's files.
    pub fn open(folder: &Path) -> miette::Result<Self> {
        let lock_path = folder.join(TRIALS).join("lock");
        let mut written =
            OUTPUTS.iter().chain(&[manifest::FILE_NAME, TABLES_FOLDER]).map(|name| folder.join(name));
        if let Some(taken) = written.find(|path| path.exists()).filter(|_| !folder.join(TRIALS).is_dir()) {
            miette::bail!(
                help = "choose another folder with --out",
                "{} would be overwritten, and the folder holds no stored run to resume",
                taken.display()
            );
        }
        let lock = fs::create_dir_all(folder.join(TRIALS)).and_then(|()| File::create(&lock_path));
        let lock =
            lock.into_diagnostic().wrap_err_with(|| format!("cannot write in {}", folder.display()))?;
        match lock.try_lock() {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => miette::bail!(
                help = "wait for it, or choose another folder with --out",
                "another gibench is writing in {}",
                folder.display()
            ),
            Err(TryLockError::Error(error)) => miette::bail!("cannot lock {}: {error}", lock_path.display()),
        }
        ["", TRIALS, IMAGES, "charts", layout::pictures::FOLDER]
            .into_iter()
            .for_each(|name| atomic::remove_partial_files(&folder.join(name)));
        Ok(Self { folder: folder.to_owned(), _lock: lock })
    }

    /// Makes `manifest` the folder's run. If that leaves out stored results, their run moves to `earlier/`.
    pub fn begin(&self, manifest: &Manifest, experiment_toml: &str) -> miette::Result<()> {
        let mut earlier_layouts = Default::default();
        if self.folder.join(manifest::FILE_NAME).exists() {
            let earlier = Manifest::read(&self.folder).map_err(|error| {
                error.wrap_err("remove run.json to keep the stored points, or use another --out")
            })?;
            earlier_layouts = earlier.layouts.clone();
            let differences = earlier.differences(manifest);
            if !differences.is_empty() && self.would_drop_results(&earlier, manifest) {
                let folder = self.set_aside(earlier)?;
                say(format!(
                    "Changed: {}. The earlier results are in {}",
                    differences.join(", "),
                    folder.display()
                ));
            }
            // Were this run killed, the tables of another would pass for its own.
            let stale = OUTPUTS.iter().map(|name| self.folder.join(name));
            for path in stale.filter(|path| path.is_file() && !differences.is_empty()) {
                fs::remove_file(&path)
                    .into_diagnostic()
                    .wrap_err_with(|| format!("cannot replace {}", path.display()))?;
            }
        }
        manifest.layouts.write(&earlier_layouts, &self.folder)?;
        manifest.write(&self.folder)?;
        atomic::write(&self.folder.join(EXPERIMENT_FILE), experiment_toml)
    }

    fn would_drop_results(&self, earlier: &Manifest, manifest: &Manifest) -> bool {
        let kept: HashSet<String> = manifest.trial_keys().into_iter().collect();
        earlier.trial_keys().iter().any(|key| !kept.contains(key) && trial_path(&self.folder, key).exists())
    }

    /// Each step can be done twice, so that the next run completes a move that was cut short.
    fn set_aside(&self, earlier: Manifest) -> miette::Result<PathBuf> {
        let folder = self.folder.join(EARLIER).join(earlier.started.replace(':', "-"));
        let moved = Manifest { root: "../../".to_owned(), ..earlier };
        moved.write(&folder)?;
        for name in
            OUTPUTS.iter().filter(|name| self.folder.join(name).exists() && !folder.join(name).exists())
        {
            fs::rename(self.folder.join(name), folder.join(name))
                .into_diagnostic()
                .wrap_err_with(|| format!("cannot move {name} to {}", folder.display()))?;
        }
        // The report's links to images have changed.
        layout::present(&load(&folder)?, &folder, &moved, &moved.place_layouts(&folder)?)?;
        Ok(folder)
    }

    pub fn save(&self, key: &str, trial: &Trial) -> miette::Result<()> {
        let bytes = serde_json::to_vec(&(checksum(key, trial), trial)).into_diagnostic()?;
        atomic::write(&trial_path(&self.folder, key), bytes)
    }

    pub fn image_path(&self, name: &str) -> PathBuf {
        self.folder.join(IMAGES).join(name)
    }
}
