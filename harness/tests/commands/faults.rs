//! Real faults in a running sweep: signals to the worker and to the harness, and a disk that fills.

use std::fs;
use std::io::{BufRead, BufReader, Lines};
use std::process::{Child, ChildStderr, Command, Stdio};
use std::time::Duration;

use gibench::outcome::Status;

use crate::sandbox::{GIBENCH, Sandbox, assert_says, expect};

/// A sweep that does not end by itself, at `seed`.
fn endless(seed: u32) -> String {
    format!("[[sweep]]\nmethod = 'path'\nseed = {seed}\nframes = 1000000\nsamples = 4\n")
}

fn brief(seed: u32) -> String {
    format!("[[sweep]]\nmethod = 'path'\nseed = {seed}\nframes = 1\n")
}

struct Running {
    harness: Child,
    log: Lines<BufReader<ChildStderr>>,
}

/// The state letter and the parent of a process that exists.
fn status_of(process: u32) -> Option<(String, u32)> {
    let stat = fs::read_to_string(format!("/proc/{process}/stat")).ok()?;
    let mut fields = stat.rsplit_once(") ")?.1.split(' ');
    Some((fields.next()?.to_owned(), fields.next()?.parse().ok()?))
}

fn signal(name: &str, process: u32) {
    expect(Command::new("sh").args(["-c", &format!("kill -s {name} {process}")]), 0);
}

impl Running {
    fn start(sandbox: &Sandbox, line: &str) -> Self {
        let mut harness = sandbox.command(line).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        Self { log: BufReader::new(harness.stderr.take().unwrap()).lines(), harness }
    }

    /// Waits until a point is done, and returns the worker that goes on to the next.
    fn worker_after(&mut self, point: u32) -> u32 {
        assert!(self.log.any(|line| line.unwrap().contains(&format!("] point {point} "))));
        let processes =
            fs::read_dir("/proc").unwrap().filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok());
        processes
            .into_iter()
            .find(|&id| status_of(id).is_some_and(|(_, parent)| parent == self.harness.id()))
            .unwrap()
    }

    fn finish(&mut self) -> Option<i32> {
        self.log.by_ref().for_each(drop);
        self.harness.wait().unwrap().code()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.harness.kill().ok();
        self.harness.wait().ok();
    }
}

fn statuses(sandbox: &Sandbox) -> Vec<Status> {
    sandbox.outcome("out").rows.iter().map(|row| row.status).collect()
}

#[test]
fn a_crash_and_a_hang_each_cost_one_point() {
    let impatient = "timeout_s = 3\nbuild_timeout_s = 3\n".to_owned();
    let sandbox =
        Sandbox::with_sweep(&[brief(0), endless(1), brief(2), endless(3), impatient, brief(4)].concat());
    let mut run = Running::start(&sandbox, "run sweep.toml --out out");
    signal("KILL", run.worker_after(0));
    signal("STOP", run.worker_after(2));
    assert_eq!(run.finish(), Some(1));

    assert_eq!(statuses(&sandbox), [Status::Ok, Status::Failed, Status::Ok, Status::Failed, Status::Ok]);
    let rows = sandbox.outcome("out").rows;
    assert_says(rows[1].reason.as_ref().unwrap(), "SIGKILL");
    assert_says(rows[3].reason.as_ref().unwrap(), "no progress for 3 s");
}

#[test]
fn ctrl_c_leaves_a_partial_report_and_a_second_run_is_kept_out_meanwhile() {
    let sandbox = Sandbox::with_sweep(&(brief(0) + &endless(1)));
    let mut run = Running::start(&sandbox, "run sweep.toml --out out");
    let worker = run.worker_after(0);
    assert_says(&sandbox.run("run sweep.toml --out out", 2).stderr, "another gibench is writing");
    // A terminal signals both.
    expect(Command::new("sh").args(["-c", &format!("kill -s INT {worker} {}", run.harness.id())]), 0);
    assert_eq!(run.finish(), Some(130));
    assert_eq!(statuses(&sandbox), [Status::Ok]);
    assert_says(&sandbox.read("out/report.html"), "This run is partial");
}

#[test]
fn a_killed_harness_takes_its_worker_along_and_frees_the_folder() {
    let sandbox = Sandbox::with_sweep(&(brief(0) + &endless(1)));
    let mut run = Running::start(&sandbox, "run sweep.toml --out out");
    let worker = run.worker_after(0);
    signal("KILL", run.harness.id());
    assert_eq!(run.finish(), None);
    let has_ended = || {
        std::thread::sleep(Duration::from_millis(100));
        status_of(worker).is_none_or(|(state, _)| state == "Z")
    };
    assert!((0..600).any(|_| has_ended()));
    sandbox.run("run sweep.toml --out out --set frames=1", 0);
    assert_eq!(statuses(&sandbox), [Status::Ok; 2]);
}

#[test]
fn a_failed_write_is_a_clear_error_and_loses_nothing() {
    let sandbox = Sandbox::with_sweep(&format!(
        "{}{}timing.min_samples = 800",
        brief(0),
        brief(1).replace("path", "direct")
    ));
    // The second point's samples exceed this limit on a file's size, which fails a write as a full disk does.
    let script = "trap '' XFSZ; ulimit -f 16; exec \"$0\" run sweep.toml --out out";
    let said =
        expect(sandbox.program("sh").args(["-c", script, GIBENCH]).env_remove("GIBENCH_SHADER_LOG"), 1)
            .stderr;
    assert_says(&said, "cannot write out/store/");
    assert_says(&said, "finished points are kept");
    assert_says(&sandbox.run("run sweep.toml --out out", 0).stderr, "1 to run, 1 already stored");
}
