//! `gibench info`.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::ExitCode;

use gibench_scenes::{AreaLight, Camera, Light, Loaded, Projection, SkyMap};
use serde_json::{Value, json};

use super::{DataFolder, matrix_info, print, scene_arrays};
use crate::report::text::left_aligned;

/// Of each kind, without `--json`.
const SHOWN_NAMES: usize = 30;

#[derive(clap::Args)]
pub struct Arguments {
    /// A built-in scene, a scene file, or a .gltf or .glb file; a generator's spec, or a Matrix Market file
    #[arg(value_name = "SCENE|MATRIX")]
    scene: String,
    #[arg(long)]
    json: bool,
    /// Give lights and cameras as they are in this frame
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    frame: u32,
    /// Write the scene's vertices, triangles and texels here, and add its materials to the JSON
    #[arg(long, value_name = "DIR", requires = "json")]
    arrays: Option<PathBuf>,
    #[command(flatten)]
    folder: DataFolder,
}

pub fn run(arguments: Arguments) -> miette::Result<ExitCode> {
    if gibench_scenes::matrix::is_spec(&arguments.scene) {
        miette::ensure!(
            arguments.arrays.is_none(),
            "--arrays is for scenes: `gibench export` writes a matrix"
        );
        return show(matrix_info::facts(&arguments.scene)?, arguments.json);
    }
    let Loaded { scene, outline, hash, warnings, .. } =
        gibench_scenes::load(&arguments.scene, arguments.folder.data.as_deref())?;
    let (bounds, frame) = (scene.bounds(), arguments.frame - 1);
    let mut facts = vec![
        ("triangles", json!(scene.triangles.len())),
        ("min", vector(bounds.min)),
        ("max", vector(bounds.max)),
        ("materials", json!(scene.materials.len())),
        ("textures", json!(scene.textures.len())),
        ("emissive_triangles", json!(emissive_triangles(&scene))),
        ("sky", vector(scene.sky)),
        ("sky_map", scene.sky_map.as_ref().map_or(Value::Null, sky_map)),
        ("lights", scene.light_motion.apply(&scene.lights, frame).iter().map(light).collect()),
        ("area_lights", outline.area_lights.iter().map(area_light).collect()),
        ("moving_light", json!(!scene.light_motion.is_still())),
        ("cameras", scene.cameras.iter().map(|each| camera(each, frame)).collect()),
        ("node_names", json!(BTreeSet::from_iter(outline.node_names()))),
        ("material_names", json!(outline.materials)),
        ("hidden_names", json!(outline.hidden)),
        ("warnings", json!(warnings)),
        ("hash", json!(hash)),
    ];
    facts
        .extend(scene.gi_bounds.map(|bounds| ("gi_bounds", json!([vector(bounds.min), vector(bounds.max)]))));
    if let Some(folder) = &arguments.arrays {
        facts.push(("arrays", scene_arrays::write(&scene, folder)?));
    }
    show(facts, arguments.json)
}

fn show(facts: Vec<(&str, Value)>, as_json: bool) -> miette::Result<ExitCode> {
    if as_json {
        return print(&format!("{:#}", Value::from_iter(facts)));
    }
    let mut rows = Vec::new();
    for (name, fact) in facts {
        match fact.as_array().filter(|_| name.ends_with('s')) {
            Some(items) if items.is_empty() => rows.push([name.to_owned(), "none".to_owned()]),
            Some(items) if name.ends_with("_names") => rows.push([name.to_owned(), first_names(items)]),
            Some(items) => rows.extend(items.iter().map(|item| [name.to_owned(), in_words(item)])),
            None => rows.push([name.to_owned(), in_words(&fact)]),
        }
    }
    print(&left_aligned("", &rows))
}

/// Quoted, as a scene file takes them.
fn first_names(names: &[Value]) -> String {
    let shown = names.iter().take(SHOWN_NAMES).map(Value::to_string);
    let rest =
        (names.len() > SHOWN_NAMES).then(|| format!("and {} more: see --json", names.len() - SHOWN_NAMES));
    shown.chain(rest).collect::<Vec<_>>().join(", ")
}

fn emissive_triangles(scene: &gibench_scenes::Scene) -> usize {
    let emits = |material: u32| scene.materials[material as usize].emission.max_element() > 0.0;
    scene.triangles.iter().filter(|triangle| emits(triangle.material)).count()
}

fn in_words(value: &Value) -> String {
    match value {
        Value::Null => "none".to_owned(),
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

fn area_light(light: &AreaLight) -> Value {
    json!({
        "position": vector(light.position),
        "direction": vector(light.direction),
        "size": light.size.to_array().map(number),
        "radiance": vector(light.radiance),
    })
}

fn sky_map(map: &SkyMap) -> Value {
    json!({ "width": map.width, "height": map.height, "rotation": number(360.0 * map.turns), "suns": map.suns })
}

fn camera(camera: &Camera, frame: u32) -> Value {
    let (moves, camera) = (camera.moves(), camera.at(frame));
    let (key, size) = match camera.projection {
        Projection::Perspective { fov_y_degrees } => ("fov_y", fov_y_degrees),
        Projection::Orthographic { half_height } => ("half_height", half_height),
    };
    json!({
        "name": camera.name,
        "position": vector(camera.position),
        "forward": vector(camera.forward),
        "up": vector(camera.up),
        key: number(size),
        "moves": moves,
    })
}
