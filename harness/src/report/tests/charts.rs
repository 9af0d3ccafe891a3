//! Which charts a run gets, and the numbers on them.

use std::collections::BTreeMap;

use proptest::prelude::*;

use crate::outcome::{Outcome, Row, Stage};
use crate::report::chart::{Chart, Kind};
use crate::report::figure::{Figure, Mark, Shape};
use crate::report::made_up::{self, outcome, row, run, values};
use crate::report::{choose, draw, fill, settings, summary};

fn figures(outcome: &Outcome) -> Vec<Figure> {
    let charts = choose::charts(&summary::sweeps(outcome), &settings::keys(outcome));
    charts.iter().filter_map(|chart| fill::figure(chart, outcome).unwrap()).collect()
}

fn named(outcome: &Outcome, name: &str) -> Figure {
    let figures = figures(outcome);
    let names: Vec<String> = figures.iter().map(|figure| figure.name.clone()).collect();
    figures
        .into_iter()
        .find(|figure| figure.name == name)
        .unwrap_or_else(|| panic!("{name} is not in {names:?}"))
}

fn xs<'a>(marks: impl IntoIterator<Item = &'a Mark>) -> Vec<f64> {
    marks.into_iter().map(|mark| mark.x.value).collect()
}

fn says(figure: &Figure, words: &str) -> bool {
    figure.notes.iter().any(|note| note.contains(words))
}

fn with_results(settings: &str, results: &str) -> Row {
    Row { results: values(results), ..row(settings) }
}

#[test]
fn other_axes_become_series_or_panels_or_are_held() {
    let outcome = run(&["scene=box,sponza voxels=128,256,384 rays=64,128 lambda=0.6,0.8,1.0"]);
    let figure = named(&outcome, "radiosity-gi_ms-voxels");
    assert_eq!(figure.legend, ["rays = 64", "rays = 128"]);
    assert_eq!([&figure.panels[0].title, &figure.panels[1].title], ["scene = box", "scene = sponza"]);
    assert!(says(&figure, "lambda = 0.8") && says(&figure, "Made-up GPU"), "{:?}", figure.notes);
    assert_eq!(figure.marks().count(), 12);
    for mark in figure.marks() {
        let results = &outcome.rows[mark.point].results;
        let (low, high) = mark.y.ends();
        let drawn = values(&format!("gi_ms={} gi_ms_low={low} gi_ms_high={high}", mark.y.value));
        assert!(drawn.iter().all(|(name, value)| results[name] == *value));
    }
}

#[test]
fn memory_is_in_mebibytes() {
    let outcome =
        outcome([with_results("rays=1", "gi_bytes=1048576"), with_results("rays=2", "gi_bytes=3145728")]);
    let figure = named(&outcome, "radiosity-gi_bytes-rays");
    assert_eq!(figure.y_label, "GI memory (MiB)");
    assert_eq!(figure.marks().map(|mark| mark.y.value).collect::<Vec<_>>(), [1.0, 3.0]);
}

#[test]
fn one_axis_at_a_time_is_held_at_the_base() {
    let outcome = run(&["voxels=64,128,256,384 rays=32", "voxels=64 rays=32,64,128,256"]);
    let (voxels, rays) =
        (named(&outcome, "radiosity-gi_ms-voxels"), named(&outcome, "radiosity-gi_error-rays"));
    assert_eq!(xs(voxels.marks()), [64.0, 128.0, 256.0, 384.0]);
    assert_eq!(xs(rays.marks()), [32.0, 64.0, 128.0, 256.0]);
    assert!(says(&voxels, "rays = 32") && says(&rays, "voxels = 64"));
}

#[test]
fn axes_that_advance_together_share_a_chart() {
    let outcome = run(&["rays=32 voxels=64", "rays=64 voxels=128", "rays=128 voxels=256"]);
    let figure = named(&outcome, "radiosity-gi_ms-rays");
    assert!(says(&figure, "With rays = 32, 64, 128: voxels = 64, 128, 256."), "{:?}", figure.notes);
    assert!(figures(&outcome).iter().all(|figure| !figure.name.ends_with("voxels")));
}

#[test]
fn an_axis_that_never_changes_alone_shows_what_changes_with_it() {
    let outcome = run(&["preset=tuned lambda=1.0 rays=64,128", "preset=published lambda=0.8 rays=256"]);
    let figure = named(&outcome, "radiosity-gi_ms-preset");
    assert_eq!(figure.shape, Shape::Bars { categories: vec!["tuned".into(), "published".into()] });
    assert_eq!(figure.legend, ["rays = 64", "rays = 128", "rays = 256"]);
    assert!(says(&figure, "lambda = 1, 0.8"), "{:?}", figure.notes);
}

#[test]
fn set_up_time_is_drawn_only_where_it_moves() {
    let names: Vec<_> =
        figures(&run(&["traversal=dda,sdf lambda=0.8,1.0"])).into_iter().map(|f| f.name).collect();
    assert!(names.contains(&"radiosity-init_ms-traversal".to_owned()), "{names:?}");
    assert!(!names.contains(&"radiosity-init_ms-lambda".to_owned()), "{names:?}");
}

