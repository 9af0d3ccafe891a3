//! Lists the experiment files, so that adding one takes no code.

use std::path::{Path, PathBuf};

fn main() -> std::io::Result<()> {
    println!("cargo::rerun-if-changed=.");
    let files = std::fs::read_dir(std::env::current_dir()?)?.map(|entry| Ok(entry?.path()));
    let mut files = files.collect::<std::io::Result<Vec<PathBuf>>>()?;
    files.retain(|path| {
        path.extension().is_some_and(|extension| extension == "toml") && !path.ends_with("Cargo.toml")
    });
    files.sort();
    let entry =
        |path: &PathBuf| format!("({:?}, include_str!({path:?}))", path.file_stem().unwrap_or_default());
    let list = format!("[{}]", files.iter().map(entry).collect::<Vec<_>>().join(", "));
    std::fs::write(Path::new(&std::env::var_os("OUT_DIR").expect("cargo sets it")).join("built_in.rs"), list)
}
