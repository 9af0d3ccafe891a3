//! Settings as a layout names them, read by the rules of an experiment's own keys.

use gibench_kernels::parameter::{Parameter, Value};
use gibench_scenes::toml_file::{Error, Node, Place};

use super::layer::{Layer, standard_key};
use super::values;
use crate::subject::Subject;

fn all_parameters() -> Vec<Parameter> {
    Subject::all().flat_map(Subject::parameters).collect()
}

/// The standard spelling of a parameter of any method.
pub fn setting_name(typed: &str, place: &Place) -> Result<String, Error> {
    let (key, mut names) = (standard_key(typed), Vec::from_iter(all_parameters().iter().map(|it| it.name)));
    if names.contains(&key.as_str()) {
        return Ok(key);
    }
    names.sort_unstable();
    names.dedup();
    Err(place.unknown("setting", typed, &names))
}

/// The values that a table lists for each of its parameters.
pub fn parameter_values(table: &Node) -> Result<Vec<(String, Vec<Value>)>, Error> {
    let mut listed = Vec::new();
    for entry in Layer::from_table(table, "".as_ref())?.entries {
        let key = setting_name(&entry.key, &entry.place)?;
        // Each method has presets of its own, so the values need to suit only one that has the key.
        let readings = all_parameters().into_iter().filter(|parameter| parameter.name == key);
        let readings = readings.map(|parameter| values::axis(&entry.node, &parameter));
        let values = readings.reduce(|first, next| first.or(next)).expect("the key is known")?;
        listed.push((key, values));
    }
    Ok(listed)
}
