//! The node hierarchy. Transforms are composed in double precision, so that deep trees do not drift.

use std::fmt;

use glam::{DAffine3, DQuat, DVec4, Mat4, Vec3, Vec4, Vec4Swizzles};
use gltf::scene::Transform;
use gltf::{Document, Node};

use super::accessor::Values;
use super::buffers::Buffers;
use super::{Checked, label};

pub const INSTANCING: &str = "EXT_mesh_gpu_instancing";

pub struct Placed<'a> {
    pub node: Node<'a>,
    pub to_world: DAffine3,
    /// By its own name, or an ancestor's.
    pub is_hidden: bool,
}

impl fmt::Display for Placed<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&label("node", self.node.index(), self.node.name()))
    }
}

/// The nodes of the default scene, or else of the first, parents before children.
pub fn walk<'a>(document: &'a Document, hidden: &[&str]) -> Checked<Vec<Placed<'a>>> {
    let scene = document.default_scene().or_else(|| document.scenes().next()).ok_or("it has no scene")?;
    let mut placed = Vec::new();
    let mut visited = vec![false; document.nodes().len()];
    let mut pending: Vec<_> = scene.nodes().map(|node| (node, DAffine3::IDENTITY, false)).collect();
    pending.reverse();
    while let Some((node, parent, is_parent_hidden)) = pending.pop() {
        let is_hidden = is_parent_hidden || node.name().is_some_and(|name| hidden.contains(&name));
        let here = Placed { to_world: parent * to_parent(&node), node, is_hidden };
        if std::mem::replace(&mut visited[here.node.index()], true) {
            return Err(format!("{here} is part of a cycle or has two parents"));
        }
        if !here.to_world.is_finite() {
            return Err(format!("{here} has a transform that is not finite"));
        }
        let first_child = pending.len();
        pending.extend(here.node.children().map(|child| (child, here.to_world, is_hidden)));
        pending[first_child..].reverse();
        placed.push(here);
    }
    Ok(placed)
}

fn to_parent(node: &Node) -> DAffine3 {
    match node.transform() {
        Transform::Matrix { matrix } => DAffine3::from_mat4(Mat4::from_cols_array_2d(&matrix).as_dmat4()),
        Transform::Decomposed { translation, rotation, scale } => {
            let widen = |vector| Vec3::from(vector).extend(0.0).as_dvec4();
            compose(widen(translation), Vec4::from(rotation).as_dvec4(), widen(scale))
        }
    }
}

/// Quantized or rounded rotations are not quite of unit length, and would scale the mesh.
fn compose(translation: DVec4, rotation: DVec4, scale: DVec4) -> DAffine3 {
    let rotation = DQuat::from_vec4(rotation.normalize_or(DVec4::W));
    DAffine3::from_scale_rotation_translation(scale.xyz(), rotation, translation.xyz())
}

/// The copies of a node's mesh: one, unless the node has [`INSTANCING`].
pub struct Instances<'a> {
    pub count: usize,
    to_world: DAffine3,
    /// Translations, rotations and scales.
    attributes: [Option<Values<'a>>; 3],
}

impl<'a> Instances<'a> {
    pub fn of(placed: &Placed, buffers: &'a Buffers) -> Checked<Self> {
        let attribute = |name: &str, width: usize| {
            let listed =
                placed.node.extension_value(INSTANCING).and_then(|json| json["attributes"].get(name));
            let Some(index) = listed else { return Ok(None) };
            let accessor = (index
                .as_u64()
                .and_then(|index| buffers.document.accessors().nth(index as usize)))
            .ok_or_else(|| format!("{placed}: {name} names accessor {index}, which does not exist"))?;
            Values::read(&accessor, &[width], buffers).map(Some)
        };
        let attributes = [attribute("TRANSLATION", 3)?, attribute("ROTATION", 4)?, attribute("SCALE", 3)?];
        let mut counts = attributes.iter().flatten().map(|values| values.count);
        let count = counts.next().unwrap_or(1);
        if counts.any(|other| other != count) {
            return Err(format!("{placed}: its instance attributes differ in length"));
        }
        Ok(Self { count, to_world: placed.to_world, attributes })
    }

    /// From the mesh's space to the world.
    pub fn transforms(&self) -> impl Iterator<Item = DAffine3> {
        (0..self.count).map(|index| {
            let [translation, rotation, scale] =
                self.attributes.each_ref().map(|values| values.as_ref().map(|values| values.get(index)));
            let rotation = rotation.unwrap_or(DVec4::W);
            self.to_world * compose(translation.unwrap_or_default(), rotation, scale.unwrap_or(DVec4::ONE))
        })
    }
}
