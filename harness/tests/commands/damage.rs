//! A run's files and its reference, damaged one at a time, through each command that reads them.

use std::fs;
use std::path::Path;

use gibench_scenes::Image;

use crate::sandbox::{Sandbox, assert_says, errors, grey};

const RUN: &str = "run sweep.toml --out out";

fn finished_run() -> Sandbox {
    let sandbox = Sandbox::with_sweep("method = 'direct'\nseed = [1, 2]\n[[grid]]\ncolumns = 'seed'");
    sandbox.run(RUN, 0);
    sandbox
}

fn cut_short(path: &Path) {
    let bytes = fs::read(path).unwrap();
    fs::write(path, &bytes[..bytes.len() / 2]).unwrap();
}

/// Cuts one file of a folder short, and returns its name.
fn damage_one(sandbox: &Sandbox, folder: &str, extension: &str) -> String {
    let path = sandbox.files(folder, extension).into_keys().next().unwrap();
    cut_short(&path);
    path.file_name().unwrap().display().to_string()
}

#[test]
fn a_damaged_manifest_is_named_and_changes_nothing() {
    let sandbox = finished_run();
    let table = sandbox.read("out/points.csv");
    let mut json: serde_json::Value = serde_json::from_str(&sandbox.read("out/run.json")).unwrap();
    let sealed = json.to_string();
    json.as_object_mut().unwrap().remove("checksum").unwrap();
    let unsealed = json.to_string();
    let damaged = [
        sealed[..sealed.len() / 2].to_owned(),
        sealed.replace(r#"["seed",[1,2]]"#, r#"["seed",[1,3]]"#),
        sealed.replace(r#""driver":""#, r#""driver":"x"#),
        sealed.replace(r#""sweeps":[0]"#, r#""sweeps":[4]"#),
        unsealed.replace(r#""method""#, r#""mathod""#),
        unsealed.replace("24x18", "24y18"),
    ];
    for text in damaged {
        sandbox.write("out/run.json", &text);
        for line in [RUN, "report out", "compare out out", "merge out --out merged"] {
            assert_says(&sandbox.run(line, 2).stderr, "run.json");
        }
        assert_eq!(sandbox.read("out/points.csv"), table);
    }
    fs::remove_file(sandbox.path("out/run.json")).unwrap();
    assert_says(&sandbox.run(RUN, 0).stderr, "0 to run, 2 already stored");
}

#[test]
fn a_damaged_result_is_named_and_keeps_its_row_until_it_is_measured_again() {
    let sandbox = finished_run();
    let (table, before) = (sandbox.read("out/points.csv"), errors(&sandbox.outcome("out")));
    let name = damage_one(&sandbox, "out/store", "json");
    for (line, status) in [("report out", 2), ("compare out out", 0), ("merge out --out merged", 1)] {
        assert_says(&sandbox.run_without_gpu(line, status).stderr, &format!("{name} is damaged"));
    }
    assert_eq!(sandbox.read("out/points.csv"), table);
    let said = sandbox.run(RUN, 0).stderr;
    assert!(said.contains("1 to run") && said.matches(&name).count() == 1, "{said}");
    assert_eq!(errors(&sandbox.outcome("out")), before);
}

#[test]
fn tables_are_redrawn_and_a_damaged_picture_is_named() {
    let sandbox = finished_run();
    let tables =
        || ["csv", "parquet"].map(|ending| fs::read(sandbox.path(&format!("out/points.{ending}"))).unwrap());
    let (before, stored) = (tables(), sandbox.files("out/store", "json"));
    ["out/points.csv", "out/points.parquet"].iter().for_each(|name| cut_short(&sandbox.path(name)));
    let picture = damage_one(&sandbox, "out/pictures", "png");
    assert_says(&sandbox.run_without_gpu("report out", 0).stderr, &format!("{picture} is damaged"));
    assert!(tables() == before);

    let picture = format!("out/pictures/{picture}");
    assert_says(&sandbox.run(&format!("diff {picture} {picture}"), 2).stderr, &picture);
    assert_says(&sandbox.run(RUN, 0).stderr, "1 to run");
    assert!(Image::read(sandbox.path(&picture)).is_ok() && sandbox.files("out/store", "json") == stored);
}

#[test]
fn every_edit_of_a_layout_is_kept_even_if_it_is_not_utf_8() {
    let sandbox = finished_run();
    let edits: [&[u8]; 2] = [b"title = 'Caf\xe9'", b"title = 'Second'"];
    for edit in edits {
        fs::write(sandbox.path("out/layouts/sweep.toml"), edit).unwrap();
        assert_says(&sandbox.run(RUN, 0).stderr, "has been edited");
    }
    let kept = sandbox.files("out/layouts", "edited").into_keys().map(|path| fs::read(path).unwrap());
    assert_eq!(Vec::from_iter(kept), edits);
}

#[test]
fn a_reference_of_the_wrong_size_or_cut_short_stops_the_run_before_it_begins() {
    let sandbox = Sandbox::with_sweep("method = 'direct'");
    for (name, width) in [("right.exr", 24), ("wide.exr", 32), ("cut.exr", 24)] {
        grey(width, 18, 0.5).write_exr(sandbox.path(name)).unwrap();
    }
    cut_short(&sandbox.path("cut.exr"));
    let cases = [
        ("reference.file=wide.exr", "wide.exr is 32x18, but `resolution` is 24x18"),
        (
            "reference.file=right.exr --set reference.direct_file=wide.exr",
            "wide.exr is 32x18, but right.exr is 24x18",
        ),
        ("reference.file=cut.exr", "cut.exr"),
    ];
    for (set, expected) in cases {
        assert_says(&sandbox.run_without_gpu(&format!("{RUN} --set {set}"), 2).stderr, expected);
    }
    assert!(!sandbox.path("out").exists());
}

#[test]
fn lost_images_are_rendered_again_and_their_points_keep_their_numbers() {
    let sandbox = Sandbox::with_sweep("method = 'direct'\nseed = [1, 2]\nimages = 'exr'");
    sandbox.run(RUN, 0);
    let (stored, row) = (sandbox.files("out/store", "json"), sandbox.outcome("out").rows.remove(1));
    let [own, reference] =
        [row.image, row.reference_image].map(|name| sandbox.path("out").join(name.unwrap()));
    let (own_exr, reference_exr) = (own.with_extension("exr"), reference.with_extension("exr"));
    let delete: fn(&Path) = |path| fs::remove_file(path).unwrap();
    for (paths, spoil) in [
        (vec![&own], cut_short as fn(&Path)),
        (vec![&own_exr], cut_short),
        (vec![&reference], cut_short),
        (vec![&own, &reference_exr], delete),
    ] {
        let contents = || Vec::from_iter(paths.iter().map(|path| fs::read(path).unwrap()));
        let before = contents();
        paths.iter().for_each(|path| spoil(path));
        let said = sandbox.run(RUN, 0).stderr;
        assert!(said.contains("1 to run, 1 already") && said.contains("keep their numbers"), "{said}");
        assert!(contents() == before && sandbox.files("out/store", "json") == stored, "{paths:?}");
    }
    assert_says(&sandbox.run(RUN, 0).stderr, "0 to run");
}
