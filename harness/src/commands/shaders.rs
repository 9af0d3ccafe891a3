//! `gibench shaders`.

use std::path::PathBuf;
use std::process::ExitCode;

use gibench_kernels::{METHODS, Method, find_method};
use gibench_scenes::toml_file::suggestion;

use super::{after_checks, print};
use crate::atomic;

#[derive(clap::Args)]
pub struct Arguments {
    /// A rendering method, such as radiosity
    method: String,
    /// Edit the files there, then run an experiment with --set 'shaders=[builtin,DIR]'
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

pub fn rendering_method(name: &str) -> miette::Result<&'static Method> {
    find_method(&name.to_lowercase()).ok_or_else(|| {
        let names: Vec<_> = METHODS.iter().map(|method| method.name).collect();
        miette::miette!(help = suggestion(name, &names), "`{name}` is no rendering method")
    })
}

pub fn run(Arguments { method, out }: Arguments) -> miette::Result<ExitCode> {
    let shaders = rendering_method(&method)?.shaders();
    let files: Vec<(PathBuf, &String)> = shaders.iter().map(|(path, text)| (out.join(path), text)).collect();
    let is_edited =
        |(path, text): &&(PathBuf, &String)| std::fs::read(path).is_ok_and(|held| held != text.as_bytes());
    if let Some((path, _)) = files.iter().find(is_edited) {
        miette::bail!(
            help = "choose another folder with --out",
            "{} has changes that would be lost",
            path.display()
        );
    }
    after_checks(files.iter().try_for_each(|(path, text)| atomic::write(path, text)).and_then(|()| {
        print(&files.iter().map(|(path, _)| format!("{}\n", path.display())).collect::<String>())
    }))
}
