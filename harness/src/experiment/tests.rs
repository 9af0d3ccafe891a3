use std::collections::HashSet;

use gibench_kernels::parameter::{Kind, Parameters};
use proptest::prelude::*;

use super::keys::{Measuring, Supervision};
use super::*;
use crate::plan::Plan;
use crate::subject::Subject;

fn load(text: &str, set: &[&str]) -> miette::Result<Experiment> {
    Experiment::parse("my.toml", text, &set.iter().map(ToString::to_string).collect::<Vec<_>>())
}

/// Each point's values for the keys, such as "64/dda". A key that a point lacks shows as "-".
fn points(text: &str, set: &[&str], keys: &str) -> Vec<String> {
    let experiment = load(text, set).unwrap();
    let describe = |point: crate::plan::Point| {
        let value = |key| point.values.get(key).map_or("-".to_owned(), ToString::to_string);
        keys.split(' ').map(value).collect::<Vec<_>>().join("/")
    };
    Plan::new(&experiment.sweeps).points().map(describe).collect()
}

/// The message and its help.
fn refusal(text: &str, set: &[&str]) -> String {
    let error = load(text, set).unwrap_err();
    format!("{error} | {}", error.help().map(|help| help.to_string()).unwrap_or_default())
}

#[test]
fn a_sweep_is_the_product_of_its_axes_and_equal_points_run_once() {
    let text = "[[sweep]]\nframes = [1, 2, 2]\nseed = [5, 6]\n[[sweep]]\nframes = [2, 3]\nseed = 6";
    assert_eq!(points(text, &[], "frames seed"), ["1/5", "1/6", "2/5", "2/6", "3/6"]);
    assert_eq!(points("", &[], "scene resolution frames"), ["box/640x360/64"]);
}

#[test]
fn a_preset_fills_only_what_is_not_set() {
    let keys = "preset storage lambda";
    let both = "method = 'radiosity'\npreset = ['tuned', 'Published']";
    assert_eq!(points("method = 'radiosity'", &[], keys), points(both, &["preset=tuned"], keys));
    assert_eq!(points(both, &["preset=published"], keys), ["published/rows/0.8"]);
    assert_eq!(
        points(&format!("{both}\nlambda = 0.5"), &[], keys),
        ["tuned/packed/0.5", "published/rows/0.5"]
    );
    assert_eq!(points(both, &["storage=packed", "lambda=1"], keys), ["tuned/packed/1", "published/packed/1"]);
    let zipped = format!("{both}\nlambda = [0.5, 0.25]\nzip = ['preset', 'lambda']");
    assert_eq!(points(&zipped, &[], keys), ["tuned/packed/0.5", "published/rows/0.25"]);
    assert_eq!(points(both, &["exclude.storage=rows"], "preset"), ["tuned"]);
    assert_eq!(points(&load(both, &[]).unwrap().to_toml().unwrap(), &[], keys), points(both, &[], keys));
}

#[test]
fn a_preset_must_exist_unless_the_method_has_none() {
    assert_eq!(points("preset = 'published'\nmethod = 'path'", &[], "method preset"), ["path/-"]);
    assert!(
        refusal("preset = 'paper'\nmethod = 'radiosity'", &[]).contains("my.toml:1: unknown value `paper`")
    );
    assert!(refusal("[[sweep]]\nmethod = 'path'\npreset = 'tuned'", &[]).contains("does not apply to path"));
}

#[test]
fn every_value_of_a_preset_is_one_that_a_user_could_set() {
    let presets = gibench_kernels::METHODS
        .iter()
        .flat_map(|method| (method.presets)().into_iter().map(|preset| (method.name, preset)));
    for (method, preset) in presets {
        let text = format!("method = '{method}'\npreset = '{}'", preset.name);
        for filled in preset.values {
            let typed = format!("{}={}", filled.parameter, filled.value);
            assert_eq!(points(&text, &[&typed], filled.parameter), points(&text, &[], filled.parameter));
        }
    }
}

