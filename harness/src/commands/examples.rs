//! The examples that end each command's `--help`.

use clap::Command;

const FIRST_STEPS: [&str; 2] = ["run quick", "list"];

/// Each is shown by the command that it starts with. Lists are quoted, since zsh takes brackets for a pattern.
const EXAMPLES: &[&str] = &[
    "run quick",
    "run my.toml --set 'voxels=[64,128]' --dry-run",
    "run my.toml --shard 0/2 --out first-half",
    "render atrium --method cascades --out atrium.png",
    "render box --method radiosity --set voxels=64 --set view=gi --out gi.exr",
    "reproduce --scale small",
    "reproduce radiosity-lambda split",
    "reproduce split-stages --set scene=san-miguel.toml",
    "spmv",
    "spmv --scale small --set 'format=[auto,csr]'",
    "spmv my.mtx uniform:rows=2M,per_row=32",
    "spmv sponza --set voxels=256 --set rays=384 --set vectors=rgb",
    "rays atrium",
    "rays sponza --data data --resolution 1280x720",
    "export stencil:side=100,points=27 --out stencil.npz",
    "export box --set voxels=64 --set rays=128 --out box.mtx",
    "import results/spmv cusparse.json",
    "compare results/before results/after",
    "compare results/before results/after --fail-on-regression --out results/change",
    "merge first-half second-half --out results/my",
    "submit my.toml --shards 8 -- --partition=gpu --time=2:00:00",
    "report results/quick",
    "diff mine.exr reference.exr --json",
    "info atrium",
    "info my.glb --json",
    "info my.mtx",
    "shaders radiosity --out mine",
    "devices",
    "list",
    "list --columns",
    "completions bash > ~/.local/share/bash-completion/completions/gibench",
    "completions fish > ~/.config/fish/completions/gibench.fish",
];

pub fn add_to(command: Command) -> Command {
    command.after_help(listed("Start with:", FIRST_STEPS)).mut_subcommands(|command| {
        let own = EXAMPLES.iter().copied().filter(|line| line.split(' ').next() == Some(command.get_name()));
        let examples = listed("Examples:", own);
        command.after_help(examples)
    })
}

fn listed<'a>(heading: &str, lines: impl IntoIterator<Item = &'a str>) -> String {
    lines.into_iter().fold(heading.to_owned(), |text, line| format!("{text}\n  gibench {line}"))
}

#[cfg(test)]
mod tests {
    use clap::{CommandFactory, Parser};

    use super::*;
    use crate::commands::CommandLine;

    #[test]
    fn every_command_shows_examples_that_parse() {
        let mut root = add_to(CommandLine::command());
        for command in root.get_subcommands_mut().filter(|command| !command.is_hide_set()) {
            let (name, help) = (command.get_name().to_owned(), command.render_help().to_string());
            assert!(help.contains(&format!("Examples:\n  gibench {name}")), "{help}");
        }
        for line in EXAMPLES.iter().chain(&FIRST_STEPS) {
            let words = shlex::split(&format!("gibench {line}")).unwrap().into_iter();
            if let Err(error) = CommandLine::try_parse_from(words.take_while(|word| word != ">")) {
                panic!("{line}: {error}");
            }
        }
    }
}
