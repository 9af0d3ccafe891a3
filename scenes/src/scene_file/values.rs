//! The kinds of value in a scene file.

use glam::{DVec3, Vec3};

use crate::Bounds;
use crate::limits::{as_light, in_range};
use crate::toml_file::{Error, Node};

/// A model can have thousands of names.
const SUGGESTED_NAMES: usize = 5;

pub fn degrees(
    table: &Node,
    key: &str,
    is_valid: impl Fn(f32) -> bool,
    range: &str,
) -> Result<Option<f32>, Error> {
    let Some(node) = table.get(key) else { return Ok(None) };
    let angle = node.number()? as f32;
    if is_valid(angle) { Ok(Some(angle)) } else { Err(node.expected(&format!("degrees {range}"))) }
}

fn vector(node: &Node) -> Result<DVec3, Error> {
    Ok(node.numbers()?.into())
}

pub fn point(node: &Node) -> Result<Vec3, Error> {
    in_range(vector(node)?.as_vec3()).map_err(|fault| node.place.error(fault))
}

pub fn direction(node: &Node) -> Result<Vec3, Error> {
    Ok(vector(node)?.try_normalize().ok_or_else(|| node.place.error("a direction cannot be zero"))?.as_vec3())
}

/// One number is a grey.
pub fn color(node: &Node) -> Result<Vec3, Error> {
    let color = node.number().map(DVec3::splat).or_else(|_| vector(node))?;
    as_light(color.as_vec3()).map_err(|fault| node.place.error(fault))
}

pub fn factor(node: &Node) -> Result<f32, Error> {
    Some(node.number()? as f32)
        .filter(|factor| (0.0..f32::INFINITY).contains(factor))
        .ok_or_else(|| node.expected("a factor that is finite and not negative"))
}

pub fn bounds(node: &Node) -> Result<Bounds, Error> {
    let [min, max] = node.items() else { return Err(node.expected("two corners, [[x, y, z], [x, y, z]]")) };
    Some(Bounds { min: point(min)?, max: point(max)? })
        .filter(|bounds| bounds.min.cmplt(bounds.max).all())
        .ok_or_else(|| node.place.error("the first corner must be below the second on every axis"))
}

/// Where a name is among the model's `names`. `what` is their kind, such as "camera".
pub fn position_among(name: &Node, what: &str, names: &[&str]) -> Result<usize, Error> {
    let wanted = name.text()?;
    names.iter().position(|known| *known == wanted).ok_or_else(|| {
        let likeness = |known: &str| strsim::jaro_winkler(&wanted.to_lowercase(), &known.to_lowercase());
        let mut ranked: Vec<_> = names.iter().map(|&known| (likeness(known), known)).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(b.1)));
        ranked.dedup();
        let nearest: Vec<_> =
            ranked.iter().take(SUGGESTED_NAMES).map(|(_, known)| format!("`{known}`")).collect();
        let hint = if nearest.is_empty() {
            "it has none".to_owned()
        } else {
            format!("nearest: {}", nearest.join(", "))
        };
        name.place.error(format!("the model has no {what} named `{wanted}`; {hint}"))
    })
}
