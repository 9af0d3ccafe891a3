//! The compressed wide BVH that the GPU traverses: Ylitie, Karras and Laine (2017), built by `obvhs`.

use std::time::Duration;

use glam::Vec3A;
use obvhs::BvhBuildParams;
use obvhs::cwbvh::builder::build_cwbvh_from_tris;
use obvhs::cwbvh::node::CwBvhNode;
use obvhs::triangle::Triangle;

use crate::Scene;

pub struct Bvh {
    /// 80 bytes each, with the root first.
    pub nodes: Vec<[u32; 20]>,
    /// The scene's triangle in each leaf slot.
    pub triangles: Vec<u32>,
    /// The number of nodes on the longest path from the root, which bounds a traversal's stack.
    pub depth: u32,
}

impl Bvh {
    pub fn build(scene: &Scene) -> Self {
        // No ray can hit a triangle without area, and heaps of them in one place make the tree very deep.
        let corners = scene.triangles.iter().map(|triangle| scene.corners(triangle).map(Vec3A::from));
        let (indices, triangles): (Vec<u32>, Vec<Triangle>) = (0..)
            .zip(corners)
            .filter(|(_, [a, b, c])| (b - a).cross(c - a) != Vec3A::ZERO)
            .map(|(index, [v0, v1, v2])| (index, Triangle { v0, v1, v2 }))
            .unzip();
        if triangles.is_empty() {
            return Self { nodes: vec![[0; 20]], triangles: Vec::new(), depth: 1 };
        }
        let bvh = build_cwbvh_from_tris(&triangles, BvhBuildParams::medium_build(), &mut Duration::default());
        Self {
            depth: depth(&bvh.nodes, 0),
            nodes: bytemuck::cast_slice(&bvh.nodes).to_vec(),
            triangles: bvh.primitive_indices.iter().map(|&kept| indices[kept as usize]).collect(),
        }
    }
}

fn depth(nodes: &[CwBvhNode], index: u32) -> u32 {
    let node = &nodes[index as usize];
    let children = node.child_base_idx..node.child_base_idx + node.imask.count_ones();
    1 + children.map(|child| depth(nodes, child)).max().unwrap_or(0)
}
