//! Hashes that stand for values and files.

use std::path::Path;

use miette::{IntoDiagnostic, WrapErr};
use serde::Serialize;

/// 128 bits of the BLAKE3 hash of a value's JSON. It is the same on every machine.
pub fn of(value: &impl Serialize) -> u128 {
    let hash = blake3::hash(&serde_json::to_vec(value).expect("maps have text keys"));
    u128::from_be_bytes(*hash.as_bytes().first_chunk().expect("a hash has 32 bytes"))
}

pub fn in_hex(value: &impl Serialize) -> String {
    format!("{:032x}", of(value))
}

/// The BLAKE3 hash of a file, in hexadecimal.
pub fn of_file(path: &Path) -> miette::Result<String> {
    let hash =
        std::fs::File::open(path).and_then(|file| Ok(blake3::Hasher::new().update_reader(file)?.finalize()));
    Ok(hash.into_diagnostic().wrap_err_with(|| format!("cannot read {}", path.display()))?.to_string())
}
