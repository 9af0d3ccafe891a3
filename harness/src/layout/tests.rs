use std::collections::BTreeSet;

use super::*;
use crate::experiment::Experiment;
use crate::outcome::{Outcome, Row};
use crate::plan::Plan;
use crate::report::made_up;

const GRID: &str = "voxels = [128, 64]\nlambda = [0.8, 1]\n";

pub fn experiment(text: &str) -> Experiment {
    Experiment::parse("a.toml", text, &[]).unwrap()
}

/// A finished run of an experiment. `results` gives each point's, as `name=value` pairs.
pub fn run_of(experiment: &Experiment, results: impl Fn(&Point) -> String) -> Outcome {
    let row = |point: Point| Row {
        results: made_up::values(&results(&point)),
        parameters: point.values,
        ..made_up::row("")
    };
    let mut outcome = made_up::outcome(Plan::new(&experiment.sweeps).points().map(row));
    column::widen(&mut outcome);
    outcome
}

pub fn fault(text: &str) -> String {
    Experiment::parse("a.toml", text, &[]).unwrap_err().to_string()
}

fn needs_of(experiment: &Experiment) -> (super::pictures::Wishes, Vec<String>) {
    super::needs(&experiment.layouts.place(&experiment.sweeps, None).unwrap())
}

#[test]
fn faults_name_their_line_and_cause() {
    let faults = [
        ("[[grid]]\nrow = 'voxels'", "4: unknown key `row`"),
        ("[[grid]]\nrows = 'voxel'", "4: unknown setting `voxel`"),
        ("[[grid]]\nrows = 'voxels'", "3: 2 points fall on one cell: they differ in lambda"),
        ("[[grid]]\nrows = 'cascades'", "3: none of these points has the setting `cascades`"),
        ("[[grid]]\nfilter.voxels = 32", "3: no point has voxels = 32"),
        ("[[grid]]\nfilter.lambda = 2", "4: `lambda` cannot be 2"),
        ("[[grid]]\nview = 'lod'", "4: unknown radiosity view `lod`"),
        ("[[grid]]\ncrop = [0.5, 0, 0.6, 1]", "4: `crop` lies outside the picture"),
        ("[[grid]]\nname = '../x'", "4: `name` names a file"),
        ("[[chart]]\nx = 'voxels'\ny = 'gi_eror'", "5: unknown result `gi_eror`"),
        ("[[chart]]\nx = 'voxels'\ny = 'gi_ms'", "3: 2 points fall on one mark: they differ in lambda"),
        ("[[chart]]\nx = 'voxels'\ny = 'flip'\npasses = true", "5: unknown value `flip`"),
        (
            "scene = ['box', 'park']\n[[chart]]\nx = 'gi_ms'\ny = 'flip'",
            "4: the points of one panel differ in scene",
        ),
        ("[[table]]\ncolumns = ['voxels', 'gi_ms']", "3: 2 points fall on one row"),
        ("[[table]]\ncolumns = 'solid_voxels'", "4: unknown setting or result `solid_voxels`"),
        ("[[table]]\ncolumns = 'voxels'\nheadings = ['a', 'b']", "5: expected 1 headings"),
        (
            "[[grid]]\nname = 'a'\n[[table]]\nname = 'A'\ncolumns = 'rays'",
            "5: another grid, chart or table is",
        ),
        ("[[sweep]]\ntitle = 'a'", "4: `title` belongs above the first [[sweep]]"),
        ("frames = { small = 1, papr = 2 }", "3: unknown key `papr`"),
        ("base = 'figur'", "3: `figur` is neither a file nor a built-in experiment"),
    ];
    for (text, expected) in faults {
        let found = fault(&format!("{GRID}{text}"));
        assert!(found.starts_with(&format!("a.toml:{expected}")), "{text}\n{found}");
    }
}

#[test]
fn a_grid_puts_each_point_in_its_cell() {
    let experiment = experiment(&format!(
        "{GRID}[[grid]]\nview = 'gi'\nrows = {{ each = 'N', label = 'N: {{voxels}}' }}\n\
         columns = ['lambda', {{ label = 'Truth', view = 'reference' }}]"
    ));
    let placed = experiment.layouts.place(&experiment.sweeps, None).unwrap().remove(0);
    let arranged = placed.layout.grids[0].arrange(&placed.points).unwrap();
    assert_eq!(arranged.row_labels, ["N: 64", "N: 128"]);
    assert_eq!(arranged.column_labels, ["lambda = 0.8", "lambda = 1", "Truth"]);
    let cells: Vec<_> =
        arranged.cells.iter().flatten().map(|cell| (cell.point.number, cell.view.as_str())).collect();
    assert_eq!(cells, [(2, "gi"), (3, "gi"), (2, "reference"), (0, "gi"), (1, "gi"), (0, "reference")]);
    let (wishes, _) = needs_of(&experiment);
    assert_eq!(wishes[&2], BTreeSet::from(["gi".to_owned(), "reference".to_owned()]));
}

