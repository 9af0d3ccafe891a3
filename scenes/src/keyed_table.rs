//! A scene file's camera or light, with the `key` tables that change it from frame to frame.

use glam::Vec3;

use crate::Keys;
use crate::toml_file::{Error, Item, Node};

/// What a table may hold beside its own values.
pub const MOTION_KEYS: [&str; 2] = ["key", "loop"];

/// An object's value at its first frame, and its keys.
pub struct Keyed<T> {
    pub first: T,
    pub keys: Keys<T>,
}

/// `changeable` names the values that a key may give. `read` takes a table with the values in force at one
/// key. `heading` is the direction, if any, that must not pass through zero between two keys.
pub fn read<T: Copy + PartialEq>(
    table: &Node,
    changeable: &[&str],
    read: impl Fn(&Node) -> Result<T, Error>,
    heading: impl Fn(&T) -> Option<Vec3>,
) -> Result<Keyed<T>, Error> {
    let tables = table.get("key").map(Node::items).unwrap_or_default();
    let allowed = [&["frame"], changeable].concat();
    let mut in_force = table.clone();
    let mut keys: Vec<(u32, T)> = Vec::new();
    for key in tables {
        let place = key.allow_keys(&allowed)?.require("frame")?;
        let frame = frame_index(place)?;
        if keys.is_empty() && frame > 0 {
            keys.push((0, read(table)?));
        }
        in_force = overlaid(&in_force, key, changeable)?;
        let value = read(&in_force)?;
        if let Some((earlier, before)) = keys.last() {
            if frame <= *earlier {
                return Err(place.expected(&format!("a frame after {}, that of the key before", earlier + 1)));
            }
            let reverses =
                heading(before).zip(heading(&value)).is_some_and(|(from, to)| are_opposite(from, to));
            if reverses && frame > earlier + 1 {
                let problem = "this key points exactly opposite to the one before";
                return Err(key
                    .place
                    .error(problem)
                    .with_help("add a key between them, to say which way to turn"));
            }
        }
        keys.push((frame, value));
    }
    let first = keys.first().map_or_else(|| read(table), |&(_, value)| Ok(value))?;
    let keys = Keys::new(if tables.is_empty() { vec![(0, first)] } else { keys });
    match table.get("loop") {
        Some(flag) if flag.flag()? && tables.is_empty() => Err(flag.place.error("`loop` needs `key` tables")),
        Some(flag) if flag.flag()? => Ok(Keyed { first, keys: keys.looped() }),
        _ => Ok(Keyed { first, keys }),
    }
}

/// Files count frames from 1, and code from 0.
fn frame_index(node: &Node) -> Result<u32, Error> {
    let index = u32::try_from(node.integer()?).ok().and_then(|number| number.checked_sub(1));
    index.ok_or_else(|| node.expected(&format!("a frame from 1 to {}", u32::MAX)))
}

/// The values of `key`, and those of `earlier` that it leaves out.
fn overlaid(earlier: &Node, key: &Node, changeable: &[&str]) -> Result<Node, Error> {
    let carried = earlier.entries()?.iter().filter(|entry| key.get(&entry.key).is_none());
    let values =
        key.entries()?.iter().chain(carried).filter(|entry| changeable.contains(&entry.key.as_str()));
    Ok(Node { item: Item::Table(values.cloned().collect()), place: key.place.clone() })
}

fn are_opposite(from: Vec3, to: Vec3) -> bool {
    (from.normalize() + to.normalize()).length() < 1e-4
}