#[test]
fn devices_are_never_joined() {
    let on = |device: &str, settings| Row { device: device.to_owned(), ..row(settings) };
    let outcome = outcome([on("A", "rays=1"), on("A", "rays=2"), on("B", "rays=3"), on("B", "rays=4")]);
    assert_eq!(xs(named(&outcome, "radiosity-gi_ms-rays").marks()), [1.0, 2.0]);
    assert_eq!(named(&outcome, "gi_error-gi_ms").panels.len(), 2);
}

#[test]
fn each_scene_has_its_own_front_which_ends_in_the_noise() {
    let points = [
        ("rays=1", "gi_ms=1 gi_error=0.5"),
        ("rays=2", "gi_ms=2 gi_error=0.6"),
        ("method=path", "gi_ms=3 gi_error=0.05"),
        ("rays=4", "gi_ms=4 gi_error=0.03"),
        ("scene=park rays=1", "gi_ms=9 gi_error=0.9"),
    ];
    let rows =
        points.map(|(settings, results)| with_results(settings, &format!("{results} reference_noise=0.02")));
    let figure = named(&outcome(rows), "gi_error-gi_ms");
    assert_eq!([xs(&figure.panels[0].front), xs(&figure.panels[1].front)], [vec![1.0, 3.0], vec![9.0]]);
    let hollow: Vec<usize> =
        figure.marks().filter(|mark| mark.noise_limited).map(|mark| mark.point).collect();
    assert_eq!(hollow, [2, 3]);
    assert!(says(&figure, "noise-limited"));
}

#[test]
fn a_stack_keeps_the_time_of_passes_that_it_cannot_name() {
    let mut passes: Vec<_> =
        (1..=12).map(|index| made_up::pass(&format!("p{index}"), Stage::Gi, index.into())).collect();
    passes.push(made_up::pass("gbuffer", Stage::Shared, 100.0));
    let figure = named(&outcome([Row { passes, ..row("") }]), "radiosity-gi_ms_passes");
    assert_eq!(figure.legend, ["p6", "p7", "p8", "p9", "p10", "p11", "p12", "5 other passes"]);
    assert_eq!(figure.marks().map(|mark| mark.y.value).sum::<f64>(), 78.0);
}

#[test]
fn a_chart_that_would_pool_points_is_refused() {
    let (name, x, y) = ("mine".to_owned(), "voxels".to_owned(), "gi_ms".to_owned());
    let chart =
        Chart { name, kind: Kind::Sweep, x, y, series: vec![], panel: vec![], filter: BTreeMap::new() };
    let error = fill::figure(&chart, &run(&["voxels=1,2 rays=1,2"])).unwrap_err();
    assert_eq!(error.to_string(), "the chart mine would draw points 0 and 1 as one");
}

#[test]
fn what_does_not_fit_is_declared() {
    let figure = named(&run(&["scene=a,b,c,d,e,f,g,h rays=1,2"]), "radiosity-gi_ms-rays");
    assert!(figure.panels.len() == 6 && says(&figure, "6 of the 8 values of scene"), "{:?}", figure.notes);
}

#[test]
fn degenerate_numbers_can_be_drawn() {
    for results in [["0", "0"], ["2.5", "2.5"], ["0", "1e6"], ["1e-300", "1e300"]] {
        let point = |index: usize| {
            let results =
                ["gi_ms", "gi_ms_high", "gi_error"].map(|name| format!("{name}={}", results[index]));
            with_results(&format!("rays={index}"), &format!("{} gi_ms_low=0", results.join(" ")))
        };
        for figure in figures(&outcome([point(0), point(1)])) {
            let svg = draw::svg(&figure);
            assert!(svg.contains("<circle") && !svg.contains("NaN"), "{}", figure.name);
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::with_cases(64) })]

    #[test]
    fn any_part_of_a_grid_is_charted_without_pooling(kept in prop::collection::vec(prop::bool::weighted(0.3), 36)) {
        let grid = made_up::product("scene=box,park voxels=32,64,128 rays=16,64 normals=axis6,axis26,octahedral");
        let outcome = outcome(grid.iter().zip(kept).filter(|(_, kept)| *kept).map(|(settings, _)| row(settings)));
        for figure in figures(&outcome).iter().filter(|figure| figure.name != "gi_error-gi_ms") {
            let panels: Vec<String> = figure.panels.iter().map(|panel| panel.title.clone()).collect();
            let words = format!("{} {:?} {:?} {panels:?} {:?}", figure.x_label, figure.shape, figure.legend, figure.notes);
            for key in summary::sweeps(&outcome)[0].axes.iter().flat_map(|axis| &axis.keys) {
                prop_assert!(words.contains(key), "{} does not account for {key}: {words}", figure.name);
            }
        }
    }
}
