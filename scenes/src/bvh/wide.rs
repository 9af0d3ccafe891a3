//! Chooses which nodes of a binary tree to keep, so that each has up to four children and their summed area is
//! least. The dynamic programme is from Ylitie, Karras and Laine, "Efficient Incoherent Ray Traversal on GPUs
//! Through Compressed Wide BVHs" (2017).

use obvhs::bvh2::Bvh2;

pub const WIDTH: usize = 4;

pub struct Wide {
    pub binary: Bvh2,
    /// At `[node][slots - 1]`: the least area of kept nodes, if a node's subtree may fill so many of a parent's slots.
    costs: Vec<[f32; WIDTH]>,
}

impl Wide {
    pub fn new(binary: Bvh2) -> Self {
        let mut wide = Self { costs: vec![[0.0; WIDTH]; binary.nodes.len()], binary };
        wide.find_costs(0);
        wide
    }

    /// Of a kept node. A root that is a leaf is its own child.
    pub fn children(&self, node: usize) -> Vec<usize> {
        let mut children = Vec::with_capacity(WIDTH);
        self.open(node, WIDTH, &mut children);
        children
    }

    fn halves(&self, node: usize) -> Option<[usize; 2]> {
        let node = &self.binary.nodes[node];
        (!node.is_leaf()).then_some([node.first_index as usize, node.first_index as usize + 1])
    }

    fn find_costs(&mut self, node: usize) {
        let Some(halves) = self.halves(node) else { return };
        halves.into_iter().for_each(|half| self.find_costs(half));
        let mut costs = [self.binary.nodes[node].aabb().half_area() + self.share(halves, WIDTH).0; WIDTH];
        for slots in 2..=WIDTH {
            costs[slots - 1] = costs[0].min(self.share(halves, slots).0);
        }
        self.costs[node] = costs;
    }

    /// The least cost of two subtrees in so many slots, and how many each then takes.
    fn share(&self, [low, high]: [usize; 2], slots: usize) -> (f32, [usize; 2]) {
        let give = |taken| {
            (self.costs[low][taken - 1] + self.costs[high][slots - taken - 1], [taken, slots - taken])
        };
        (1..slots).map(give).min_by(|a, b| a.0.total_cmp(&b.0)).expect("there are two slots or more")
    }

    fn open(&self, node: usize, slots: usize, children: &mut Vec<usize>) {
        let Some(halves) = self.halves(node) else { return children.push(node) };
        for (half, slots) in halves.into_iter().zip(self.share(halves, slots).1) {
            if self.costs[half][slots - 1] < self.costs[half][0] {
                self.open(half, slots, children);
            } else {
                children.push(half);
            }
        }
    }
}
