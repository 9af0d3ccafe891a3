//! The BVH that the GPU traverses: four children to a node, and two triangles to a leaf.

mod binary;
mod pairs;
mod records;
mod reinsert;
mod split;
#[cfg(test)]
mod tests;
mod wide;

use crate::Scene;

pub struct Bvh {
    /// Nodes and leaves, with the root first. `records.rs` gives their layout.
    pub records: Vec<[[u32; 4]; 4]>,
    /// The most children that a ray can have put off at one time.
    pub stack_size: u32,
}

impl Bvh {
    pub fn build(scene: &Scene) -> Self {
        let pairs = pairs::pair_up(scene);
        if pairs.is_empty() {
            return Self { records: vec![records::CHILDLESS], stack_size: 0 };
        }
        let tree = wide::Wide::new(binary::build(&pairs));
        records::encode(scene, &pairs, &tree)
    }
}
