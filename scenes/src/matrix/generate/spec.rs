//! Specs such as `stencil:side=100,points=27,seed=2`.

use std::fmt;
use std::str::FromStr;

use super::{FAMILIES, Family, Parameter};
use crate::matrix::Size;
use crate::matrix::market::is_matrix_file;
use crate::{Error, toml_file};

const SEED: Parameter = Parameter { name: "seed", default: 1, range: 0..=u32::MAX };
const SUFFIXES: [(&str, u32); 2] = [("M", 1_000_000), ("k", 1000)];

/// A checked spec. It prints in one spelling, with every setting but the default seed.
#[derive(Clone)]
pub struct Generator {
    pub(super) family: &'static Family,
    pub(super) settings: Vec<u32>,
    pub(super) seed: u32,
    pub(super) size: Size,
}

impl Generator {
    pub fn names() -> [&'static str; 4] {
        FAMILIES.map(|family| family.name)
    }

    /// Whether the text is meant as a spec, though it may be misspelt. `C:\a=b` is a path.
    pub fn is_meant_by(spec: &str) -> bool {
        let (name, settings) = name_and_settings(spec);
        let has_settings = settings.contains('=') && !spec.contains(['/', '\\']);
        !is_matrix_file(spec.as_ref()) && (Self::names().contains(&name) || has_settings)
    }

    fn parse(spec: &str) -> Result<Self, String> {
        let (name, given) = name_and_settings(spec);
        let family = FAMILIES.into_iter().find(|family| family.name == name).ok_or_else(|| {
            let suggestion = toml_file::suggestion(name, &Self::names());
            format!("there is no such generator; {suggestion}, or a .mtx, .mtx.gz or .tar.gz file")
        })?;
        let parameters: Vec<_> = family.parameters.iter().chain([&SEED]).collect();
        let names: Vec<_> = parameters.iter().map(|parameter| parameter.name).collect();
        let mut settings = vec![None; parameters.len()];
        for setting in given.split(',').map(str::trim).filter(|setting| !setting.is_empty()) {
            let (key, text) = setting.split_once('=').ok_or(format!("`{setting}` is not KEY=VALUE"))?;
            let (key, text) = (key.trim(), text.trim());
            let index = names
                .iter()
                .position(|name| *name == key)
                .ok_or_else(|| format!("`{name}` has no `{key}`; {}", toml_file::suggestion(key, &names)))?;
            let range = &parameters[index].range;
            let value = count(text).filter(|value| range.contains(value)).ok_or_else(|| {
                format!("`{key}` is a whole number from {} to {}, not `{text}`", range.start(), range.end())
            })?;
            if settings[index].replace(value).is_some() {
                return Err(format!("`{key}` is given twice"));
            }
        }
        let mut settings: Vec<_> =
            settings.iter().zip(&parameters).map(|(given, it)| given.unwrap_or(it.default)).collect();
        let seed = settings.remove(family.parameters.len());
        let (rows, entries) = (family.size)(&settings)?;
        Ok(Self { family, settings, seed, size: Size::new(rows, rows, entries)? })
    }
}

fn name_and_settings(spec: &str) -> (&str, &str) {
    let (name, settings) = spec.split_once(':').unwrap_or((spec, ""));
    (name.trim(), settings)
}

fn count(text: &str) -> Option<u32> {
    let suffixed = SUFFIXES.iter().find_map(|(suffix, scale)| Some((text.strip_suffix(suffix)?, *scale)));
    let (digits, scale) = suffixed.unwrap_or((text, 1));
    digits.parse::<u32>().ok()?.checked_mul(scale)
}

impl FromStr for Generator {
    type Err = Error;

    fn from_str(spec: &str) -> Result<Self, Error> {
        Self::parse(spec).map_err(|problem| Error::MatrixSpec { spec: spec.to_owned(), problem })
    }
}

impl fmt::Display for Generator {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let seed = (self.seed != SEED.default).then_some((&SEED, &self.seed));
        let setting = |(parameter, &value): (&Parameter, &u32)| {
            let fits = SUFFIXES.into_iter().find(|(_, scale)| value > 0 && value.is_multiple_of(*scale));
            let (suffix, scale) = fits.unwrap_or(("", 1));
            format!("{}={}{suffix}", parameter.name, value / scale)
        };
        let settings: Vec<_> =
            self.family.parameters.iter().zip(&self.settings).chain(seed).map(setting).collect();
        write!(formatter, "{}:{}", self.family.name, settings.join(","))
    }
}
