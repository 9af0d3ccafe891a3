//! Whether a run bears a claim out. It does only if the whole interval lies within the rule's bounds.

use super::cases::{Reading, total};
use super::{Across, Claim, Rule};
use crate::layout::column;
use crate::outcome::{CHOSEN_TRACER, Outcome, Row};
use crate::plan::Point;
use crate::report::columns;
use crate::report::settings::distinct;
use crate::statistics::Estimate;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Holds,
    DoesNotHold,
    Unclear,
    Untestable,
}

pub struct Judged<'a> {
    pub claim: &'a Claim,
    /// The name of the experiment that makes it.
    pub experiment: &'a str,
    pub verdict: Verdict,
    /// Why it is unclear or cannot be tested.
    pub reason: Option<String>,
    pub cases: Vec<JudgedCase<'a>>,
    /// Of all cases, if the rule is about that.
    pub mean: Option<Estimate>,
}

pub struct JudgedCase<'a> {
    pub label: String,
    pub reading: Option<Reading<'a>>,
    /// Why it supports no verdict.
    pub doubt: Option<String>,
}

/// A verdict, and why it is none of the first two.
type Finding = (Verdict, Option<String>);

impl Verdict {
    pub fn name(self) -> &'static str {
        match self {
            Self::Holds => "holds",
            Self::DoesNotHold => "does not hold",
            Self::Unclear => "unclear",
            Self::Untestable => "cannot be tested here",
        }
    }
}

/// `outcome` has the results of [`column::widen`].
pub fn judge<'a>(
    claim: &'a Claim,
    experiment: &'a str,
    points: &[Point],
    outcome: &'a Outcome,
    device_is_cpu: bool,
) -> Judged<'a> {
    let reason = claim.untestable.clone();
    let untested =
        Judged { claim, experiment, verdict: Verdict::Untestable, reason, cases: Vec::new(), mean: None };
    let Some(rule) = &claim.rule else { return untested };
    let cases: Vec<JudgedCase> = match rule.cases(points) {
        Ok(cases) => {
            cases.iter().map(|case| rule.weigh(&case.label, rule.read_case(case, outcome))).collect()
        }
        Err(problem) => return Judged { reason: untested.reason.clone().or(Some(problem)), ..untested },
    };
    let estimates: Option<Vec<_>> = cases.iter().map(|case| Some(case.reading.as_ref()?.estimate)).collect();
    let mean =
        estimates.filter(|_| rule.across == Across::Mean).map(|all| total(all).over(cases.len() as f64));

    let mut rows = cases.iter().flat_map(|case| &case.reading).flat_map(|it| &it.sides).map(|(row, _)| *row);
    let obstacle = if claim.untestable.is_some() {
        claim.untestable.clone()
    } else if device_is_cpu && column::any_timing(rule.measures()) {
        Some("times from a CPU say nothing about a GPU".to_owned())
    } else if cases.iter().all(|case| case.reading.is_none()) {
        cases[0].doubt.clone()
    } else {
        (rule.needs_rt_cores && !rows.all(used_rt_cores)).then(|| "no ray-tracing cores were used".to_owned())
    };
    let (verdict, reason) = match obstacle {
        Some(reason) => (Verdict::Untestable, Some(reason)),
        None => rule.decide(&cases, mean),
    };
    Judged { verdict, reason, cases, mean, ..untested }
}

/// A driver may emulate `hardware` when asked for it by name, but `auto` takes it only on such cores.
fn used_rt_cores(row: &Row) -> bool {
    let is = |value: Option<&gibench_kernels::parameter::Value>, text| {
        value.is_some_and(|it| it.to_string() == text)
    };
    is(row.parameters.get("tracer"), "auto") && is(row.results.get(CHOSEN_TRACER), "hardware")
}

impl Rule {
    fn weigh<'a>(&self, label: &str, reading: Result<Reading<'a>, String>) -> JudgedCase<'a> {
        let uses_errors = self.equal_error || self.measures().any(|name| name == "gi_error");
        let doubt = reading.as_ref().map_or_else(
            |problem| Some(problem.clone()),
            |reading| {
                // An outside reference's noise is not known, and is then not held against it.
                let is_limited = |row: &&Row| uses_errors && columns::noise_limited(row) == Some(true);
                let limited = reading.sides.iter().map(|(row, _)| *row).find(is_limited);
                limited.map(|row| format!("the error of point {} is noise-limited", row.point))
            },
        );
        JudgedCase { label: label.to_owned(), reading: reading.ok(), doubt }
    }

    fn decide(&self, cases: &[JudgedCase], mean: Option<Estimate>) -> Finding {
        if self.across == Across::Mean {
            let doubt = cases.iter().find_map(|case| case.doubt.clone());
            return self.test(mean.filter(|_| doubt.is_none()), doubt);
        }
        let findings: Vec<Finding> = cases.iter().map(|case| self.test_case(case)).collect();
        // One case can settle it: a failing one for `every`, and one that holds for `any`.
        let decisive = if self.across == Across::Every { Verdict::DoesNotHold } else { Verdict::Holds };
        let with = |verdict| findings.iter().filter(move |finding| finding.0 == verdict);
        if with(decisive).next().is_some() {
            return (decisive, None);
        }
        let reasons = distinct(with(Verdict::Unclear).filter_map(|finding| finding.1.as_deref()));
        if reasons.is_empty() {
            return (findings[0].0, None);
        }
        (Verdict::Unclear, Some(reasons.join("; ")))
    }

    pub(super) fn test_case(&self, case: &JudgedCase) -> Finding {
        let estimate = case.reading.as_ref().map(|reading| reading.estimate);
        self.test(estimate.filter(|_| case.doubt.is_none()), case.doubt.clone())
    }

    fn test(&self, estimate: Option<Estimate>, doubt: Option<String>) -> Finding {
        let unclear = |reason: &str| (Verdict::Unclear, Some(reason.to_owned()));
        let Some(estimate) = estimate else { return (Verdict::Unclear, doubt) };
        let Some((low, high)) = estimate.interval else {
            return unclear("there is no interval: raise `repeats`");
        };
        let (least, most) = (self.at_least.unwrap_or(f64::MIN), self.at_most.unwrap_or(f64::MAX));
        if least <= low && high <= most {
            (Verdict::Holds, None)
        } else if high < least || most < low {
            (Verdict::DoesNotHold, None)
        } else {
            unclear("an interval crosses the rule's bound")
        }
    }
}
