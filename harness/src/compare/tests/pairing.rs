use gibench_kernels::parameter::Value;

use super::runs;
use crate::compare::pairing::{Rules, Run, pair};
use crate::outcome::CHOSEN_TRACER;
use crate::report::made_up::run;

fn with_inputs(mut runs: [Run; 2], key: &str, hashes: [&[(&str, &str)]; 2]) -> [Run; 2] {
    for (run, hashes) in runs.iter_mut().zip(hashes) {
        run.inputs
            .insert(key.to_owned(), hashes.iter().map(|&(name, hash)| (name.into(), hash.into())).collect());
    }
    runs
}

/// The pairs' point numbers, the other points' reasons, and the notes.
fn paired(runs: &[Run; 2], rules: &Rules) -> (Vec<[usize; 2]>, Vec<String>, String) {
    let pairing = pair(runs.each_ref(), rules);
    let pairs = pairing.pairs.iter().map(|rows| rows.map(|row| row.point)).collect();
    (
        pairs,
        pairing.unpaired.into_iter().map(|point| point.reason).collect(),
        pairing.notes.into_iter().collect(),
    )
}

#[test]
fn points_match_by_parameters_and_not_by_number() {
    let (pairs, reasons, _) = paired(&runs(run(&["rays=1,2,3"]), run(&["rays=4,3,1"])), &Rules::default());
    assert_eq!(pairs, [[0, 2], [2, 1]]);
    assert_eq!(reasons, ["only in old", "only in new"]);
}

#[test]
fn a_scene_is_its_content_wherever_it_lies() {
    let runs = runs(run(&["scene=/a/room,/a/hall,park"]), run(&["scene=/b/hall,/b/room,park"]));
    let hashes: [&[_]; 2] = [
        &[("/a/room", "1"), ("/a/hall", "2"), ("park", "3")],
        &[("/b/room", "1"), ("/b/hall", "2"), ("park", "4")],
    ];
    let (pairs, reasons, _) = paired(&with_inputs(runs, "scene", hashes), &Rules::default());
    assert_eq!(pairs, [[0, 1], [1, 0]]);
    assert_eq!(reasons, ["the content of scene park differs"]);
}

#[test]
fn copies_of_one_file_keep_their_own_partners() {
    let hashes: &[_] = &[("a", "1"), ("b", "1")];
    let runs = with_inputs(runs(run(&["scene=a,b"]), run(&["scene=b,a"])), "scene", [hashes; 2]);
    assert_eq!(paired(&runs, &Rules::default()).0, [[0, 1], [1, 0]]);
}

#[test]
fn edited_shaders_are_compared_and_said_to_differ() {
    let runs = runs(run(&["shaders=mine"]), run(&["shaders=mine"]));
    let (pairs, _, notes) =
        paired(&with_inputs(runs, "shaders", [&[("mine", "1")], &[("mine", "2")]]), &Rules::default());
    assert!(pairs == [[0, 0]] && notes.contains("content of shaders mine differs"), "{notes}");
}

#[test]
fn a_new_parameter_is_passed_over_but_an_unset_one_is_not() {
    let runs = runs(run(&["rays=1"]), run(&["rays=1 spacing=2"]));
    let (pairs, _, notes) = paired(&runs, &Rules::default());
    assert!(pairs == [[0, 0]] && notes.contains("matched without it"), "{notes}");
    let (pairs, _, notes) =
        paired(&runs, &Rules { optional: ["spacing".to_owned()].into(), ..Rules::default() });
    assert!(pairs.is_empty() && notes.contains("--ignore spacing"), "{notes}");
}

#[test]
fn ignoring_a_parameter_never_guesses_between_points() {
    let rules = Rules { ignored: ["storage".to_owned()].into(), ..Rules::default() };
    let runs =
        runs(run(&["rays=1,2 storage=rows"]), run(&["rays=1,2 storage=packed", "rays=2 storage=other"]));
    let (pairs, reasons, _) = paired(&runs, &rules);
    assert_eq!(pairs, [[0, 0]]);
    assert_eq!(reasons, ["several points match equally well"; 3]);
}

#[test]
fn a_run_from_before_the_choice_of_tracer_used_the_bvh() {
    for (chosen, is_noted) in [("bvh", false), ("hardware", true)] {
        let mut runs = runs(run(&["rays=1"]), run(&["rays=1 tracer=auto"]));
        runs[1].outcome.rows[0].results.insert(CHOSEN_TRACER.to_owned(), Value::Text(chosen.to_owned()));
        let (pairs, _, notes) = paired(&runs, &Rules::default());
        assert!(pairs == [[0, 0]] && notes.contains("bvh tracer in the baseline") == is_noted, "{notes}");
    }
}
