//! Running passes, and accounting for their time and memory.

use std::rc::Rc;

use super::pass::{ARGUMENT_BYTES, Work};
use super::pipeline::Pipeline;
use super::queue::MAX_PASSES;
use super::{Gpu, Holdings, Pass, Role};
use crate::Result;

#[derive(Clone, Debug, PartialEq)]
pub struct PassTime {
    pub name: String,
    pub role: Role,
    /// From the end of the pass before, so with the barrier between the two.
    pub ms: f64,
    pub bytes: Option<u64>,
}

/// A value, and what making it cost.
pub struct Measured<T> {
    pub value: T,
    /// One for each pass name, in order of first use.
    pub passes: Vec<PassTime>,
    /// The memory that the value keeps.
    pub buffers: Holdings,
    /// The same with scratch memory, at its most.
    pub peak_bytes: u64,
}

/// Adds a time to the entry of its name.
fn accumulate(times: &mut Vec<PassTime>, time: PassTime) {
    match times.iter_mut().find(|earlier| earlier.name == time.name) {
        Some(earlier) => {
            earlier.ms += time.ms;
            earlier.bytes = earlier.bytes.zip(time.bytes).map(|(a, b)| a + b);
        }
        None => times.push(time),
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    StampEach,
    StampEnds,
    /// A few threads, which return at once.
    Rehearse,
}

impl Gpu {
    /// Runs the passes in order, with a full barrier between them. Returns one time for each name.
    pub fn run(&self, passes: &[Pass]) -> Result<Vec<PassTime>> {
        let mut times = Vec::new();
        for (pass, ms) in passes.iter().zip(self.execute(passes, Mode::StampEach)?) {
            let time = PassTime { name: pass.name.clone(), role: pass.role, ms, bytes: pass.bytes };
            if let (Some(log), false) = (self.0.log.borrow_mut().as_mut(), pass.role == Role::Check) {
                accumulate(log, time.clone());
            }
            accumulate(&mut times, time);
        }
        Ok(times)
    }

    /// Runs a long pass as submissions of at most `slice` threads. The kernel adds `first_thread` to its index.
    pub fn run_in_slices(&self, pass: &Pass, threads: u32, slice: u32) -> Result<()> {
        (0..threads).step_by(slice as usize).try_for_each(|first| {
            self.run(&[pass.clone().value("first_thread", first).threads(slice.min(threads - first))])
                .map(drop)
        })
    }

    /// Runs the passes without timestamps between them, and returns the milliseconds of the whole.
    pub fn time(&self, passes: &[Pass]) -> Result<f64> {
        Ok(self.execute(passes, Mode::StampEnds)?.iter().sum())
    }

    /// Accounts for the passes that `make` runs and the buffers that it allocates.
    pub fn measure<T>(&self, make: impl FnOnce() -> Result<T>) -> Result<Measured<T>> {
        let device = &self.0.device;
        let before = self.holdings();
        let before_bytes = before.bytes();
        device.peak_bytes.set(before_bytes);
        assert!(self.0.log.replace(Some(Vec::new())).is_none(), "measurements do not nest");
        let value = make();
        let passes = self.0.log.take().unwrap_or_default();
        let buffers = self.holdings().minus(&before);
        Ok(Measured { value: value?, passes, buffers, peak_bytes: device.peak_bytes.get() - before_bytes })
    }

    /// All live buffers.
    pub fn holdings(&self) -> Holdings {
        self.0.device.holdings.borrow().clone()
    }

    pub fn held_bytes(&self) -> u64 {
        self.0.device.holdings.borrow().bytes()
    }

    fn execute(&self, passes: &[Pass], mode: Mode) -> Result<Vec<f64>> {
        let mut steps = Vec::new();
        for pass in passes {
            if let Work::Clear(_) = pass.work {
                steps.push((pass, None));
                continue;
            }
            let (pipeline, is_new) = self.0.pipelines.get(pass, &self.0.queue)?;
            self.check_extent(pass, &pipeline)?;
            // Drivers finish compiling or uploading a kernel at its first dispatch, which must not be timed.
            if is_new {
                self.submit(&[(pass, Some(pipeline.clone()))], Mode::Rehearse)?;
            }
            steps.push((pass, Some(pipeline)));
        }
        // A build is timed only once, and the device has idled while the host prepared it.
        if mode == Mode::StampEach && self.0.log.borrow().is_some() {
            self.raise_clock()?;
        }
        let times: Result<Vec<_>> = steps.chunks(MAX_PASSES).map(|steps| self.submit(steps, mode)).collect();
        Ok(times?.concat())
    }

    fn submit(&self, steps: &[(&Pass, Option<Rc<Pipeline>>)], mode: Mode) -> Result<Vec<f64>> {
        let mut arguments = vec![0; steps.len() * ARGUMENT_BYTES];
        for ((pass, _), block) in steps.iter().zip(arguments.chunks_mut(ARGUMENT_BYTES)) {
            let count = match pass.work {
                _ if mode == Mode::Rehearse => 0,
                Work::Threads(count) | Work::Groups { count, .. } => count,
                Work::Clear(_) | Work::Indirect { .. } => u32::MAX,
            };
            block[..pass.arguments.len()].copy_from_slice(&pass.arguments);
            block[..4].copy_from_slice(&count.to_ne_bytes());
        }
        self.0.queue.submit(|recorder| {
            // SAFETY: the buffer has room for `MAX_PASSES` blocks.
            unsafe {
                recorder.device.cmd_update_buffer(recorder.commands, self.0.arguments.handle, 0, &arguments)
            };
            recorder.stamp();
            for (index, (pass, pipeline)) in steps.iter().enumerate() {
                // A timestamp does not hold back later commands, so the barrier follows it.
                recorder.barrier();
                self.record(recorder, pass, pipeline.as_deref(), index, mode == Mode::Rehearse);
                if mode == Mode::StampEach || index + 1 == steps.len() {
                    recorder.stamp();
                }
            }
        })
    }
}
