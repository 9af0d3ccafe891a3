//! Every command in the manual runs. CI makes them small or dry, and the ignored tests take them as written.

use std::collections::BTreeSet;
use std::process::Command;

use super::lines::{self, Line, Part};
use super::pages::{self, repository};
use super::reader::Reader;
use crate::sandbox::{Sandbox, expect};

/// Follows each page in order. A run that an earlier page has shown is not repeated.
fn follow(is_wanted: impl Fn(&Line) -> bool, act: impl Fn(&mut Reader, &Line)) {
    let (mut seen, mut count) = (BTreeSet::new(), 0);
    for page in pages::all() {
        let mut lines = lines::of(&page);
        lines.retain(|line| {
            let is_costly =
                ["gibench run", "gibench render"].iter().any(|start| line.text.starts_with(start));
            is_wanted(line) && (seen.insert(line.text.clone()) || !is_costly)
        });
        if !lines.is_empty() {
            let mut reader = Reader::new(&page);
            lines.iter().for_each(|line| act(&mut reader, line));
            count += lines.len();
        }
    }
    assert!(count > 0);
    eprintln!("{count} commands");
}

fn as_written(part: Part) {
    follow(|line| line.part == part, Reader::run_as_written);
}

#[test]
fn every_gibench_command_runs_small_or_dry() {
    follow(
        |line| line.arguments().is_some(),
        |reader, line| {
            eprintln!("$ {}", line.text);
            let arguments = line.arguments().unwrap();
            let plan = reader.dry_run(&arguments);
            if matches!(line.part, Part::Cpu | Part::Large) {
                reader.run_small(&arguments, plan.as_deref());
            }
        },
    );
}

/// With the commands that write what those need, or read what they have written.
fn is_for_gpu(line: &Line) -> bool {
    let companions = ["gibench shaders", "gibench compare", "gibench import"];
    matches!(line.part, Part::Gpu | Part::Large) || companions.iter().any(|it| line.text.starts_with(it))
}

#[test]
fn the_commands_for_a_gpu_need_no_others() {
    follow(is_for_gpu, |reader, line| match line.arguments() {
        Some(arguments) if arguments[0] == "shaders" => reader.run_small(&arguments, None),
        Some(arguments) => drop(reader.dry_run(&arguments)),
        None => (),
    });
}

fn is_cargo_target(name: &str) -> bool {
    let files = [format!("benches/{name}.rs"), format!("tests/{name}.rs"), format!("tests/{name}/main.rs")];
    let has = |package| files.iter().any(|file| repository().join(package).join(file).exists());
    ["harness", "kernels", "scenes"].into_iter().any(has)
}

#[test]
fn every_command_parses_and_names_what_exists() {
    let runner = std::fs::read_to_string(repository().join("scripts/test")).unwrap();
    let full_parts =
        runner.lines().find_map(|line| line.strip_prefix("full_parts=(")?.strip_suffix(')')).unwrap();
    let full_parts = Vec::from_iter(full_parts.split(' '));
    for page in pages::all() {
        for word in page.code().iter().flat_map(|code| code.text.split_whitespace()) {
            let is_path =
                ["scripts/", "notebooks/", "kernels/", "harness/"].iter().any(|top| word.starts_with(top));
            assert!(!is_path || repository().join(word).exists(), "{:?}: {word}", page.path);
        }
        for Line { text, part, .. } in lines::of(&page) {
            expect(Command::new("bash").args(["-nc", &text]), 0);
            let words = Vec::from_iter(text.split(' '));
            for pair in words.windows(2).filter(|pair| ["--bench", "--test"].contains(&pair[0])) {
                assert!(is_cargo_target(pair[1]), "{:?}: {text}", page.path);
            }
            if part == Part::Tests {
                let mut named = words.iter().skip_while(|word| **word != "--full").skip(1);
                assert!(words[0] == "scripts/test" && named.all(|name| full_parts.contains(name)), "{text}");
            }
        }
    }
}

#[test]
fn the_table_of_commands_is_whole() {
    let keys = pages::Page::read("docs/running.md").sections().remove(0).keys;
    let help = Sandbox::new().run_without_gpu("--help", 0).stdout;
    let listing = help.split_once("Commands:\n").unwrap().1.lines().take_while(|line| !line.is_empty());
    for name in listing.map(|line| line.split_whitespace().next().unwrap()).filter(|name| *name != "help") {
        assert!(keys.iter().any(|key| key.split(' ').next() == Some(name)), "docs/running.md lacks `{name}`");
    }
}

/// zsh takes bare brackets for a pattern, and refuses the command.
#[test]
fn lists_in_commands_are_quoted() {
    for Line { text, .. } in pages::all().iter().flat_map(lines::of) {
        assert!(text.split('\'').step_by(2).all(|unquoted| !unquoted.contains('[')), "{text}");
    }
}

#[test]
#[ignore = "scripts/test --full cpu"]
fn as_written_cpu() {
    as_written(Part::Cpu);
}

#[test]
#[ignore = "scripts/test --full gpu"]
fn as_written_gpu() {
    let devices = Sandbox::new().run("devices", 0).stdout;
    if devices.contains("default; CPU") {
        return eprintln!("skipped: the manual's commands that need a GPU, since there is none");
    }
    let has_cupy = Command::new("python3").args(["-c", "import cupy"]).status().is_ok_and(|it| it.success());
    if !has_cupy {
        eprintln!("skipped: the commands for cuSPARSE, which need CuPy");
    }
    follow(|line| is_for_gpu(line) && (has_cupy || !line.text.contains("cusparse")), Reader::run_as_written);
}

#[test]
#[ignore = "scripts/test --full reproduce"]
fn as_written_reproduce() {
    as_written(Part::Reproduce);
}

#[test]
#[ignore = "scripts/test --full slurm"]
fn as_written_slurm() {
    as_written(Part::Slurm);
}

#[test]
#[ignore = "scripts/test --full blender"]
fn as_written_blender() {
    as_written(Part::Blender);
}

#[test]
#[ignore = "scripts/test --full peers"]
fn as_written_peers() {
    as_written(Part::Peers);
}

#[test]
#[ignore = "scripts/test --full cargo"]
fn as_written_cargo() {
    as_written(Part::Cargo);
}

#[test]
#[ignore = "scripts/test --full install"]
fn as_written_install() {
    as_written(Part::Install);
}
