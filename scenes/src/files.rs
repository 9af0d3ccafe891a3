//! Paths and the bytes behind them.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

/// In lower case, and empty if there is none.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Refuses a pipe or a device, since reading one might never end.
pub fn open_regular(path: &Path) -> io::Result<File> {
    if !path.metadata()?.is_file() {
        return Err(io::Error::other("not a regular file"));
    }
    File::open(path)
}

/// Reads files, from any thread, and keeps a hash of each for the run's record.
#[derive(Default)]
pub struct Inputs(Mutex<BTreeMap<String, String>>);

impl Inputs {
    pub fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        open_regular(path)?.read_to_end(&mut bytes)?;
        let hash = blake3::hash(&bytes).to_string();
        self.0.lock().unwrap_or_else(PoisonError::into_inner).insert(path.display().to_string(), hash);
        Ok(bytes)
    }

    /// Each file and its hash, sorted by path.
    pub fn into_hashes(self) -> Vec<(String, String)> {
        self.0.into_inner().unwrap_or_else(PoisonError::into_inner).into_iter().collect()
    }
}
