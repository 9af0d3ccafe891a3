//! Rectangular lamps, which become two emissive triangles each.

use std::f32::consts::PI;

use glam::{DAffine3, Vec2, Vec3, vec3};

use super::values::{color, direction, point, position_among};
use crate::limits::{as_light, in_range};
use crate::mesh::{Mesh, area_vector};
use crate::model::Outline;
use crate::toml_file::{Error, Item, Node};
use crate::{Camera, Material, Scene, Vertex};

/// In shares of its longer side, so that a lamp that is placed exactly on a ceiling hangs below it.
const CLEARANCE: f32 = 1e-3;

/// One of a scene file, as it was placed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AreaLight {
    pub position: Vec3,
    /// The unit vector to its bright side.
    pub direction: Vec3,
    pub size: Vec2,
    pub radiance: Vec3,
}

/// From a lamp's own space, in which it shines along -Z, to the world.
enum Placement {
    Given(DAffine3),
    OfNode(Node),
}

pub struct AreaTable {
    table: Node,
    placement: Placement,
    size: Vec2,
    strength: Vec3,
    /// If not, `strength` is radiance.
    is_power: bool,
}

impl AreaTable {
    pub fn new(table: &Node) -> Result<Self, Error> {
        table.allow_keys(&["type", "node", "position", "direction", "size", "radiance", "power"])?;
        let placement = match (table.get("node"), table.get("position").or(table.get("direction"))) {
            (Some(node), None) => Placement::OfNode(node.clone()),
            (None, _) => Placement::Given(facing(
                point(table.require("position")?)?,
                direction(table.require("direction")?)?,
            )),
            (Some(_), Some(other)) => {
                return Err(other.place.error("`node` gives the position and direction already"));
            }
        };
        let (strength, is_power) = match (table.get("radiance"), table.get("power")) {
            (Some(radiance), None) => (color(radiance)?, false),
            (None, Some(power)) => (color(power)?, true),
            _ => return Err(table.place.error("an area light needs either `radiance` or `power`")),
        };
        Ok(Self { table: table.clone(), placement, size: size(table.require("size")?)?, strength, is_power })
    }

    pub fn add_to(&self, scene: &mut Scene, outline: &Outline) -> Result<AreaLight, Error> {
        let to_world = match &self.placement {
            Placement::Given(to_world) => *to_world,
            Placement::OfNode(name) => {
                outline.nodes[position_among(name, "node", &Vec::from_iter(outline.node_names()))?].1
            }
        };
        let corner = |(x, y)| Vertex::new((0.5 * self.size).extend(0.0) * vec3(x, y, 0.0), Vec3::ZERO);
        let vertices = [(-1.0, -1.0), (-1.0, 1.0), (1.0, 1.0), (1.0, -1.0)].map(corner).to_vec();
        let panel =
            Mesh { vertices, faces: vec![[0, 1, 2], [0, 2, 3]], ..Mesh::default() }.transformed(to_world);
        let place = |vertex: u32| panel.vertices[vertex as usize].position;
        for vertex in 0..4 {
            in_range(place(vertex)).map_err(|fault| self.table.place.error(fault))?;
        }
        let (direction, area) = area_vector(&panel.faces[0].map(place)).normalize_and_length();
        let radiance = if self.is_power { self.strength / (PI * area) } else { self.strength };
        if !(area > 0.0 && as_light(radiance).is_ok()) {
            return Err(self.table.place.error("this light is too small"));
        }
        let size = Vec2::new(place(0).distance(place(3)), place(0).distance(place(1)));
        let shift = direction * CLEARANCE * size.max_element();
        // Being white, it gives back as much light as it blocks, which an immaterial lamp would let pass.
        let material = scene.add_material(Material { emission: radiance, ..Material::diffuse(Vec3::ONE) });
        scene.add(panel.at(shift.x, shift.y, shift.z), material);
        Ok(AreaLight { position: to_world.translation.as_vec3(), direction, size, radiance })
    }
}

/// Upright as a camera would be.
fn facing(position: Vec3, direction: Vec3) -> DAffine3 {
    let up = Camera::looking_at("", Vec3::ZERO, direction, 1.0).up;
    let [x, y, z, w] = [direction.cross(up), up, -direction, position].map(|column| column.as_dvec3());
    DAffine3::from_cols(x, y, z, w)
}

/// One number is a square.
fn size(node: &Node) -> Result<Vec2, Error> {
    let sides = if matches!(node.item, Item::List(_)) { node.numbers()? } else { [node.number()?; 2] };
    Some(Vec2::from(sides.map(|side| side as f32)))
        .filter(|size| size.min_element() > 0.0)
        .ok_or_else(|| node.place.error("each side must be above 0"))
}
