//! Renders the frames up to the scored one, and records the time, error and flicker of each.

use gibench_kernels::{Convergence, Flicker, Renderer, Result};

use super::announce;
use super::protocol::Step;
use super::target::Target;
use crate::outcome::FrameRecord;

/// At most `count` frames, evenly spaced and ending at `last`. They count from 1.
pub fn spaced_frames(last: u32, count: u32) -> Vec<u32> {
    let count = u64::from(count.min(last));
    (1..=count).map(|index| (index * u64::from(last)).div_ceil(count) as u32).collect()
}

/// Also the frames that `gi` took to converge.
pub fn render(
    renderer: &mut Renderer,
    target: &Target,
    frames: u32,
) -> Result<(Vec<FrameRecord>, Option<usize>)> {
    let mut convergence = Convergence::new(renderer);
    let mut flicker = Flicker::new(renderer)?;
    let record = |frame| {
        renderer.render(frame)?;
        announce(Step::Render, Some(f64::from(frame) / f64::from(frames)));
        convergence.observe(renderer)?;
        let reference = target.scored_at(frame);
        let scores = reference.map(|it| Ok(it.scores(&renderer.gi_at(&it.pixels)?)));
        let scores = scores.unwrap_or(Result::Ok(None))?;
        let finite = |number: Option<f64>| number.filter(|number| number.is_finite());
        Ok(FrameRecord {
            gi_ms: finite(renderer.last_gi_ms()),
            gi_error: finite(scores.map(|scores| scores.error)),
            gi_energy: finite(scores.map(|scores| scores.energy)),
            reference_noise: finite(reference.and_then(|reference| reference.noise)),
            flicker: finite(flicker.observe(renderer)?),
        })
    };
    let records = (1..=frames).map(record).collect::<Result<_>>()?;
    Ok((records, convergence.frames(renderer)?))
}

/// The mean over the second half of the frames. In the first, convergence would pass for flicker.
pub fn settled_flicker(records: &[FrameRecord]) -> Option<f64> {
    let late: Vec<f64> = records[records.len() / 2..].iter().filter_map(|record| record.flicker).collect();
    (!late.is_empty()).then(|| late.iter().sum::<f64>() / late.len() as f64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spaced_frames_end_at_the_last_and_never_repeat() {
        assert_eq!(spaced_frames(64, 4), [16, 32, 48, 64]);
        assert_eq!(spaced_frames(10, 3), [4, 7, 10]);
        assert_eq!(spaced_frames(3, 16), [1, 2, 3]);
    }

    #[test]
    fn flicker_leaves_out_the_first_half() {
        let records = [None, Some(9.0), Some(0.5), Some(0.25)]
            .map(|flicker| FrameRecord { flicker, ..FrameRecord::default() });
        assert_eq!([4, 2, 1].map(|count| settled_flicker(&records[..count])), [Some(0.375), Some(9.0), None]);
    }
}
