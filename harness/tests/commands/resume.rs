//! Running again in the same folder.

use std::fs;

use crate::sandbox::{Sandbox, assert_says, errors, number};

#[test]
fn only_what_is_missing_or_damaged_runs_again() {
    let sandbox = Sandbox::with_sweep("method = 'path'\nframes = [1, 2]");
    sandbox.run("run sweep.toml --out out", 0);
    let (stored, cached) = (sandbox.files("out/store", "json"), sandbox.files("cache", "reference"));
    assert_says(&sandbox.run("run sweep.toml --out out --set timeout_s=99", 0).stderr, "0 to run, 2 already");

    let wider = "run sweep.toml --out out --set frames=[3,1,2]";
    assert_says(&sandbox.run(wider, 0).stderr, "1 to run, 2 already");
    assert!(stored.iter().all(|(path, written)| sandbox.files("out/store", "json")[path] == *written));
    assert_eq!((cached.len(), &cached), (1, &sandbox.files("cache", "reference")));
    assert!(!sandbox.path("out/earlier").exists());

    let before = errors(&sandbox.outcome("out"));
    let (trial, reference) = (stored.keys().next().unwrap(), cached.keys().next().unwrap());
    fs::write(trial, fs::read_to_string(trial).unwrap().replace("\"gi_error\":", "\"gi_error\":1e-1,\"x\":"))
        .unwrap();
    fs::write(reference, &fs::read(reference).unwrap()[..100]).unwrap();
    let repaired = sandbox.run(wider, 0).stderr;
    assert_says(&repaired, "1 to run, 2 already");
    assert_says(&repaired, "is damaged, and will be replaced");
    assert_eq!(errors(&sandbox.outcome("out")), before);
}

#[test]
fn results_of_a_changed_input_are_neither_mixed_in_nor_lost() {
    let sandbox = Sandbox::with_sweep("method = 'direct'\nscene = 'my scenes/floor.toml'");
    sandbox.write_triangle(
        "my scenes/floor",
        [0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 1.0, 0.0, 0.0],
        serde_json::json!({}),
    );
    let run_under = |sky: u32| {
        sandbox.write("my scenes/floor.toml", &format!("gltf = 'floor.gltf'\nsky = [{sky}, {sky}, {sky}]"));
        sandbox.run("run sweep.toml --out out", 0).stderr
    };
    let rmse = |folder: &str| number(&sandbox.outcome(folder).rows[0], "rmse");

    run_under(1);
    let first = rmse("out");
    assert_says(&run_under(2), "Changed: input files");
    assert!(first > 0.0 && (rmse("out") / first - 2.0).abs() < 1e-3);
    let earlier = fs::read_dir(sandbox.path("out/earlier")).unwrap().next().unwrap().unwrap().path();
    assert_eq!(rmse(earlier.to_str().unwrap()), first);
    assert!(earlier.join("points.csv").is_file());
    assert!(
        earlier.join(sandbox.outcome(earlier.to_str().unwrap()).rows[0].image.as_ref().unwrap()).is_file()
    );

    assert_says(&run_under(1), "0 to run");
    assert_eq!(rmse("out"), first);

    assert_says(&run_under(0), "no light");
    let dark = &sandbox.outcome("out").rows[0];
    assert!(
        dark.reason.as_ref().unwrap().contains("black") && !dark.results.contains_key("rmse"),
        "{dark:?}"
    );
}

#[test]
fn a_folder_of_other_files_or_of_another_format_is_left_alone() {
    let sandbox = Sandbox::with_sweep("method = 'direct'");
    sandbox.write("mine/experiment.toml", "# my notes");
    assert_says(&sandbox.run("run sweep.toml --out mine", 2).stderr, "would be overwritten");
    assert_eq!(sandbox.read("mine/experiment.toml"), "# my notes");

    sandbox.write("paper/tables/direct.tex", "mine");
    assert_says(&sandbox.run("run sweep.toml --out paper", 2).stderr, "would be overwritten");

    sandbox.write("newer/store/lock", "");
    sandbox.write("newer/run.json", r#"{ "format": 99 }"#);
    assert_says(&sandbox.run("run sweep.toml --out newer", 2).stderr, "it has format 99");
    assert_says(&sandbox.run("report newer", 2).stderr, "it has format 99");
    assert_eq!(sandbox.read("newer/run.json"), r#"{ "format": 99 }"#);
}

/// Linux runs an executable with bytes added at its end.
#[cfg(target_os = "linux")]
#[test]
fn another_build_shares_references_but_no_results() {
    use crate::sandbox::{GIBENCH, expect};

    let sandbox = Sandbox::with_sweep("method = 'direct'\nseed = [1, 2]");
    sandbox.run("run sweep.toml --shard 0/2 --out out", 0);
    sandbox.run("run sweep.toml --shard 0/2 --out first", 0);
    let cached = sandbox.files("cache", "reference");
    // A file that this process had open for writing could be busy in another test's child.
    expect(sandbox.program("sh").args(["-c", r#"cp "$0" other && echo >> other"#, GIBENCH]), 0);
    let mut other = sandbox.program(sandbox.path("other").to_str().unwrap());
    let said = expect(other.args(["run", "sweep.toml", "--out", "out"]), 0).stderr;
    assert!(said.contains("Changed: build of gibench") && said.contains("2 to run, 0 already"), "{said}");
    assert_eq!(sandbox.files("cache", "reference"), cached);
    assert_says(&sandbox.run("merge first out --out merged", 2).stderr, "differ in: build of gibench");
}
