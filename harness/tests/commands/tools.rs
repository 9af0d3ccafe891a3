//! The commands that run no sweep.

use serde_json::Value;

use crate::sandbox::{Sandbox, assert_says, grey};

#[test]
fn diff_scores_two_files_of_one_kind() {
    let sandbox = Sandbox::new();
    grey(16, 16, 0.75).write_exr(sandbox.path("a.exr")).unwrap();
    grey(16, 16, 0.5).write_exr(sandbox.path("b.exr")).unwrap();
    grey(20, 16, 0.5).write_exr(sandbox.path("wide.exr")).unwrap();
    grey(16, 16, 0.5).write_display_png(sandbox.path("b.png")).unwrap();
    let scores = |line: &str| serde_json::from_str::<Value>(&sandbox.run(line, 0).stdout).unwrap();

    let apart = scores("diff a.exr b.exr --json");
    assert_eq!(apart["rmse"], 0.25);
    assert!((apart["exposure"].as_f64().unwrap() - 0.36).abs() < 1e-6);
    let equal = scores("diff b.png b.png --json");
    assert!(equal["flip"] == 0.0 && equal["psnr"].is_null(), "{equal}");
    assert_says(&sandbox.run("diff a.exr wide.exr", 2).stderr, "a.exr is 16x16, but wide.exr is 20x16");
    assert_says(&sandbox.run("diff a.exr b.png", 2).stderr, "display values of b.png");
}

#[test]
fn info_list_and_devices_describe_what_there_is() {
    let sandbox = Sandbox::new();
    let info: Value = serde_json::from_str(&sandbox.run_without_gpu("info box --json", 0).stdout).unwrap();
    let scene = gibench_scenes::load("box", None).unwrap().scene;
    assert_eq!(info["triangles"], scene.triangles.len());
    assert_eq!(info["max"][1].as_f64().unwrap() as f32, scene.bounds().max.y);
    assert_eq!(info["cameras"][0]["name"], scene.cameras[0].name);
    for word in ["voxels", "lod_bias", "reference.samples", "published", "voxel_albedo", "atrium", "quick"] {
        assert_says(&sandbox.run_without_gpu("list", 0).stdout, word);
    }
    assert_says(&sandbox.run("devices", 0).stdout, "default");
}

#[test]
fn render_refuses_what_is_not_one_image() {
    let sandbox = Sandbox::new();
    let cases = [
        ("--method path --out a.jpg", ".exr or .png"),
        ("--method pth --out a.png", "did you mean `path`?"),
        ("--method path --set view=drect --out a.png", "did you mean `direct`?"),
        ("--method path --set view=voxel_albedo --out a.png", "path has no view `voxel_albedo`"),
        ("--method path --set frames=[1,2] --out a.png", "2 images"),
        ("--method path --set voxels=64 --out a.png", "does not apply to path"),
    ];
    for (options, expected) in cases {
        assert_says(&sandbox.run_without_gpu(&format!("render box {options}"), 2).stderr, expected);
    }
}

/// `scripts/peers/blender_scene.py` reads these bytes by their offsets.
#[test]
fn info_hands_a_scene_to_other_renderers_as_it_is_in_any_frame() {
    let sandbox = Sandbox::new();
    let said = sandbox.run_without_gpu("info box --json --arrays out --frame 31", 0);
    let facts: Value = serde_json::from_str(&said.stdout).unwrap();
    let scene = gibench_scenes::load("box", None).unwrap().scene;
    let words =
        |name: &str| bytemuck::pod_collect_to_vec::<u8, u32>(&std::fs::read(sandbox.path(name)).unwrap());
    let (vertex, triangle) = (scene.vertices[7], scene.triangles[7]);
    let floats = [
        &vertex.position.to_array()[..],
        &vertex.normal.to_array(),
        &vertex.uv,
        &vertex.emission_uv,
        &vertex.color,
    ];
    assert_eq!(
        words("out/vertices.bin")[7 * 14..8 * 14],
        *bytemuck::cast_slice::<f32, u32>(&floats.concat())
    );
    assert_eq!(
        words("out/triangles.bin")[7 * 4..8 * 4],
        [&triangle.vertices[..], &[triangle.material]].concat()
    );
    assert_eq!(facts["arrays"]["materials"].as_array().unwrap().len(), scene.materials.len());

    let position: [f32; 3] = serde_json::from_value(facts["cameras"][1]["position"].clone()).unwrap();
    assert_eq!(position, scene.cameras[1].at(30).position.to_array());
    assert_ne!(position, scene.cameras[1].position.to_array());
}

#[test]
fn completions_know_the_commands_and_their_options() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = Sandbox::new().run_without_gpu(&format!("completions {shell}"), 0).stdout;
        ["gibench", "reproduce", "fail-on-regression"].iter().for_each(|word| assert_says(&script, word));
    }
}

#[test]
fn rays_has_the_limits_of_an_experiment() {
    assert_says(
        &Sandbox::new().run_without_gpu("rays box --resolution 16384x8192", 2).stderr,
        "67,108,864 in all",
    );
}
