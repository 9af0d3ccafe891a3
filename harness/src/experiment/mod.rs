//! Experiment files: read, checked, and resolved into sweeps.

mod base;
mod figures;
pub mod keys;
mod layer;
mod names;
pub mod presets;
mod resolve;
mod source;
mod sweep;
#[cfg(test)]
mod tests;
mod values;
mod write;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use base::{BASE, OWN_SCENE, base, top_level};
use gibench_scenes::Camera;
use gibench_scenes::toml_file::{self, Node, Place};
use keys::Shot;
use layer::Layer;
pub use names::{parameter_values, setting_name};
use resolve::{Stack, check_keys};
pub use source::{Scale, Source};
pub use sweep::Sweep;
pub use values::allowed;

use crate::layout::{self, Layouts};
use crate::subject::Subject;

/// The most points that an experiment may have, each repeat counted.
pub const MAX_TRIALS: u64 = 1_000_000;

/// Keys that only the top level takes.
const TOP_LEVEL_KEYS: [&str; 3] = ["name", "paths_from", "sweep"];

/// Where a text value was typed, and the file or folder that it names, if any.
#[derive(Clone, Debug)]
struct Mention {
    place: Place,
    path: Option<PathBuf>,
}

/// By key and value.
type Mentions = BTreeMap<(String, String), Mention>;

#[derive(Clone, Debug)]
pub struct Experiment {
    pub name: String,
    pub sweeps: Vec<Sweep>,
    pub layouts: Layouts,
    /// What a reader of its results should know.
    pub notes: Vec<String>,
    mentions: Mentions,
    /// What the file's paths are relative to.
    folder: PathBuf,
}

/// A number with its thousands set apart.
pub fn grouped(number: impl Into<u128>) -> String {
    match number.into() {
        small @ ..1000 => small.to_string(),
        large => format!("{},{:03}", grouped(large / 1000), large % 1000),
    }
}

impl Experiment {
    /// Reads a file or a built-in experiment, and applies the arguments of `--set`.
    pub fn load(name: &str, assignments: &[String], scale: Scale) -> miette::Result<Self> {
        Self::join(&[Source::find(name, Path::new(""))?], assignments, scale)
    }

    /// Reads an experiment whose paths are relative to the current folder.
    pub fn parse(name: &str, text: &str, assignments: &[String]) -> miette::Result<Self> {
        Self::join(&[Source::new(name, text)], assignments, Scale::Paper)
    }

