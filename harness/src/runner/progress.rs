//! A progress bar on a terminal, or a line for each trial in a log.

use std::time::Duration;

use indicatif::{HumanDuration, ProgressBar, ProgressState, ProgressStyle};

use crate::outcome::Status;
use crate::store::Trial;
use crate::worker::protocol::Step;

pub struct Progress(ProgressBar);

/// From the mean pace so far. Recent pace, which the bar would use, swings between builds and frames.
fn time_left(done: u64, total: Option<u64>, elapsed: Duration) -> String {
    match total.unwrap_or(done).saturating_sub(done) {
        _ if done == 0 => String::new(),
        0 => "done".to_owned(),
        left => format!("{} left", HumanDuration(elapsed.mul_f64(left as f64 / done as f64))),
    }
}

impl Progress {
    pub fn new(trials: usize) -> Self {
        let left = |state: &ProgressState, text: &mut dyn std::fmt::Write| {
            text.write_str(&time_left(state.pos(), state.len(), state.elapsed())).ok();
        };
        let style = ProgressStyle::with_template("{bar:24} {pos}/{len} {elapsed} {left} {wide_msg}");
        let style = style.expect("the template is valid").with_key("left", left);
        let bar = ProgressBar::new(trials as u64).with_style(style);
        bar.enable_steady_tick(Duration::from_millis(250));
        Self(bar)
    }

    pub fn say(&self, text: &str) {
        self.0.suspend(|| eprintln!("{text}"));
    }

    pub fn add(&self, trials: usize) {
        self.0.inc_length(trials as u64);
    }

    pub fn forgo_one(&self) {
        self.0.dec_length(1);
    }

    pub fn show_step(&self, step: Step, share: Option<f64>) {
        let percent = share.map(|share| format!(" {:.0}%", 100.0 * share)).unwrap_or_default();
        self.0.set_message(format!("{}{percent}", step.activity()));
    }

    pub fn count(&self, label: &str, trial: &Trial) {
        let bar = &self.0;
        bar.inc(1);
        let reason = trial.reason.as_deref().unwrap_or_default();
        let outcome = match trial.status {
            Status::Ok if !bar.is_hidden() => return,
            Status::Ok => "ok".to_owned(),
            Status::Skipped => format!("skipped: {reason}"),
            Status::Failed => format!("failed: {reason}"),
        };
        let left = time_left(bar.position(), bar.length(), bar.elapsed());
        self.say(&format!(
            "[{}/{}, {left}] {label}: {outcome}",
            bar.position(),
            bar.length().unwrap_or_default()
        ));
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}
