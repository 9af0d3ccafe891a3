//! The built-in experiments: every TOML file in this crate's folder but its manifest.

pub struct BuiltIn {
    pub name: &'static str,
    pub text: &'static str,
}

impl BuiltIn {
    /// The comment on the file's first line.
    pub fn summary(&self) -> &'static str {
        self.text.lines().next().and_then(|line| line.strip_prefix('#')).unwrap_or_default().trim()
    }
}

/// In the order of their names.
pub fn all() -> impl Iterator<Item = BuiltIn> {
    include!(concat!(env!("OUT_DIR"), "/built_in.rs")).into_iter().map(|(name, text)| BuiltIn { name, text })
}
