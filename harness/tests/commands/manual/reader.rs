//! Someone who follows one page, from an empty folder.

use std::os::unix::fs::symlink;
use std::path::Path;

use super::lines::{Line, Part};
use super::pages::{Page, repository};
use super::stand_ins::{self, provide_run, spmv_run};
use crate::sandbox::{GIBENCH, Sandbox, expect};

/// Settings for each command that has, itself or in its plan, the first text.
const SMALL: &[(&str, &str)] = &[
    ("radiosity", "voxels=8 rays=16"),
    ("voxels=", "voxels=8"),
    ("cascades", "cascades=2 lod_bias=0"),
    ("ddgi", "probe_grid=4"),
    ("shaders=", "repeats=1"),
];
const SMALL_PICTURE: &str = "resolution=16x12 frames=1 response_limit=0";
const SMALL_REFERENCE: &str = "reference.samples=4 reference.noise=1";
const SMALL_PRODUCT: &str = "matrix=stencil:side=4 format=csr precision=f32 vectors=one";
const SHORT_TIMING: &str = "timing.warmup_s=0 timing.budget_s=0 timing.min_samples=6 timing.retries=0";

thread_local! {
    /// In `run/`: what a page compares or reports without having run it.
    static RENDERED: Sandbox = {
        let sandbox = Sandbox::with_sweep("method = 'path'\nframes = 1\nresponse_limit = 0");
        sandbox.run("run sweep.toml --out run", 0);
        sandbox
    };
}

pub struct Reader {
    sandbox: Sandbox,
    /// Lines of the page that set the shell up for those after them.
    exports: String,
}

impl Reader {
    /// Saves each TOML example whose first line is a comment with a file's name.
    pub fn new(page: &Page) -> Self {
        let sandbox = stand_ins::sandbox();
        for example in page.blocks("toml") {
            if let Some(name) = example.lines().next().unwrap().strip_prefix("# ") {
                sandbox.write(name, &example);
            }
        }
        // The last is the Python environment that `scripts/test --full` makes for `pip install`.
        for folder in ["scripts", "notebooks", "target/peers"].map(Path::new) {
            symlink(repository().join(folder), sandbox.path("").join(folder.file_name().unwrap())).unwrap();
        }
        Self { sandbox, exports: String::new() }
    }

    /// Has gibench check the command and its inputs. Returns the plan, or None if it has no dry run.
    pub fn dry_run(&self, arguments: &[String]) -> Option<String> {
        let (command, rest) = arguments.split_first().unwrap();
        ["run", "reproduce", "spmv", "submit"].contains(&command.as_str()).then(|| {
            let rest = rest.iter().filter(|word| *word != "--dry-run");
            self.gibench([command, &"--dry-run".to_owned()].into_iter().chain(rest))
        })
    }

    /// Small values take the place of the command's own.
    pub fn run_small(&self, arguments: &[String], plan: Option<&str>) {
        self.provide_runs(arguments);
        let all = format!("{} {}", arguments.join(" "), plan.unwrap_or_default());
        let of_methods = SMALL.iter().filter(|(sign, _)| all.contains(sign)).map(|(_, settings)| *settings);
        let settings: Vec<&str> = match arguments[0].as_str() {
            "run" => of_methods.chain([SMALL_PICTURE, SMALL_REFERENCE, SHORT_TIMING]).collect(),
            "render" => of_methods.chain([SMALL_PICTURE]).collect(),
            "spmv" => vec![SMALL_PRODUCT, SHORT_TIMING],
            _ => Vec::new(),
        };
        let mut arguments = arguments.to_vec();
        for setting in settings.iter().flat_map(|settings| settings.split(' ')) {
            let key = &setting[..=setting.find('=').unwrap()];
            match arguments.iter_mut().find(|word| word.starts_with(key)) {
                Some(own) => setting.clone_into(own),
                None => arguments.extend(["--set", setting].map(str::to_owned)),
            }
        }
        self.gibench(&arguments);
    }

    /// Through bash, with this build on the path, and the real Sponza where it is at hand.
    pub fn run_as_written(&mut self, line: &Line) {
        eprintln!("$ {} {}", line.text, line.addition);
        let mut text = format!("{}{} {}", self.exports, line.text, line.addition);
        if line.text.starts_with("export ") {
            self.exports = format!("{text}\n");
        }
        self.provide_runs(&line.arguments().unwrap_or_default());
        let mut command = if line.part == Part::Slurm {
            // A private cluster, never one that happens to be configured here. It has no GPU.
            text = text.replace(" -- ", " --gres none -- ");
            let mut command = self.sandbox.program("scripts/with-slurm");
            command.arg("bash");
            command
        } else {
            self.sandbox.program("bash")
        };
        if matches!(line.part, Part::Cargo | Part::Install) {
            command.current_dir(repository()).env("CARGO_INSTALL_ROOT", self.sandbox.path("installed"));
        }
        let first = [Path::new(GIBENCH).parent().unwrap().to_owned(), self.sandbox.path("peers/bin")];
        let path = std::env::var_os("PATH").unwrap();
        command.env(
            "PATH",
            std::env::join_paths(first.into_iter().chain(std::env::split_paths(&path))).unwrap(),
        );
        let models = repository().join("../shared/data/scenes");
        if !models.exists()
            && (text.contains("sponza") || text.contains("--data") || line.part == Part::Reproduce)
        {
            eprintln!("skipped: the real Sponza, which is not in ../shared/data. A floor stands in for it");
        }
        let models = if models.exists() { models } else { self.sandbox.path("data") };
        let text = text.replace("--data data", "--data \"$GIBENCH_DATA\"");
        expect(command.env("GIBENCH_DATA", models).args(["-ec", &text]), 0);
    }

    fn gibench<'a>(&self, arguments: impl IntoIterator<Item = &'a String>) -> String {
        expect(
            self.sandbox.program(GIBENCH).env("GIBENCH_DATA", self.sandbox.path("data")).args(arguments),
            0,
        )
        .stdout
    }

    fn provide_runs(&self, arguments: &[String]) {
        let Some((command, rest)) = arguments.split_first() else { return };
        let (stored, count) = match command.as_str() {
            "compare" | "report" => (RENDERED.with(|sandbox| sandbox.path("run")), rest.len()),
            "import" => (spmv_run(), 1),
            _ => return,
        };
        for folder in rest.iter().take(count).take_while(|word| !word.starts_with("--")) {
            provide_run(&stored, &self.sandbox.path(folder));
        }
    }
}
