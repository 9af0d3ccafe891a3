//! Joins triangles that share an edge. A pair is tested with four corners and five edges, not six of each, and
//! halves the number of boxes.

use glam::Vec3A;
use obvhs::aabb::Aabb;
use rayon::prelude::*;

use crate::Scene;

/// Triangles are joined if one box has less than this share of the area of their two.
const WORTH_JOINING: f32 = 0.9;

/// Boxes grow by this share of the largest coordinate, which covers the rounding of cuts and of the ray's test.
const MARGIN: f32 = 5e-7;

pub struct Pair {
    /// The shared edge joins the middle two. A lone triangle repeats its second corner as the last.
    pub corners: [Vec3A; 4],
    pub triangles: [u32; 2],
    /// Where in `corners` each triangle's own three are.
    pub places: [[u8; 3]; 2],
}

impl Pair {
    pub fn bounds(&self) -> Aabb {
        self.with_margin(Aabb::from_points(&self.corners))
    }

    /// Boxes around what lies inside `within`, below and above a plane. One with nothing in it is not `valid`.
    pub fn cut(&self, within: &Aabb, axis: usize, plane: f32) -> [Aabb; 2] {
        let mut sides = [Aabb::empty(); 2];
        let side_of = |corner: Vec3A| usize::from(corner[axis] >= plane);
        for corner in self.corners {
            sides[side_of(corner)].extend(corner);
        }
        for (from, to) in [(0, 1), (0, 2), (1, 2), (1, 3), (2, 3)] {
            let (from, to) = (self.corners[from], self.corners[to]);
            if side_of(from) != side_of(to) {
                let crossing = from + (to - from) * ((plane - from[axis]) / (to[axis] - from[axis]));
                sides[0].extend(crossing);
                sides[1].extend(crossing);
            }
        }
        sides.map(|side| self.with_margin(side).intersection(within))
    }

    fn with_margin(&self, bounds: Aabb) -> Aabb {
        let [a, b, c, d] = self.corners;
        let margin = MARGIN * a.abs().max(b.abs()).max(c.abs().max(d.abs())).max_element();
        Aabb::new(bounds.min - margin, bounds.max + margin)
    }
}

/// The edge of a triangle that faces its corner number `apex`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Edge {
    triangle: u32,
    apex: u8,
}

impl Edge {
    /// The apex, then the edge's start and end.
    fn corners(self, scene: &Scene) -> [Vec3A; 3] {
        let corners = scene.corners(&scene.triangles[self.triangle as usize]);
        [0, 1, 2].map(|step| corners[(usize::from(self.apex) + step) % 3].into())
    }

    /// Reorders what belongs to [`Self::corners`] as the scene has the triangle's corners.
    fn in_scene_order(self, mut places: [u8; 3]) -> [u8; 3] {
        places.rotate_right(self.apex.into());
        places
    }

    /// The same from either end. It goes by position, since files repeat vertices at seams.
    fn hash(self, scene: &Scene) -> u64 {
        let mix = |hash: u64, x: f32| {
            (hash.rotate_left(29) ^ u64::from(x.to_bits())).wrapping_mul(0x9E37_79B9_7F4A_7C15)
        };
        let [_, start, end] = self.corners(scene).map(|corner| corner.to_array().into_iter().fold(0, mix));
        start.wrapping_add(end)
    }
}

/// Every triangle that a ray can hit, once.
pub fn pair_up(scene: &Scene) -> Vec<Pair> {
    let first_edge = |triangle| Edge { triangle, apex: 0 };
    let has_area = |triangle| {
        let [a, b, c] = first_edge(triangle).corners(scene);
        (b - a).cross(c - a) != Vec3A::ZERO
    };
    let mut is_free: Vec<bool> = (0..scene.triangles.len() as u32).into_par_iter().map(has_area).collect();

    let mut pairs = Vec::new();
    for (_, edges @ [first, second]) in joints(scene, &is_free) {
        if edges.iter().all(|edge| is_free[edge.triangle as usize]) {
            edges.iter().for_each(|edge| is_free[edge.triangle as usize] = false);
            let [a, b, c] = first.corners(scene);
            pairs.push(Pair {
                corners: [a, b, c, second.corners(scene)[0]],
                triangles: [first.triangle, second.triangle],
                places: [first.in_scene_order([0, 1, 2]), second.in_scene_order([3, 2, 1])],
            });
        }
    }
    pairs.extend((0..).zip(is_free).filter(|(_, is_free)| *is_free).map(|(triangle, _)| {
        let [a, b, c] = first_edge(triangle).corners(scene);
        Pair { corners: [a, b, c, b], triangles: [triangle; 2], places: [[0, 1, 2]; 2] }
    }));
    pairs
}

/// The shared edges that are worth joining, best first, each with the share of box area that is then left.
fn joints(scene: &Scene, has_area: &[bool]) -> Vec<(f32, [Edge; 2])> {
    let mut edges: Vec<(u64, Edge)> = (0..scene.triangles.len() as u32)
        .into_par_iter()
        .filter(|&triangle| has_area[triangle as usize])
        .flat_map_iter(|triangle| [0, 1, 2].map(|apex| Edge { triangle, apex }))
        .map(|edge| (edge.hash(scene), edge))
        .collect();
    edges.par_sort_unstable();

    let joint = |edges: [Edge; 2]| {
        let [first, second] = edges.map(|edge| edge.corners(scene));
        let [a, b] = [first, second].map(|corners| Aabb::from_points(&corners));
        let share = a.union(&b).half_area() / (a.half_area() + b.half_area());
        (first[1] == second[2] && first[2] == second[1] && share < WORTH_JOINING).then_some((share, edges))
    };
    let mut joints: Vec<_> = edges
        .par_windows(2)
        .filter(|two| two[0].0 == two[1].0)
        .filter_map(|two| joint([two[0].1, two[1].1]))
        .collect();
    joints.par_sort_by(|a, b| a.0.total_cmp(&b.0));
    joints
}
