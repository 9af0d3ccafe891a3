//! Dense blocks between the nodes of an unstructured mesh that is numbered level by level, as
//! Cuthill-McKee numbers it: a node couples to itself and to random nodes near it in its own level and
//! in the levels on either side. The pattern is not symmetric.

use super::random::{Purpose, Random, jittered_start};
use super::{Family, Parameter, RowsAndEntries, assemble, starts_from_lengths};
use crate::matrix::Matrix;

pub const FAMILY: Family = Family {
    name: "fem",
    parameters: &[
        Parameter { name: "nodes", default: 100_000, range: 1..=u32::MAX },
        Parameter { name: "block", default: 3, range: 1..=64 },
        Parameter { name: "couplings", default: 24, range: 1..=4096 },
        Parameter { name: "band", default: 2000, range: 1..=100_000_000 },
    ],
    size: |settings| Mesh::new(settings).size(),
    generate: |settings, seed| Mesh::new(settings).generate(seed),
};

struct Mesh {
    nodes: u32,
    /// Unknowns per node.
    block: u32,
    /// Blocks per node, on average.
    couplings: u32,
    /// Nodes in the widest level.
    band: u32,
}

impl Mesh {
    fn new(settings: &[u32]) -> Self {
        Self { nodes: settings[0], block: settings[1], couplings: settings[2], band: settings[3] }
    }

    /// How far apart a node's neighbours in one level lie. A level is a surface, so two of its lines.
    fn window(&self) -> u32 {
        (2 * self.band.isqrt()).max(self.couplings)
    }

    fn size(&self) -> RowsAndEntries {
        if self.nodes < 3 * self.window() {
            return Err(format!("this `band` and `couplings` need at least {} nodes", 3 * self.window()));
        }
        let rows = u128::from(self.nodes) * u128::from(self.block);
        Ok((rows, rows * u128::from(self.block * self.couplings)))
    }

    /// The first nodes of three windows that do not overlap. One of them holds `node`.
    fn windows(&self, node: u32) -> [u32; 3] {
        let (window, nodes) = (self.window(), self.nodes);
        // Levels widen from half the band at both ends of the mesh to all of it in the middle.
        let depth = u64::from(node.min(nodes - node));
        let level = self.band / 2 + (u64::from(self.band) * depth / u64::from(nodes)) as u32;
        let own = node.saturating_sub(window / 2).clamp(window, nodes - 2 * window);
        let step = level.max(window);
        [own.saturating_sub(step), own, (own + step).min(nodes - window)]
    }

    fn generate(&self, seed: u32) -> Matrix {
        let Self { nodes, block, couplings, .. } = *self;
        let window = self.window();
        let start = |node: u32| jittered_start(seed, node, nodes, couplings);
        let starts =
            starts_from_lengths(nodes * block, |row| block * (start(row / block + 1) - start(row / block)));
        assemble(seed, starts, |row, length, columns| {
            let (node, coupled) = (row / block, length / block as usize);
            let windows = self.windows(node);
            let draw = |random: &mut Random| windows[random.below(3) as usize] + random.below(window);
            columns.push(node);
            Random::new(seed, Purpose::Columns, node).top_up(columns, coupled, draw);
            for index in 0..coupled {
                let first = columns[index] * block;
                columns.extend(first..first + block);
            }
            columns.drain(..coupled);
        })
    }
}
