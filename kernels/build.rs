//! Lists every GLSL file under `src/`, so that the library can embed them.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=src");
    let root = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").expect("set by Cargo")).join("src");
    let mut entries = Vec::new();
    list(&root, "", &mut entries)?;
    entries.sort();
    let output = PathBuf::from(env::var_os("OUT_DIR").expect("set by Cargo")).join("shaders.rs");
    fs::write(output, format!("&[{}]", entries.join(",")))
}

fn list(folder: &Path, prefix: &str, entries: &mut Vec<String>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let (path, name) = (entry.path(), format!("{prefix}{}", entry.file_name().display()));
        if path.is_dir() {
            list(&path, &format!("{name}/"), entries)?;
        } else if name.ends_with(".glsl") {
            entries.push(format!("({name:?}, include_str!({path:?}))"));
        }
    }
    Ok(())
}