#[test]
fn a_choice_whose_name_is_a_number_needs_no_quotes() {
    let neighbours = |text, set| points(&format!("method = 'radiosity'\n{text}"), set, "jfa_neighbours");
    assert_eq!(neighbours("jfa_neighbours = 6", &[]), ["6"]);
    assert_eq!(neighbours("", &["jfa_neighbours=[6,26]"]), ["6", "26"]);
    assert!(refusal("method = 'radiosity'\njfa_neighbours = 7", &[]).contains("6, 26"));
}

#[test]
fn ranges_include_their_end_and_are_decimal() {
    let lambda = |range: &str| points(&format!("method = 'radiosity'\nlambda = {range}"), &[], "lambda");
    assert_eq!(lambda("{ from = 0.6, to = 1, step = 0.1 }"), ["0.6", "0.7", "0.8", "0.9", "1"]);
    assert_eq!(lambda("{ from = 0.3, to = 0, step = -0.1 }"), ["0.3", "0.2", "0.1", "0"]);
    assert_eq!(lambda("{ from = 0.001, to = 1, factor = 10 }"), ["0.001", "0.01", "0.1", "1"]);
    assert_eq!(
        points("frames = [1, { from = 4, to = 40, factor = 2 }]", &[], "frames"),
        ["1", "4", "8", "16", "32"]
    );
    assert_eq!(points("seed = { from = 1, to = 3 }", &[], "seed"), ["1", "2", "3"]);
    for range in ["step = 0", "step = -1", "factor = 1", "factor = -2", "factor = 0"] {
        assert!(
            refusal(&format!("frames = {{ from = 1, to = 9, {range} }}"), &[]).contains("never gets"),
            "{range}"
        );
    }
}

#[test]
fn the_command_line_beats_the_sweep_which_beats_the_top_level() {
    let text = "frames = 1\nseed = 1\nvoxels = 32\n[[sweep]]\nmethod = 'radiosity'\nframes = 2\nseed = 2\n\
                [[sweep]]\nmethod = 'path'";
    assert_eq!(points(text, &["seed=9", "seed=3"], "frames seed voxels"), ["2/3/32", "1/3/-"]);
    assert_eq!(points(text, &["method=direct"], "method frames"), ["direct/2", "direct/1"]);
}

#[test]
fn zipped_axes_advance_together_and_exclusions_remove_points() {
    let text = "frames = [1, 2, 3]\nseed = [4, 5, 6]\ncache = ['warm', 'cold']\nzip = ['frames', 'seed']\n\
                exclude = [{ cache = 'cold', frames = [1, 2] }]";
    assert_eq!(points(text, &[], "frames seed cache"), ["1/4/warm", "2/5/warm", "3/6/warm", "3/6/cold"]);
    assert_eq!(points(text, &["seed=7", "cache=warm"], "frames seed"), ["1/7", "2/7", "3/7"]);
    assert!(refusal(text, &["seed=[1,2]"]).contains("`frames` has 3, `seed` has 2"));
    let methods = "method = ['path', 'direct']\nframes = [8, 1]\nzip = [['method', 'frames']]";
    assert_eq!(points(methods, &[], "method frames"), ["path/8", "direct/1"]);
}

#[test]
fn toml_is_read_as_people_type_it() {
    let clean = "method = 'radiosity'\nscene = 'box'\nresolution = '64x48'\nvoxels = 32\nrays = [16, 32]\n\
                 lambda = 1.0\ntraversal = 'dda'\n[reference]\nsamples = 1000";
    let typed = "\u{feff}Method = 'Radiosity'\r\nscene = 'Box'\r\nresolution = [64, 48]\r\nN = 32.0\r\n\
                 R = [16, '32']\r\n'λ' = 1\r\ntraversal = 'DDA'\r\nreference.samples = 1e3\r\n";
    let set = [
        "method=radiosity",
        "resolution=64×48",
        "N=32",
        "R=[16, 32]",
        "λ=1.",
        "traversal=[DDA,]",
        "subtract-direct=True",
        "reference.samples=1_000",
    ];
    assert_eq!(load(typed, &[]).unwrap().sweeps, load(clean, &[]).unwrap().sweeps);
    assert_eq!(load("", &set).unwrap().sweeps, load(clean, &[]).unwrap().sweeps);
}

