//! Applies precedence and defaults: from layers of settings to one method's [`Sweep`].

use gibench_kernels::parameter::{Parameter, Parameters, Value, Values};
use gibench_kernels::reference;
use gibench_scenes::toml_file::{self, Error, Item, Node};

use super::keys::{Measuring, Supervision};
use super::layer::{Layer, standard_key};
use super::sweep::{Axis, Exclusion, Sweep};
use super::{Mentions, values};
use crate::report::settings::distinct;
use crate::spmv::{SCENE_KEYS, Source};
use crate::subject::Subject;

/// Layers in order of precedence.
pub struct Stack<'a>(pub Vec<&'a Layer>);

/// Every key that a sweep of these subjects takes.
fn keys_of(subjects: &[Subject]) -> Vec<&'static str> {
    let own = subjects.iter().flat_map(|subject| subject.parameters());
    let all = own.chain(Supervision::list()).chain(Measuring::list());
    distinct(all.map(|parameter| parameter.name).chain(["zip", "exclude"]))
}

/// Checks that one of `subjects` takes each key of the layer, those in `zip` and `exclude` too.
pub fn check_keys(layer: &Layer, subjects: &[Subject], also_allowed: &[&'static str]) -> Result<(), Error> {
    let allowed = [&keys_of(subjects), also_allowed].concat();
    let mut named: Vec<_> =
        layer.entries.iter().map(|entry| (entry.key.clone(), entry.place.clone())).collect();
    for name in layer.get("zip").map(zip_groups).unwrap_or_default().into_iter().flatten() {
        named.push((standard_key(name.text()?), name.place.clone()));
    }
    for table in layer.get("exclude").map(Node::items).unwrap_or_default() {
        let entries = Layer::from_table(table, &layer.folder)?.entries;
        named.extend(entries.into_iter().map(|entry| (entry.key, entry.place)));
    }
    let Some((key, place)) = named.into_iter().find(|(key, _)| !allowed.contains(&key.as_str())) else {
        return Ok(());
    };
    let has_key = |subject: &Subject| keys_of(&[*subject]).contains(&key.as_str());
    let owners: Vec<_> = Subject::all().filter(has_key).map(Subject::name).collect();
    Err(match key.split_once('.') {
        _ if !owners.is_empty() => {
            let mut names: Vec<_> = subjects.iter().map(|subject| subject.name()).collect();
            names.dedup();
            let help = format!("it belongs to {}. Allowed: {}", owners.join(", "), allowed.join(", "));
            place.error(format!("`{key}` does not apply to {}", names.join(" or "))).with_help(help)
        }
        Some((heading, inner)) if allowed.contains(&inner) => {
            let help = format!("every key below the heading [{heading}] belongs to it: move `{inner}` above");
            place.error(format!("unknown key `{key}`")).with_help(help)
        }
        _ => place.unknown("key", &key, &allowed),
    })
}

/// `["a", "b"]` is one group, and `[["a", "b"], ["c", "d"]]` two.
fn zip_groups(zip: &Node) -> Vec<&[Node]> {
    if zip.items().iter().all(|item| matches!(item.item, Item::List(_))) {
        zip.items().iter().map(Node::items).collect()
    } else {
        vec![zip.items()]
    }
}

impl Stack<'_> {
    pub fn get(&self, key: &str) -> Option<(&Layer, &Node)> {
        self.0.iter().find_map(|layer| Some((*layer, layer.get(key)?)))
    }

    pub fn subjects(&self) -> Result<Vec<Subject>, Error> {
        let Some((_, node)) = self.get("method") else { return Ok(Subject::all().take(1).collect()) };
        let names = values::axis(node, &Subject::parameter())?;
        Ok(names.iter().filter_map(|name| Subject::named(&name.to_string())).collect())
    }

    /// The sweep of the subject at `position` in [`Self::subjects`].
    pub(super) fn sweep(
        &self,
        subject: Subject,
        position: usize,
        mentions: &mut Mentions,
    ) -> miette::Result<Sweep> {
        let parameters = subject.parameters();
        let mut columns = Vec::new();
        for parameter in &parameters {
            let column = match self.get(parameter.name) {
                Some((layer, node)) => {
                    let column = values::axis(node, parameter)?;
                    note_mentions(layer, node, parameter, mentions)?;
                    column
                }
                None => parameter.default.iter().cloned().collect(),
            };
            columns.extend((!column.is_empty()).then(|| (parameter.name.to_owned(), column)));
        }
        if self.get("reference.file").is_some() {
            let unused = reference::Settings::list();
            columns.retain(|(key, _)| unused.iter().all(|parameter| parameter.name != key));
        } else if let Some((_, node)) = self.get("reference.direct_file") {
            return Err(node.place.error("`reference.direct_file` needs `reference.file`").into());
        }
        if let (Subject::Image, None, Some((_, node))) = (subject, self.get("file"), self.get("method")) {
            return Err(node.place.error("the method `image` needs `file`, the image to score").into());
        }
        if let Subject::Spmv = subject {
            self.drop_idle_scene_keys(&mut columns)?;
        }

        let mut axes = self.zipped(columns)?;
        // A list of methods becomes one sweep each, which takes along whatever is zipped with the method.
        for (_, column) in &mut axes[0] {
            *column = vec![column[position].clone()];
        }
        Ok(Sweep {
            axes,
            exclusions: self.exclusions(&parameters)?,
            supervision: self.controls(&Supervision::list())?,
            measuring: self.controls(&Measuring::list())?,
        })
    }

    /// Only a scene's matrix has `voxels` and `rays`, and a sweep's points all have the same keys.
    fn drop_idle_scene_keys(&self, columns: &mut Axis) -> Result<(), Error> {
        let matrices = columns.iter().filter(|(key, _)| key == "matrix").flat_map(|(_, column)| column);
        let (scenes, others): (Vec<_>, Vec<_>) =
            matrices.partition(|name| Source::of(&name.to_string()) == Source::Scene);
        if scenes.is_empty() {
            columns.retain(|(key, _)| !SCENE_KEYS.contains(&key.as_str()));
        } else if let Some((_, node)) = self.get("matrix").filter(|_| !others.is_empty()) {
            return Err(node.place.error("scenes need a [[sweep]] apart from other matrices"));
        }
        Ok(())
    }

    fn zipped(&self, columns: Axis) -> Result<Vec<Axis>, Error> {
        let mut axes: Vec<Axis> = columns.into_iter().map(|column| vec![column]).collect();
        let Some((_, zip)) = self.get("zip") else { return Ok(axes) };
        for group in zip_groups(zip) {
            let keys =
                group.iter().map(|name| name.text().map(standard_key)).collect::<Result<Vec<_>, _>>()?;
            // A single value goes with everything, so that `--set` can pin one key of a group.
            let joins = |axis: &Axis| axis[0].1.len() > 1 && axis.iter().any(|(key, _)| keys.contains(key));
            let Some(first) = axes.iter().position(joins) else { continue };
            let joined: Axis = axes.extract_if(.., |axis| joins(axis)).flatten().collect();
            if joined.iter().any(|(_, column)| column.len() != joined[0].1.len()) {
                let lengths: Vec<_> =
                    joined.iter().map(|(key, list)| format!("`{key}` has {}", list.len())).collect();
                return Err(zip
                    .place
                    .error(format!("zipped keys need equally many values: {}", lengths.join(", "))));
            }
            axes.insert(first, joined);
        }
        Ok(axes)
    }

    /// Those of every layer, less the ones with a key that this subject lacks.
    fn exclusions(&self, parameters: &[Parameter]) -> Result<Vec<Exclusion>, Error> {
        let mut exclusions = Vec::new();
        for table in self.0.iter().filter_map(|layer| layer.get("exclude")).flat_map(Node::items) {
            let entries = Layer::from_table(table, "".as_ref())?.entries;
            if entries.is_empty() {
                return Err(table.place.error("an exclusion without keys would exclude every point"));
            }
            let mut exclusion = Exclusion::new();
            for entry in &entries {
                if let Some(parameter) = parameters.iter().find(|parameter| parameter.name == entry.key) {
                    exclusion.insert(entry.key.clone(), values::axis(&entry.node, parameter)?);
                }
            }
            exclusions.extend((exclusion.len() == entries.len()).then_some(exclusion));
        }
        Ok(exclusions)
    }

    fn controls(&self, parameters: &[Parameter]) -> Result<Values, Error> {
        let mut controls = Values::new();
        for parameter in parameters {
            let given =
                self.get(parameter.name).map(|(_, node)| values::single(node, parameter)).transpose()?;
            controls
                .extend(given.or(parameter.default.clone()).map(|value| (parameter.name.to_owned(), value)));
        }
        Ok(controls)
    }
}

/// Records where each name was typed and, if it is a path, where it leads.
fn note_mentions(
    layer: &Layer,
    node: &Node,
    parameter: &Parameter,
    mentions: &mut Mentions,
) -> Result<(), Error> {
    for item in node.items() {
        let Ok(Value::Text(name)) = values::single(item, parameter) else {
            if matches!(item.item, Item::List(_)) {
                note_mentions(layer, item, parameter, mentions)?;
            }
            continue;
        };
        let path = values::is_path(parameter, &name).then(|| layer.folder.join(&name));
        if let Some(path) = path.as_ref().filter(|path| name.is_empty() || !path.exists()) {
            let error = item.place.error(format!("`{}`: cannot find `{}`", parameter.name, path.display()));
            let built_in = values::built_in_names(parameter);
            let help = format!("{}, or a path", toml_file::suggestion(&name, &built_in));
            return Err(if built_in.is_empty() { error } else { error.with_help(help) });
        }
        mentions
            .insert((parameter.name.to_owned(), name), super::Mention { place: item.place.clone(), path });
    }
    Ok(())
}
