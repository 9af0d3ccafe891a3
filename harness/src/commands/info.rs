//! `gibench info`.

use std::process::ExitCode;

use gibench_scenes::{Camera, Light, Loaded, Projection};
use serde_json::{Value, json};

use super::{DataFolder, columns, matrix_info, print};

#[derive(clap::Args)]
pub struct Arguments {
    /// A built-in scene, a scene file, or a .gltf or .glb file; a generator's spec, or a Matrix Market file
    #[arg(value_name = "SCENE|MATRIX")]
    scene: String,
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    folder: DataFolder,
}

pub fn run(arguments: Arguments) -> miette::Result<ExitCode> {
    if gibench_scenes::matrix::is_spec(&arguments.scene) {
        return show(matrix_info::facts(&arguments.scene)?, arguments.json);
    }
    let Loaded { scene, hash, warnings, .. } =
        gibench_scenes::load(&arguments.scene, arguments.folder.data.as_deref())?;
    let bounds = scene.bounds();
    let facts = [
        ("triangles", json!(scene.triangles.len())),
        ("min", vector(bounds.min)),
        ("max", vector(bounds.max)),
        ("materials", json!(scene.materials.len())),
        ("textures", json!(scene.textures.len())),
        ("emissive_triangles", json!(emissive_triangles(&scene))),
        ("sky", vector(scene.sky)),
        ("lights", scene.lights.iter().map(light).collect()),
        ("moving_light", json!(!scene.light_motion.is_still())),
        ("cameras", scene.cameras.iter().map(camera).collect()),
        ("warnings", json!(warnings)),
        ("hash", json!(hash)),
    ];
    show(facts.into(), arguments.json)
}

fn show(facts: Vec<(&str, Value)>, as_json: bool) -> miette::Result<ExitCode> {
    if as_json {
        return print(&format!("{:#}", Value::from_iter(facts)));
    }
    let mut rows = Vec::new();
    for (name, fact) in facts {
        match fact.as_array().filter(|_| name.ends_with('s')) {
            Some(items) if items.is_empty() => rows.push([name.to_owned(), "none".to_owned()]),
            Some(items) => rows.extend(items.iter().map(|item| [name.to_owned(), in_words(item)])),
            None => rows.push([name.to_owned(), in_words(&fact)]),
        }
    }
    print(&columns("", &rows))
}

fn emissive_triangles(scene: &gibench_scenes::Scene) -> usize {
    let emits = |material: u32| scene.materials[material as usize].emission.max_element() > 0.0;
    scene.triangles.iter().filter(|triangle| emits(triangle.material)).count()
}

fn in_words(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Object(fields) => {
            fields.iter().map(|(key, value)| format!("{key} = {value}")).collect::<Vec<_>>().join(", ")
        }
        _ => value.to_string(),
    }
}

/// With the digits of the f32, and not those that widening it would add.
fn number(value: f32) -> Value {
    json!(value.to_string().parse::<f64>().ok())
}

fn vector(vector: impl Into<[f32; 3]>) -> Value {
    vector.into().into_iter().map(number).collect()
}

fn light(light: &Light) -> Value {
    match *light {
        Light::Sun { direction, irradiance } => {
            json!({ "type": "sun", "direction": vector(direction), "irradiance": vector(irradiance) })
        }
        Light::Point { position, intensity } => {
            json!({ "type": "point", "position": vector(position), "intensity": vector(intensity) })
        }
        Light::Spot { position, direction, intensity, inner_angle, outer_angle } => json!({
            "type": "spot",
            "position": vector(position),
            "direction": vector(direction),
            "intensity": vector(intensity),
            "inner_angle": number(inner_angle.to_degrees()),
            "outer_angle": number(outer_angle.to_degrees()),
        }),
    }
}

fn camera(camera: &Camera) -> Value {
    let (key, size) = match camera.projection {
        Projection::Perspective { fov_y_degrees } => ("fov_y", fov_y_degrees),
        Projection::Orthographic { half_height } => ("half_height", half_height),
    };
    json!({ "name": camera.name, "position": vector(camera.position), "forward": vector(camera.forward), key: number(size), "moves": camera.moves() })
}
