//! A worker process as the harness sees it: something that answers jobs, or dies, or falls silent.

use std::io::{BufReader, Write};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use miette::{IntoDiagnostic, WrapErr};

use super::progress::Progress;
use crate::experiment::keys::Supervision;
use crate::interrupt;
use crate::program::Program;
use crate::store::Trial;
use crate::worker::protocol::{Event, Job, Picture, Step};

const TICK: Duration = Duration::from_millis(100);

pub struct WorkerProcess {
    child: Child,
    jobs: ChildStdin,
    events: Receiver<Event>,
    step: Step,
}

pub struct Answer {
    pub trial: Trial,
    pub pictures: Vec<Picture>,
    /// The last step that the worker began.
    pub step: Step,
}

enum Heard {
    Event(Event),
    Fault(String),
    Interrupt,
}

impl WorkerProcess {
    /// None if the run is interrupted meanwhile.
    pub fn start(
        program: &Program,
        device: usize,
        limits: &Supervision,
        progress: &Progress,
    ) -> miette::Result<Option<Self>> {
        let mut command = Command::new(&program.path);
        command.args(["worker", &device.to_string()]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.spawn().into_diagnostic().wrap_err("cannot start a worker process")?;
        let (jobs, output) = child.stdin.take().zip(child.stdout.take()).expect("both are piped");
        let (sender, events) = mpsc::sync_channel(1);
        std::thread::spawn(move || {
            let mut output = BufReader::new(output);
            while Event::read(&mut output).is_ok_and(|event| sender.send(event).is_ok()) {}
        });

        let mut worker = Self { child, jobs, events, step: Step::Start };
        let problem = match worker.listen(limits, progress) {
            Heard::Event(Event::Ready { build }) if build == program.build => return Ok(Some(worker)),
            Heard::Event(Event::Done(trial)) => trial.reason.unwrap_or_default(),
            Heard::Event(_) => format!("{} has been replaced since this run began", program.path.display()),
            Heard::Fault(reason) => reason,
            Heard::Interrupt => return Ok(None),
        };
        miette::bail!("cannot start work on device {device}: {problem}")
    }

    /// None if the run is interrupted meanwhile. After a failed trial, drop this worker.
    pub fn run(
        &mut self,
        job: &Job,
        limits: &Supervision,
        progress: &Progress,
    ) -> miette::Result<Option<Answer>> {
        let line = serde_json::to_string(job).into_diagnostic()? + "\n";
        self.step = Step::Start;
        // If the worker is dead, listening finds out how it died.
        self.jobs.write_all(line.as_bytes()).ok();
        let mut pictures = Vec::new();
        let trial = loop {
            match self.listen(limits, progress) {
                Heard::Event(Event::Picture(picture)) => pictures.push(picture),
                Heard::Event(Event::Done(trial)) => break *trial,
                Heard::Event(_) => {}
                Heard::Fault(reason) => break Trial::failed(reason),
                Heard::Interrupt => return Ok(None),
            }
        };
        Ok(Some(Answer { trial, pictures, step: self.step }))
    }

    /// Waits for the next event that is neither progress nor a notice.
    fn listen(&mut self, limits: &Supervision, progress: &Progress) -> Heard {
        let mut silence = Duration::ZERO;
        while !interrupt::requested() {
            let began = Instant::now();
            let heard = self.events.recv_timeout(TICK);
            // Time in which the whole job was suspended is not the worker's fault.
            silence += began.elapsed().min(2 * TICK);
            match heard {
                Ok(Event::Progress(step, share)) => {
                    (self.step, silence) = (step, Duration::ZERO);
                    progress.show_step(step, share);
                }
                Ok(Event::Notice(text)) => progress.say(&text),
                Ok(event) => return Heard::Event(event),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return self.find_cause_of_death(),
            }
            let (key, limit_s) = match self.step {
                Step::Start | Step::Scene | Step::Build | Step::Convert => {
                    ("build_timeout_s", limits.build_timeout_s)
                }
                _ => ("timeout_s", limits.timeout_s),
            };
            if silence.as_secs_f64() > limit_s {
                let activity = self.step.activity();
                return Heard::Fault(format!("hung while {activity}: no progress for {limit_s} s (`{key}`)"));
            }
        }
        Heard::Interrupt
    }

    fn find_cause_of_death(&mut self) -> Heard {
        // Ctrl-C reaches the worker too, and may end it before this process has taken note.
        std::thread::sleep(TICK);
        if interrupt::requested() {
            return Heard::Interrupt;
        }
        self.child.kill().ok();
        let status = self.child.wait().map_or_else(|error| error.to_string(), |status| status.to_string());
        Heard::Fault(format!("the worker died while {} ({status})", self.step.activity()))
    }
}

impl Drop for WorkerProcess {
    fn drop(&mut self) {
        // It holds nothing that needs saving. Waiting makes sure that its GPU memory is free again.
        self.child.kill().ok();
        self.child.wait().ok();
    }
}
