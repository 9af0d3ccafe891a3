//! An experiment's text, and its keys as they read at one scale.

use std::path::{Path, PathBuf};

use gibench_scenes::toml_file::{self, Entry, Error, Item, Node};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Scale {
    /// Small pictures and coarse settings, for a CPU driver
    Small,
    /// The articles' settings at 1920x1080, for a GPU
    #[default]
    Paper,
}

#[derive(Clone, Debug)]
pub struct Source {
    /// The experiment's name, unless it sets one.
    pub stem: String,
    /// What errors call it.
    pub label: String,
    pub text: String,
    /// What its paths are relative to.
    pub folder: PathBuf,
}

impl Scale {
    const NAMES: [&str; 2] = ["small", "paper"];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    /// Turns each `{ small = A, paper = B }` into A or B. None where this scale has no value.
    fn choose(self, node: &Node) -> Option<Node> {
        let item = match &node.item {
            Item::Table(entries) if entries.iter().any(|entry| Self::NAMES.contains(&entry.key.as_str())) => {
                return self.choose(node.get(self.name())?);
            }
            Item::Table(entries) => {
                let choose = |entry: &Entry| Some(Entry { node: self.choose(&entry.node)?, ..entry.clone() });
                Item::Table(entries.iter().filter_map(choose).collect())
            }
            Item::List(items) => Item::List(items.iter().filter_map(|item| self.choose(item)).collect()),
            other => other.clone(),
        };
        Some(Node { item, place: node.place.clone() })
    }

    /// A misspelt scale beside a right one would otherwise pass for a value left out.
    fn check(node: &Node) -> Result<(), Error> {
        if Self::NAMES.iter().any(|name| node.get(name).is_some()) {
            node.allow_keys(&Self::NAMES)?;
        }
        match &node.item {
            Item::Table(entries) => entries.iter().try_for_each(|entry| Self::check(&entry.node)),
            Item::List(items) => items.iter().try_for_each(Self::check),
            _ => Ok(()),
        }
    }
}

impl Source {
    /// A text whose paths are relative to the current folder.
    pub fn new(name: &str, text: &str) -> Self {
        Self { stem: name.to_owned(), label: name.to_owned(), text: text.to_owned(), folder: PathBuf::new() }
    }

    /// A built-in experiment, or a file relative to `folder`.
    pub fn find(name: &str, folder: &Path) -> miette::Result<Self> {
        let path = folder.join(name);
        if let Some(built_in) = gibench_experiments::all().find(|built_in| built_in.name == name) {
            Ok(Self::new(name, built_in.text))
        } else if path.exists() && !path.is_dir() {
            Self::read(&path)
        } else {
            let names: Vec<_> = gibench_experiments::all().map(|built_in| built_in.name).collect();
            let help = format!("{}, or a TOML file", toml_file::suggestion(&stem(&path), &names));
            miette::bail!(help = help, "`{name}` is neither a file nor a built-in experiment")
        }
    }

    pub fn read(path: &Path) -> miette::Result<Self> {
        let (label, text) = (path.display().to_string(), toml_file::read_text(path)?);
        // More likely unsaved or cut short than a wish for the defaults.
        miette::ensure!(
            !toml_file::parse(&label, &text)?.entries()?.is_empty(),
            help = "give it at least one key, such as method = \"radiosity\"",
            "{label} is empty"
        );
        Ok(Self { stem: stem(path), label, text, folder: path.parent().unwrap_or(path).to_owned() })
    }

    pub fn keys(&self, scale: Scale) -> Result<Node, Error> {
        let file = toml_file::parse(&self.label, &self.text)?;
        if let Some(entry) = file.entries()?.iter().find(|entry| Scale::NAMES.contains(&entry.key.as_str())) {
            let error = entry.place.error(format!("`{}` is a scale, and no key", entry.key));
            return Err(error.with_help("give a key a value for each: frames = { small = 8, paper = 64 }"));
        }
        Scale::check(&file)?;
        Ok(scale.choose(&file).expect("the top level names no scale"))
    }
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}
