//! The tree as the GPU reads it: records of four rows of four words. A node's children are consecutive.
//!
//! | Row | Node | Leaf |
//! |---|---|---|
//! | 0 | Centre, link | Corner, first triangle |
//! | 1 | Each child's span along x | Corner, places |
//! | 2 | The same along y | Corner, places again |
//! | 3 | The same along z | Corner, second triangle |
//!
//! A link is the first child's index, with bit `31 - slot` set for each child that is a leaf. A span, read as a
//! float, is its middle's offset from the centre; shifted up by 16 bits, it is half its length. A triangle is its
//! index in the scene, with the top bit set if it has an alpha mask. Places has a byte for each triangle, with two
//! bits for the row of each of its corners.

use obvhs::aabb::Aabb;

use super::Bvh;
use super::pairs::Pair;
use super::wide::{WIDTH, Wide};
use crate::Scene;

type Record = [[u32; 4]; 4];

/// Its length is hugely negative, so that no ray meets it.
const NO_SPAN: u32 = f32::MIN.to_bits() >> 16;

pub const CHILDLESS: Record = [[0; 4], [NO_SPAN; WIDTH], [NO_SPAN; WIDTH], [NO_SPAN; WIDTH]];

/// Spans grow by this share of their node's size, which covers the rounding of a ray's distances to them.
const MARGIN: f32 = 5e-7;

pub fn encode(scene: &Scene, pairs: &[Pair], tree: &Wide) -> Bvh {
    let nodes = &tree.binary.nodes;
    let mut bvh = Bvh { records: vec![CHILDLESS], stack_size: 0 };
    // A node, its record's index, and how many children a ray that reaches it can have put off.
    let mut waiting = vec![(0, 0, 0)];
    while let Some((node, record, put_off)) = waiting.pop() {
        let children = tree.children(node);
        let put_off = put_off + children.len() as u32 - 1;
        bvh.stack_size = bvh.stack_size.max(put_off);

        let (bounds, mut rows) = (nodes[node].aabb(), CHILDLESS);
        let mut link = bvh.records.len() as u32;
        for (slot, child) in children.into_iter().enumerate() {
            for axis in 0..3 {
                rows[1 + axis][slot] = span(bounds, nodes[child].aabb(), axis);
            }
            if nodes[child].is_leaf() {
                link |= 1 << (31 - slot);
                let pair = tree.binary.primitive_indices[nodes[child].first_index as usize];
                bvh.records.push(leaf(scene, &pairs[pair as usize]));
            } else {
                waiting.push((child, bvh.records.len(), put_off));
                bvh.records.push(CHILDLESS);
            }
        }
        rows[0] = row(bounds.center(), link);
        bvh.records[record] = rows;
    }
    bvh
}

fn row(point: glam::Vec3A, word: u32) -> [u32; 4] {
    [point.x.to_bits(), point.y.to_bits(), point.z.to_bits(), word]
}

fn leaf(scene: &Scene, pair: &Pair) -> Record {
    let [first, second] = pair.triangles.map(|triangle| {
        let material = &scene.materials[scene.triangles[triangle as usize].material as usize];
        triangle | u32::from(material.alpha_cutoff.is_some()) << 31
    });
    let [low, high] = pair.places.map(|[a, b, c]| u32::from(a | b << 2 | c << 4));
    let words = [first, low | high << 8, low | high << 8, second];
    std::array::from_fn(|index| row(pair.corners[index], words[index]))
}

/// A short span that holds the child. The length's bits are also the middle's lowest, so the two are found together.
fn span(node: &Aabb, child: &Aabb, axis: usize) -> u32 {
    let (centre, margin) = (node.center()[axis], MARGIN * node.diagonal().max_element());
    let (low, high) = (child.min[axis] - centre - margin, child.max[axis] - centre + margin);
    let middle = (low + high) / 2.0;
    let needs = |span: u32| (high - f32::from_bits(span)).max(f32::from_bits(span) - low);
    let mut radius = ((high - low) / 2.0).to_bits() >> 16;
    loop {
        // The nearest float that ends in these bits. Devices may read a subnormal one as zero.
        let size = middle.abs().max(2.0 * f32::MIN_POSITIVE).to_bits() + 0x8000 - radius;
        let span = middle.to_bits() & 1 << 31 | size & !0xFFFF | radius;
        if needs(span) <= f32::from_bits(span << 16) {
            return span;
        }
        radius = (radius + 1).max(needs(span).to_bits() >> 16);
    }
}
