//! A scene file's cameras, or its choice among the model's.

use super::values::{degrees, point, position_among};
use crate::keyed_table::{self, MOTION_KEYS};
use crate::toml_file::{Error, Item, Node};
use crate::{Camera, Pose, Scene};

const DEFAULT_FOV_Y_DEGREES: f32 = 60.0;

#[derive(Default)]
pub struct Cameras {
    own: Vec<Camera>,
    /// The name of the model's camera that is to be the default.
    chosen: Option<Node>,
}

impl Cameras {
    pub fn new(camera: Option<&Node>) -> Result<Self, Error> {
        Ok(match camera {
            Some(name @ Node { item: Item::Text(_), .. }) => {
                Self { own: Vec::new(), chosen: Some(name.clone()) }
            }
            _ => Self { own: cameras(camera.map(Node::items).unwrap_or_default())?, chosen: None },
        })
    }

    /// They come before the model's, and replace those of the same name.
    pub fn apply(self, scene: &mut Scene) -> Result<(), Error> {
        if let Some(name) = &self.chosen {
            let names: Vec<&str> = scene.cameras.iter().map(|camera| camera.name.as_str()).collect();
            let index = position_among(name, "camera", &names)?;
            scene.cameras[..=index].rotate_right(1);
        }
        scene.cameras.retain(|camera| self.own.iter().all(|own| own.name != camera.name));
        scene.cameras.splice(..0, self.own);
        Ok(())
    }
}

fn cameras(tables: &[Node]) -> Result<Vec<Camera>, Error> {
    const POSE_KEYS: [&str; 3] = ["position", "target", "fov_y"];
    let mut cameras: Vec<Camera> = Vec::new();
    for table in tables {
        table.allow_keys(&[&["name"], &POSE_KEYS[..], &MOTION_KEYS].concat())?;
        let name = match table.get("name") {
            None if tables.len() == 1 => "default",
            _ => table.require("name")?.text()?,
        };
        if cameras.iter().any(|camera| camera.name == name) {
            return Err(table.require("name")?.place.error(format!("two cameras are named `{name}`")));
        }
        let path = keyed_table::read(table, &POSE_KEYS, pose, |pose| Some(pose.target - pose.position))?;
        cameras.push(Camera::following(name, path.keys));
    }
    Ok(cameras)
}

fn pose(table: &Node) -> Result<Pose, Error> {
    let (position, target) = (point(table.require("position")?)?, point(table.require("target")?)?);
    if (target - position).try_normalize().is_none() {
        return Err(table.place.error("the target must differ from the position"));
    }
    let fov_y = degrees(table, "fov_y", |angle| angle > 0.0 && angle < 180.0, "above 0 and below 180")?;
    Ok(Pose { position, target, fov_y_degrees: fov_y.unwrap_or(DEFAULT_FOV_Y_DEGREES) })
}
