//! glTF 2.0 files, flattened to world space.

mod accessor;
mod buffers;
mod document;
mod draco;
mod fixtures;
mod ignored;
mod materials;
mod meshopt;
mod nodes;
mod outline;
mod primitive;
mod textures;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use rayon::prelude::*;

use crate::files::Inputs;
use crate::limits::{MAX_TRIANGLES, in_range};
use crate::{Error, Result, Scene};
use buffers::Buffers;
use nodes::Placed;
pub use outline::Outline;
use primitive::Part;

/// The error is a description of the fault, to which [`read`] adds the file's name.
type Checked<T> = Result<T, String>;

/// Faults that do not stop a diffuse picture, each said once.
type Warnings = BTreeSet<String>;

#[derive(Default)]
pub struct Model {
    /// It may have no camera.
    pub scene: Scene,
    pub outline: Outline,
    /// What was ignored in it.
    pub warnings: Vec<String>,
}

/// The file's default scene, without the nodes and materials whose names are `hidden`.
pub fn read(path: &Path, hidden: &[&str], inputs: &Inputs) -> Result<Model> {
    flatten(path, hidden, inputs).map_err(|problem| Error::in_file(path, problem))
}

fn flatten(path: &Path, hidden: &[&str], inputs: &Inputs) -> Checked<Model> {
    let (document, blob) = document::parse(&inputs.read(path).map_err(|error| error.to_string())?)?;
    let buffers = Buffers::read(&document, blob, path, inputs)?;
    let mut placed = nodes::walk(&document, hidden)?;
    let outline = Outline::of(&document, &placed, hidden);
    let cameras = fixtures::cameras(&document, &placed)?;
    placed.retain(|placed| !placed.is_hidden);
    let mut scene = Scene { lights: fixtures::lights(&placed)?, cameras, ..Scene::default() };
    let mut warnings = Warnings::new();
    let materials = add_geometry(&mut scene, &placed, hidden, &buffers, &mut warnings)?;
    materials::add(&mut scene, &materials, &buffers, &mut warnings)?;
    let warnings = ignored::warnings(&document, &placed, hidden).into_iter().chain(warnings).collect();
    Ok(Model { scene, outline, warnings })
}

/// Returns the materials that the triangles refer to, in the order of their indices.
fn add_geometry<'a>(
    scene: &mut Scene,
    placed: &[Placed<'a>],
    hidden: &[&str],
    buffers: &Buffers,
    warnings: &mut Warnings,
) -> Checked<Vec<gltf::Material<'a>>> {
    let mut users = Vec::new();
    let mut meshes = BTreeMap::new();
    let mut triangle_count = 0usize;
    for placed in placed {
        let Some(mesh) = placed.node.mesh() else { continue };
        let each = primitive::shown(&mesh, hidden)
            .map(|part| primitive::triangle_count(&part))
            .fold(0, usize::saturating_add);
        let instances = nodes::Instances::of(placed, buffers)?;
        triangle_count = triangle_count.saturating_add(each.saturating_mul(instances.count));
        if each > 0 {
            users.push((placed, mesh.index(), instances));
            meshes.insert(mesh.index(), mesh);
        }
    }
    if triangle_count > MAX_TRIANGLES {
        return Err(format!("the scene has {triangle_count} triangles, and the limit is {MAX_TRIANGLES}"));
    }

    let meshes: BTreeMap<_, _> = (meshes.into_par_iter())
        .map(|(index, mesh)| Ok((index, primitive::read_all(&mesh, hidden, buffers)?)))
        .collect::<Checked<_>>()?;
    warnings.extend(meshes.values().flatten().filter_map(|part| part.warning.clone()));
    scene.triangles.reserve(triangle_count);
    let mut materials = Vec::new();
    let mut material_indices = BTreeMap::new();
    for (placed, mesh, instances) in users {
        for transform in instances.transforms() {
            for Part { mesh: part, material, .. } in &meshes[&mesh] {
                let part = part.transformed(transform);
                for vertex in &part.vertices {
                    in_range(vertex.position).map_err(|fault| format!("{placed}: {fault}"))?;
                }
                let index = *material_indices.entry(material.index()).or_insert_with(|| {
                    materials.push(material.clone());
                    materials.len() as u32 - 1
                });
                scene.add(part, index);
            }
        }
    }
    if !scene.triangles.iter().any(|triangle| scene.has_area(triangle)) {
        let apart = if hidden.is_empty() { "" } else { ", apart from what `hide` names" };
        return Err(format!("the scene has no triangle with any area{apart}"));
    }
    Ok(materials)
}

/// Names a glTF object in a message, such as: mesh 3 "Chair".
fn label(kind: &str, index: usize, name: Option<&str>) -> String {
    name.map_or_else(|| format!("{kind} {index}"), |name| format!("{kind} {index} {name:?}"))
}
