//! Several experiments as one, so that they share references and builds, and no point runs twice.

use std::cmp::Reverse;

use gibench_kernels::parameter::Value;
use gibench_scenes::toml_file::Node;
use miette::ensure;

use super::layer::Layer;
use super::resolve::check_keys;
use super::{Experiment, OWN_SCENE, Scale, Source, TOP_LEVEL_KEYS, check_size};
use crate::layout::{Layout, LayoutFile};
use crate::plan::Plan;

impl Experiment {
    /// A key of `assignments` goes to the sources that have it, and is an error if none does.
    pub fn join(sources: &[Source], assignments: &[String], scale: Scale) -> miette::Result<Self> {
        let overrides = Layer::from_assignments(assignments)?;
        let (mut parts, mut subjects) = (Vec::new(), Vec::new());
        for source in sources {
            let mut overrides = overrides.clone();
            let has_own_scene = source.keys(scale)?.get(OWN_SCENE).map_or(Ok(false), Node::flag)?;
            if has_own_scene && sources.len() > 1 {
                overrides.entries.retain(|entry| !["scene", "camera"].contains(&entry.key.as_str()));
            }
            let (part, running) = Self::resolve(source, scale, overrides)?;
            subjects.extend(running);
            parts.push(part);
        }
        check_keys(&overrides, &subjects, &TOP_LEVEL_KEYS)?;

        let mut joined = Self { sweeps: Vec::new(), ..parts[0].clone() };
        let mut sweeps = Vec::new();
        for (index, part) in parts.iter().enumerate() {
            joined.adopt_mentions(part)?;
            sweeps.extend(part.sweeps.iter().enumerate().map(|(place, sweep)| (index, place, sweep.clone())));
        }
        if parts.len() > 1 {
            // Of equal points the first is kept, and must have the repeats that any of them asks for.
            sweeps.sort_by_key(|(.., sweep)| Reverse(sweep.repeats()));
        }
        joined.sweeps = sweeps.iter().map(|(.., sweep)| sweep.clone()).collect();
        check_size(&joined.sweeps)?;

        for (index, (source, part)) in sources.iter().zip(&parts).enumerate() {
            let Some(layout) = Layout::read(source, scale)? else { continue };
            // The file must fit its own points. Those of `--set` may differ, which is then only a warning.
            let written = Self::resolve(source, scale, Layer::default()).ok();
            let own = written.as_ref().map_or(part, |(own, _)| own);
            if let Some(misfit) = layout.misfits(&Vec::from_iter(Plan::new(&own.sweeps).points())).pop() {
                return Err(misfit.into());
            }
            let name = if parts.len() > 1 { &source.stem } else { &part.name };
            let is_new = joined.layouts.files.iter().all(|file| !file.name.eq_ignore_ascii_case(name));
            ensure!(is_new, "two of these experiments are named {name}");
            let mut places: Vec<usize> = (0..sweeps.len()).filter(|&at| sweeps[at].0 == index).collect();
            places.sort_by_key(|&at| sweeps[at].1);
            joined.layouts.files.push(LayoutFile {
                name: name.clone(),
                text: source.text.clone(),
                sweeps: places,
            });
        }
        if !joined.layouts.files.is_empty() {
            joined.layouts.assignments = assignments.to_vec();
        }
        Ok(joined)
    }

    /// Points name their inputs as they were typed, so one name must not stand for two files.
    fn adopt_mentions(&mut self, part: &Self) -> miette::Result<()> {
        for (name, mention) in &part.mentions {
            let known = self.mentions.entry(name.clone()).or_insert_with(|| mention.clone());
            if known.path != mention.path {
                let problem = format!("`{}` is another file in another of these experiments", name.1);
                return Err(mention.place.error(problem).into());
            }
        }
        Ok(())
    }

    /// Whether a point shows this scene.
    pub fn shows(&self, scene: &str) -> bool {
        let scenes = self.sweeps.iter().flat_map(|sweep| sweep.columns()).filter(|(key, _)| key == "scene");
        scenes.flat_map(|(_, column)| column).any(|name| name.to_string() == scene)
    }

    pub fn replace_scene(&mut self, scene: &str, stand_in: &str) {
        self.layouts.stand_in = Some((scene.to_owned(), stand_in.to_owned()));
        for sweep in &mut self.sweeps {
            let axes = sweep.axes.iter_mut().flatten().filter(|(key, _)| key == "scene");
            let excluded = sweep.exclusions.iter_mut().filter_map(|exclusion| exclusion.get_mut("scene"));
            let names = axes.map(|(_, column)| column).chain(excluded).flatten();
            names
                .filter(|name| name.to_string() == scene)
                .for_each(|name| *name = Value::Text(stand_in.into()));
        }
    }
}
