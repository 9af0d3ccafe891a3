//! From a rule and a run to one number, with its interval, for each of the rule's cases.

use gibench_kernels::parameter::Value;

use super::{Pick, Rule, Side};
use crate::layout::{column, filter, words};
use crate::outcome::{Outcome, Row, Status};
use crate::plan::Point;
use crate::report::columns;
use crate::statistics::Estimate;

/// Points that differ in these show different pictures, so they are never one case.
const ALWAYS_APART: [&str; 4] = ["scene", "camera", "resolution", "materials"];

/// The points that may stand for each side.
pub struct Case<'a> {
    /// The settings that set it apart from the other cases.
    pub label: String,
    pub of: Vec<&'a Point<'a>>,
    pub over: Vec<&'a Point<'a>>,
}

pub struct Reading<'a> {
    pub estimate: Estimate,
    /// Each side's point and measure.
    pub sides: Vec<(&'a Row, Estimate)>,
}

impl Rule {
    pub(super) fn cases<'a>(&self, points: &'a [Point<'a>]) -> Result<Vec<Case<'a>>, String> {
        let admitted = |side: &Side| {
            let found: Vec<_> = points.iter().filter(|point| side.filter.admits(&point.values)).collect();
            if found.is_empty() { Err(side.filter.complaint()) } else { Ok(found) }
        };
        let (all_of, all_over) = (admitted(&self.of)?, self.over.as_ref().map(admitted).transpose()?);
        if let Some(key) = self.each.iter().find(|key| all_of.iter().all(|it| !it.values.contains_key(*key)))
        {
            return Err(format!("none of these points has the setting `{key}`"));
        }
        let mut keys = self.each.clone();
        keys.extend(ALWAYS_APART.map(str::to_owned).into_iter().filter(|key| !self.each.contains(key)));
        let mut varying = filter::differences(&all_of);
        varying.retain(|key| keys.contains(key));

        let case = |of: Vec<&'a Point<'a>>| {
            let values = &of[0].values;
            // A rival may lack a setting, as another method does, or be told to have another value.
            let is_free = |key: &str| self.over.iter().any(|over| over.filter.refuses(key, values));
            let agrees = |point: &Point, key: &str| {
                point.values.get(key).is_none_or(|own| Some(own) == values.get(key))
            };
            let belongs = |point: &&Point| keys.iter().all(|key| agrees(point, key) || is_free(key));
            let over: Vec<_> = all_over.iter().flatten().copied().filter(belongs).collect();
            if all_over.is_some() && over.is_empty() {
                return Err(format!("`over` has no point with {}", words::describe(values, &keys)));
            }
            if let Some(side) = [&of, &over].into_iter().find(|side| side.len() > 1 && self.pick.is_none()) {
                return Err(filter::crowding(side, "one side of this claim"));
            }
            Ok(Case { label: words::describe(values, &varying), of, over })
        };
        filter::by_keys(&all_of, &keys).into_iter().map(case).collect()
    }

    /// An error says why the case has no number.
    pub(super) fn read_case<'a>(&self, case: &Case, outcome: &'a Outcome) -> Result<Reading<'a>, String> {
        let of = self.picked(&self.of, finished(&case.of, outcome)?)?;
        let Some(side) = &self.over else { return Ok(Reading { estimate: of.1, sides: vec![of] }) };
        let mut rivals = finished(&case.over, outcome)?;
        if self.equal_error {
            let error = |row: &Row| columns::estimate(row, "gi_error").map(|found| found.value);
            rivals.retain(|row| error(row).zip(error(of.0)).is_some_and(|(rival, own)| rival <= own));
            if rivals.is_empty() {
                return Err(format!("no other point is as accurate as point {}", of.0.point));
            }
        }
        let over = self.picked(side, rivals)?;
        let mut estimate = ratio(of.1, over.1);
        if let Some(key) = &self.exponent_of {
            let setting = |row: &Row| row.parameters.get(key).and_then(columns::number).unwrap_or(f64::NAN);
            estimate = mapped(estimate, |ratio| ratio.log(setting(of.0) / setting(over.0)));
        }
        if !estimate.value.is_finite() {
            return Err(format!("points {} and {} give no finite number", of.0.point, over.0.point));
        }
        Ok(Reading { estimate, sides: vec![of, over] })
    }

    /// The interval is that of the least or greatest of all, whichever point that truly is.
    fn picked<'a>(&self, side: &Side, rows: Vec<&'a Row>) -> Result<(&'a Row, Estimate), String> {
        let measured = rows.into_iter().map(|row| Ok((row, sum(row, &side.measure)?)));
        let better = if self.pick == Some(Pick::Greatest) { f64::max } else { f64::min };
        let keep = |a: (&'a Row, Estimate), b: (&'a Row, Estimate)| {
            let value = better(a.1.value, b.1.value);
            let interval = a.1.interval.zip(b.1.interval).map(|(a, b)| (better(a.0, b.0), better(a.1, b.1)));
            (if value == a.1.value { a.0 } else { b.0 }, Estimate { value, interval })
        };
        let measured = measured.collect::<Result<Vec<_>, String>>()?;
        Ok(measured.into_iter().reduce(keep).expect("a side has a point"))
    }
}

/// The rest would be a biased choice, so one unfinished point spoils its side.
fn finished<'a>(points: &[&Point], outcome: &'a Outcome) -> Result<Vec<&'a Row>, String> {
    let row = |point: &&Point| {
        let row = column::row_of(outcome, point.number).filter(|row| row.status == Status::Ok);
        row.ok_or_else(|| format!("point {} did not finish", point.number))
    };
    points.iter().map(row).collect()
}

fn sum(row: &Row, names: &[String]) -> Result<Estimate, String> {
    let read = |name: &String| {
        let found =
            columns::shown(row, name).ok_or_else(|| format!("point {} has no `{name}`", row.point))?;
        // A count is exact.
        let is_count = matches!(row.results[name], Value::Integer(_));
        Ok(Estimate { interval: found.interval.or(is_count.then_some(found.ends())), ..found })
    };
    Ok(total(names.iter().map(read).collect::<Result<Vec<_>, String>>()?))
}

pub fn total(estimates: impl IntoIterator<Item = Estimate>) -> Estimate {
    let add = |a: Estimate, b: Estimate| Estimate {
        value: a.value + b.value,
        interval: a.interval.zip(b.interval).map(|(a, b)| (a.0 + b.0, a.1 + b.1)),
    };
    estimates.into_iter().fold(Estimate { value: 0.0, interval: Some((0.0, 0.0)) }, add)
}

/// The interval holds every ratio that the two intervals allow. There is none if `over` may be zero.
fn ratio(of: Estimate, over: Estimate) -> Estimate {
    let ends = of.interval.zip(over.interval).filter(|(_, over)| over.0 > 0.0);
    let interval =
        ends.map(|(of, over)| ((of.0 / over.1).min(of.0 / over.0), (of.1 / over.0).max(of.1 / over.1)));
    Estimate { value: of.value / over.value, interval }
}

fn mapped(estimate: Estimate, monotonic: impl Fn(f64) -> f64) -> Estimate {
    let ends = estimate.interval.map(|(low, high)| (monotonic(low), monotonic(high)));
    let interval = ends.filter(|(a, b)| a.is_finite() && b.is_finite()).map(|(a, b)| (a.min(b), a.max(b)));
    Estimate { value: monotonic(estimate.value), interval }
}
