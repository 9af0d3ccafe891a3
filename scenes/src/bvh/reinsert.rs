//! Lets `obvhs` move nodes to better places, within limits on its time and on the tree's depth.

use obvhs::aabb::Aabb;
use obvhs::bvh2::Bvh2;
use obvhs::bvh2::reinsertion::ReinsertionOptimizer;

/// The share of nodes, from the top, for which it looks for a better place.
const REINSERTED: f32 = 0.5;

/// A node's search visits about as many nodes as overlap it. Where leaves are overlapped by more than this, as in a
/// heap of straw, fewer nodes are searched for, or the time would grow with the square of their number.
const AFFORDABLE_OVERLAPS: f32 = 2000.0;

const SURVEYED_LEAVES: usize = 256;

/// A fan of thin triangles can become a chain, and every ray's stack must have room for the deepest path.
const MAX_DEPTH: u32 = 80;

/// None if the tree has become too deep.
pub fn improved(mut tree: Bvh2) -> Option<Bvh2> {
    let share = REINSERTED * affordable_share(&tree);
    ReinsertionOptimizer::default().run(&mut tree, share, None);
    let mut depth = 0;
    descend(&tree, |_, below_root| {
        depth = depth.max(below_root);
        true
    });
    (depth <= MAX_DEPTH).then_some(tree)
}

/// Of the usual searches. Rooms and landscapes have under 100 overlaps, and get 1.
pub fn affordable_share(tree: &Bvh2) -> f32 {
    let leaves = tree.nodes.iter().filter(|node| node.is_leaf());
    let (mut surveyed, mut overlaps) = (0, 0u64);
    for leaf in leaves.step_by(tree.primitive_indices.len().div_ceil(SURVEYED_LEAVES)) {
        surveyed += 1;
        descend(tree, |bounds, _| {
            let is_overlapping = bounds.intersect_aabb(leaf.aabb());
            overlaps += u64::from(is_overlapping);
            is_overlapping
        });
    }
    (AFFORDABLE_OVERLAPS * surveyed as f32 / overlaps as f32).min(1.0)
}

/// `opens` gets a node's box and depth, and says whether to visit its children.
fn descend(tree: &Bvh2, mut opens: impl FnMut(&Aabb, u32) -> bool) {
    let mut waiting = vec![(0, 0)];
    while let Some((index, depth)) = waiting.pop() {
        let node = &tree.nodes[index as usize];
        if opens(node.aabb(), depth) && !node.is_leaf() {
            waiting.extend([(node.first_index, depth + 1), (node.first_index + 1, depth + 1)]);
        }
    }
}
