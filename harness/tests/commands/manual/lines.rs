//! The commands on a page, and what it takes to run each.

use super::pages::Page;

/// The part of the tests that runs a command as it is written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Part {
    /// It takes a CPU a few minutes at most.
    Cpu,
    /// Too long for a CPU as written, but CI runs it small.
    Large,
    Gpu,
    Reproduce,
    Slurm,
    Blender,
    Peers,
    Cargo,
    Install,
    /// It is `scripts/test`, or a step of it.
    Tests,
}

/// The first row whose text a command contains gives its part, and what the test adds to it.
const PARTS: &[(&str, Part, &str)] = &[
    ("scripts/test", Part::Tests, ""),
    ("scripts/quickstart", Part::Install, ""),
    ("cargo install", Part::Install, ""),
    ("cargo bench", Part::Cargo, "-- --test"),
    ("cargo test", Part::Cargo, ""),
    ("export VK_", Part::Cargo, ""),
    ("blender/bin/pip", Part::Blender, ""),
    ("blender.py", Part::Blender, "--samples 16"),
    ("blender_check.py", Part::Blender, ""),
    ("cycles/score.toml", Part::Blender, "--set reference.samples=16 --set reference.noise=0.1"),
    ("cusparse.py", Part::Gpu, ""),
    ("pip install", Part::Peers, ""),
    ("jupyter lab", Part::Peers, "--version"),
    ("metrics.py", Part::Peers, "--gibench \"$(command -v gibench)\""),
    ("scripts/peers/", Part::Peers, ""),
    ("gibench submit", Part::Slurm, "--wait"),
    ("--dry-run", Part::Cpu, ""),
    ("--help", Part::Cpu, ""),
    ("--scale paper", Part::Gpu, ""),
    ("gibench reproduce", Part::Reproduce, ""),
    ("gibench spmv --scale small", Part::Cpu, ""),
    ("gibench spmv", Part::Gpu, ""),
    ("shaders=[", Part::Large, ""),
    ("gibench run quick", Part::Cpu, ""),
    ("gibench run first.toml", Part::Cpu, ""),
    ("gibench run my.toml", Part::Cpu, ""),
    ("gibench run sweep.toml", Part::Large, ""),
    ("gibench run", Part::Gpu, ""),
    ("gibench render", Part::Large, ""),
    ("gibench ", Part::Cpu, ""),
];

/// What the reader is to fill in.
const PLACEHOLDERS: &[(&str, &str)] = &[
    ("--arrays DIR [--frame N]", "--arrays arrays --frame 1"),
    ("--data DIR", "--data data"),
    ("[--json]", "--json"),
    ("[MORE.exr]...", ""),
    ("/shared/", "shared/"),
    ("> docs/", "> "),
    ("COMMAND", "run"),
    ("FILE.json", "cusparse.json"),
    ("IMAGE REFERENCE", "other.exr other-direct.exr"),
    ("MATRIX", "stencil:side=4"),
    ("RUN", "results/stored"),
    ("SCENE", "box"),
    ("SHELL", "bash"),
    ("view=...", "view=gi"),
];

pub struct Line {
    pub text: String,
    pub part: Part,
    pub addition: &'static str,
}

/// Every line of the page's shell blocks, and all code in its text that starts as a command does.
pub fn of(page: &Page) -> Vec<Line> {
    let mut written = Vec::new();
    for code in page.code() {
        match code.language.as_deref() {
            Some("sh") => written.extend(code.text.lines().map(without_comment).map(str::to_owned)),
            Some("" | "glsl" | "json" | "latex" | "python" | "rust" | "text" | "toml") => (),
            Some(other) => panic!("{:?}: no test knows a block of `{other}`. Commands take `sh`", page.path),
            None => written.extend(inline(&code.text, page)),
        }
    }
    written.retain(|text| !text.is_empty());
    let line = |text: String| {
        let text = PLACEHOLDERS.iter().fold(text, |text, (name, value)| text.replace(name, value));
        let row = PARTS.iter().find(|(sign, ..)| text.contains(sign));
        let &(_, part, addition) = row.unwrap_or_else(|| panic!("{:?}: no test runs `{text}`", page.path));
        Line { text, part, addition }
    };
    written.into_iter().map(line).collect()
}

fn without_comment(line: &str) -> &str {
    line.split('#').next().unwrap().trim()
}

fn inline(code: &str, page: &Page) -> Option<String> {
    let code = code.strip_prefix("source <(").map_or(code, |inner| inner.trim_end_matches(')'));
    // What follows a pipe is for another shell.
    let code = code.split(" | ").next().unwrap();
    match code.split(' ').collect::<Vec<_>>()[..] {
        ["gibench", "devices" | "list"] => Some(code.to_owned()),
        // A command's bare name only refers to it.
        ["gibench", _] => Some(format!("{code} --help")),
        ["gibench", "render", "--set", ..] => {
            let method = page.path.file_stem().unwrap().to_str().unwrap();
            let method = gibench_kernels::find_method(method).map_or("direct", |method| method.name);
            Some(format!("{code} box --method {method} --out view.png"))
        }
        ["gibench", _, ..] | ["cargo" | "pip", _, _, ..] => Some(code.to_owned()),
        [script, _, ..] if script.starts_with("scripts/") => Some(code.to_owned()),
        _ => None,
    }
}

impl Line {
    /// What follows `gibench`, up to any redirection. None for another program.
    pub fn arguments(&self) -> Option<Vec<String>> {
        let words = shlex::split(self.text.strip_prefix("gibench ")?).unwrap();
        Some(words.into_iter().take_while(|word| word != ">").collect())
    }
}
