//! The best way to share a node's pieces between two children: whole, by their centres, or cut at a plane.

use glam::Vec3A;
use obvhs::aabb::Aabb;

use super::pairs::Pair;

/// Candidate planes lie between this many slabs along each axis.
const BINS: usize = 16;

/// So few pieces end in one wide node, however they are cut.
const TOO_FEW_TO_CUT: usize = 4;

/// The part of a pair that lies in a box.
#[derive(Clone, Copy)]
pub struct Piece {
    pub bounds: Aabb,
    pub pair: u32,
}

pub fn bounds_of(pieces: &[Piece]) -> Aabb {
    pieces.iter().fold(Aabb::empty(), |bounds, piece| bounds.union(&piece.bounds))
}

/// Two children that are not empty and have at most `room` pieces in all. None if all centres are the same.
pub fn split(pairs: &[Pair], pieces: &[Piece], least_overlap: f32, room: usize) -> Option<[Vec<Piece>; 2]> {
    let mut centres = Aabb::empty();
    for piece in pieces {
        centres.extend(piece.bounds.center());
    }
    let slabs = Slabs::across(centres);
    let mut bins = [[Bin::EMPTY; BINS]; 3];
    for piece in pieces {
        let slab = slabs.at(piece.bounds.center());
        for axis in 0..3 {
            let bin = &mut bins[axis][slab[axis]];
            *bin =
                Bin { bounds: bin.bounds.union(&piece.bounds), begun: bin.begun + 1, ended: bin.ended + 1 };
        }
    }
    let whole = cheapest(&bins)?;

    let overlap = whole.sides[0].bounds.intersection(&whole.sides[1].bounds);
    if pieces.len() > TOO_FEW_TO_CUT && overlap.valid() && overlap.half_area() > least_overlap {
        let children = split_by_cutting(pairs, pieces, whole.cost());
        if let Some([low, high]) = children.filter(|[low, high]| low.len() + high.len() <= room) {
            return Some([low, high]);
        }
    }
    let mut children = whole.sides.map(|side| Vec::with_capacity(side.count as usize));
    for piece in pieces {
        children[usize::from(slabs.at(piece.bounds.center())[whole.axis] >= whole.slab)].push(*piece);
    }
    Some(children)
}

fn split_by_cutting(pairs: &[Pair], pieces: &[Piece], cost_to_beat: f32) -> Option<[Vec<Piece>; 2]> {
    let slabs = Slabs::across(bounds_of(pieces));
    let cut = |piece: &Piece, within: &Aabb, axis, slab| {
        pairs[piece.pair as usize].cut(within, axis, slabs.start(axis, slab))
    };
    let mut bins = [[Bin::EMPTY; BINS]; 3];
    for piece in pieces {
        let (first, last) = (slabs.at(piece.bounds.min), slabs.at(piece.bounds.max));
        for (axis, bins) in bins.iter_mut().enumerate() {
            let mut rest = piece.bounds;
            for (slab, bin) in (first[axis]..).zip(&mut bins[first[axis]..=last[axis]]) {
                let mut inside = rest;
                if slab < last[axis] {
                    [inside, rest] = cut(piece, &rest, axis, slab + 1);
                }
                if inside.valid() {
                    bin.bounds = bin.bounds.union(&inside);
                }
            }
            bins[first[axis]].begun += 1;
            bins[last[axis]].ended += 1;
        }
    }
    let mut plan = cheapest(&bins).filter(|plan| plan.cost() < cost_to_beat)?;

    let mut children = [Vec::new(), Vec::new()];
    for piece in pieces {
        let [first, last] = [piece.bounds.min, piece.bounds.max]
            .map(|end| usize::from(slabs.at(end)[plan.axis] >= plan.slab));
        if let Some(side) = if first == last { Some(first) } else { plan.keep_whole(&piece.bounds) } {
            children[side].push(*piece);
            continue;
        }
        for (child, bounds) in children.iter_mut().zip(cut(piece, &piece.bounds, plan.axis, plan.slab)) {
            child.extend(bounds.valid().then_some(Piece { bounds, ..*piece }));
        }
    }
    children.iter().all(|child| !child.is_empty()).then_some(children)
}

/// A box divided evenly along each axis.
struct Slabs {
    min: Vec3A,
    width: Vec3A,
}

impl Slabs {
    fn across(bounds: Aabb) -> Self {
        Self {
            min: bounds.min,
            width: (bounds.diagonal() / BINS as f32).max(Vec3A::splat(f32::MIN_POSITIVE)),
        }
    }

    fn at(&self, point: Vec3A) -> [usize; 3] {
        let slab = ((point - self.min) / self.width).min(Vec3A::splat((BINS - 1) as f32));
        [slab.x as usize, slab.y as usize, slab.z as usize]
    }

    fn start(&self, axis: usize, slab: usize) -> f32 {
        self.min[axis] + self.width[axis] * slab as f32
    }
}

/// What lies in a slab, and how many pieces begin and end there.
#[derive(Clone, Copy)]
struct Bin {
    bounds: Aabb,
    begun: u32,
    ended: u32,
}

impl Bin {
    const EMPTY: Self = Self { bounds: Aabb::INVALID, begun: 0, ended: 0 };
}

#[derive(Clone, Copy)]
struct Side {
    bounds: Aabb,
    count: u32,
}

impl Side {
    const EMPTY: Self = Self { bounds: Aabb::INVALID, count: 0 };

    fn plus(self, bounds: &Aabb, count: u32) -> Self {
        Self { bounds: self.bounds.union(bounds), count: self.count + count }
    }
}

/// A split at the start of a slab.
#[derive(Clone, Copy)]
struct Plan {
    axis: usize,
    slab: usize,
    sides: [Side; 2],
}

impl Plan {
    fn cost(&self) -> f32 {
        let [low, high] = &self.sides;
        low.bounds.half_area() * low.count as f32 + high.bounds.half_area() * high.count as f32
    }

    /// Gives one side all of a piece that crosses the plane, if that costs less than cutting it.
    fn keep_whole(&mut self, bounds: &Aabb) -> Option<usize> {
        let given_to = |side: usize| {
            let mut plan = *self;
            plan.sides[side] = plan.sides[side].plus(bounds, 0);
            plan.sides[1 - side].count -= 1;
            (side, plan)
        };
        let [low, high] = [0, 1].map(given_to);
        let (side, plan) = if low.1.cost() <= high.1.cost() { low } else { high };
        (plan.cost() < self.cost()).then(|| {
            *self = plan;
            side
        })
    }
}

fn cheapest(bins: &[[Bin; BINS]; 3]) -> Option<Plan> {
    let (mut best, mut best_cost) = (None, f32::INFINITY);
    for (axis, bins) in bins.iter().enumerate() {
        let mut above = [Side::EMPTY; BINS + 1];
        for slab in (1..BINS).rev() {
            above[slab] = above[slab + 1].plus(&bins[slab].bounds, bins[slab].ended);
        }
        let mut below = Side::EMPTY;
        for slab in 1..BINS {
            below = below.plus(&bins[slab - 1].bounds, bins[slab - 1].begun);
            let plan = Plan { axis, slab, sides: [below, above[slab]] };
            if below.count > 0 && above[slab].count > 0 && plan.cost() < best_cost {
                (best, best_cost) = (Some(plan), plan.cost());
            }
        }
    }
    best
}