    /// One source's sweeps, and the subjects that they run. `overrides` may have keys that none of those takes.
    fn resolve(source: &Source, scale: Scale, mut overrides: Layer) -> miette::Result<(Self, Vec<Subject>)> {
        let (default_name, folder) = (&source.stem, &source.folder);
        let mut top = top_level(source, scale)?;
        let base = top.take(BASE).map(|node| base(&node, folder, scale)).transpose()?.unwrap_or_default();
        let name = match overrides.take("name").or(top.take("name")) {
            Some(node) => checked_name(&node)?,
            None => default_name.to_owned(),
        };
        top.folder = match (overrides.take("paths_from"), top.take("paths_from")) {
            (Some(node), _) => node.path(&overrides.folder)?,
            (None, Some(node)) => node.path(folder)?,
            (None, None) => top.folder,
        };
        let tables = overrides.take("sweep").or(top.take("sweep"));
        let tables = tables.as_ref().map(Node::items).unwrap_or_default();
        let mut layers = tables
            .iter()
            .map(|table| Layer::from_table(table, &top.folder))
            .collect::<Result<Vec<_>, _>>()?;
        if layers.is_empty() {
            layers.push(Layer::default());
        }

        let (mut sweeps, mut mentions) = (Vec::new(), Mentions::new());
        // `--set method=...` must not turn the file's own keys into errors, so both kinds of subject count.
        let (mut written, mut running) = (Vec::new(), Vec::new());
        for layer in &layers {
            let own = Stack(vec![layer, &top, &base]).subjects()?;
            let subjects = Stack(vec![&overrides, layer, &top, &base]).subjects()?;
            let is_top_level = |key: &str| {
                [BASE, OWN_SCENE].contains(&key)
                    || TOP_LEVEL_KEYS.contains(&key)
                    || layout::KEYS.contains(&key)
            };
            if let Some(entry) = layer.entries.iter().find(|entry| is_top_level(&entry.key)) {
                return Err(entry
                    .place
                    .error(format!("`{}` belongs above the first [[sweep]]", entry.key))
                    .into());
            }
            check_keys(layer, &[own.as_slice(), &subjects].concat(), &[])?;
            written.extend(own);
            running.push(subjects);
        }
        check_keys(
            &top,
            &[written, running.concat()].concat(),
            &[&TOP_LEVEL_KEYS[..], &[presets::KEY, BASE, OWN_SCENE], &layout::KEYS].concat(),
        )?;
        let all_running = running.concat();
        for (layer, subjects) in layers.iter().zip(running) {
            for (position, subject) in subjects.into_iter().enumerate() {
                let stack = Stack(vec![&overrides, layer, &top, &base]);
                let sweep = stack.sweep(subject, position, &mut mentions)?;
                sweeps.extend(presets::apply(sweep, subject, |key| stack.get(key).is_some()));
            }
        }
        check_size(&sweeps)?;
        let layouts = Layouts { scale, ..Layouts::default() };
        Ok((Self { name, sweeps, layouts, notes: Vec::new(), mentions, folder: top.folder }, all_running))
    }

    fn mention(&self, key: &str, value: &str) -> Option<&Mention> {
        self.mentions.get(&(key.to_owned(), value.to_owned()))
    }

    /// Where a value of `key` leads. A built-in name stays as it is.
    pub fn path(&self, key: &str, value: &str) -> PathBuf {
        self.mention(key, value).and_then(|mention| mention.path.clone()).unwrap_or_else(|| value.into())
    }

    /// The shot's camera, or an error at the place where it was named.
    pub fn camera<'a>(&self, shot: &Shot, cameras: &'a [Camera]) -> miette::Result<&'a Camera> {
        shot.camera_among(cameras).ok_or_else(|| {
            let name = shot.camera.as_deref().unwrap_or_default();
            let names: Vec<_> = cameras.iter().map(|camera| camera.name.as_str()).collect();
            let place = &self.mention("camera", name).expect("a camera that is missing has been named").place;
            let error = place.error(format!("{} has no camera `{name}`", shot.scene));
            error.with_help(toml_file::suggestion(name, &names)).into()
        })
    }
}

/// The name becomes that of a folder, which must lie under `results/` on any system.
fn checked_name(node: &Node) -> Result<String, toml_file::Error> {
    let name = values::as_text(node).text()?.to_owned();
    if name.trim_matches(['.', ' ']).is_empty()
        || name.contains(|c: char| "/\\".contains(c) || c.is_control())
    {
        return Err(node.place.error("`name` names a folder, so it cannot be empty or hold / or \\"));
    }
    Ok(name)
}

fn check_size(sweeps: &[Sweep]) -> miette::Result<()> {
    let total = |count: fn(&Sweep) -> u128| sweeps.iter().map(count).fold(0, u128::saturating_add);
    let (points, trials) =
        (total(Sweep::size), total(|sweep| sweep.size().saturating_mul(sweep.repeats().into())));
    if trials > u128::from(MAX_TRIALS) {
        let with_repeats =
            if trials > points { format!(", {} with repeats", grouped(trials)) } else { String::new() };
        miette::bail!(
            help = "shorten an axis, or let axes advance together with `zip`",
            "this experiment has {} points{with_repeats}; the limit is {}",
            grouped(points),
            grouped(MAX_TRIALS)
        );
    }
    Ok(())
}
