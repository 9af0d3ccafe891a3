//! This executable: its identity, how it was called, and its log.

use std::fmt::Display;
use std::io::Write;
use std::path::PathBuf;

use miette::IntoDiagnostic;

pub const VERSION: &str = env!("CARGO_PKG_VERSION");
pub const COMMIT: Option<&str> = option_env!("GIBENCH_COMMIT");

#[derive(Clone, Debug)]
pub struct Program {
    pub path: PathBuf,
    /// The hash of the file. Shaders and built-in scenes are in it, so any change to them shows.
    pub build: String,
}

impl Program {
    pub fn this() -> miette::Result<Self> {
        let path = std::env::current_exe().into_diagnostic()?;
        Ok(Self { build: crate::digest::of_file(&path)?, path })
    }
}

/// Words as a POSIX shell must be given them.
pub fn shell_line<'a>(words: impl IntoIterator<Item = &'a str>) -> miette::Result<String> {
    shlex::try_join(words).into_diagnostic()
}

pub fn command_line() -> miette::Result<String> {
    let arguments: Vec<_> =
        std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned()).collect();
    shell_line(["gibench"].into_iter().chain(arguments.iter().map(String::as_str)))
}

/// Prints a line on stderr. Unlike `eprintln!`, it lets a run outlive its log: a closed pipe, or a full disk.
pub fn say(text: impl Display) {
    writeln!(std::io::stderr(), "{text}").ok();
}

pub fn warn(warnings: impl IntoIterator<Item = impl Display>) {
    warnings.into_iter().for_each(|warning| say(format!("Warning: {warning}")));
}
