//! Labels and notes. A figure gets copied out of its page, so it must say by itself what it shows.

use gibench_kernels::parameter::{Value, Values};

use crate::experiment::presets;
use crate::report::settings::{VALUE_CHARACTERS, grouped};
use crate::report::text;
use crate::statistics::Estimate;
use crate::subject::{Subject, rendering_parameters};

/// Settings whose values speak for themselves.
const BARE: [&str; 4] = ["method", "preset", "scene", "resolution"];

pub const ON_A_CPU: &str = "Times are from a CPU, and say nothing about a GPU.";

pub fn shown(value: &Value) -> String {
    text::shortened(&value.to_string(), VALUE_CHARACTERS)
}

/// "radiosity, published, voxels = 128", for those of `keys` that apply.
pub fn describe(values: &Values, keys: &[impl AsRef<str>]) -> String {
    let describe = |key: &str| {
        let value = shown(values.get(key)?);
        Some(if BARE.contains(&key) { value } else { format!("{key} = {value}") })
    };
    keys.iter().filter_map(|key| describe(key.as_ref())).collect::<Vec<_>>().join(", ")
}

/// The settings of a point's method that are not as its preset has them.
pub fn departures(values: &Values) -> Vec<&'static str> {
    let Some(subject @ Subject::Rendered(method)) = Subject::named(&values["method"].to_string()) else {
        return Vec::new();
    };
    let preset = values.get(presets::KEY).map(Value::to_string);
    let filled = (method.presets)().into_iter().find(|known| Some(known.name) == preset.as_deref());
    let filled = filled.map(|preset| preset.values).unwrap_or_default();
    let shared = rendering_parameters().into_iter().filter(|parameter| parameter.name.starts_with("shadow"));
    let mut parameters = subject.own_parameters();
    parameters.extend(shared);
    parameters.retain(|parameter| {
        let filled = filled.iter().find(|filled| filled.parameter == parameter.name);
        let usual = filled.map(|filled| &filled.value).or(parameter.default.as_ref());
        parameter.name != presets::KEY && values.get(parameter.name) != usual
    });
    parameters.into_iter().map(|parameter| parameter.name).collect()
}

/// The settings that all of the points share, of those that a reader needs.
pub fn shared_keys(points: &[&Values]) -> Vec<&'static str> {
    let glossy =
        points[0].get("materials").filter(|value| value.to_string() != "diffuse").map(|_| "materials");
    let mut keys = [&BARE[..], &["camera"], glossy.as_slice(), &["frames"], &departures(points[0])].concat();
    keys.retain(|key| points.iter().all(|values| values.get(*key) == points[0].get(*key)));
    keys
}

/// Whether `key` is one of a method's own settings, and as its preset has it.
pub fn is_implied(values: &Values, key: &str) -> bool {
    let own = Subject::named(&values["method"].to_string()).map(Subject::own_parameters).unwrap_or_default();
    let is_rendered = values.contains_key("frames");
    is_rendered
        && key != presets::KEY
        && own.iter().any(|it| it.name == key)
        && !departures(values).contains(&key)
}

/// "voxels = 256" for each of `keys` that applies.
pub fn pairs(values: &Values, keys: &[&str]) -> Vec<String> {
    keys.iter().filter_map(|key| Some(format!("{key} = {}", shown(values.get(*key)?)))).collect()
}

/// "All at scene = box, frames = 64. ddgi at probe_grid = 32." What the points share, and each method's do.
pub fn conditions(points: &[&Values]) -> String {
    let shared = shared_keys(points);
    let sentence = |subject: String, pairs: Vec<String>| {
        if pairs.is_empty() { String::new() } else { format!("{subject} at {}.", pairs.join(", ")) }
    };
    let of_method = |points: Vec<&Values>| {
        let mut keys = shared_keys(&points);
        keys.retain(|key| !shared.contains(key) && !BARE.contains(key));
        sentence(shown(&points[0]["method"]), pairs(points[0], &keys))
    };
    let methods = grouped(points.iter().copied(), |values| values["method"].to_string());
    paragraph(
        [sentence("All".to_owned(), pairs(points[0], &shared))]
            .into_iter()
            .chain(methods.into_iter().map(of_method)),
    )
}

/// "0.98 to 1.02". Empty without an interval, or if its ends read the same.
pub fn interval(estimate: Estimate) -> String {
    let (low, high) = estimate.ends();
    let (low, high) = (text::rounded(low), text::rounded(high));
    if low == high { String::new() } else { format!("{low} to {high}") }
}

/// Joins the sentences that are not empty.
pub fn paragraph(sentences: impl IntoIterator<Item = String>) -> String {
    sentences.into_iter().filter(|sentence| !sentence.is_empty()).collect::<Vec<_>>().join(" ")
}
