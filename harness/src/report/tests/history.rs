//! Frames, buffers, warnings and difference images.

use std::fs;

use gibench_kernels::parameter::Value;
use gibench_scenes::Image;
use tempfile::TempDir;

use crate::outcome::{FrameRecord, Outcome, Row};
use crate::report::made_up::{self, outcome, product, row, values};
use crate::report::{self, difference, history, summary};

fn reported(outcome: &Outcome) -> impl Fn(&str) -> String + use<> {
    let folder = TempDir::new().unwrap();
    report::write(outcome, folder.path()).unwrap();
    move |name| fs::read_to_string(folder.path().join(name)).unwrap()
}

#[test]
fn frames_count_from_one_and_keep_their_gaps() {
    let timed = FrameRecord { gi_ms: Some(0.5), ..FrameRecord::default() };
    let scored = FrameRecord {
        gi_ms: Some(0.0),
        gi_error: Some(0.25),
        gi_energy: Some(0.75),
        reference_noise: Some(0.125),
        flicker: Some(2.0),
    };
    let read = reported(&outcome([Row { frames: vec![vec![timed, scored], vec![timed]], ..row("") }]));
    assert_eq!(
        read("frames.csv"),
        "point,repeat,frame,gi_ms,gi_error,gi_energy,reference_noise,flicker\n\
         0,0,1,0.5,,,,\n0,0,2,0.0,0.25,0.75,0.125,2.0\n0,1,1,0.5,,,,\n"
    );
    assert!(
        read("charts/.drawn").contains("gi_ms_history")
            && !read("charts/.drawn").contains("gi_error_history")
    );
}

#[test]
fn each_line_of_a_history_is_one_point_and_scenes_get_panels() {
    let rows = product("scene=box,park rays=1,2,3,4,5,6,7,8,9,10").into_iter();
    let outcome = outcome(rows.map(|settings| Row { frames: vec![made_up::frames(20)], ..row(&settings) }));
    let [error, time] = &history::figures(&summary::sweeps(&outcome), &outcome)[..] else {
        panic!("two figures")
    };
    assert_eq!([&error.panels[0].title, &error.panels[1].title], ["scene = box", "scene = park"]);
    for mark in error.marks() {
        let row = &outcome.rows[mark.point];
        assert_eq!(error.legend[mark.series], format!("rays = {}", row.parameters["rays"]));
        assert_eq!(Some(mark.y.value), row.frames[0][mark.x.value as usize - 1].gi_error);
        assert_eq!(mark.noise_limited, mark.y.value < 0.06);
    }
    assert_eq!(error.marks().count(), 16 * 20);
    assert!(error.notes.concat().contains("Only 16 of 20 points") && error.notes[0].contains("640x360"));
    assert!(time.marks().all(|mark| !mark.noise_limited));
}

#[test]
fn buffers_stand_beside_the_article_s_figure() {
    let buffers = vec![("=matrix<b>".to_owned(), 3 << 20), ("grid".to_owned(), 1 << 19)];
    let results = values("gi_bytes=3670016 article_bytes=8388608");
    let read = reported(&outcome([Row { buffers, results, ..row("") }]));
    assert_eq!(read("buffers.csv"), "point,buffer,bytes\n0,'=matrix<b>,3145728\n0,grid,524288\n");
    assert!(
        read("report.html")
            .contains("<th>article_MiB</th><th>gi_MiB</th><th>=matrix&lt;b&gt;</th><th>grid</th>")
    );
    assert!(read("report.html").contains("<td>8.00</td><td>3.50</td><td>3.00</td><td>0.500</td>"));
}

#[test]
fn a_warning_that_points_share_is_said_once() {
    let mut rows = ["rays=1", "rays=2", "rays=3"].map(row);
    for (row, warning) in rows[1..].iter_mut().zip(["too coarse", "too coarse; too dark"]) {
        row.results.insert("warning".to_owned(), Value::Text(warning.to_owned()));
    }
    rows[0].results.insert("warning".to_owned(), Value::Text("too coarse".to_owned()));
    let outcome = outcome(rows);
    for text in [report::summary(&outcome), reported(&outcome)("report.html")] {
        assert_eq!(text.matches("Points 0, 1: too coarse").count(), 1, "{text}");
        assert_eq!(text.matches("too dark").count(), 1, "{text}");
    }
}

#[test]
fn a_variant_is_subtracted_from_the_built_in_picture_of_the_same_point() {
    let folder = TempDir::new().unwrap();
    let pictured = |(settings, steps): (&str, f32)| {
        let name = format!("{steps}.png");
        let pixels = vec![[0.0; 3], [steps / 255.0; 3]];
        Image { width: 2, height: 1, pixels }.write_display_png(folder.path().join(&name)).unwrap();
        Row { image: Some(name), ..row(settings) }
    };
    let points =
        [("shaders=mine rays=1", 17.0), ("shaders=builtin rays=2", 90.0), ("shaders=builtin rays=1", 20.0)];
    let outcome = outcome(points.map(pictured));
    let (differences, count) = difference::write(&outcome, folder.path()).unwrap();
    let [only] = &differences[..] else { panic!("one pair") };
    assert_eq!((count, only.baseline.point, only.variant.point, only.largest), (1, 2, 0, 3));
    let (image, _) = Image::read(folder.path().join(&only.image)).unwrap();
    assert_eq!(image.pixels.iter().map(|pixel| (255.0 * pixel[0]).round()).collect::<Vec<_>>(), [0.0, 24.0]);

    report::write(&outcome, folder.path()).unwrap();
    assert!(fs::read_to_string(folder.path().join("report.html")).unwrap().contains(&only.image));
}
