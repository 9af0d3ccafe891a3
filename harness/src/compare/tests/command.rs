use std::fs;
use std::process::ExitCode;

use tempfile::TempDir;

use super::{arguments, runs};
use crate::compare::conclude;
use crate::compare::pairing::Run;
use crate::outcome::{Outcome, PassRow, Stage, Status};
use crate::report::made_up::{pass, run, values};

fn baseline() -> Outcome {
    run(&["rays=64,128,256"])
}

fn edited(results: &str) -> Outcome {
    let mut outcome = baseline();
    outcome.rows[1].results.extend(values(results));
    outcome
}

fn compared(new: Outcome, options: &[&str]) -> miette::Result<(String, ExitCode)> {
    conclude(&runs(baseline(), new), &arguments(options).unwrap())
}

#[test]
fn only_regressions_fail_and_only_when_asked() {
    let mut skipped = baseline();
    skipped.rows[0].status = Status::Skipped;
    let slower = || edited("gi_ms=9 gi_ms_low=8.9 gi_ms_high=9.1");
    let cases = [
        (baseline(), "0 regressions", ExitCode::SUCCESS),
        (edited("gi_ms=0.1 gi_ms_low=0.1 gi_ms_high=0.1"), "1 faster", ExitCode::SUCCESS),
        (slower(), "1 slower", ExitCode::FAILURE),
        (edited("gi_error=0.9"), "1 worse", ExitCode::FAILURE),
        (edited("gi_bytes=1e12"), "1 larger", ExitCode::FAILURE),
        (skipped, "newly skipped", ExitCode::FAILURE),
    ];
    for (new, words, expected) in cases {
        let (text, status) = compared(new, &["--fail-on-regression"]).unwrap();
        assert!(text.contains(words) && status == expected, "{words}: {text}");
    }
    assert_eq!(compared(slower(), &[]).unwrap().1, ExitCode::SUCCESS);
}

#[test]
fn a_cpu_needs_repeats_to_show_a_small_change() {
    for (repeats, words) in [(1, "0 regressions"), (5, "1 regression.")] {
        let timed = |time_ms| {
            edited(&format!("gi_ms={time_ms} gi_ms_low={time_ms} gi_ms_high={time_ms} repeats={repeats}"))
        };
        let runs = runs(timed(1.0), timed(1.1)).map(|run| Run { is_cpu: true, ..run });
        assert!(conclude(&runs, &arguments(&[]).unwrap()).unwrap().0.contains(words));
    }
}

#[test]
fn bad_input_is_refused() {
    let error = compared(run(&["rays=1"]), &[]).unwrap_err();
    assert_eq!(error.to_string(), "new and old have no finished point in common");
    assert!(error.help().unwrap().to_string().contains("--ignore rays"));
    assert!(compared(baseline(), &["--ignore", "ray"]).unwrap_err().to_string().contains("no run has"));
    assert!(["--min-effect=-1", "--min-effect=NaN"].iter().all(|option| arguments(&[option]).is_err()));
}

#[test]
fn the_folder_holds_every_verdict() {
    let folder = TempDir::new().unwrap();
    let mut new = edited("gi_error=0.9");
    (new.rows[2].status, new.rows[2].reason) = (Status::Failed, Some("<b>lost</b>".to_owned()));
    for _ in 0..2 {
        compared(new.clone(), &["--out", folder.path().to_str().unwrap()]).unwrap();
    }
    let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    let changes = read("changes.csv");
    let worse: Vec<_> = changes.lines().filter(|line| line.ends_with(",worse,false,true")).collect();
    assert!(
        worse.len() == 1 && worse[0].starts_with("old,new,1,1,radiosity,box,128,640x360,gi_error,"),
        "{changes}"
    );
    assert_eq!([changes.lines().count(), read("pass_changes.csv").lines().count()], [1 + 2 * 4, 1 + 2 * 6]);
    assert!(read("not_compared.csv").contains("newly failed: <b>lost</b>"));
    assert!(
        read("compare.html").contains("newly failed: &lt;b&gt;")
            && read("compare.html").contains("run2-gi_ms.svg")
    );
    assert!(read("charts/run2-gi_ms.svg").contains("New / baseline"));
}

#[test]
fn other_files_are_never_replaced() {
    for name in ["run.json", "changes.csv"] {
        let folder = TempDir::new().unwrap();
        fs::write(folder.path().join(name), "mine").unwrap();
        assert!(compared(baseline(), &["--out", folder.path().to_str().unwrap()]).is_err());
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}

#[test]
fn a_small_pass_needs_repeats_or_an_effect_on_its_point() {
    for (gi_ms, repeats, is_found) in [(2, 1, false), (0, 1, true), (2, 5, true)] {
        let timed = |ms: f64| {
            let mut outcome = edited(&format!("gi_ms={gi_ms}.5 repeats={repeats}"));
            let interval_ms = Some((0.999 * ms, 1.001 * ms));
            outcome.rows[1].passes = vec![PassRow { interval_ms, ..pass("deposit", Stage::Gi, ms) }];
            outcome
        };
        let (text, _) = conclude(&runs(timed(0.149), timed(0.162)), &arguments(&[]).unwrap()).unwrap();
        assert_eq!(text.contains("1 slower"), is_found, "{text}");
    }
}
