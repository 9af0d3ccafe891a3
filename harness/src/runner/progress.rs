//! A progress bar on a terminal, or a line for each trial in a log.

use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressFinish, ProgressState, ProgressStyle};

use crate::outcome::Status;
use crate::program::say;
use crate::store::Trial;
use crate::worker::protocol::Step;

pub struct Progress {
    bar: ProgressBar,
    first_done: Arc<OnceLock<Instant>>,
}

/// From the mean pace since the first trial, which also paid for the reference. Recent pace, which the bar
/// would use, swings between trials with a build and without.
fn time_left(done: u64, total: Option<u64>, first_done: &OnceLock<Instant>) -> Option<String> {
    let pace = first_done.get()?.elapsed().checked_div(done.checked_sub(1)? as u32)?;
    let left = total?.checked_sub(done).filter(|&left| left > 0)?;
    Some(format!(", {} left", HumanDuration(pace.saturating_mul(left as u32))))
}

impl Progress {
    pub fn new(trials: usize) -> Self {
        let first_done = Arc::new(OnceLock::new());
        let shared = first_done.clone();
        let left = move |state: &ProgressState, text: &mut dyn std::fmt::Write| {
            text.write_str(&time_left(state.pos(), state.len(), &shared).unwrap_or_default()).ok();
        };
        let style = ProgressStyle::with_template("{bar:24} {pos}/{len}{left}  {wide_msg}");
        let style = style.expect("the template is valid").with_key("left", left);
        let bar = ProgressBar::new(trials as u64).with_style(style).with_finish(ProgressFinish::AndClear);
        bar.enable_steady_tick(Duration::from_millis(250));
        Self { bar, first_done }
    }

    pub fn say(&self, text: &str) {
        self.bar.suspend(|| say(text));
    }

    pub fn add(&self, trials: usize) {
        self.bar.inc_length(trials as u64);
    }

    pub fn forgo_one(&self) {
        self.bar.dec_length(1);
    }

    pub fn show_step(&self, step: Step, share: Option<f64>) {
        let percent = share.map(|share| format!(" {:.0}%", 100.0 * share)).unwrap_or_default();
        self.bar.set_message(format!("{}{percent}", step.activity()));
    }

    pub fn count(&self, label: &str, trial: &Trial) {
        let bar = &self.bar;
        self.first_done.get_or_init(Instant::now);
        bar.inc(1);
        let reason = trial.reason.as_deref().unwrap_or_default();
        let outcome = match trial.status {
            Status::Ok if !bar.is_hidden() => return,
            Status::Ok => "ok".to_owned(),
            Status::Skipped => format!("skipped: {reason}"),
            Status::Failed => format!("failed: {reason}"),
        };
        let left = time_left(bar.position(), bar.length(), &self.first_done).unwrap_or_default();
        self.say(&format!(
            "[{}/{}{left}] {label}: {outcome}",
            bar.position(),
            bar.length().unwrap_or_default()
        ));
    }
}
