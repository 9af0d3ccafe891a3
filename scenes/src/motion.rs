//! Cameras and lights that change from frame to frame. Frames count from 0.

use glam::{FloatExt, Vec3};

use crate::{Camera, Light};

/// Values at some frames, with straight lines between them. Before the first key and after the last they hold.
#[derive(Clone, Debug, PartialEq)]
pub struct Keys<T> {
    keys: Vec<(u32, T)>,
    is_looped: bool,
}

impl<T> Default for Keys<T> {
    fn default() -> Self {
        Self { keys: Vec::new(), is_looped: false }
    }
}

impl<T: Copy + PartialEq> Keys<T> {
    /// From pairs of frame and value.
    pub fn new(keys: impl IntoIterator<Item = (u32, T)>) -> Self {
        let mut keys: Vec<_> = keys.into_iter().collect();
        keys.sort_by_key(|&(frame, _)| frame);
        Self { keys, is_looped: false }
    }

    /// The frame after the last key is frame 0 again.
    pub fn looped(self) -> Self {
        Self { is_looped: true, ..self }
    }

    fn change(&self) -> bool {
        self.keys.array_windows().any(|[(_, before), (_, after)]| before != after)
    }

    /// None if there are no keys.
    fn at(&self, frame: u32, blend: impl Fn(T, T, f32) -> T) -> Option<T> {
        let period = self.keys.last()?.0.checked_add(1).filter(|_| self.is_looped);
        let frame = period.map_or(frame, |period| frame % period);
        let passed = self.keys.partition_point(|&(keyed, _)| keyed <= frame);
        let (start, before) = self.keys[passed.saturating_sub(1)];
        Some(match self.keys.get(passed) {
            // A value that holds must keep its exact bits, so that a renderer can tell that nothing changed.
            Some(&(end, after)) if start < frame && before != after => {
                blend(before, after, (frame - start) as f32 / (end - start) as f32)
            }
            _ => before,
        })
    }
}

/// Where a moving camera is at one frame. +Y is up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    pub position: Vec3,
    pub target: Vec3,
    pub fov_y_degrees: f32,
}

impl Pose {
    fn blend(self, next: Self, share: f32) -> Self {
        let blended = Self {
            position: self.position.lerp(next.position, share),
            target: self.target.lerp(next.target, share),
            fov_y_degrees: self.fov_y_degrees.lerp(next.fov_y_degrees, share),
        };
        // A camera that is at its target has no direction.
        if (blended.target - blended.position).try_normalize().is_some() { blended } else { self }
    }

    pub(crate) fn camera(self, name: &str) -> Camera {
        Camera::looking_at(name, self.position, self.target, self.fov_y_degrees)
    }
}

impl Camera {
    /// A perspective camera that follows `path`. Its own fields are those of frame 0.
    ///
    /// # Panics
    /// If `path` has no keys.
    pub fn following(name: &str, path: Keys<Pose>) -> Self {
        let start = path.at(0, Pose::blend).expect("a camera's path has a key").camera(name);
        if path.change() { Self { path, ..start } } else { start }
    }

    /// The still camera that sees what this one sees at `frame`.
    pub fn at(&self, frame: u32) -> Camera {
        self.path.at(frame, Pose::blend).map_or_else(|| self.clone(), |pose| pose.camera(&self.name))
    }

    pub fn moves(&self) -> bool {
        self.path.change()
    }

    /// Its position at 32 even times, from frame 0 to its last key.
    pub fn stations(&self) -> impl Iterator<Item = Vec3> {
        let last = self.path.keys.last().map_or(0, |&(frame, _)| u64::from(frame));
        (0..32).map(move |step| self.at((last * step / 31) as u32).position)
    }
}

/// The keys of those lights that change, by their index among the scene's lights.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LightMotion(Vec<(usize, Keys<Light>)>);

impl LightMotion {
    /// Adds keys for the light at `index`.
    pub fn with(mut self, index: usize, keys: Keys<Light>) -> Self {
        self.0.extend(keys.change().then_some((index, keys)));
        self
    }

    /// The scene's `lights` as they are at `frame`.
    pub fn apply(&self, lights: &[Light], frame: u32) -> Vec<Light> {
        let keyed = |index| self.0.iter().find(|(moving, _)| *moving == index)?.1.at(frame, blend_lights);
        lights.iter().enumerate().map(|(index, &light)| keyed(index).unwrap_or(light)).collect()
    }

    pub fn is_still(&self) -> bool {
        self.0.is_empty()
    }
}

/// A light cannot turn into one of another kind by degrees, so it holds until the next key.
fn blend_lights(mut light: Light, next: Light, share: f32) -> Light {
    let shift = |value: &mut Vec3, next: Vec3| *value += share * (next - *value);
    let turn = |value: &mut Vec3, next: Vec3| *value = value.lerp(next, share).normalize_or(*value);
    match (&mut light, next) {
        (Light::Sun { direction, irradiance }, Light::Sun { direction: along, irradiance: amount }) => {
            turn(direction, along);
            shift(irradiance, amount);
        }
        (Light::Point { position, intensity }, Light::Point { position: place, intensity: amount }) => {
            shift(position, place);
            shift(intensity, amount);
        }
        (
            Light::Spot { position, direction, intensity, inner_angle, outer_angle },
            Light::Spot {
                position: place,
                direction: along,
                intensity: amount,
                inner_angle: inner,
                outer_angle: outer,
            },
        ) => {
            shift(position, place);
            turn(direction, along);
            shift(intensity, amount);
            *inner_angle = inner_angle.lerp(inner, share);
            *outer_angle = outer_angle.lerp(outer, share);
        }
        _ => {}
    }
    light
}
