//! From what was typed for one key to its checked values.

use gibench_kernels::parameter::{Kind, Parameter, Value};
use gibench_scenes::BUILT_IN;
use gibench_scenes::matrix::Generator;
use gibench_scenes::toml_file::{Error, Item, Node};

use super::keys::{BUILT_IN_SHADERS, parse_resolution};
use super::layer::RANGE_KEYS;
use super::{MAX_TRIALS, grouped};

/// What a kind allows, in words.
pub fn allowed(kind: Kind) -> String {
    match kind {
        Kind::Flag => "true, false".to_owned(),
        Kind::Integer { min, max } => format!("{min} to {max}"),
        Kind::PowerOfTwo { min, max } => {
            let powers = (min.ilog2()..=max.ilog2()).map(|exponent| (1_i64 << exponent).to_string());
            powers.collect::<Vec<_>>().join(", ")
        }
        Kind::Number { min: f64::MIN, max: f64::MAX } => "any number".to_owned(),
        // Ranges declared in f32 would otherwise show their rounding.
        Kind::Number { min, max } => format!("{:?} to {:?}", min as f32, max as f32),
        Kind::Choice(choices) => choices.join(", "),
        Kind::Text => "text".to_owned(),
        Kind::Path => "a path".to_owned(),
    }
}

/// Whether this value of the parameter names a file or a folder.
pub fn is_path(parameter: &Parameter, text: &str) -> bool {
    match parameter.name {
        "scene" | "shaders" => !built_in_names(parameter).contains(&text),
        "matrix" => !built_in_names(parameter).contains(&text) && !Generator::is_meant_by(text),
        _ => parameter.kind == Kind::Path,
    }
}

/// The words that a parameter takes in place of a path.
pub fn built_in_names(parameter: &Parameter) -> Vec<&'static str> {
    match parameter.name {
        "scene" => BUILT_IN.iter().map(|scene| scene.name).collect(),
        "matrix" => Generator::names().into_iter().chain(BUILT_IN.iter().map(|scene| scene.name)).collect(),
        "shaders" => vec![BUILT_IN_SHADERS],
        _ => Vec::new(),
    }
}

/// The values of a list, a range or a single value.
pub fn axis(node: &Node, parameter: &Parameter) -> Result<Vec<Value>, Error> {
    match &node.item {
        Item::List(_) if parameter.name == "resolution" && node.numbers::<2>().is_ok() => {
            Ok(vec![single(node, parameter)?])
        }
        Item::List(items) if items.is_empty() => {
            Err(node.place.error(format!("`{}` is an empty list, which leaves no points", parameter.name)))
        }
        Item::List(items) => {
            Ok(items.iter().map(|item| axis(item, parameter)).collect::<Result<Vec<_>, _>>()?.concat())
        }
        Item::Table(_) => range(node, parameter),
        _ => Ok(vec![single(node, parameter)?]),
    }
}

pub fn single(node: &Node, parameter: &Parameter) -> Result<Value, Error> {
    let help = |error: Error| match node.text() {
        Ok(text) if text.contains(',') => {
            error.with_help("a list goes between [ and ], and a number has no comma")
        }
        _ => error.with_help(format!("`{}` allows {}", parameter.name, allowed(parameter.kind))),
    };
    let value = match parameter.kind {
        Kind::Flag => Value::Flag(node.flag()?),
        Kind::Integer { .. } | Kind::PowerOfTwo { .. } => Value::Integer(node.integer().map_err(help)?),
        // Adding zero turns -0 into 0, which would otherwise be a point of its own.
        Kind::Number { .. } => Value::Number(node.number().map_err(help)? + 0.0),
        Kind::Choice(choices) => Value::Text(as_text(node).choice(choices)?.to_owned()),
        Kind::Text if parameter.name == "resolution" => Value::Text(resolution(node)?),
        Kind::Text | Kind::Path => {
            let node = as_text(node);
            let name = node.choice(&built_in_names(parameter)).or_else(|_| node.text())?;
            if parameter.name == "matrix" && Generator::is_meant_by(name) {
                // One spelling makes equal matrices one point, and pairs them between runs.
                let generator = name.parse::<Generator>();
                Value::Text(generator.map_err(|error| node.place.error(error.to_string()))?.to_string())
            } else if is_path(parameter, name) {
                Value::Text(node.path_text()?)
            } else {
                Value::Text(name.to_owned())
            }
        }
    };
    within_range(value, node, parameter)
}

