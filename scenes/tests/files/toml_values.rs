//! TOML as people type it.

use gibench_scenes::toml_file::{Error, parse};
use miette::Diagnostic;

fn help(error: &Error) -> String {
    error.help().unwrap().to_string()
}

#[test]
fn a_misspelt_key_gets_its_line_and_the_nearest_spelling() {
    let file = parse("room.toml", "sky = 1\n\n[camera]\npositon = [0, 1, 2]\n").unwrap();
    let error = file.require("camera").unwrap().allow_keys(&["position", "target"]).unwrap_err();
    assert_eq!(error.to_string(), "room.toml:4: unknown key `positon`");
    assert_eq!(help(&error), "did you mean `position`? Allowed: position, target");
}

#[test]
fn values_are_read_as_people_type_them() {
    let file = parse("a", "\u{feff}a = [1, 2.5]\r\nb = 'DDA'\r\nc = 1e3\r\n").unwrap();
    assert_eq!(file.require("a").unwrap().numbers().unwrap(), [1.0, 2.5]);
    assert_eq!(file.require("b").unwrap().choice(&["sdf", "dda"]).unwrap(), "dda");
    assert_eq!(file.require("c").unwrap().integer().unwrap(), 1000);
}

#[test]
fn faults_name_their_cause() {
    assert_eq!(parse("a", "\nx = nan").unwrap_err().to_string(), "a:2: a number must be finite");
    assert!(help(&parse("a", r#"x = "C:\Users\me""#).unwrap_err()).contains("single quotes"));
    assert!(help(&parse("a", "x\u{a0}= 1").unwrap_err()).contains("U+00A0"));
    let error = parse("a", "x = [1, 2]").unwrap().require("x").unwrap().numbers::<3>().unwrap_err();
    assert_eq!(error.to_string(), "a:1: expected a list of 3 numbers, found a list of 2");
}

#[test]
fn keys_have_one_spelling() {
    let file = parse("a", "[Camera]\nFOV-y = '60'\nLoop = 'True'").unwrap();
    let camera = file.require("camera").unwrap().allow_keys(&["fov_y", "loop"]).unwrap();
    assert_eq!(camera.require("fov_y").unwrap().integer().unwrap(), 60);
    assert!(camera.require("loop").unwrap().flag().unwrap());
    assert_eq!(parse("a", "[[light]]\n[[Light]]").unwrap_err().to_string(), "a:2: `light` is set twice");
}

#[test]
fn a_windows_path_is_read_unless_its_backslashes_have_become_escapes() {
    let path = |typed: &str| parse("a", &format!("x = {typed}")).unwrap().require("x").unwrap().path_text();
    for typed in [r"'my scenes\floor.glb'", r#""my scenes\\floor.glb""#] {
        assert_eq!(path(typed).unwrap(), "my scenes/floor.glb");
    }
    let error = path(r#""my scenes\floor.glb""#).unwrap_err();
    assert!(
        error.to_string().contains(r"scenes\floor.glb") && help(&error).contains("single quotes"),
        "{error}"
    );
}
