//! What `run` measures.

use gibench::outcome::{Stage, Status};

use crate::sandbox::{Sandbox, assert_says, number};

#[test]
fn a_sweep_gives_times_errors_and_a_report_that_needs_no_gpu() {
    let sandbox = Sandbox::with_sweep(
        "[[sweep]]\nmethod = 'path'\nframes = [1, 16]\n[[sweep]]\nmethod = 'direct'\n\
         [[sweep]]\nmethod = 'radiosity'\nvoxels = 16\nrays = 16\nframes = 8\nlambda = [0.5, 1]",
    );
    assert_says(&sandbox.run("run sweep.toml", 0).stdout, "5 points");
    let outcome = sandbox.outcome("results/sweep");
    let [noisy, smooth, direct, damped, full] = &outcome.rows[..] else { panic!("{outcome:?}") };

    assert!(number(smooth, "gi_error") < 0.6 * number(noisy, "gi_error"));
    assert!((number(smooth, "gi_energy") - 1.0).abs() < 0.1);
    assert_eq!([number(direct, "gi_error"), number(direct, "gi_energy")], [1.0, 0.0]);
    assert!(!direct.results.contains_key("gi_ms") && !noisy.results.contains_key("init_ms"));
    assert!(number(damped, "gi_energy") < number(full, "gi_energy"));
    assert_eq!(number(damped, "init_ms"), number(full, "init_ms"), "they share one build");
    assert!(0.0 < number(full, "solve_ms") && number(full, "solve_ms") <= number(full, "gi_ms"));
    assert!(
        number(full, "gi_ms_low") <= number(full, "gi_ms")
            && number(full, "gi_ms") <= number(full, "gi_ms_high")
    );
    let init = full.passes.iter().filter(|pass| pass.stage == Stage::Init).map(|pass| pass.median_ms);
    assert_eq!(init.sum::<f64>(), number(full, "init_ms"));
    for image in outcome.rows.iter().flat_map(|row| [&row.image, &row.reference_image]) {
        assert!(sandbox.path("results/sweep").join(image.as_ref().unwrap()).is_file());
    }

    let table = sandbox.read("results/sweep/points.csv");
    std::fs::remove_file(sandbox.path("results/sweep/points.csv")).unwrap();
    std::fs::rename(sandbox.path("results/sweep"), sandbox.path("moved")).unwrap();
    sandbox.run_without_gpu("report moved", 0);
    assert_eq!(sandbox.read("moved/points.csv"), table);
}

#[test]
fn repeats_give_errors_an_interval_and_timing_never_changes_them() {
    let sandbox = Sandbox::with_sweep(
        "method = 'path'\nframes = 2\nrepeats = 3\n[[sweep]]\n\
         [[sweep]]\ncache = 'cold'\ntiming = { min_samples = 9, drift = 0, retries = 1 }",
    );
    assert_says(&sandbox.run("run sweep.toml --out out", 0).stderr, "off its usual speed");
    let [warm, cold] = &sandbox.outcome("out").rows[..] else { panic!("two points") };
    assert!(number(warm, "gi_error_low") < number(warm, "gi_error"));
    assert_eq!(number(warm, "gi_error"), number(cold, "gi_error"));
    assert_eq!(cold.frame_samples_ms.iter().map(Vec::len).collect::<Vec<_>>(), [9; 3]);
    assert_eq!(cold.results["timing_stop"].to_string(), "budget");
    assert!(number(warm, "floor_ms") > 0.0);
    assert_says(&sandbox.read("out/report.html"), "µs for an empty pass");
    // No device holds its speed to a tolerance of zero.
    assert!(number(cold, "remeasured") >= 3.0 && number(cold, "drift") > 0.0);
}

#[test]
fn an_experiment_file_without_keys_is_refused() {
    let sandbox = Sandbox::new();
    for text in ["", "# method = 'path'\n"] {
        sandbox.write("unsaved.toml", text);
        assert_says(
            &sandbox.run_without_gpu("run unsaved.toml --set frames=1", 2).stderr,
            "unsaved.toml is empty",
        );
    }
    assert!(!sandbox.path("results").exists());
}

#[test]
fn outside_images_score_like_rendered_ones() {
    let sandbox = Sandbox::with_sweep(
        "[[sweep]]\nmethod = 'path'\nframes = 3\n\
         [[sweep]]\nmethod = 'image'\nfile = 'final.exr'\ndirect_file = 'direct.exr'\n\
         [[sweep]]\nmethod = 'image'\nfile = 'final.exr'\n\
         [[sweep]]\nmethod = 'path'\nframes = 3\nreference = { file = 'final.exr', direct_file = 'direct.exr' }",
    );
    let render = "render box --set resolution=24x18 --set frames=3";
    sandbox.run(&format!("{render} --method path --out final.exr"), 0);
    sandbox.run(&format!("{render} --method direct --set view=direct --out direct.exr"), 0);
    sandbox.run("run sweep.toml --out out", 0);
    let [rendered, both, whole, itself] = &sandbox.outcome("out").rows[..] else { panic!("four points") };
    assert_eq!([number(both, "flip"), number(whole, "flip")], [number(rendered, "flip"); 2]);
    assert!((number(both, "gi_error") - number(rendered, "gi_error")).abs() < 1e-4);
    assert!(!whole.results.contains_key("gi_error") && !both.results.contains_key("frame_ms"));
    assert!(
        number(itself, "rmse") == 0.0
            && number(itself, "gi_error") < 1e-4
            && !itself.results.contains_key("psnr")
    );

    let wrong_size = sandbox.run_without_gpu("run sweep.toml --set resolution=32x18", 2);
    assert_says(&wrong_size.stderr, "final.exr is 24x18, but `resolution` is 32x18");
}

#[test]
fn a_point_that_does_not_fit_is_skipped_and_the_sweep_goes_on() {
    let sandbox = Sandbox::with_sweep(
        "method = 'radiosity'\nframes = 1\nvoxels = [1000, 16]\nrays = [1000, 16]\nzip = ['N', 'R']\nstorage = 'rows'",
    );
    sandbox.run("run sweep.toml --out out", 0);
    let [large, small] = &sandbox.outcome("out").rows[..] else { panic!("two points") };
    assert_eq!([large.status, small.status], [Status::Skipped, Status::Ok]);
    assert!(large.reason.is_some() && large.results.is_empty());
}

#[test]
fn bad_input_stops_a_run_before_it_needs_a_gpu_or_a_folder() {
    let sandbox = Sandbox::with_sweep("method = 'path'\ncamera = 'frnt'");
    assert_says(
        &sandbox.run_without_gpu("run sweep.toml", 2).stderr,
        "sweep.toml:5: box has no camera `frnt`",
    );
    assert_says(&sandbox.run_without_gpu("run quik", 2).stderr, "did you mean `quick`?");
    assert_says(&sandbox.run_without_gpu("run quick --set scene=sponza", 2).stderr, "GIBENCH_DATA");
    assert_says(&sandbox.run_without_gpu("run quick --set exclude.scene=box", 2).stderr, "leaves no points");
    assert_says(&sandbox.run_without_gpu("run quick", 2).stderr, "Vulkan is not available");
    assert_says(&sandbox.run("run quick --device nonesuch", 2).stderr, "no device matches");
    assert_says(&sandbox.run_without_gpu("run quick --dry-run", 0).stdout, "method=cascades");
    assert!(!sandbox.path("results").exists());
}