#[test]
fn a_key_in_capitals_is_not_passed_over() {
    let clean = "title = 'A'\nframes = { from = 1, to = 2 }\nseed = { small = 1, paper = 2 }\n[[grid]]\nrows = 'frames'";
    let typed = "Title = 'A'\nframes = { From = 1, TO = '2' }\nseed = { Small = 1, Paper = 2 }\n[[Grid]]\nRows = 'frames'";
    let [clean, typed] = [clean, typed].map(|text| {
        let Experiment { sweeps, layouts, .. } = load(text, &[]).unwrap();
        (layout::needs(&layouts.place(&sweeps, None).unwrap()), sweeps)
    });
    assert_eq!((typed.0.0.len(), &typed), (2, &clean));
    assert!(refusal("Own-Scene = 3", &[]).contains("true or false"));
}

#[test]
fn a_path_names_one_point_with_either_slash() {
    let set = [r"shaders=[src\report, src/report]"];
    assert_eq!(points(r"shaders = 'src\report'", &[], "shaders"), ["src/report"]);
    assert_eq!(points("", &set, "shaders"), ["src/report"]);
}

#[test]
fn mistakes_get_their_line_and_a_way_out() {
    let cases = [
        (
            "[[sweep]]\nmethod = 'radiosity'\nvoxles = 3",
            "my.toml:3: unknown key `voxles` | did you mean `voxels`?",
        ),
        (
            "[[sweep]]\nmethod = 'path'\nvoxels = 32",
            "my.toml:3: `voxels` does not apply to path | it belongs to",
        ),
        ("method = 'path'\nvoxels = 32", "my.toml:2: `voxels` does not apply to path"),
        ("method = 'pth'", "my.toml:1: unknown value `pth` | did you mean `path`?"),
        ("frames = [\n1,\n0]", "my.toml:3: `frames` cannot be 0 | Allowed: 1 to 1000000"),
        ("frames = 1.5", "expected a whole number, found 1.5"),
        ("frames = []", "empty list"),
        ("repeats = [1, 2]", "expected a whole number, found a list of 2"),
        ("N = 32\nvoxels = 64", "my.toml:2: `voxels` is set twice"),
        ("[reference]\nseed = 1", "move `seed` above"),
        ("[[sweeps]]\nframes = 1", "did you mean `sweep`?"),
        ("[[sweep]]\nname = 'a'", "belongs above"),
        ("scene = 'bax'", "cannot find `bax` | did you mean `box`?"),
        ("resolution = '640'", "such as \"640x360\""),
        ("resolution = '0x99999'", "1 to 16384 pixels a side"),
        ("resolution = '16384x8192'", "67,108,864 in all"),
        (
            "method = 'cascades'\nbase_directions = [4, 6]",
            "my.toml:2: `base_directions` cannot be 6 | Allowed: 2, 4, 8, 16",
        ),
        ("method = 'spmv'\nlanes = { from = 1, to = 4 }", "`lanes` cannot be 3"),
        ("frames = '1,2'", "a list goes between [ and ]"),
        (r#"scene = "scenes\floor.glb""#, "single quotes"),
        ("name = '../x'", "names a folder"),
        ("method = 'image'", "needs `file`"),
        ("zip = ['frames', 'sead']", "did you mean `seed`?"),
        ("exclude = [{ frame = 1 }]", "did you mean `frames`?"),
    ];
    for (text, expected) in cases {
        assert!(refusal(text, &[]).contains(expected), "{text}: {}", refusal(text, &[]));
    }
    assert!(refusal("", &["frames"]).contains("KEY=VALUE"));
    assert!(refusal("method = 'path'", &["voxels=32"]).starts_with("--set:1: `voxels` does not apply"));
}

#[test]
fn a_huge_sweep_is_refused_with_its_size() {
    let grid = "frames = { from = 1, to = 1001 }\nseed = { from = 1, to = 1000 }";
    assert!(refusal(grid, &[]).contains("1,001,000 points"));
    assert!(refusal(grid, &["seed=1", "repeats=1000"]).contains("1,001,000 with repeats"));
    assert!(refusal("seed = { from = 1, to = 4000000000 }", &[]).contains("4,000,000,000 values"));
}

#[test]
fn the_resolved_file_gives_the_same_points_from_another_folder() {
    let folder = tempfile::tempdir().unwrap();
    let file = |name: &str, text: &str| {
        std::fs::create_dir_all(folder.path().join(name).parent().unwrap()).unwrap();
        std::fs::write(folder.path().join(name), text).unwrap();
        folder.path().join(name).display().to_string()
    };
    file("my \"room\".toml", "");
    let text = "scene = ['box', 'my \"room\".toml']\nframes = [1, 2]\nzip = ['scene', 'frames']\nseed = [1, 2]\n\
                exclude = { seed = 1, reference.samples = 8, frames = 2 }\ntiming.budget_s = 1\nreference.samples = 8";
    let original = Experiment::load(&file("a.toml", text), &[], Scale::Paper).unwrap();
    let resolved =
        Experiment::load(&file("results/b.toml", &original.to_toml().unwrap()), &[], Scale::Paper).unwrap();
    assert_eq!((&resolved.name, &resolved.sweeps), (&original.name, &original.sweeps));
    assert_eq!(Plan::new(&resolved.sweeps).len(), 3);
}

#[test]
fn built_in_experiments_are_valid_and_name_no_paths() {
    for built_in in gibench_experiments::all() {
        let experiment = Experiment::load(built_in.name, &[], Scale::Paper).unwrap();
        assert!(experiment.mentions.values().all(|mention| mention.path.is_none()), "{}", built_in.name);
        assert!(
            !built_in.summary().is_empty() && Plan::new(&experiment.sweeps).len() > 1,
            "{}",
            built_in.name
        );
    }
}

#[test]
fn a_name_means_one_thing_and_has_one_type() {
    let mut kinds = BTreeMap::new();
    for subject in Subject::all() {
        let mut names = HashSet::new();
        for parameter in [subject.parameters(), Supervision::list(), Measuring::list()].concat() {
            assert!(names.insert(parameter.name), "{} has two `{}`", subject.name(), parameter.name);
            assert_eq!(layer::standard_key(parameter.name), parameter.name);
            let kind = if let Kind::Choice(_) = parameter.kind { Kind::Text } else { parameter.kind };
            let kind = std::mem::discriminant(&kind);
            assert_eq!(*kinds.entry(parameter.name).or_insert(kind), kind, "{}", parameter.name);
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn expansion_agrees_with_nested_loops(
        frames in prop::collection::vec(1..6_u32, 1..6),
        (from, length, step) in (0..9_u32, 0..9_u32, 1..4_u32),
        banned in (1..6_u32, 0..9_u32),
    ) {
        let text = format!(
            "frames = {frames:?}\nseed = {{ from = {from}, to = {}, step = {step} }}\nexclude = {{ frames = {}, seed = {} }}",
            from + length, banned.0, banned.1,
        );
        let mut expected = Vec::new();
        for &frames in &frames {
            for seed in (from..=from + length).step_by(step as usize).filter(|&seed| (frames, seed) != banned) {
                let point = format!("{frames}/{seed}");
                if !expected.contains(&point) {
                    expected.push(point);
                }
            }
        }
        prop_assert_eq!(points(&text, &[], "frames seed"), expected);
    }
}
