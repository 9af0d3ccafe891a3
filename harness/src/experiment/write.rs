//! An experiment as TOML again, with every default and override written out.

use std::path::Path;

use gibench_kernels::parameter::Value;
use miette::IntoDiagnostic;

use super::{Experiment, Sweep};

impl Experiment {
    /// A file that gives the same points wherever it is stored.
    pub fn to_toml(&self) -> miette::Result<String> {
        let mut text = format!("name = {}\n", toml::Value::from(self.name.as_str()));
        if self.mentions.values().any(|mention| mention.path.is_some()) {
            text += &format!("paths_from = {}\n", absolute(&self.folder.join("."))?);
        }
        for sweep in &self.sweeps {
            text += &format!("\n[[sweep]]\n{}", self.sweep_to_toml(sweep)?);
        }
        Ok(text)
    }

    fn sweep_to_toml(&self, sweep: &Sweep) -> miette::Result<String> {
        let mut text = String::new();
        for (key, column) in sweep.columns() {
            text += &format!("{key} = {}\n", self.column_to_toml(key, column)?);
        }
        for (key, value) in sweep.supervision.iter().chain(&sweep.measuring) {
            text += &format!("{key} = {}\n", self.column_to_toml(key, std::slice::from_ref(value))?);
        }
        let groups = sweep.axes.iter().filter(|axis| axis.len() > 1);
        let zip: Vec<Vec<&str>> =
            groups.map(|axis| axis.iter().map(|(key, _)| key.as_str()).collect()).collect();
        if !zip.is_empty() {
            text += &format!("zip = {}\n", toml::Value::from(zip));
        }
        for exclusion in &sweep.exclusions {
            text += "\n[[sweep.exclude]]\n";
            for (key, column) in exclusion {
                text += &format!("{key} = {}\n", self.column_to_toml(key, column)?);
            }
        }
        Ok(text)
    }

    fn column_to_toml(&self, key: &str, column: &[Value]) -> miette::Result<toml::Value> {
        let convert = |value: &Value| {
            let typed = value.to_string();
            match self.mention(key, &typed).and_then(|mention| mention.path.as_ref()) {
                // A path from `--set` is relative to another folder than the file's own.
                Some(path) if *path != self.folder.join(typed) => absolute(path),
                _ => toml::Value::try_from(value).into_diagnostic(),
            }
        };
        match column {
            [only] => convert(only),
            _ => Ok(toml::Value::Array(column.iter().map(convert).collect::<miette::Result<_>>()?)),
        }
    }
}

fn absolute(path: &Path) -> miette::Result<toml::Value> {
    toml::Value::try_from(std::path::absolute(path).into_diagnostic()?).into_diagnostic()
}
