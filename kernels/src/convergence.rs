//! How many frames a method takes, from cleared history, to come within 1% of its own last picture.

use crate::reference::spread_pixels;
use crate::{Renderer, Result};

const WATCHED_PIXELS: u32 = 4096;
const WATCHED_FRAMES: usize = 512;
const TOLERANCE: f64 = 0.01;

type Picture = Vec<[f32; 3]>;

pub struct Convergence {
    pixels: Vec<u32>,
    pictures: Vec<Picture>,
}

impl Convergence {
    pub fn new(renderer: &Renderer) -> Self {
        Self { pixels: spread_pixels(renderer.view().size, WATCHED_PIXELS), pictures: Vec::new() }
    }

    /// Call it after every frame.
    pub fn observe(&mut self, renderer: &Renderer) -> Result<()> {
        if self.pictures.len() < WATCHED_FRAMES {
            self.pictures.push(renderer.gi_at(&self.pixels)?);
        }
        Ok(())
    }

    /// Takes the renderer's last frame as the solution.
    pub fn frames(&self, renderer: &Renderer) -> Result<Option<usize>> {
        Ok(frames_to_reach(&self.pictures, &renderer.gi_at(&self.pixels)?))
    }
}

/// The frame, counted from 1, from which on all are near. None if the solution is black, and beyond half of
/// the frames, since the last is then not known to be much nearer to the true solution.
fn frames_to_reach(pictures: &[Picture], solution: &Picture) -> Option<usize> {
    let solution = solution.as_flattened();
    let allowed = TOLERANCE * solution.iter().copied().map(f64::from).sum::<f64>();
    let is_far = |picture: &Picture| {
        picture.as_flattened().iter().zip(solution).map(|(a, b)| f64::from((a - b).abs())).sum::<f64>()
            > allowed
    };
    let frames = pictures.iter().rposition(is_far).map_or(1, |last_far| last_far + 2);
    (allowed > 0.0 && 2 * frames <= pictures.len()).then_some(frames)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn frames_of(levels: &[f32]) -> Option<usize> {
        let pictures: Vec<Picture> = levels.iter().map(|&level| vec![[level; 3]]).collect();
        frames_to_reach(&pictures, pictures.last().unwrap())
    }

    #[test]
    fn jacobi_takes_21_bounces_at_an_albedo_of_four_fifths() {
        let levels: Vec<f32> = (1..=64).map(|bounces| 1.0 - 0.8f32.powi(bounces)).collect();
        assert_eq!((frames_of(&levels), frames_of(&levels[..30])), (Some(21), None));
    }

    #[test]
    fn passing_through_the_solution_is_not_reaching_it() {
        assert_eq!(frames_of(&[0.5, 1.0, 1.2, 1.0, 1.0, 1.0, 1.0, 1.0]), Some(4));
        assert_eq!(frames_of(&[0.0; 8]), None);
    }
}
