//! Stamps release builds with their commit. Other builds go without, so that a commit recompiles nothing.

use std::process::Command;

fn git(arguments: &[&str]) -> Option<String> {
    let output =
        Command::new("git").args(arguments).output().ok().filter(|output| output.status.success())?;
    Some(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

fn stamp() -> Option<()> {
    // An unpacked crate may lie inside some other repository.
    git(&["ls-files", "--error-unmatch", "build.rs"])?;
    let sources = [".", "../kernels", "../scenes", "../experiments", "../Cargo.toml", "../Cargo.lock"];
    let changes = git(&[&["status", "--porcelain", "--"], &sources[..]].concat())?;
    let suffix = if changes.is_empty() { "" } else { "-dirty" };
    println!("cargo::rustc-env=GIBENCH_COMMIT={}{suffix}", git(&["rev-parse", "HEAD"])?);
    // The log of HEAD grows with every commit and checkout.
    for path in sources.into_iter().chain([git(&["rev-parse", "--git-path", "logs/HEAD"])?.as_str()]) {
        println!("cargo::rerun-if-changed={path}");
    }
    Some(())
}

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var("PROFILE").is_ok_and(|profile| profile == "release") {
        stamp();
    }
}
