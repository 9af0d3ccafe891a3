//! The page in headless Chromium, opened from a file.

use std::fs;
use std::path::Path;
use std::process::Command;

use gibench_kernels::parameter::Value;
use gibench_scenes::Image;
use image::RgbImage;
use serde_json::{Value as Json, json};
use tempfile::TempDir;

use crate::outcome::{Outcome, Row};
use crate::report::made_up::{outcome, row, run, values};
use crate::report::{page, summary};

/// Radiance of the four stripes of each picture.
const OWN: [f32; 4] = [0.02, 0.1, 0.5, 2.0];
const REFERENCE: [f32; 4] = [0.02, 0.4, 0.1, 2.0];

fn folder_with_page(outcome: &Outcome, prepare: impl FnOnce(&Path)) -> TempDir {
    let folder = TempDir::new().unwrap();
    prepare(folder.path());
    page::write(outcome, &summary::sweeps(outcome), &[], 0, Vec::new(), folder.path()).unwrap();
    folder
}

/// Runs `steps`, the body of a function, in the page. Returns its result and a screenshot.
fn browse(folder: &TempDir, steps: &str) -> Option<(Json, RgbImage)> {
    let path = |name| folder.path().join(name);
    let script = format!("<head><script>{}finish(() => {{ {steps} }});</script>", include_str!("browser.js"));
    fs::write(
        path("test.html"),
        fs::read_to_string(path("report.html")).unwrap().replacen("<head>", &script, 1),
    )
    .unwrap();
    // Chromium's sandbox does not start as root, which CI is. The page is our own.
    #[cfg(unix)]
    let is_root = std::os::unix::fs::MetadataExt::uid(&folder.path().metadata().unwrap()) == 0;
    #[cfg(not(unix))]
    let is_root = false;
    let flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
                 --disable-component-update --disable-sync --force-color-profile=srgb --hide-scrollbars \
                 --window-size=800,600 --virtual-time-budget=2000 --dump-dom";
    let open = |program| {
        Command::new(program)
            .args(flags.split_whitespace().chain(is_root.then_some("--no-sandbox")))
            .arg(format!("--user-data-dir={}", path("profile").display()))
            .arg(format!("--screenshot={}", path("screen.png").display()))
            .arg(format!("file://{}", path("test.html").display()))
            .output()
    };
    let Some(output) =
        ["chromium", "chromium-browser", "google-chrome"].into_iter().find_map(|name| open(name).ok())
    else {
        assert!(std::env::var_os("GIBENCH_TEST_BROWSER").is_none(), "Chromium is not on the PATH");
        super::say_skipped("the page in a browser, which needs Chromium on the PATH");
        return None;
    };
    let page = String::from_utf8_lossy(&output.stdout);
    let title = page.split_once("<title>").and_then(|(_, rest)| rest.split_once("</title>"));
    let (title, _) = title.unwrap_or_else(|| panic!("{}", String::from_utf8_lossy(&output.stderr)));
    let mut said: Json =
        serde_json::from_slice(&percent_encoding::percent_decode_str(title).collect::<Vec<_>>()).unwrap();
    assert_eq!(said["faults"], json!([]));
    Some((said["found"].take(), image::open(path("screen.png")).unwrap().into_rgb8()))
}

fn write_stripes(path: &Path, radiance: [f32; 4], exposure: f32) -> [u8; 4] {
    Image { width: 4, height: 1, pixels: radiance.map(|value| [value; 3]).into() }
        .write_png(path, exposure)
        .unwrap();
    let written = image::open(path).unwrap().into_rgb8();
    [0, 1, 2, 3].map(|x| written[(x, 0)].0[0])
}

/// The colour of each quarter of the viewer's picture.
fn stripes_after(steps: &str) -> Option<[[u8; 3]; 4]> {
    let (image, reference_image) = (Some("a #1.png".to_owned()), Some("reference.png".to_owned()));
    let pictured = Row { image, reference_image, results: values("exposure=1"), ..row("") };
    let folder = folder_with_page(&outcome([pictured]), |folder| {
        write_stripes(&folder.join("a #1.png"), OWN, 1.0);
        write_stripes(&folder.join("reference.png"), REFERENCE, 1.0);
    });
    let (_, screen) = browse(&folder, steps)?;
    Some([0, 1, 2, 3].map(|stripe| screen[(50 + 100 * stripe, 70)].0))
}

