//! TOML with the place of every key and value kept, so that an error can point at its cause.

use std::collections::HashSet;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use miette::{Diagnostic, NamedSource, SourceSpan};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

/// Far above any file that a person writes, and below a model or an image named by mistake.
const MAX_FILE_BYTES: u64 = 16 << 20;

const BACKSLASH_HELP: &str =
    "write a path with / or between single quotes, where \\ is an ordinary character";

/// A fault at one place in a TOML text. The message starts with the file and line.
#[derive(Debug, thiserror::Error, Diagnostic)]
#[error("{message}")]
pub struct Error {
    message: String,
    #[source_code]
    text: Arc<NamedSource<String>>,
    #[label]
    span: SourceSpan,
    #[help]
    help: Option<String>,
}

impl Error {
    pub fn with_help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }
}

/// Where a key or a value stands.
#[derive(Clone, Debug)]
pub struct Place {
    text: Arc<NamedSource<String>>,
    span: Range<usize>,
}

impl Place {
    pub fn error(&self, message: impl std::fmt::Display) -> Error {
        let before = self.text.inner().bytes().take(self.span.start);
        let line = 1 + before.filter(|&byte| byte == b'\n').count();
        let message = format!("{}:{line}: {message}", self.text.name());
        Error { message, text: self.text.clone(), span: self.span.clone().into(), help: None }
    }

    /// The error for a `found` that is none of `allowed`. `what` is its kind, such as "key".
    pub fn unknown(&self, what: &str, found: &str, allowed: &[&str]) -> Error {
        self.error(format!("unknown {what} `{found}`")).with_help(suggestion(found, allowed))
    }

    /// The characters at this place, as they were typed.
    pub fn typed(&self) -> &str {
        &self.text.inner()[self.span.clone()]
    }
}

/// Names the nearest spelling of `found`, if one is near, and then all that is allowed.
pub fn suggestion(found: &str, allowed: &[&str]) -> String {
    let likeness = |name: &&str| strsim::jaro_winkler(&found.to_lowercase(), &name.to_lowercase());
    let nearest = allowed.iter().copied().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    let question =
        nearest.filter(|name| likeness(name) > 0.75).map(|name| format!("did you mean `{name}`? "));
    format!("{}Allowed: {}", question.unwrap_or_default(), allowed.join(", "))
}

#[derive(Clone, Debug)]
pub enum Item {
    Flag(bool),
    Integer(i64),
    /// Always finite.
    Number(f64),
    Text(String),
    List(Vec<Node>),
    /// In the order of the file.
    Table(Vec<Entry>),
}

#[derive(Clone, Debug)]
pub struct Node {
    pub item: Item,
    pub place: Place,
}

#[derive(Clone, Debug)]
pub struct Entry {
    /// As [`plain_key`] spells it.
    pub key: String,
    pub place: Place,
    pub node: Node,
}

/// Every key that gibench knows is in lower case, with underscores.
pub fn plain_key(typed: &str) -> String {
    typed.trim().to_lowercase().replace('-', "_")
}

/// Reads a file that is to be parsed.
pub fn read_text(path: &Path) -> miette::Result<String> {
    let unreadable = |error| miette::miette!("cannot read {}: {error}", path.display());
    if std::fs::metadata(path).map_err(unreadable)?.len() > MAX_FILE_BYTES {
        miette::bail!("{} is over {} MiB, the limit for a TOML file", path.display(), MAX_FILE_BYTES >> 20);
    }
    std::fs::read_to_string(path).map_err(unreadable)
}

/// Parses a document. Errors call it `name`.
pub fn parse(name: &str, text: &str) -> Result<Node, Error> {
    let source = Arc::new(NamedSource::new(name, text.to_owned()));
    let table = DeTable::parse(text).map_err(|fault| {
        let span = fault.span().unwrap_or(0..0);
        let help = likely_cause(fault.message(), text, span.start);
        Error { help, ..Place { text: source.clone(), span }.error(fault.message()) }
    })?;
    convert(&source, Spanned::new(0..0, DeValue::Table(table.into_inner())))
}

/// The two causes that a syntax error's own message hides: Windows paths, and text pasted from a document.
fn likely_cause(message: &str, text: &str, offset: usize) -> Option<String> {
    if message.contains("escape") || message.contains("unicode") {
        return Some(BACKSLASH_HELP.to_owned());
    }
    let line_start = text.get(..offset)?.rfind('\n').map_or(0, |newline| newline + 1);
    let line = text[line_start..].trim_start_matches('\u{feff}').lines().next()?;
    let odd = line.chars().find(|character| !character.is_ascii())?;
    Some(format!(
        "this line holds `{odd}` (U+{:04X}), which TOML allows only between plain quotes",
        odd as u32
    ))
}

