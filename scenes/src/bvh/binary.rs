//! A binary tree over pairs, built from the top by the surface area heuristic. A pair may be cut between two
//! children: Stich, Friedrich and Dietrich, "Spatial Splits in Bounding Volume Hierarchies" (2009).

use std::collections::VecDeque;

use obvhs::aabb::Aabb;
use obvhs::bvh2::Bvh2;
use obvhs::bvh2::node::Bvh2Node;

use super::pairs::Pair;
use super::reinsert::improved;
use super::split::{Piece, bounds_of, split};

/// Cuts are tried where children would overlap by this share of the scene's box.
const OVERLAP_WORTH_CUTTING: f32 = 1e-5;

/// Below this depth pieces are only halved, so that no scene makes the recursion much deeper.
const DEEPEST_CHOICE: u32 = 48;

const PIECES_WORTH_A_THREAD: usize = 1024;

enum Subtree {
    Leaf(Piece),
    Inner(Aabb, Box<[Subtree; 2]>),
}

/// Each leaf has one pair, and a pair can be in several.
pub fn build(pairs: &[Pair]) -> Bvh2 {
    // Building again is rare, and a copy would always take memory.
    improved(from_the_top(pairs)).unwrap_or_else(|| from_the_top(pairs))
}

pub fn from_the_top(pairs: &[Pair]) -> Bvh2 {
    let pieces: Vec<Piece> =
        (0..).zip(pairs).map(|(index, pair)| Piece { bounds: pair.bounds(), pair: index }).collect();
    let least_overlap = OVERLAP_WORTH_CUTTING * bounds_of(&pieces).half_area();
    // However long and tangled the triangles are, cuts at most double their number.
    breadth_first(Builder { pairs, least_overlap }.subtree(pieces, 2 * pairs.len(), 0))
}

struct Builder<'a> {
    pairs: &'a [Pair],
    least_overlap: f32,
}

impl Builder<'_> {
    /// `room` is the most leaves that it may have.
    fn subtree(&self, mut pieces: Vec<Piece>, room: usize, depth: u32) -> Subtree {
        let count = pieces.len();
        if count == 1 {
            return Subtree::Leaf(pieces[0]);
        }
        let bounds = bounds_of(&pieces);
        let has_choice = count > 2 && depth < DEEPEST_CHOICE;
        let chosen = has_choice.then(|| split(self.pairs, &pieces, self.least_overlap, room)).flatten();
        let [low, high] =
            chosen.unwrap_or_else(|| [pieces.split_off(count / 2), std::mem::take(&mut pieces)]);
        drop(pieces);

        let low_room = room * low.len() / (low.len() + high.len());
        let low = || self.subtree(low, low_room, depth + 1);
        let high = || self.subtree(high, room - low_room, depth + 1);
        let children = if count < PIECES_WORTH_A_THREAD { (low(), high()) } else { rayon::join(low, high) };
        Subtree::Inner(bounds, Box::new(children.into()))
    }
}

/// Reinsertion expects the upper nodes first.
fn breadth_first(root: Subtree) -> Bvh2 {
    let mut tree = Bvh2 { uses_spatial_splits: true, ..Bvh2::default() };
    let mut waiting = VecDeque::from([root]);
    while let Some(subtree) = waiting.pop_front() {
        match subtree {
            Subtree::Leaf(piece) => {
                tree.nodes.push(Bvh2Node::new(piece.bounds, 1, tree.primitive_indices.len() as u32));
                tree.primitive_indices.push(piece.pair);
            }
            Subtree::Inner(bounds, children) => {
                tree.nodes.push(Bvh2Node::new(bounds, 0, (tree.nodes.len() + 1 + waiting.len()) as u32));
                waiting.extend(*children);
            }
        }
    }
    tree
}
