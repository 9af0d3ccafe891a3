//! A run's layouts: recorded in its manifest, and copied to `layouts/`, where they can be edited.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use miette::Result;
use serde::{Deserialize, Serialize};

use super::Layout;
use super::pictures::Wishes;
use crate::experiment::{Scale, Source, Sweep};
use crate::plan::{Plan, Point};
use crate::{atomic, digest};

const FOLDER: &str = "layouts";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Layouts {
    pub scale: Scale,
    /// Whether the run is shown as an index of figures, in place of a report on one sweep.
    pub is_index: bool,
    /// The arguments of `--set`, by which the points differ from those that the files describe.
    pub assignments: Vec<String>,
    /// A scene that is missing, and the one that has taken its place.
    pub stand_in: Option<(String, String)>,
    pub files: Vec<LayoutFile>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LayoutFile {
    pub name: String,
    /// The whole experiment as it was written. Only its layout is read again.
    pub text: String,
    /// Which of the run's sweeps are its own.
    pub sweeps: Vec<usize>,
}

/// A layout with the points that it is about, numbered as in the whole run.
pub struct Placed<'a> {
    pub name: String,
    pub layout: Layout,
    pub points: Vec<Point<'a>>,
}

impl Layouts {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Reads those of these sweeps from a JSON file.
    pub fn read(path: &Path, sweeps: &[Sweep]) -> Result<Self> {
        let layouts = std::fs::read(path).and_then(|bytes| Ok(serde_json::from_slice::<Self>(&bytes)?));
        let layouts = layouts.map_err(|error| miette::miette!("cannot read {}: {error}", path.display()))?;
        miette::ensure!(layouts.fit(sweeps), "{} belongs to another experiment", path.display());
        Ok(layouts)
    }

    /// Whether ones that were read back from a file can be placed on these sweeps.
    pub fn fit(&self, sweeps: &[Sweep]) -> bool {
        self.files.iter().flat_map(|file| &file.sweeps).all(|&index| index < sweeps.len())
    }

    /// What a figure of these points must say about a missing scene.
    pub fn stand_in_note<'a>(&self, points: impl IntoIterator<Item = &'a Point<'a>>) -> Option<String> {
        let (missing, stand_in) = self.stand_in.as_ref()?;
        let shows =
            |point: &Point| point.values.get("scene").is_some_and(|scene| scene.to_string() == *stand_in);
        points.into_iter().any(shows).then(|| format!("The scene {stand_in} stands in for {missing}."))
    }

    fn path(folder: &Path, name: &str) -> PathBuf {
        folder.join(FOLDER).join(format!("{name}.toml"))
    }

    /// Replaces the copies of `earlier`. One that has been edited is kept under another name.
    pub fn write(&self, earlier: &Self, folder: &Path) -> Result<()> {
        let known = || earlier.files.iter().chain(&self.files);
        for file in known() {
            let path = Self::path(folder, &file.name);
            let Ok(bytes) = std::fs::read(&path) else { continue };
            if known().all(|file| file.text.as_bytes() != bytes) {
                let mut kept = path.with_added_extension("edited");
                while kept.exists() {
                    kept.add_extension("edited");
                }
                atomic::write(&kept, bytes)?;
                crate::program::say(format!(
                    "{} has been edited, and is now {}",
                    path.display(),
                    kept.display()
                ));
            }
            std::fs::remove_file(&path)
                .map_err(|error| miette::miette!("cannot replace {}: {error}", path.display()))?;
        }
        self.files.iter().try_for_each(|file| atomic::write(&Self::path(folder, &file.name), &file.text))
    }

    /// The recorded layouts. With a run's `folder`: its copies instead, and any other file there for all points.
    pub fn place<'a>(&self, sweeps: &'a [Sweep], folder: Option<&Path>) -> Result<Vec<Placed<'a>>> {
        let mut sources = Vec::new();
        for file in &self.files {
            let copy = folder.map(|folder| Self::path(folder, &file.name)).filter(|path| path.exists());
            let source = copy.map_or(Ok(Source::new(&file.name, &file.text)), |path| Source::read(&path))?;
            sources.push((source, Vec::from_iter(file.sweeps.iter().map(|&index| sweeps[index].clone()))));
        }
        let entries = folder.into_iter().flat_map(|folder| std::fs::read_dir(folder.join(FOLDER))).flatten();
        let mut added: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).collect();
        added.retain(|path| path.extension().is_some_and(|extension| extension == "toml"));
        added.retain(|path| self.files.iter().all(|file| path.file_stem() != Some(file.name.as_ref())));
        added.sort();
        for path in added {
            sources.push((Source::read(&path)?, sweeps.to_vec()));
        }
        if sources.is_empty() {
            return Ok(Vec::new());
        }

        let plan = Plan::new(sweeps);
        let numbers: HashMap<u128, usize> =
            plan.points().map(|it| (digest::of(&it.values), it.number)).collect();
        let mut placed = Vec::new();
        for (source, own) in sources {
            let Some(layout) = Layout::read(&source, self.scale)? else { continue };
            let in_run = |point: Point| plan.point(numbers[&digest::of(&point.values)]);
            placed.push(Placed {
                name: source.stem,
                layout,
                points: Plan::new(&own).points().map(in_run).collect(),
            });
        }
        Ok(placed)
    }
}

/// The pictures that the grids show, and a warning for each part that does not fit its points.
pub fn needs(layouts: &[Placed]) -> (Wishes, Vec<String>) {
    let (mut wishes, mut warnings) = (Wishes::new(), Vec::new());
    for Placed { layout, points, .. } in layouts {
        warnings.extend(layout.misfits(points).iter().map(|misfit| format!("left out: {misfit}")));
        let arranged = layout.grids.iter().filter_map(|grid| grid.arrange(points).ok());
        for cell in arranged.flat_map(|grid| grid.cells).flatten() {
            wishes.entry(cell.point.number).or_default().insert(cell.view);
        }
    }
    (wishes, warnings)
}