fn convert(text: &Arc<NamedSource<String>>, value: Spanned<DeValue>) -> Result<Node, Error> {
    let place = Place { text: text.clone(), span: value.span() };
    let item = match value.into_inner() {
        DeValue::Boolean(flag) => Item::Flag(flag),
        DeValue::String(string) => Item::Text(string.into_owned()),
        DeValue::Datetime(date) => Item::Text(date.to_string()),
        DeValue::Integer(integer) => Item::Integer(
            i64::from_str_radix(integer.as_str(), integer.radix())
                .map_err(|_| place.error("this number is too large"))?,
        ),
        DeValue::Float(float) => Item::Number(
            (float.as_str().parse().ok().filter(|number: &f64| number.is_finite()))
                .ok_or_else(|| place.error("a number must be finite"))?,
        ),
        DeValue::Array(list) => {
            Item::List(list.into_iter().map(|value| convert(text, value)).collect::<Result<_, _>>()?)
        }
        DeValue::Table(table) => {
            let mut entries: Vec<Entry> = Vec::new();
            let mut seen = HashSet::new();
            for (typed, value) in table {
                let (key, place) =
                    (plain_key(typed.get_ref()), Place { text: text.clone(), span: typed.span() });
                if !seen.insert(key.clone()) {
                    return Err(place.error(format!("`{key}` is set twice")));
                }
                entries.push(Entry { key, place, node: convert(text, value)? });
            }
            Item::Table(entries)
        }
    };
    Ok(Node { item, place })
}

impl Node {
    /// The error for a value of the wrong type. `wanted` reads like "a number".
    pub fn expected(&self, wanted: &str) -> Error {
        let found = match &self.item {
            Item::Text(text) => format!("the text {text:?}"),
            Item::List(list) => format!("a list of {}", list.len()),
            Item::Table(_) => "a table".to_owned(),
            _ => self.place.typed().to_owned(),
        };
        self.place.error(format!("expected {wanted}, found {found}"))
    }

    /// Takes `"True"` for `true`.
    pub fn flag(&self) -> Result<bool, Error> {
        let flag = match &self.item {
            Item::Flag(flag) => Some(*flag),
            Item::Text(text) => text.trim().to_lowercase().parse().ok(),
            _ => None,
        };
        flag.ok_or_else(|| self.expected("true or false"))
    }

    /// Takes `2.0` and `"2"` for `2`.
    pub fn integer(&self) -> Result<i64, Error> {
        match (&self.item, self.number()) {
            (Item::Integer(integer), _) => Ok(*integer),
            (_, Ok(number)) if number.fract() == 0.0 && number.abs() < 1e15 => Ok(number as i64),
            _ => Err(self.expected("a whole number")),
        }
    }

    /// Takes `1` and `"1"` for `1.0`.
    pub fn number(&self) -> Result<f64, Error> {
        let number = match &self.item {
            Item::Integer(integer) => Some(*integer as f64),
            Item::Number(number) => Some(*number),
            Item::Text(text) => text.trim().parse().ok().filter(|number: &f64| number.is_finite()),
            _ => None,
        };
        number.ok_or_else(|| self.expected("a number"))
    }

    /// A list of exactly `N` numbers.
    pub fn numbers<const N: usize>(&self) -> Result<[f64; N], Error> {
        let wrong = || self.expected(&format!("a list of {N} numbers"));
        let Item::List(list) = &self.item else { return Err(wrong()) };
        list.iter().map(Node::number).collect::<Result<Vec<_>, _>>()?.try_into().map_err(|_| wrong())
    }

    pub fn text(&self) -> Result<&str, Error> {
        let Item::Text(text) = &self.item else { return Err(self.expected("text in quotes")) };
        Ok(text)
    }

    /// A path with `/` between its parts, which serves on every system.
    pub fn path_text(&self) -> Result<String, Error> {
        let text = self.text()?;
        if text.contains(char::is_control) {
            let problem = format!("the path {} holds an escape, such as \\t for a tab", self.place.typed());
            return Err(self.place.error(problem).with_help(BACKSLASH_HELP));
        }
        Ok(text.replace('\\', "/"))
    }

    /// A path, taken relative to `folder`.
    pub fn path(&self, folder: &Path) -> Result<PathBuf, Error> {
        Ok(folder.join(self.path_text()?))
    }

    /// The one of `allowed` that this text spells, in any case.
    pub fn choice<'a>(&self, allowed: &[&'a str]) -> Result<&'a str, Error> {
        let text = self.text().map_err(|error| error.with_help(suggestion("", allowed)))?;
        let choice = allowed.iter().find(|choice| choice.eq_ignore_ascii_case(text.trim()));
        choice.copied().ok_or_else(|| self.place.unknown("value", text, allowed))
    }

    /// The items of a list, or else this one value: `[light]` serves for a single `[[light]]`.
    pub fn items(&self) -> &[Node] {
        match &self.item {
            Item::List(list) => list,
            _ => std::slice::from_ref(self),
        }
    }

    pub fn entries(&self) -> Result<&[Entry], Error> {
        let Item::Table(entries) = &self.item else { return Err(self.expected("a table")) };
        Ok(entries)
    }

    /// Checks that this is a table with no keys but `allowed`.
    pub fn allow_keys(&self, allowed: &[&str]) -> Result<&Self, Error> {
        match self.entries()?.iter().find(|entry| !allowed.contains(&entry.key.as_str())) {
            Some(entry) => Err(entry.place.unknown("key", &entry.key, allowed)),
            None => Ok(self),
        }
    }

    /// This table's value for `key`.
    pub fn get(&self, key: &str) -> Option<&Node> {
        let Item::Table(entries) = &self.item else { return None };
        entries.iter().find(|entry| entry.key == key).map(|entry| &entry.node)
    }

    pub fn require(&self, key: &str) -> Result<&Node, Error> {
        self.get(key).ok_or_else(|| self.place.error(format!("`{key}` is missing")))
    }
}
