//! A researcher's own GLSL.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use gibench_scenes::toml_file::suggestion;
use miette::{IntoDiagnostic, WrapErr};

use super::{Inputs, text};
use crate::digest;
use crate::experiment::Experiment;
use crate::experiment::keys::BUILT_IN_SHADERS;
use crate::subject::Subject;
use crate::worker::protocol::Input;
use gibench_kernels::parameter::Values;

/// Source text by path.
pub type Sources = BTreeMap<String, String>;

/// As deep as `gibench shaders` writes. It also keeps a folder named by mistake from being searched whole.
const MAX_DEPTH: usize = 3;

fn read(folder: &Path) -> miette::Result<Sources> {
    miette::ensure!(folder.is_dir(), "`shaders` takes a folder, and {} is none", folder.display());
    let mut sources = Sources::new();
    for entry in walkdir::WalkDir::new(folder).max_depth(MAX_DEPTH).follow_links(true) {
        let path = entry.into_diagnostic()?.into_path();
        if path.extension().is_some_and(|extension| extension == "glsl") {
            let text = std::fs::read_to_string(&path).into_diagnostic();
            let text = text.wrap_err_with(|| format!("cannot read {}", path.display()))?;
            let parts: Vec<_> = path
                .strip_prefix(folder)
                .into_diagnostic()?
                .iter()
                .map(|part| part.to_string_lossy())
                .collect();
            // Some editors on Windows add a byte-order mark, which GLSL does not allow.
            sources.insert(parts.join("/"), text.trim_start_matches('\u{feff}').to_owned());
        }
    }
    Ok(sources)
}

/// The path of the built-in file that a user's file replaces: the only one that ends with the user's path.
fn replaced<'a>(name: &str, built_in: &'a Sources) -> Option<&'a String> {
    let mut matches = built_in.keys().filter(|path| Path::new(path).ends_with(name));
    matches.next().filter(|_| matches.next().is_none())
}

impl Inputs {
    /// Only the shader folders that these points name.
    pub fn of_shaders(experiment: &Experiment, points: &[Values]) -> miette::Result<Self> {
        let mut inputs = Self::default();
        let folders: BTreeSet<String> = points.iter().filter_map(|values| text(values, "shaders")).collect();
        for name in folders.into_iter().filter(|name| name != BUILT_IN_SHADERS) {
            let users = points.iter().filter(|values| text(values, "shaders").as_ref() == Some(&name));
            inputs.read_shaders(experiment, &name, users.map(Subject::of))?;
        }
        Ok(inputs)
    }

    /// Refuses a file that nothing would use, since its variant would pass for tested.
    fn read_shaders(
        &mut self,
        experiment: &Experiment,
        name: &str,
        users: impl Iterator<Item = Subject>,
    ) -> miette::Result<()> {
        let folder = experiment.path("shaders", name);
        let sources = read(&folder)?;
        let (mut used, mut known) = (BTreeSet::new(), BTreeSet::new());
        for subject in users {
            let Subject::Rendered(method) = subject else { continue };
            let built_in = method.shaders();
            let mut overrides = Sources::new();
            for (file, text) in &sources {
                let path = replaced(file, &built_in);
                used.extend(path.map(|_| file));
                let earlier = overrides.insert(path.unwrap_or(file).clone(), text.clone());
                miette::ensure!(
                    earlier.is_none(),
                    "two files in {} replace {}",
                    folder.display(),
                    path.unwrap_or(file)
                );
            }
            overrides.retain(|path, text| built_in.get(path) != Some(text));
            self.shaders.insert((method.name.to_owned(), name.to_owned()), overrides);
            known.extend(built_in.into_keys());
        }

        let help = "`gibench shaders METHOD --out DIR` writes the files that can be replaced";
        miette::ensure!(!sources.is_empty(), help = help, "{} holds no .glsl file", folder.display());
        let is_included = |file: &String| sources.values().any(|text| text.contains(&format!("\"{file}\"")));
        if let Some(stray) = sources.keys().find(|file| !used.contains(file) && !is_included(file)) {
            let help = suggestion(stray, &known.iter().map(String::as_str).collect::<Vec<_>>());
            let stray = folder.join(stray);
            miette::bail!(
                help = help,
                "{} replaces none of the method's shaders, and none includes it",
                stray.display()
            );
        }
        let hash = |text: &String| blake3::hash(text.as_bytes()).to_string();
        self.files
            .extend(sources.iter().map(|(file, text)| (folder.join(file).display().to_string(), hash(text))));
        self.named.insert(
            ("shaders".to_owned(), name.to_owned()),
            Input { path: folder, hash: digest::in_hex(&sources) },
        );
        Ok(())
    }
}
