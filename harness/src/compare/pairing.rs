//! Which point of one run is which point of another.

use std::collections::{BTreeMap, BTreeSet};

use gibench_kernels::RayTracer;
use gibench_kernels::parameter::Value;

use crate::outcome::{CHOSEN_TRACER, Outcome, Row, Status};
use crate::report::settings::{by_method, grouped};

/// Inputs that are the thing under test: an edit to one is a change to find, not a different problem.
const UNDER_TEST: [&str; 3] = ["shaders", "file", "direct_file"];

pub struct Run {
    /// The folder, as the user named it.
    pub label: String,
    pub outcome: Outcome,
    pub is_cpu: bool,
    /// The content hash behind each parameter that names an input, by the parameter and its value.
    pub inputs: BTreeMap<String, BTreeMap<String, String>>,
}

#[derive(Default)]
pub struct Rules {
    /// Parameters that the user leaves out of the matching.
    pub ignored: BTreeSet<String>,
    /// Parameters that may be unset. A run that lacks any other comes from a version without it.
    pub optional: BTreeSet<String>,
}

/// A point of the baseline, of the other run or of both, that cannot be compared.
pub struct Unpaired<'a> {
    pub rows: [Option<&'a Row>; 2],
    pub reason: String,
}

#[derive(Default)]
pub struct Pairing<'a> {
    pub pairs: Vec<[&'a Row; 2]>,
    pub unpaired: Vec<Unpaired<'a>>,
    pub notes: BTreeSet<String>,
}

/// What stands for an input when points are matched.
#[derive(Clone, Copy, PartialEq)]
enum Likeness {
    NameAndContent,
    /// Paths differ between machines.
    Content,
    Name,
}

#[derive(Clone, Copy)]
struct Entry<'a> {
    side: usize,
    run: &'a Run,
    row: &'a Row,
}

impl<'a> Entry<'a> {
    fn hash(self, key: &str) -> Option<&'a String> {
        self.run.inputs.get(key)?.get(&self.row.parameters.get(key)?.to_string())
    }
}

struct Matcher<'a> {
    ignored: &'a BTreeSet<String>,
    /// Each method's parameters that only one of the runs knows.
    one_sided: BTreeSet<(String, String)>,
}

impl Matcher<'_> {
    fn identity<'a>(
        &self,
        entry: Entry<'a>,
        likeness: Likeness,
    ) -> Vec<(&'a str, Option<String>, Option<&'a String>)> {
        let method = method(entry.row);
        let counts = |key: &str| {
            !self.ignored.contains(key)
                && !self.one_sided.iter().any(|lone| lone.0 == method && lone.1 == key)
        };
        let parameters = entry.row.parameters.iter().filter(|(key, _)| counts(key));
        let part = |(key, value): (&'a String, &Value)| {
            let hash = entry.hash(key).filter(|_| likeness != Likeness::Name);
            let name = (hash.is_none() || likeness != Likeness::Content).then(|| value.to_string());
            (key.as_str(), name, hash)
        };
        parameters.map(part).collect()
    }
}

fn method(row: &Row) -> String {
    row.parameters.get("method").map(ToString::to_string).unwrap_or_default()
}

pub fn pair<'a>(runs: [&'a Run; 2], rules: &Rules) -> Pairing<'a> {
    let mut pairing = Pairing::default();
    let matcher = Matcher { ignored: &rules.ignored, one_sided: one_sided(runs, rules) };
    for (method, key) in &matcher.one_sided {
        pairing.notes.insert(format!("Only one run's {method} has {key}, so points are matched without it."));
    }
    let entries =
        |side: usize| runs[side].outcome.rows.iter().map(move |row| Entry { side, run: runs[side], row });
    let mut left: Vec<Entry> = entries(0).chain(entries(1)).collect();
    for likeness in [Likeness::NameAndContent, Likeness::Content, Likeness::Name] {
        for group in grouped(std::mem::take(&mut left), |&entry| matcher.identity(entry, likeness)) {
            match group[..] {
                [a, b] if a.side != b.side => pairing.add(if a.side == 0 { [a, b] } else { [b, a] }, rules),
                _ if likeness != Likeness::Name => left.extend(group),
                _ => pairing.give_up(&group),
            }
        }
    }
    pairing.pairs.sort_by_key(|[before, _]| before.point);
    pairing.unpaired.sort_by_key(|unpaired| unpaired.rows.map(|row| row.map_or(usize::MAX, |row| row.point)));
    if !pairing.unpaired.is_empty() {
        pairing.notes.extend(disjoint_parameters(runs, &matcher));
    }
    pairing
}

