//! `preset`: values for the parameters that an experiment leaves unset.

use std::collections::HashMap;
use std::sync::LazyLock;

use gibench_kernels::parameter::{Kind, Parameter, Value};
use gibench_kernels::{METHODS, Method};

use super::sweep::{Axis, Sweep};
use crate::subject::Subject;

pub const KEY: &str = "preset";
/// The preset that leaves every default as it is.
pub const DEFAULT: &str = "tuned";

/// None if the method has no presets.
pub fn parameter(method: &Method) -> Option<Parameter> {
    static NAMES: LazyLock<HashMap<&str, Vec<&str>>> = LazyLock::new(|| {
        let names = |method: &Method| (method.presets)().into_iter().map(|preset| preset.name);
        METHODS
            .iter()
            .map(|method| (method.name, [DEFAULT].into_iter().chain(names(method)).collect()))
            .collect()
    });
    let names = NAMES.get(method.name).filter(|names| names.len() > 1)?;
    Some(Parameter {
        name: KEY,
        kind: Kind::Choice(names),
        default: Some(Value::Text(DEFAULT.to_owned())),
        meaning: "Fills the parameters that are not set. `tuned` is their defaults.",
    })
}

/// One sweep for each of this one's presets, since presets may differ even in which keys have a value.
/// `is_set` tells the keys that the user has given.
pub fn apply(sweep: Sweep, subject: Subject, is_set: impl Fn(&str) -> bool) -> Vec<Sweep> {
    let find =
        |axes: &[Axis], key: &str| axes.iter().position(|axis| axis.iter().any(|(name, _)| name == key));
    let (Subject::Rendered(method), Some(place)) = (subject, find(&sweep.axes, KEY)) else {
        return vec![sweep];
    };
    let presets = (method.presets)();
    let at = |position: usize| {
        let mut sweep = sweep.clone();
        // Whatever is zipped with the preset goes along.
        for (_, column) in &mut sweep.axes[place] {
            *column = vec![column[position].clone()];
        }
        let name = sweep.values(0)[KEY].to_string();
        let values = presets.iter().filter(|preset| preset.name == name).flat_map(|preset| &preset.values);
        for filled in values.filter(|filled| !is_set(filled.parameter)) {
            let axis = vec![(filled.parameter.to_owned(), vec![filled.value.clone()])];
            match find(&sweep.axes, filled.parameter) {
                Some(default) => sweep.axes[default] = axis,
                None => sweep.axes.push(axis),
            }
        }
        sweep
    };
    (0..sweep.axes[place][0].1.len()).map(at).collect()
}
