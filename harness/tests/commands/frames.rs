//! What is measured frame by frame, in still and in moving scenes.

use gibench::outcome::Row;
use gibench_scenes::Image;
use serde_json::json;

use crate::sandbox::{Sandbox, assert_says, number};

fn scored_frames(row: &Row) -> Vec<usize> {
    (1..)
        .zip(&row.frames[0])
        .filter(|(_, record)| record.gi_error.is_some())
        .map(|(frame, _)| frame)
        .collect()
}

#[test]
fn a_frame_in_a_still_scene_scores_as_if_it_were_the_last() {
    let sandbox = Sandbox::with_sweep(
        "[[sweep]]\nmethod = 'radiosity'\nvoxels = 16\nrays = 16\nframes = [3, 12, 20]\n\
         [[sweep]]\nmethod = 'path'\nframes = 12\nresponse_limit = 0",
    );
    let said = sandbox.run("run sweep.toml --out out", 0);
    let [short, long, settled, noisy] = &sandbox.outcome("out").rows[..] else { panic!("four points") };
    assert_eq!(scored_frames(long), Vec::from_iter(1..=12));
    assert_eq!(long.frames[0][2].gi_error, Some(number(short, "gi_error")));
    assert_eq!(long.frames[0][11].gi_energy, Some(number(long, "gi_energy")));
    assert!(
        long.frames[0][0].flicker.is_none() && long.frames[0].iter().all(|record| record.gi_ms.is_some())
    );
    assert!(number(long, "flicker") < 0.5 * number(short, "flicker").min(number(noisy, "flicker")));
    assert_eq!(sandbox.read("out/frames.csv").lines().count(), 1 + 3 + 12 + 20 + 12);

    assert!(number(long, "response_frames") > 1.0, "a bounce a frame cannot follow the light at once");
    assert_eq!(number(long, "response_ms"), number(long, "response_frames") * number(long, "gi_ms"));
    assert!(!noisy.results.contains_key("response_frames") && !noisy.results.contains_key("response_ms"));

    assert!(number(settled, "converge_bounces") > 1.0);
    assert_eq!(
        number(settled, "converge_ms"),
        number(settled, "converge_bounces") * number(settled, "solve_ms")
    );
    assert!([short, noisy].iter().all(|row| !row.results.contains_key("converge_ms")));

    assert_eq!(long.buffers.iter().map(|(_, bytes)| bytes).sum::<u64>() as f64, number(long, "gi_bytes"));
    let warning = long.results["warning"].to_string();
    assert_eq!((said.stdout + &said.stderr).matches(&warning).count(), 1);
}

#[test]
fn a_moving_scene_is_scored_against_the_reference_of_each_frame() {
    let sandbox = Sandbox::with_sweep(
        "method = 'path'\nscene = 'retreat.toml'\nframes = [2, 4]\nresponse_limit = 0\nimages = 'exr'",
    );
    // A wall under a sky, whose `gi` is its albedo times the sky. The camera backs away, so that it shrinks.
    let corners: [f32; 9] = [-4.0, -4.0, 0.0, 4.0, -4.0, 0.0, 0.0, 4.0, 0.0];
    sandbox.write_triangle(
        "wall",
        corners,
        json!({"pbrMetallicRoughness": {"baseColorFactor": [0.5, 0.5, 0.5, 1]}}),
    );
    sandbox.write(
        "retreat.toml",
        "gltf = 'wall.gltf'\nsky = [1, 1, 1]\n[camera]\nposition = [0, 0, 1]\ntarget = [0, 0, 0]\n\
         key = { frame = 4, position = [0, 0, 16] }",
    );
    sandbox.run("run sweep.toml --out out", 0);
    let [early, late] = &sandbox.outcome("out").rows[..] else { panic!("two points") };
    assert_ne!(early.reference_image, late.reference_image);
    assert_eq!(scored_frames(late), [1, 2, 3, 4]);
    // The reference of any other frame would have the wall on other pixels.
    for record in early.frames[0].iter().chain(&late.frames[0]) {
        assert!(record.gi_error.unwrap() < 0.01, "{record:?}");
    }

    let cached = sandbox.files("cache", "frame");
    assert_eq!(cached.len(), 3);
    sandbox.run("run sweep.toml --out sparse --set frames=4 --set reference.frames=2", 0);
    assert_eq!(scored_frames(&sandbox.outcome("sparse").rows[0]), [2, 4]);
    assert_eq!(sandbox.files("cache", "frame"), cached);

    let file = format!("out/{}", early.image.as_ref().unwrap().replace(".png", ".exr"));
    let score_file = format!("run sweep.toml --out file --set method=image --set file={file}");
    assert_says(&sandbox.run_without_gpu(&score_file, 2).stderr, "set `file_frame`");
    sandbox.run(&format!("{score_file} --set file_frame=[2,4]"), 0);
    let [right, wrong] = &sandbox.outcome("file").rows[..] else { panic!("two points") };
    assert_eq!(number(right, "rmse"), number(early, "rmse"));
    assert!(number(wrong, "rmse") > 0.01 + number(right, "rmse"));
}

#[test]
fn frames_below_the_reference_heading_get_a_warning_unless_something_moves() {
    let sandbox = Sandbox::new();
    sandbox.write("slip.toml", "[reference]\nframes = 8");
    assert_says(&sandbox.run_without_gpu("run slip.toml --dry-run", 0).stderr, "`frames` belongs above");
    assert_eq!(sandbox.run_without_gpu("run slip.toml --dry-run --set camera=walk", 0).stderr, "");
}

#[test]
fn materials_and_shadows_reach_the_picture_and_only_materials_the_reference() {
    let sandbox = Sandbox::with_sweep(
        "method = 'path'\nframes = 16\nresponse_limit = 0\nshadow_map_size = 16\n\
         [[sweep]]\nmaterials = ['diffuse', 'pbr']\n[[sweep]]\nshadows = 'pcf'",
    );
    sandbox.run("run sweep.toml --out out", 0);
    let [diffuse, glossy, mapped] = &sandbox.outcome("out").rows[..] else { panic!("four points") };
    assert_ne!(number(diffuse, "exposure"), number(glossy, "exposure"));
    assert!((number(glossy, "gi_energy") - 1.0).abs() < 0.1);
    assert_eq!(mapped.reference_image, diffuse.reference_image);
    assert_ne!(number(mapped, "rmse"), number(diffuse, "rmse"));
}

#[test]
fn debug_views_split_the_light_and_display_values_get_no_exposure() {
    let sandbox = Sandbox::new();
    let render = |view: &str, file: &str| {
        let settings =
            "--set resolution=24x18 --set frames=2 --set voxels=16 --set rays=16 --set materials=pbr";
        let line =
            format!("render box --method radiosity {settings} --set view={view} --exposure 9 --out {file}");
        assert_says(&sandbox.run(&line, 0).stderr, "Warning: ");
        Image::read(sandbox.path(file)).unwrap().0.pixels.into_flattened()
    };
    let [gi, diffuse, specular] = ["gi", "diffuse", "specular"].map(|view| render(view, "view.exr"));
    assert!(specular.iter().sum::<f32>() > 0.0);
    assert!((0..gi.len()).all(|at| (diffuse[at] + specular[at] - gi[at]).abs() <= 1e-4 * gi[at].abs()));
    let [exact, shown] = ["view.exr", "view.png"].map(|file| render("voxel_albedo", file));
    assert!(exact.iter().any(|&value| value > 0.5));
    assert!(exact.iter().zip(shown).all(|(exact, shown)| (exact - shown).abs() < 1.0 / 255.0));
}