impl<'a> Pairing<'a> {
    fn add(&mut self, [before, after]: [Entry<'a>; 2], rules: &Rules) {
        let keys = before.row.parameters.keys().filter(|key| !rules.ignored.contains(*key));
        let is_edited = |key: &&String| before.hash(key).zip(after.hash(key)).is_some_and(|(a, b)| a != b);
        let (tested, given): (Vec<&String>, Vec<&String>) =
            keys.filter(is_edited).partition(|key| UNDER_TEST.contains(&key.as_str()));
        let edit = |key: &String| format!("content of {key} {} differs", before.row.parameters[key]);
        // Two drivers can build different matrices from one scene.
        let [ours, theirs] = [before, after].map(|entry| entry.row.results.get("matrix_hash"));
        if ours.zip(theirs).is_some_and(|(ours, theirs)| ours != theirs) {
            let reason = "the matrices differ".to_owned();
            self.unpaired.push(Unpaired { rows: [Some(before.row), Some(after.row)], reason });
        } else if let Some(key) = given.first() {
            self.unpaired.push(Unpaired {
                rows: [Some(before.row), Some(after.row)],
                reason: format!("the {}", edit(key)),
            });
        } else {
            self.notes.extend(tested.into_iter().map(|key| format!("The {} between the runs.", edit(key))));
            self.notes.extend(changed_tracer([before, after]));
            self.pairs.push([before.row, after.row]);
        }
    }

    fn give_up(&mut self, group: &[Entry<'a>]) {
        for entry in group {
            let reason = if group.iter().all(|other| other.side == entry.side) {
                format!("only in {}", entry.run.label)
            } else {
                "several points match equally well".to_owned()
            };
            self.unpaired.push(Unpaired {
                rows: [0, 1].map(|side| (side == entry.side).then_some(entry.row)),
                reason,
            });
        }
    }
}

/// A note, if two points cast their rays in different ways, as `auto` may on two devices.
fn changed_tracer(entries: [Entry; 2]) -> Option<String> {
    let [before, after] = entries.map(|Entry { row, .. }| match row.results.get(CHOSEN_TRACER) {
        Some(tracer) => Some(tracer.to_string()),
        // Before there was a choice, there was only the BVH.
        None => (row.status == Status::Ok).then(|| RayTracer::Bvh.name().to_owned()),
    });
    let (before, after) = before.zip(after).filter(|(before, after)| before != after)?;
    Some(format!(
        "Rays were cast by the {before} tracer in the baseline, and by {after} in {}.",
        entries[1].run.label
    ))
}

/// The rows of each method that both runs have.
fn shared_methods(runs: [&Run; 2]) -> Vec<[Vec<&Row>; 2]> {
    let [ours, theirs] = runs.map(|run| by_method(&run.outcome.rows.iter().collect::<Vec<_>>()));
    let partner = |rows: &[&Row]| theirs.iter().find(|other| method(other[0]) == method(rows[0])).cloned();
    ours.into_iter().filter_map(|rows| partner(&rows).map(|other| [rows, other])).collect()
}

fn one_sided(runs: [&Run; 2], rules: &Rules) -> BTreeSet<(String, String)> {
    let mut found = BTreeSet::new();
    for sides in shared_methods(runs) {
        let [ours, theirs] = sides
            .each_ref()
            .map(|rows| rows.iter().flat_map(|row| row.parameters.keys()).collect::<BTreeSet<_>>());
        let keys = ours.symmetric_difference(&theirs).filter(|key| !rules.optional.contains(**key));
        found.extend(keys.map(|key| (method(sides[0][0]), (*key).clone())));
    }
    found
}

/// Names the parameters that keep all of a method's points apart, as a changed default does.
fn disjoint_parameters(runs: [&Run; 2], matcher: &Matcher) -> Vec<String> {
    let mut notes = Vec::new();
    for sides in shared_methods(runs) {
        let [ours, theirs] = [0, 1].map(|side| {
            let parts = |&row| matcher.identity(Entry { side, run: runs[side], row }, Likeness::Content);
            sides[side].iter().flat_map(parts).collect::<BTreeSet<_>>()
        });
        let shared: BTreeSet<&str> = ours.intersection(&theirs).map(|part| part.0).collect();
        let keys: BTreeSet<&str> = ours.union(&theirs).map(|part| part.0).collect();
        notes.extend(keys.difference(&shared).map(|key| {
            format!(
                "The runs' {} points share no {key}. To compare them anyway, add --ignore {key}.",
                method(sides[0][0])
            )
        }));
    }
    notes
}
