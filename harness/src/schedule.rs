//! The order in which points run, and which shard runs them.

use std::collections::HashMap;
use std::fmt;
use std::str::FromStr;

use crate::digest;
use crate::plan::Plan;
use crate::subject::{Subject, describes_target};

/// One repeat of one point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Ticket {
    pub point: usize,
    pub repeat: u32,
}

/// Tickets that share a build, or its shader variants. One device runs them in a row.
pub type Batch = Vec<Ticket>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    pub index: usize,
    pub count: usize,
}

impl Shard {
    pub const WHOLE: Self = Self { index: 0, count: 1 };
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parts =
            text.split_once('/').and_then(|(index, count)| index.parse().ok().zip(count.parse::<u32>().ok()));
        let shard = parts.map(|(index, count)| Self { index, count: count as usize });
        shard.filter(|shard| shard.index < shard.count).ok_or("give I/N, where I counts from 0 to N - 1")
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}/{}", self.index, self.count)
    }
}

/// What a point shares with others. Each is the number of the first point that has the same.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Kin {
    /// With its tracer, since a change of either loads it again.
    scene: usize,
    /// Apart from shaders.
    build: usize,
    target: usize,
    /// Everything apart from shaders.
    variants: usize,
    shaders: usize,
    point: usize,
}

fn kin(plan: &Plan) -> Vec<Kin> {
    let build_keys: HashMap<_, _> =
        Subject::all().map(|subject| (subject.name(), subject.build_keys())).collect();
    let scene = plan.first_alike(|_, key| ["scene", "matrix", "tracer"].contains(&key));
    let build =
        plan.first_alike(|subject, key| key != "shaders" && build_keys[subject.name()].contains(&key));
    let target = plan.first_alike(|_, key| describes_target(key));
    let variants = plan.first_alike(|_, key| key != "shaders");
    let shaders = plan.first_alike(|_, key| key == "shaders");
    let kin = |point: usize| Kin {
        scene: scene[point],
        build: build[point],
        target: target[point],
        variants: variants[point],
        shaders: shaders[point],
        point,
    };
    (0..plan.len()).map(kin).collect()
}

/// A shard's work, in order.
///
/// Each scene is finished before the next. Within it, every point runs once before any is repeated, and
/// each further round has an order of its own, so that drift cannot line up with an axis.
pub fn batches(plan: &Plan, shard: Shard) -> Vec<Batch> {
    let mut kin = kin(plan);
    kin.sort_unstable();
    // A shard takes a run of neighbours, which have the most in common, and keeps shader variants on one card.
    let families: Vec<&[Kin]> = kin.chunk_by(|a, b| a.variants == b.variants).collect();
    let edge = |index: usize| (index * families.len()).div_ceil(shard.count);
    let own = families[edge(shard.index)..edge(shard.index + 1)].iter().copied().flatten();

    let mut tickets: Vec<(&Kin, u32)> =
        own.flat_map(|kin| (0..plan.repeats(kin.point)).map(move |repeat| (kin, repeat))).collect();
    tickets.sort_by_cached_key(|&(kin, repeat)| {
        let shuffled =
            |rank: usize| if repeat == 0 { rank as u64 } else { digest::of(&(rank, repeat)) as u64 };
        (kin.scene, repeat, [kin.build, kin.shaders, kin.target, kin.point].map(shuffled))
    });
    let batches = tickets.chunk_by(|(a, a_repeat), (b, b_repeat)| a.build == b.build && a_repeat == b_repeat);
    batches
        .map(|batch| batch.iter().map(|&(kin, repeat)| Ticket { point: kin.point, repeat }).collect())
        .collect()
}

#[cfg(test)]
mod tests {
    use gibench_kernels::parameter::{Value, Values};

    use super::*;
    use crate::experiment::Experiment;

    /// `seed` is part of every build and `frames` of none. Any folder that exists will do for `shaders`.
    const GRID: &str =
        "method = 'path'\nframes = [1, 2, 3]\nseed = [1, 2, 3, 4]\nshaders = ['builtin', '.']\n";

    fn values_in_order(text: &str, shard: Shard) -> Vec<(Values, u32)> {
        let experiment = Experiment::parse("test", text, &[]).unwrap();
        let plan = Plan::new(&experiment.sweeps);
        batches(&plan, shard)
            .concat()
            .iter()
            .map(|ticket| (plan.point(ticket.point).values, ticket.repeat))
            .collect()
    }

    #[test]
    fn each_build_is_needed_once_in_a_round_and_rounds_differ() {
        let order = values_in_order(GRID, Shard::WHOLE);
        let build =
            |(values, repeat): &(Values, u32)| (values["seed"].clone(), values["shaders"].clone(), *repeat);
        let mut builds: Vec<_> = order.iter().map(build).collect();
        builds.dedup();
        assert_eq!((order.len(), builds.len()), (24 * 5, 8 * 5));
        assert!(order.is_sorted_by_key(|(_, repeat)| *repeat));
        assert!(builds.chunks(2).all(|variants| variants[0].0 == variants[1].0));
        let round =
            |round: usize| order[24 * round..][..24].iter().map(|(values, _)| values).collect::<Vec<_>>();
        assert!(round(0) != round(1) && round(1) != round(2));
    }

    #[test]
    fn shards_split_the_work_evenly_and_keep_variants_together() {
        for count in [1, 2, 5, 12, 30] {
            let shards: Vec<_> =
                (0..count).map(|index| values_in_order(GRID, Shard { index, count })).collect();
            let mut all: Vec<_> = shards.concat().iter().map(digest::of).collect();
            all.sort_unstable();
            all.dedup();
            assert_eq!((all.len(), shards.concat().len()), (120, 120));
            for shard in shards {
                assert!(shard.len() <= 10 * 12_usize.div_ceil(count));
                let own = shard.iter().filter(|(values, _)| values["shaders"] == Value::Text(".".into()));
                assert_eq!(2 * own.count(), shard.len());
            }
        }
    }

    #[test]
    fn shards_count_from_zero() {
        assert_eq!("1/2".parse(), Ok(Shard { index: 1, count: 2 }));
        assert!(["2/2", "0/0", "1", "-1/2"].iter().all(|text| text.parse::<Shard>().is_err()));
    }
}
