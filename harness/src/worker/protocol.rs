//! What the harness and a worker say to each other: a line of JSON each, and pixels as raw bytes.

use std::collections::BTreeMap;
use std::io::{self, BufRead, Write};
use std::path::PathBuf;

use gibench_kernels::parameter::Values;
use gibench_scenes::Image;
use serde::{Deserialize, Serialize};

use crate::store::Trial;

/// Tells events from whatever a driver or a layer prints to the same stream.
const MARK: &str = "@gibench ";

/// A file or a built-in scene, as it was when the run was planned.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Input {
    pub path: PathBuf,
    pub hash: String,
}

impl Input {
    /// Results of a changed file must not be stored under the hash of the old one.
    pub fn check_unchanged(&self, hash: &str) -> Result<(), String> {
        (hash == self.hash)
            .then_some(())
            .ok_or_else(|| format!("{} has changed since this run began", self.path.display()))
    }
}

/// One trial to run.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Job {
    /// The point's parameters, with the seed of this repeat.
    pub values: Values,
    pub measuring: Values,
    /// By the key that names it.
    pub inputs: BTreeMap<String, Input>,
    /// GLSL that replaces the method's own, by path.
    pub shaders: BTreeMap<String, String>,
    pub data: Option<PathBuf>,
    /// The frame, from 1, that the reference shows. None if nothing moves.
    pub reference_frame: Option<u32>,
    pub wants_image: bool,
    pub wants_reference_image: bool,
    /// The views of the scored frame that a layout shows.
    pub views: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Step {
    Start,
    Scene,
    Reference,
    Ceilings,
    Build,
    Convert,
    Render,
    Response,
    Timing,
    Score,
}

impl Step {
    pub fn activity(self) -> &'static str {
        match self {
            Self::Start => "opening the device",
            Self::Scene => "loading the scene",
            Self::Reference => "rendering the reference",
            Self::Ceilings => "measuring bandwidth",
            Self::Build => "building",
            Self::Convert => "converting the matrix and trying kernels",
            Self::Render => "rendering",
            Self::Response => "measuring the response to a change of light",
            Self::Timing => "timing",
            Self::Score => "scoring",
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Picture {
    pub is_reference: bool,
    /// Which of the job's `views` it is, if any.
    pub view: Option<String>,
    pub width: u32,
    pub height: u32,
    /// For a linear image, the factor to show it at. None for display values.
    pub exposure: Option<f32>,
    #[serde(skip)]
    pub pixels: Vec<[f32; 3]>,
}

impl Picture {
    pub fn new(image: Image, exposure: Option<f32>, is_reference: bool) -> Self {
        Self {
            is_reference,
            view: None,
            width: image.width,
            height: image.height,
            exposure,
            pixels: image.pixels,
        }
    }

    pub fn into_image(self) -> Image {
        Image { width: self.width, height: self.height, pixels: self.pixels }
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Event {
    /// The device is open. `build` is the hash of the worker's executable.
    Ready {
        build: String,
    },
    /// A sign of life, with the share of the step that is done if that is known.
    Progress(Step, Option<f64>),
    Notice(String),
    Picture(Picture),
    /// The answer to a job. After a failure the worker is not asked again.
    Done(Box<Trial>),
}

impl Event {
    pub fn write(&self, stream: &mut impl Write) -> io::Result<()> {
        stream.write_all(format!("{MARK}{}\n", serde_json::to_string(self)?).as_bytes())?;
        if let Self::Picture(picture) = self {
            stream.write_all(bytemuck::cast_slice(&picture.pixels))?;
        }
        stream.flush()
    }

    /// The next event. Text that is no event becomes a notice.
    pub fn read(stream: &mut impl BufRead) -> io::Result<Self> {
        let mut line = Vec::new();
        if stream.read_until(b'\n', &mut line)? == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        let line = String::from_utf8_lossy(&line);
        let Some((_, json)) = line.split_once(MARK) else {
            return Ok(Self::Notice(line.trim_end().to_owned()));
        };
        let mut event = serde_json::from_str(json)?;
        if let Self::Picture(picture) = &mut event {
            picture.pixels = vec![[0.0; 3]; picture.width as usize * picture.height as usize];
            stream.read_exact(bytemuck::cast_slice_mut(&mut picture.pixels))?;
        }
        Ok(event)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pixels_and_stray_text_keep_their_places() {
        let image =
            Image { width: 2, height: 1, pixels: vec![[0.5, f32::from_bits(0x0a0a_0a0a), 2.0], [3.0; 3]] };
        let mut stream = b"driver says hello\nand no newline".to_vec();
        Event::Picture(Picture::new(image.clone(), Some(1.0), false)).write(&mut stream).unwrap();
        Event::Progress(Step::Timing, None).write(&mut stream).unwrap();

        let stream = &mut stream.as_slice();
        assert!(matches!(Event::read(stream), Ok(Event::Notice(text)) if text == "driver says hello"));
        assert!(matches!(Event::read(stream), Ok(Event::Picture(picture)) if picture.pixels == image.pixels));
        assert!(matches!(Event::read(stream), Ok(Event::Progress(Step::Timing, None))));
        assert!(Event::read(stream).is_err());
    }
}