/// Reads `2` as the text "2", for a camera or a choice of that name.
pub fn as_text(node: &Node) -> Node {
    match node.item {
        Item::Integer(_) | Item::Number(_) => {
            Node { item: Item::Text(node.place.typed().to_owned()), place: node.place.clone() }
        }
        _ => node.clone(),
    }
}

fn within_range(value: Value, node: &Node, parameter: &Parameter) -> Result<Value, Error> {
    let inside = match (parameter.kind, &value) {
        (Kind::Integer { min, max }, Value::Integer(integer)) => (min..=max).contains(integer),
        (Kind::PowerOfTwo { min, max }, Value::Integer(integer)) => {
            (min..=max).contains(integer) && integer.count_ones() == 1
        }
        (Kind::Number { min, max }, Value::Number(number)) => (min..=max).contains(number),
        _ => true,
    };
    let (name, kind) = (parameter.name, parameter.kind);
    if inside {
        Ok(value)
    } else {
        Err(node
            .place
            .error(format!("`{name}` cannot be {value}"))
            .with_help(format!("Allowed: {}", allowed(kind))))
    }
}

fn resolution(node: &Node) -> Result<String, Error> {
    let text = match node.numbers() {
        Ok([width, height]) => format!("{width}x{height}"),
        Err(_) => as_text(node).text()?.to_owned(),
    };
    let (width, height) = parse_resolution(&text)
        .map_err(|allowed| node.place.error(format!("`resolution` cannot be {text}")).with_help(allowed))?;
    Ok(format!("{width}x{height}"))
}

/// `{ from, to, step }` or `{ from, to, factor }`. Both include `to` if they reach it.
fn range(node: &Node, parameter: &Parameter) -> Result<Vec<Value>, Error> {
    node.allow_keys(&RANGE_KEYS)?;
    let whole = match parameter.kind {
        Kind::Integer { .. } | Kind::PowerOfTwo { .. } => true,
        Kind::Number { .. } => false,
        _ => {
            return Err(node.place.error(format!("`{}` is no number, so it takes no range", parameter.name)));
        }
    };
    let read = |node: &Node| if whole { node.integer().map(|integer| integer as f64) } else { node.number() };
    let (from, to) = (read(node.require("from")?)?, read(node.require("to")?)?);
    let (steps, nth): (f64, Box<dyn Fn(f64) -> f64>) = match (node.get("step"), node.get("factor")) {
        (Some(_), Some(_)) => return Err(node.place.error("a range takes `step` or `factor`, not both")),
        (None, None) if !whole => return Err(node.place.error("this range needs a `step` or a `factor`")),
        (None, Some(factor)) => {
            // Zero would pass below for a range that ends at once.
            let factor = Some(factor.number()?).filter(|&factor| factor > 0.0).unwrap_or(f64::NAN);
            let significant = |number: f64| format!("{number:.11e}").parse().expect("a printed float parses");
            ((to / from).ln() / factor.ln(), Box::new(move |n| significant(from * factor.powf(n))))
        }
        (step, None) => {
            let step = step.map_or(Ok(1.0), read)?;
            // Whole numbers of the last decimal place add up exactly, as 0.1 + 0.2 does not.
            let scale = 10f64.powi(decimal_places(from).max(decimal_places(step)));
            (
                (to - from) / step,
                Box::new(move |n| ((from * scale).round() + n * (step * scale).round()) / scale),
            )
        }
    };
    if !(steps.is_finite() && steps >= 0.0 && nth(1.0).is_finite()) {
        return Err(node.place.error(format!("this range never gets from {from} to {to}")));
    }
    let count = (steps + 1e-9).floor() + 1.0;
    if count > MAX_TRIALS as f64 {
        let (count, limit) = (grouped(count as u128), grouped(MAX_TRIALS));
        return Err(node.place.error(format!("this range has {count} values; the limit is {limit} points")));
    }
    let value =
        |number: f64| if whole { Value::Integer(number.round() as i64) } else { Value::Number(number + 0.0) };
    (0..count as u32).map(|n| within_range(value(nth(n.into())), node, parameter)).collect()
}

fn decimal_places(number: f64) -> i32 {
    number.to_string().split_once('.').map_or(0, |(_, decimals)| decimals.len() as i32)
}
