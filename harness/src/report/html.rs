//! Pages that open offline. The templates' names end in `.html`, so every value in them is escaped.

use std::path::Path;

use miette::{IntoDiagnostic, Result};
use minijinja::value::{Serde, Value};
use minijinja::{Environment, UndefinedBehavior};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Serialize;

use crate::atomic;

const ESCAPED_IN_LINKS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

const TEMPLATES: [(&str, &str); 3] = [
    ("page.html", include_str!("templates/page.html")),
    ("blocks.html", include_str!("templates/blocks.html")),
    ("page.css", include_str!("templates/page.css")),
];

pub fn write(path: &Path, content: &impl Serialize) -> Result<()> {
    let mut environment = Environment::new();
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    environment.add_filter("link", link);
    for (name, source) in TEMPLATES {
        environment.add_template(name, source).into_diagnostic()?;
    }
    let page = environment.get_template("page.html").and_then(|page| page.render(Serde(content)));
    atomic::write(path, page.into_diagnostic()?)
}

/// The leading "./" keeps any name from reading as another site.
fn link(path: &str) -> Value {
    Value::from_safe_string(format!("./{}", utf8_percent_encode(path, ESCAPED_IN_LINKS)))
}
