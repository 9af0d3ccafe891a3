//! The process that owns a device. It is apart from the harness so that a crash or a hang costs one point.

mod fault;
mod history;
mod products;
pub mod protocol;
mod reference_cache;
mod sampling;
mod target;
mod workbench;

use std::io::BufRead;
use std::process::ExitCode;
use std::sync::mpsc::{self, Receiver};

use fault::Fault;
use protocol::{Event, Job, Step};
use workbench::Workbench;

use crate::program::Program;
use crate::store::Trial;

/// Answers the jobs on stdin until that closes.
pub fn serve(device: &str) -> ExitCode {
    std::panic::set_hook(Box::new(|panic| {
        send(Event::Done(Box::new(Trial::failed(format!("a bug in gibench: {panic}")))));
    }));
    let jobs = receive_jobs();
    let opened =
        Program::this().map_err(Fault::from).and_then(|program| Ok((program, Workbench::open(device)?)));
    let mut workbench = match opened {
        Ok((program, workbench)) => {
            send(Event::Ready { build: program.build });
            workbench
        }
        Err(fault) => {
            send(Event::Done(Box::new(fault.into())));
            return ExitCode::FAILURE;
        }
    };
    for job in jobs {
        send(Event::Done(Box::new(workbench.run(&job))));
    }
    ExitCode::SUCCESS
}

/// Reads on a thread of its own, so that the worker ends with the harness even while a kernel hangs.
fn receive_jobs() -> Receiver<Job> {
    let (sender, jobs) = mpsc::channel();
    std::thread::spawn(move || {
        let lines = std::io::stdin().lock().lines().map_while(Result::ok);
        for job in lines.map_while(|line| serde_json::from_str(&line).ok()) {
            sender.send(job).ok();
        }
        std::process::exit(0);
    });
    jobs
}

fn send(event: Event) {
    if event.write(&mut std::io::stdout().lock()).is_err() {
        // The harness is gone, and nobody is left to tell.
        std::process::exit(1);
    }
}

fn announce(step: Step, share: Option<f64>) {
    send(Event::Progress(step, share));
}

/// A value that is made again only when its key changes.
struct Kept<T>(Option<(u128, T)>);

impl<T> Kept<T> {
    const NOTHING: Self = Self(None);

    fn holds(&self, key: u128) -> bool {
        self.0.as_ref().is_some_and(|(kept, _)| *kept == key)
    }

    fn forget_unless(&mut self, key: u128) {
        self.0.take_if(|(kept, _)| *kept != key);
    }

    /// Frees the old value before it makes the new one, since both may not fit.
    fn get(&mut self, key: u128, make: impl FnOnce() -> Result<T, Fault>) -> Result<&mut T, Fault> {
        self.forget_unless(key);
        if self.0.is_none() {
            self.0 = Some((key, make()?));
        }
        Ok(&mut self.0.as_mut().expect("it has just been filled").1)
    }
}
