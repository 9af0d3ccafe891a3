//! `[[claim]]`: what someone has published, and the rule by which a run bears it out or does not.

mod cases;
mod table;
#[cfg(test)]
mod tests;
mod verdict;

use gibench_kernels::choices;
use gibench_kernels::parameter::{Kind, Setting, Value};
use gibench_scenes::toml_file::{Error, Node, Place};
pub use table::{summary, tables};
pub use verdict::{Judged, judge};

use crate::layout::filter::{self, Filter};
use crate::layout::{column, each_of, optional_text};
use crate::plan::Point;

const TEXT_KEYS: [&str; 6] = ["says", "published", "hardware", "note", "untestable", "quantity"];
const RULE_KEYS: [&str; 13] = [
    "measure",
    "filter",
    "of",
    "over",
    "over_measure",
    "each",
    "across",
    "pick",
    "equal_error",
    "exponent_of",
    "at_least",
    "at_most",
    "needs_rt_cores",
];
/// These use the whole reference image, whose noise is not known.
const UNGUARDED_ERRORS: [&str; 6] = ["rmse", "rel_mse", "smape", "psnr", "ssim", "flip"];

choices! { enum Across { Every = "every", Any = "any", Mean = "mean" } }
choices! { enum Pick { Least = "least", Greatest = "greatest" } }

#[derive(Debug)]
pub struct Claim {
    says: String,
    published: Option<String>,
    hardware: Option<String>,
    note: Option<String>,
    /// Why no run can test it.
    untestable: Option<String>,
    rule: Option<Rule>,
    place: Place,
}

/// A quantity, and the bounds within which the claim holds.
#[derive(Debug)]
struct Rule {
    quantity: String,
    of: Side,
    /// What `of` is divided by.
    over: Option<Side>,
    /// Each combination of these settings is a case of its own.
    each: Vec<String>,
    across: Across,
    /// Which of several points stands for a side.
    pick: Option<Pick>,
    /// Whether `over` takes only points whose `gi_error` is at most that of `of`.
    equal_error: bool,
    /// The quantity is the power of this setting by which the measure grows.
    exponent_of: Option<String>,
    at_least: Option<f64>,
    at_most: Option<f64>,
    needs_rt_cores: bool,
}

#[derive(Debug)]
struct Side {
    /// Results that are added up.
    measure: Vec<String>,
    filter: Filter,
}

impl Claim {
    pub fn read(node: &Node) -> Result<Self, Error> {
        node.allow_keys(&[&TEXT_KEYS[..], &RULE_KEYS].concat())?;
        let untestable = optional_text(node, "untestable")?;
        let has_rule = untestable.is_none() || RULE_KEYS.iter().any(|key| node.get(key).is_some());
        Ok(Self {
            says: node.require("says")?.text()?.to_owned(),
            published: optional_text(node, "published")?,
            hardware: optional_text(node, "hardware")?,
            note: optional_text(node, "note")?,
            untestable,
            rule: has_rule.then(|| Rule::read(node)).transpose()?,
            place: node.place.clone(),
        })
    }

    /// Whether these points give each of its cases what it needs.
    pub fn check(&self, points: &[Point]) -> Result<(), Error> {
        let Some(rule) = self.rule.as_ref().filter(|_| self.untestable.is_none()) else { return Ok(()) };
        rule.cases(points).map(drop).map_err(|problem| self.place.error(problem))
    }
}

impl Rule {
    fn read(node: &Node) -> Result<Self, Error> {
        let measure = read_measure(node, "measure")?;
        let over_measure =
            node.get("over_measure").map(|_| read_measure(node, "over_measure")).transpose()?;
        let shared = Filter::under(node, "filter")?;
        let side =
            |key, measure| Ok::<_, Error>(Side { measure, filter: shared.and(&Filter::under(node, key)?) });
        let is_ratio = node.get("over").is_some() || over_measure.is_some();
        let number = |key| node.get(key).map(Node::number).transpose();
        let flag = |key| node.get(key).map_or(Ok(false), Node::flag);
        let rule = Self {
            quantity: node.require("quantity")?.text()?.to_owned(),
            over: is_ratio.then(|| side("over", over_measure.unwrap_or(measure.clone()))).transpose()?,
            of: side("of", measure)?,
            each: each_of(node, "each", filter::setting)?,
            across: choice(node, "across")?.unwrap_or(Across::Every),
            pick: choice(node, "pick")?,
            equal_error: flag("equal_error")?,
            exponent_of: node.get("exponent_of").map(filter::setting).transpose()?,
            at_least: number("at_least")?,
            at_most: number("at_most")?,
            needs_rt_cores: flag("needs_rt_cores")?,
        };
        let problem = match (rule.at_least, rule.at_most) {
            (None, None) => "a claim needs `at_least`, `at_most` or both",
            (Some(least), Some(most)) if least > most => "`at_least` is above `at_most`",
            _ if node.get("over").is_none() && (rule.equal_error || rule.exponent_of.is_some()) => {
                "`equal_error` and `exponent_of` need `over`"
            }
            _ => return Ok(rule),
        };
        Err(node.place.error(problem))
    }

    fn measures(&self) -> impl Iterator<Item = &String> {
        self.of.measure.iter().chain(self.over.iter().flat_map(|over| &over.measure))
    }
}

fn read_measure(node: &Node, key: &str) -> Result<Vec<String>, Error> {
    let (given, names) = (node.require(key)?, each_of(node, key, column::read_result)?);
    match names.iter().find(|name| UNGUARDED_ERRORS.contains(&name.as_str())) {
        Some(name) => Err(given
            .place
            .error(format!("`{name}` supports no verdict: the reference's noise in it is not known"))
            .with_help("use gi_error")),
        None if names.is_empty() => Err(given.expected("a result")),
        None => Ok(names),
    }
}

fn choice<T: Setting>(node: &Node, key: &str) -> Result<Option<T>, Error> {
    let Kind::Choice(names) = T::KIND else { unreachable!("only choices are read") };
    let name = node.get(key).map(|node| node.choice(names)).transpose()?;
    Ok(name.and_then(|name| T::from_value(&Value::Text(name.to_owned()))))
}
