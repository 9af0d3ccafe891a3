//! The summary at the end of a run.

use super::unfinished;
use crate::outcome::{Row, Stage, Status};
use crate::report::made_up::{outcome, pass, row, run, values};
use crate::report::summary;

/// Whether the summary says that `rays` changed nothing between two points with these results.
fn is_idle(first: &str, second: &str) -> bool {
    let point = |settings, results| Row { results: values(results), ..row(settings) };
    summary(&outcome([point("rays=1", first), point("rays=2", second)])).contains("rays changed nothing")
}

#[test]
fn the_table_shows_what_varies() {
    let mut outcome = run(&["voxels=100,400 rays=100 normals=octahedral"]);
    outcome.rows[1].results.extend(values("reference_noise=0.03"));
    outcome.rows.push(Row { point: 2, ..unfinished("voxels=900", Status::Skipped, "needs\n9 GiB") });
    let expected = "made-up: 3 points (2 ok, 1 skipped)

radiosity
point  voxels  gi_ms  init_ms  gi_MiB  gi_error
    0     100  0.136     3.35    11.4     0.126
    1     400  0.676     23.6     183   *0.0660

* Noise-limited: under three times reference_noise.
Point 2 skipped: needs 9 GiB
";
    assert_eq!(summary(&outcome), expected);
}

#[test]
fn only_the_axis_that_changed_nothing_is_named() {
    let text = summary(&run(&["voxels=64,128 traversal=dda,sdf normals=axis6,axis26 lambda=0.8,1.0"]));
    assert!(text.contains("radiosity: lambda changed nothing"), "{text}");
    assert_eq!(text.matches("changed nothing").count(), 1, "{text}");
}

#[test]
fn timing_noise_is_no_change_but_any_other_difference_is() {
    let base = "gi_ms=1.0 gi_ms_low=0.999 gi_ms_high=1.001 gi_error=0.3";
    assert!(is_idle(base, "gi_ms=1.01 gi_ms_low=1.009 gi_ms_high=1.011 gi_error=0.3"));
    assert!(is_idle(base, "gi_ms=1.3 gi_ms_low=0.9 gi_ms_high=1.6 gi_error=0.3"));
    assert!(is_idle(&format!("{base} drift=0.01"), &format!("{base} drift=0.02")));
    assert!(!is_idle(base, "gi_ms=1.05 gi_ms_low=1.049 gi_ms_high=1.051 gi_error=0.3"));
    assert!(!is_idle(base, &format!("{base} gi_error=0.3003")));
    assert!(!is_idle(base, &format!("{base} probes=7")));
}

#[test]
fn shader_folders_are_compared_with_the_built_in_shaders() {
    let mut slow = row("shaders=slow");
    slow.passes[4] = pass("solve", Stage::Gi, 2.0 * slow.passes[4].median_ms);
    let broken = unfinished("shaders=broken", Status::Failed, "solve.comp:3");
    let text = summary(&outcome([slow, row("shaders=builtin"), broken]));
    assert!(
        text.contains("shaders = slow against shaders = builtin") && text.contains("1 slower, 5 unclear"),
        "{text}"
    );
    assert!(text.lines().any(|line| line.contains("solve") && line.contains("2.000")), "{text}");
    assert!(text.contains("newly failed: solve.comp:3"), "{text}");
}

#[test]
fn a_large_run_has_a_short_summary() {
    let failures = (0..50).map(|index| unfinished("", Status::Failed, &format!("fault {index}")));
    let text = summary(&outcome((1..=2000).map(|rays| row(&format!("rays={rays}"))).chain(failures)));
    assert!(
        text.lines().count() < 60 && text.contains("40 of 2000 points") && text.contains("5 of 50 reasons")
    );
}
