//! One sweep in several parts.

use crate::sandbox::{Sandbox, assert_says, errors};

#[test]
fn merged_shards_equal_one_run_and_gaps_and_strangers_are_reported() {
    let sandbox = Sandbox::with_sweep("method = 'path'\nframes = [1, 2]\nseed = [1, 2]");
    sandbox.run("run sweep.toml --out whole", 0);
    sandbox.run("run sweep.toml --shard 0/2", 0);
    sandbox.run("run sweep.toml --shard 1/2 --out second", 0);

    let partial = sandbox.run_without_gpu("merge second --out merged", 1).stderr;
    assert_says(&partial, "Points missing: 2. 0 (method=path frames=1 seed=1), 2 (");
    sandbox.run_without_gpu("merge results/sweep-shard-0-of-2 second whole --out merged", 0);
    let merged = sandbox.outcome("merged");
    assert_eq!(errors(&merged), errors(&sandbox.outcome("whole")));
    assert!(merged.rows.iter().all(|row| sandbox.path("merged").join(row.image.as_ref().unwrap()).is_file()));
    assert!(!merged.notes.concat().contains("missing"), "{:?}", merged.notes);

    // The same trial with another error, as a faulty card would give.
    let path = sandbox.files("second/store", "json").into_keys().next().unwrap();
    let key = path.file_stem().unwrap().to_str().unwrap();
    let mut trial = gibench::store::read_trial(&sandbox.path("second"), key).unwrap();
    *trial.scores.get_mut("gi_error").unwrap() *= 1.1;
    gibench::store::Store::open(&sandbox.path("second")).unwrap().save(key, &trial).unwrap();
    assert_says(&sandbox.run_without_gpu("merge whole second --out clash", 1).stderr, "conflicting errors");

    // A shard without points still records what it belongs to.
    sandbox.run("run sweep.toml --set frames=3 --shard 9/10 --out other", 0);
    assert_says(
        &sandbox.run_without_gpu("merge whole other --out mixed", 2).stderr,
        "They differ in: experiment",
    );
    assert!(!sandbox.path("mixed").exists());
}

#[cfg(unix)]
#[test]
fn job_scripts_treat_awkward_names_as_text() {
    use crate::sandbox::expect;

    let sandbox = Sandbox::with_sweep("method = 'direct'");
    let out = "it's $(touch x) \"100%\"";
    let commands = expect(sandbox.command("submit sweep.toml --shards 2 --dry-run --out").arg(out), 0).stdout;
    let [array, merge] = &commands.lines().map(|line| shlex::split(line).unwrap()).collect::<Vec<_>>()[..]
    else {
        panic!("{commands}")
    };
    assert!(array.contains(&"--array=0-1".to_owned()) && array.contains(&"--gres=gpu:1".to_owned()));
    assert!(!merge.concat().contains("--gres"));
    expect(sandbox.program("sh").arg(array.last().unwrap()).env("SLURM_ARRAY_TASK_ID", "0"), 0);
    expect(sandbox.program("sh").arg(merge.last().unwrap()), 0);
    assert_eq!(sandbox.outcome(out).rows.len(), 1);
    assert!(!sandbox.path("x").exists());
}

#[cfg(unix)]
#[test]
fn a_submitted_run_has_its_layout_with_pictures_scale_and_overrides() {
    use crate::sandbox::expect;

    let sandbox = Sandbox::with_sweep(
        "method = 'direct'\nseed = { small = [1, 2], paper = [3, 4] }\n[[grid]]\ncolumns = 'seed'",
    );
    let commands = sandbox
        .run("submit sweep.toml --scale small --set frames=1 --shards 2 --dry-run --out out", 0)
        .stdout;
    let scripts = Vec::from_iter(commands.lines().map(|line| shlex::split(line).unwrap().pop().unwrap()));
    for task in ["0", "1"] {
        expect(sandbox.program("sh").arg(&scripts[0]).env("SLURM_ARRAY_TASK_ID", task), 0);
    }
    assert_eq!(expect(sandbox.program("sh").arg(&scripts[1]), 0).stderr, "");
    assert!(
        sandbox.path("out/figures/sweep-grid-1.png").exists()
            && sandbox.files("out/pictures", "png").len() == 2
    );
    let layouts = gibench::store::Manifest::read(&sandbox.path("out")).unwrap().layouts;
    assert_eq!((layouts.scale.name(), layouts.assignments), ("small", vec!["frames=1".to_owned()]));
}
