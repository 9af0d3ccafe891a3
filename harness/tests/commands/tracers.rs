//! `tracer`, on a device with ray-tracing pipelines or without.

use gibench::outcome::{CHOSEN_TRACER, Status};

use crate::sandbox::{Sandbox, assert_says, number};

#[test]
fn each_tracer_is_recorded_and_has_one_reference_or_is_skipped_with_advice() {
    let sandbox = Sandbox::with_sweep("method = 'path'\nframes = 2\ntracer = ['auto', 'bvh', 'hardware']\n");
    sandbox.run("run sweep.toml --out run", 0);
    let rows = sandbox.outcome("run").rows;
    let [auto, bvh, hardware] = &rows[..] else { panic!("{rows:?}") };
    let references = sandbox.files("cache", "reference").len();
    assert_eq!(bvh.results[CHOSEN_TRACER].to_string(), "bvh");
    let twin = rows[1..].iter().find(|row| row.results.get(CHOSEN_TRACER) == auto.results.get(CHOSEN_TRACER));
    assert_eq!(number(auto, "gi_error"), number(twin.unwrap(), "gi_error"));

    if hardware.status == Status::Skipped {
        assert_ne!(std::env::var("GIBENCH_TEST_TRACER").as_deref(), Ok("hardware"), "{hardware:?}");
        assert_says(hardware.reason.as_ref().unwrap(), "lacks ray-tracing pipelines (leave `tracer` at");
        assert_says(&sandbox.run("devices", 0).stdout, "lacks ray-tracing pipelines");
        assert_eq!(references, 1);
    } else {
        assert_eq!((hardware.results[CHOSEN_TRACER].to_string().as_str(), references), ("hardware", 2));
        assert!((number(hardware, "gi_error") / number(bvh, "gi_error") - 1.0).abs() < 0.02);
        assert_eq!(number(hardware, "gi_bytes"), number(bvh, "gi_bytes"));
    }
}

#[test]
fn a_change_to_the_other_tracer_does_not_pass_for_tested() {
    let sandbox = Sandbox::with_sweep("method = 'path'\nframes = 1\ntracer = 'bvh'\nshaders = 'mine'\n");
    sandbox.write("mine/hardware.glsl", "// changed\n");
    sandbox.run("run sweep.toml --out run --set repeats=1", 0);
    let row = &sandbox.outcome("run").rows[0];
    assert_eq!(row.status, Status::Skipped);
    assert_says(row.reason.as_ref().unwrap(), r#"set `tracer` to "hardware""#);
}

#[test]
fn rays_gives_a_checked_speed_and_refuses_an_empty_image() {
    let sandbox = Sandbox::new();
    let stdout = sandbox.run("rays box --resolution 8x8", 0).stdout;
    let line = stdout.lines().find(|line| line.starts_with("bvh")).unwrap();
    let rays = line.split_whitespace().nth(3).unwrap();
    assert!(rays.parse::<u32>().unwrap() > 32, "{line}");
    assert_says(line, &format!("{rays} of {rays} checked rays agree"));
    assert_says(&sandbox.run("rays box --resolution 0x8", 2).stderr, "1 to 16384 pixels a side");
}
