//! Properties of the cascades' hash table, with many threads inserting at once.

use std::collections::{HashMap, HashSet};

use gibench_kernels::gpu::Pass;
use gibench_kernels::{Gpu, gpu_struct};
use glam::{IVec3, UVec4};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::stage::{for_all, gpu_with};

const MAX_RUN: usize = 64;
const NO_PROBE: u32 = u32::MAX;

gpu_struct! {
    struct Request { cell: IVec3, kind: u32, has_won: u32, handle: u32, by_handle: u32, by_key: u32 }
}

gpu_struct! {
    struct Census { kept: u32, spawned: u32, turned_away: u32 }
}

/// The thread that adds a key gives it its own number as the place.
const CLAIM: &str = r#"#include "methods/cascades/table.glsl"
void run(uint i) {
    uint slot;
    uvec4 entry;
    bool has_won = claim_slot(requests.at[i].cell, requests.at[i].kind, slot, entry);
    if (has_won) set_place(slot, i);
    requests.at[i].has_won = uint(has_won);
    requests.at[i].handle = handle_of(slot, entry);
}"#;

const FIND: &str = r#"#include "methods/cascades/table.glsl"
void run(uint i) {
    requests.at[i].by_handle = probe_of(requests.at[i].handle);
    requests.at[i].by_key = find_probe(requests.at[i].cell, requests.at[i].kind);
}"#;

type Key = (IVec3, u32);

/// Neighbouring cells, which repeat, and cells out to the ends of a key's range.
fn key() -> impl Strategy<Value = Key> {
    let near = ([-2..2, -2..2, -2..2], Just(0));
    let coordinate = || prop_oneof![Just(-32_768), Just(32_767), Just(0), -32_768..32_768];
    let far = ([coordinate(), coordinate(), coordinate()], prop_oneof![Just(0), 0..1_u32 << 15]);
    prop_oneof![near, far].prop_map(|(cell, kind)| (IVec3::from(cell), kind))
}

/// Inserts the first `inserted` keys, and looks for all. Also returns how many insertions were turned away.
fn insert_and_find(gpu: &Gpu, slot_bits: u32, keys: &[Key], inserted: usize) -> (Vec<Request>, usize) {
    let request = |&(cell, kind): &Key| Request { cell, kind, handle: NO_PROBE, ..Request::default() };
    let requests = gpu.upload("requests", &Vec::from_iter(keys.iter().map(request))).unwrap();
    let table = gpu.buffer::<UVec4>("table", (1 << slot_bits) + MAX_RUN).unwrap();
    let census = gpu.buffer::<Census>("census", 8).unwrap();
    let pass = |name, threads: usize| {
        let pass =
            Pass::new(name, name).define("CASCADES", 7).flag("CACHE_CELLS", true).define("MAX_RUN", MAX_RUN);
        pass.value("slot_shift", 32 - slot_bits)
            .values("capacities", &[0_u32; 8])
            .output("table", &table)
            .output("keys", &table.cast::<u64>())
            .output("census", &census)
            .input("counted", &census)
            .output("requests", &requests)
            .threads(threads as u32)
    };
    gpu.run(&[pass("claim", inserted), pass("find", keys.len())]).unwrap();
    let turned_away = gpu.read(&census).unwrap().iter().map(|count| count.turned_away as usize).sum();
    (gpu.read(&requests).unwrap(), turned_away)
}

#[test]
fn each_key_gets_one_place_or_is_counted_as_turned_away() {
    let gpu = gpu_with(&[("claim", CLAIM), ("find", FIND)]);
    for_all(64, (vec(key(), 1..1000), vec(key(), 0..100), 3..13_u32), |(added, asked, slot_bits)| {
        let keys = [&added[..], &asked].concat();
        let (requests, turned_away) = insert_and_find(&gpu, slot_bits, &keys, added.len());

        let mut places = HashMap::new();
        for (place, _) in (0..).zip(&requests).filter(|(_, request)| request.has_won == 1) {
            prop_assert_eq!(places.insert(keys[place as usize], place), None, "two threads added one key");
        }
        for (index, (key, request)) in keys.iter().zip(&requests).enumerate() {
            let place = places.get(key).copied().unwrap_or(NO_PROBE);
            prop_assert_eq!(request.by_key, place, "{:?}", key);
            prop_assert!(index >= added.len() || request.by_handle == place, "{:?}", key);
        }
        prop_assert_eq!(added.iter().filter(|key| !places.contains_key(key)).count(), turned_away);
        let is_half_empty = 2 * HashSet::<&Key>::from_iter(&added).len() <= 1 << slot_bits;
        prop_assert!(turned_away == 0 || !is_half_empty);
        Ok(())
    });
}
