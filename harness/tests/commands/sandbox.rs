//! An empty folder with a reference cache of its own, in which to run gibench.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::Command;
use std::time::SystemTime;

use gibench::outcome::{Outcome, Row};
use gibench_kernels::parameter::Value;
use gibench_scenes::Image;
use serde_json::json;

pub const GIBENCH: &str = env!("CARGO_BIN_EXE_gibench");

/// Settings at which a point takes a moment on a CPU.
const TINY: &str = "resolution = '24x18'\nreference = { samples = 8, noise = 1 }\n\
                    timing = { warmup_s = 0, budget_s = 0, min_samples = 6 }\n";

pub struct Sandbox(tempfile::TempDir);

pub struct Said {
    pub stdout: String,
    pub stderr: String,
}

/// Runs a command that must end with `status`.
#[track_caller]
pub fn expect(command: &mut Command, status: i32) -> Said {
    let output = command.output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert_eq!(output.status.code(), Some(status), "{command:?}\n{stdout}\n{stderr}");
    Said { stdout, stderr }
}

#[track_caller]
pub fn assert_says(text: &str, expected: &str) {
    assert!(text.contains(expected), "expected `{expected}` in:\n{text}");
}

#[track_caller]
pub fn number(row: &Row, column: &str) -> f64 {
    match row.results.get(column) {
        Some(Value::Number(number)) => *number,
        Some(Value::Integer(integer)) => *integer as f64,
        other => panic!("{column} is {other:?} in {row:?}"),
    }
}

/// What must not depend on how, where or in how many parts a sweep was run.
pub fn errors(outcome: &Outcome) -> Vec<(usize, [f64; 3])> {
    let errors = |row| ["gi_error", "rmse", "flip"].map(|column| number(row, column));
    outcome.rows.iter().map(|row| (row.point, errors(row))).collect()
}

pub fn grey(width: u32, height: u32, value: f32) -> Image {
    Image { width, height, pixels: vec![[value; 3]; (width * height) as usize] }
}

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With `sweep.toml`: tiny settings, and then `text`.
    pub fn with_sweep(text: &str) -> Self {
        let sandbox = Self::new();
        sandbox.write("sweep.toml", &format!("{TINY}{text}"));
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), text).unwrap();
    }

    /// `STEM.gltf` and `STEM.bin`. The one node has the file's name.
    pub fn write_triangle(&self, stem: &str, corners: [f32; 9], material: serde_json::Value) {
        let name = stem.rsplit('/').next().unwrap();
        let model = json!({
            "asset": {"version": "2.0"},
            "scenes": [{"nodes": [0]}],
            "nodes": [{"mesh": 0, "name": name}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
            "materials": [material],
            "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
            "bufferViews": [{"buffer": 0, "byteLength": 36}],
            "buffers": [{"uri": format!("{name}.bin"), "byteLength": 36}],
        });
        self.write(&format!("{stem}.gltf"), &model.to_string());
        std::fs::write(self.path(&format!("{stem}.bin")), corners.map(f32::to_le_bytes).as_flattened())
            .unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// When each file with this extension in a folder was last written.
    pub fn files(&self, folder: &str, extension: &str) -> BTreeMap<PathBuf, SystemTime> {
        let paths = std::fs::read_dir(self.path(folder)).unwrap().map(|entry| entry.unwrap().path());
        let paths = paths.filter(|path| path.extension().is_some_and(|found| found == extension));
        paths.map(|path| (path.clone(), path.metadata().unwrap().modified().unwrap())).collect()
    }

    pub fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(self.0.path())
            .env("GIBENCH_CACHE", self.path("cache"))
            .env_remove("GIBENCH_DATA");
        command
    }

    /// `line` is split as a shell would split it.
    pub fn command(&self, line: &str) -> Command {
        let mut command = self.program(GIBENCH);
        command.args(shlex::split(line).unwrap());
        command
    }

    #[track_caller]
    pub fn run(&self, line: &str, status: i32) -> Said {
        expect(&mut self.command(line), status)
    }

    /// As [`Self::run`], on a machine with no Vulkan driver.
    #[track_caller]
    pub fn run_without_gpu(&self, line: &str, status: i32) -> Said {
        expect(
            self.command(line)
                .envs(["VK_ICD_FILENAMES", "VK_DRIVER_FILES"].map(|name| (name, self.path("none")))),
            status,
        )
    }

    pub fn outcome(&self, folder: &str) -> Outcome {
        gibench::store::load(&self.path(folder)).unwrap()
    }
}