#[track_caller]
fn assert_shows(steps: &str, radiance: [f32; 4], exposure: f32) {
    let Some(seen) = stripes_after(steps) else { return };
    let expected = write_stripes(&TempDir::new().unwrap().path().join("expected.png"), radiance, exposure);
    let agrees = seen
        .iter()
        .zip(expected)
        .all(|(seen, expected)| seen.iter().all(|byte| byte.abs_diff(expected) <= 1));
    assert!(agrees, "{seen:?}, not {expected:?}");
}

#[test]
fn the_slider_splits_point_from_reference_and_exposure_scales_linear_light() {
    let steps =
        "point('pointerdown', 0.9); point('pointermove', 0.5); point('pointerup', 0.5); set('exposure', 2);";
    assert_shows(&format!("set('split', 90); {steps}"), [OWN[0], OWN[1], REFERENCE[2], REFERENCE[3]], 4.0);
}

#[test]
fn a_zoomed_picture_can_be_dragged() {
    let steps = "set('split', 100); set('zoom', 1); point('pointerdown', 0.9); point('pointermove', 0.4);";
    assert_shows(
        &format!("{steps} set('exposure', -1.5);"),
        [OWN[2], OWN[2], OWN[3], OWN[3]],
        0.5_f32.powf(1.5),
    );
}

#[test]
fn error_maps_show_where_and_which_way_a_picture_errs() {
    let Some(absolute) = stripes_after("set('mode', 'absolute'); set('range', 32)") else { return };
    assert_eq!(absolute, [[0; 3], [255, 250, 190], [255, 250, 190], [0; 3]]);
    let [equal, darker, brighter, _] = stripes_after("set('mode', 'signed'); set('range', 32)").unwrap();
    assert!(equal.iter().all(|&byte| byte > 250), "{equal:?}");
    assert_eq!([darker, brighter], [[5, 50, 110], [120, 30, 0]]);
}

#[test]
fn ten_thousand_points_without_images_are_sorted_searched_and_paged() {
    let steps = |count| (1..=count).map(|step: u32| (8 * step).to_string()).collect::<Vec<_>>().join(",");
    let mut outcome = run(&[&format!("voxels={} rays={}", steps(100), steps(100))]);
    outcome.rows[3].results.remove("gi_error");
    let steps = "const box = table('radiosity'); const found = [find('#viewer')];
        const note = (name) => found.push([box.querySelector('.status').textContent, column(box, name)[0]]);
        sort(box, 'gi_error'); note('point'); sort(box, 'gi_error'); note('point');
        sort(box, 'point'); box.querySelector('.later').click(); note('point');
        type(box.querySelector('.search'), 'voxels=8 rays=32'); note('gi_error');
        type(box.querySelector('.search'), 'rays=8'); sort(box, 'voxels'); found.push(column(box, 'voxels').slice(0, 2));
        return found;";
    let Some((found, _)) = browse(&folder_with_page(&outcome, |_| ()), steps) else { return };
    // Errors that agree to the digits shown keep the order of the plan.
    assert!(found[1][1].as_str().unwrap().parse::<u32>().unwrap() > 9800, "{found}");
    let expected = [
        ["Rows 1 to 100 of 10000", "0"],
        ["Rows 101 to 200 of 10000", "100"],
        ["Rows 1 to 1 of 1", "-"],
        ["8", "16"],
    ];
    assert_eq!((&found[0], json!(found.as_array().unwrap()[2..])), (&Json::Null, json!(expected)));
}

#[test]
fn names_stay_text_in_the_table_and_the_viewer() {
    let name = "</script><!--<img src=x onerror=a()>";
    let point = |index: usize| {
        let mut row = Row { image: Some("a.png".to_owned()), ..row(&format!("rays={}", index + 1)) };
        let scene = if index == 100 { name } else { "box" };
        row.parameters.insert("scene".to_owned(), Value::Text(scene.to_owned()));
        row
    };
    let outcome = Outcome { name: name.to_owned(), ..outcome((0..101).map(point)) };
    let folder = folder_with_page(&outcome, |folder| _ = write_stripes(&folder.join("a.png"), OWN, 1.0));
    let steps = "const box = table('radiosity'); box.querySelector('.later').click(); box.querySelector('td a').click();
        return [find('h1').textContent, column(box, 'scene')[0], find('.results').textContent,
            document.images.length, find('#viewer').elements.exposure.disabled];";
    let Some((found, _)) = browse(&folder, steps) else { return };
    assert!(found[2].as_str().unwrap().contains(name), "{found}");
    assert_eq!(
        [&found[0], &found[1], &found[3], &found[4]],
        [&json!(name), &json!(name), &json!(2), &json!(true)]
    );
}