#[test]
fn what_only_an_override_spoils_is_a_warning() {
    let text = format!("{GRID}[[grid]]\nrows = 'voxels'\nfilter.lambda = 1");
    let experiment = Experiment::parse("a", &text, &["lambda=0.5".to_owned()]).unwrap();
    let (wishes, warnings) = needs_of(&experiment);
    assert!(wishes.is_empty());
    assert_eq!(warnings, ["left out: a:3: no point has lambda = 1"]);
}

#[test]
fn charts_and_tables_show_their_own_points_numbers() {
    let experiment = experiment(&format!(
        "{GRID}[[chart]]\nx = 'voxels'\ny = 'result.count'\nfilter.lambda = 1\n\
         [[table]]\ncolumns = ['voxels', 'result.count', 'gi_error', 'pass.solve_ms']\nfilter.lambda = 0.8\n\
         [[table]]\ncolumns = ['voxels', 'lambda', 'pass.slove_ms']"
    ));
    let outcome = run_of(&experiment, |point| {
        format!("count={} gi_error=0.05 reference_noise=0.02", 1000 + point.number)
    });
    let placed = experiment.layouts.place(&experiment.sweeps, None).unwrap().remove(0);
    let figure = placed.layout.charts[0].figure("a".to_owned(), &placed.points, &outcome).unwrap();
    let marks: Vec<_> = figure.marks().map(|mark| (mark.x.value, mark.y.value)).collect();
    assert_eq!(marks, [(128.0, 1001.0), (64.0, 1003.0)]);

    let [table, misspelt] = [0, 1].map(|index| placed.layout.tables[index].fill(&placed.points, &outcome));
    let cells: Vec<String> = table.unwrap().rows[1].iter().map(|cell| cell.in_full()).collect();
    assert_eq!(cells, ["64", "1,002", "*0.0500", "0.503 (0.491 to 0.516)"]);
    assert_eq!(
        misspelt.unwrap_err().to_string(),
        "a.toml:10: no finished point has the result `pass.slove_ms`"
    );
}

#[test]
fn joined_figures_share_points_with_the_most_repeats() {
    let table = "\n[[table]]\ncolumns = 'voxels'";
    let texts =
        [("a", "voxels = [32, 64]"), ("b", "voxels = [96, 64]\nrepeats = 3"), ("c", "method = 'path'")];
    let sources = texts
        .map(|(name, text)| Source::new(name, &format!("{text}{}", if name == "c" { "" } else { table })));
    let joined = Experiment::join(&sources, &["samples=2".to_owned()], Scale::Paper).unwrap();
    assert_eq!(Plan::new(&joined.sweeps).len(), 4);
    let placed = joined.layouts.place(&joined.sweeps, None).unwrap();
    let points =
        |index: usize| Vec::from_iter(placed[index].points.iter().map(|it| (it.number, it.sweep.repeats())));
    assert_eq!([points(0), points(1)], [[(2, 1), (1, 3)], [(0, 3), (1, 3)]]);
    assert!(Experiment::join(&sources, &["cascades=2".to_owned()], Scale::Paper).is_err());
}

#[test]
fn a_scale_chooses_values_and_a_base_lies_below_the_file() {
    let source = Source::new("a", "base = 'figure'\nmethod = 'path'\nframes = 3\nsamples.small = [2, 4]");
    let labels = [Scale::Small, Scale::Paper].map(|scale| {
        let experiment = Experiment::join(std::slice::from_ref(&source), &[], scale).unwrap();
        let keys = ["resolution", "frames", "samples"].map(str::to_owned);
        Plan::new(&experiment.sweeps).points().last().unwrap().label(&keys)
    });
    assert_eq!(labels, ["resolution=160x90 frames=3 samples=4", "resolution=1920x1080 frames=3 samples=1"]);
}

#[test]
fn every_built_in_figure_fits_its_points_at_both_scales() {
    let all = gibench_experiments::all().map(|built_in| Source::new(built_in.name, built_in.text));
    let figures: Vec<Source> = all.filter(|it| Layout::read(it, Scale::Paper).unwrap().is_some()).collect();
    assert!(figures.len() > 20);
    for scale in [Scale::Small, Scale::Paper] {
        let mut joined = Experiment::join(&figures, &[], scale).unwrap();
        assert_eq!(needs_of(&joined).1, [""; 0]);
        // A point that two figures share must be measured as both expect.
        assert!(joined.sweeps.iter().all(|sweep| sweep.measuring == joined.sweeps[0].measuring));

        let elsewhere = Experiment::join(&figures, &["scene=park".to_owned()], scale).unwrap();
        assert!(elsewhere.shows("partition") && !elsewhere.shows("sponza"));
        let misfits = needs_of(&elsewhere).1;
        assert!(misfits.iter().all(|misfit| misfit.contains("scene = sponza")), "{misfits:?}");

        joined.replace_scene("sponza", "atrium");
        let warnings = needs_of(&joined).1;
        assert!(
            !joined.shows("sponza") && warnings.iter().all(|it| it.contains("scene = sponza")),
            "{warnings:?}"
        );
    }
}
