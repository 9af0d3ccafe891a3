//! One source of settings: the top level of a file, a `[[sweep]]`, or the command line.

use std::path::{Path, PathBuf};

use gibench_scenes::toml_file::{self, Entry, Error, Item, Node};

/// The symbols that the articles use.
const ALIASES: [(&str, &str); 3] = [("n", "voxels"), ("r", "rays"), ("λ", "lambda")];

/// Keys whose tables are values, and no nested keys.
const STRUCTURES: [&str; 3] = ["sweep", "zip", "exclude"];

pub const RANGE_KEYS: [&str; 4] = ["from", "to", "step", "factor"];

#[derive(Clone, Debug, Default)]
pub struct Layer {
    /// With nested keys dotted, and every key in its standard spelling.
    pub entries: Vec<Entry>,
    /// What its paths are relative to.
    pub folder: PathBuf,
}

/// A key as `gibench list` spells it.
pub fn standard_key(typed: &str) -> String {
    let key = toml_file::plain_key(typed);
    ALIASES.iter().find(|(alias, _)| *alias == key).map_or(key, |(_, name)| (*name).to_owned())
}

impl Layer {
    pub fn from_table(table: &Node, folder: &Path) -> Result<Self, Error> {
        let mut layer = Self { entries: Vec::new(), folder: folder.to_owned() };
        layer.add("", table)?;
        Ok(layer)
    }

    /// From the arguments of `--set`. Paths are relative to the current folder.
    pub fn from_assignments(assignments: &[String]) -> miette::Result<Self> {
        let mut layer = Self::default();
        for assignment in assignments {
            let Some((key, value)) = assignment.split_once('=') else {
                miette::bail!("--set takes KEY=VALUE, not `{assignment}`");
            };
            let key = if key.is_ascii() { key.trim().to_owned() } else { quoted(key) };
            let table = toml_file::parse("--set", &format!("{key} = {}", as_toml(value)))?;
            // The last one wins, so that a command can be extended.
            for entry in Self::from_table(&table, Path::new(""))?.entries {
                layer.take(&entry.key);
                layer.entries.push(entry);
            }
        }
        Ok(layer)
    }

    fn add(&mut self, prefix: &str, table: &Node) -> Result<(), Error> {
        for entry in table.entries()? {
            let key = standard_key(&format!("{prefix}{}", entry.key));
            let is_range = RANGE_KEYS.iter().any(|key| entry.node.get(key).is_some());
            if matches!(entry.node.item, Item::Table(_)) && !is_range && !STRUCTURES.contains(&key.as_str()) {
                self.add(&format!("{key}."), &entry.node)?;
            } else if self.get(&key).is_some() {
                return Err(entry.place.error(format!("`{key}` is set twice")));
            } else {
                self.entries.push(Entry { key, ..entry.clone() });
            }
        }
        Ok(())
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entries.iter().find(|entry| entry.key == key).map(|entry| &entry.node)
    }

    pub fn take(&mut self, key: &str) -> Option<Node> {
        let position = self.entries.iter().position(|entry| entry.key == key)?;
        Some(self.entries.remove(position).node)
    }
}

fn quoted(text: &str) -> String {
    toml::Value::from(text.trim()).to_string()
}

/// A shell strips quotes, so `dda` and `[dda,sdf]` must do for `"dda"` and `["dda", "sdf"]`.
fn as_toml(value: &str) -> String {
    let value = value.trim();
    if value.parse::<toml::Value>().is_ok() || value.starts_with('{') {
        value.to_owned()
    } else if let Some(list) = value.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
        format!("[{}]", list.trim_end().split_terminator(',').map(as_toml).collect::<Vec<_>>().join(", "))
    } else {
        quoted(value)
    }
}
