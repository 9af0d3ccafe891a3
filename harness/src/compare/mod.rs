//! `gibench compare`: later runs against the first, point by point.

mod changes;
mod folder;
mod listing;
mod pairing;
pub(crate) mod spmv;
#[cfg(test)]
mod tests;
pub(crate) mod variants;
mod verdict;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use miette::{Result, bail};

pub(crate) use self::folder::tables_of;
use self::pairing::{Rules, Run};
use self::verdict::MinimumEffect;
use crate::report::text;
use crate::store::{self, Manifest};
use crate::subject::Subject;

#[derive(clap::Args)]
pub struct Arguments {
    /// Run folders. The first is the baseline
    #[arg(value_name = "RUN", num_args = 2.., required = true)]
    runs: Vec<PathBuf>,
    /// Also write tables, charts and compare.html here
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Exit with 1 if a point got slower, less accurate or larger, or no longer runs
    #[arg(long)]
    fail_on_regression: bool,
    /// Match points without this parameter
    #[arg(long, value_name = "KEY")]
    ignore: Vec<String>,
    /// The smallest change in time or memory that counts
    #[arg(long, value_name = "PERCENT", value_parser = not_negative)]
    #[arg(default_value_t = 100.0 * MinimumEffect::DEFAULT.share)]
    min_effect: f64,
    /// The smallest change in time that counts, however short the time
    #[arg(long, value_name = "MICROSECONDS", value_parser = not_negative)]
    #[arg(default_value_t = 1000.0 * MinimumEffect::DEFAULT.time_ms)]
    min_effect_us: f64,
    /// The smallest change in error that counts
    #[arg(long, value_name = "PERCENT", value_parser = not_negative)]
    #[arg(default_value_t = 100.0 * MinimumEffect::DEFAULT.error_share)]
    min_error_effect: f64,
}

fn not_negative(text: &str) -> Result<f64, &'static str> {
    let number = text.parse().ok().filter(|number: &f64| number.is_finite() && *number >= 0.0);
    number.ok_or("expected a number that is 0 or more")
}

impl Arguments {
    fn minimum(&self) -> MinimumEffect {
        MinimumEffect {
            share: self.min_effect / 100.0,
            time_ms: self.min_effect_us / 1000.0,
            error_share: self.min_error_effect / 100.0,
        }
    }
}

pub fn run(arguments: Arguments) -> Result<ExitCode> {
    let runs: Vec<Run> = arguments.runs.iter().map(|folder| load(folder)).collect::<Result<_>>()?;
    let (text, status) = conclude(&runs, &arguments)?;
    crate::commands::print(&text).map(|_| status)
}

fn load(folder: &Path) -> Result<Run> {
    let Manifest { inputs, device_is_cpu: is_cpu, .. } = Manifest::read(folder)?;
    Ok(Run { label: folder.display().to_string(), outcome: store::load(folder)?, is_cpu, inputs })
}

/// Writes the folder, if there is one, and returns what to print and the exit status.
fn conclude(runs: &[Run], arguments: &Arguments) -> Result<(String, ExitCode)> {
    let known = || runs.iter().flat_map(|run| &run.outcome.parameters);
    if let Some(unknown) = arguments.ignore.iter().find(|key| !known().any(|name| name == *key)) {
        let names = runs[0].outcome.parameters.join(", ");
        bail!(help = format!("the baseline has {names}"), "--ignore {unknown}: no run has this parameter");
    }
    arguments.out.as_deref().map(folder::check).transpose()?;
    let optional =
        Subject::all().flat_map(Subject::parameters).filter(|parameter| parameter.default.is_none());
    let rules = Rules {
        ignored: arguments.ignore.iter().cloned().collect(),
        optional: optional.map(|parameter| parameter.name.to_owned()).collect(),
    };
    let comparisons = changes::compare(runs, &rules, arguments.minimum());
    // Passing in silence would tell CI that all is well.
    if let Some(empty) = comparisons.iter().find(|each| each.changes.is_empty() && each.lost() == 0) {
        let [baseline, run] = empty.runs.map(|run| &run.label);
        bail!(help = listing::terminal(empty), "{run} and {baseline} have no finished point in common");
    }

    let mut parts: Vec<String> = comparisons.iter().map(listing::terminal).collect();
    let regressions = comparisons.iter().map(changes::Comparison::regressions).sum();
    let mut closing =
        vec![listing::rule(arguments.minimum()), format!("{}.", text::counted(regressions, "regression"))];
    if let Some(out) = &arguments.out {
        folder::write(&comparisons, arguments.minimum(), out)?;
        closing.push(format!("Results: {}", out.join(folder::PAGE).display()));
    }
    parts.extend(text::lines(&closing));
    let has_failed = arguments.fail_on_regression && regressions > 0;
    Ok((parts.join("\n"), if has_failed { ExitCode::FAILURE } else { ExitCode::SUCCESS }))
}
