//! Brings the core clock up before a measurement.
//!
//! A driver lowers the clock within seconds when the device is mostly idle, as it is while the host
//! converts a matrix, and raises it only under sustained load. Times can differ fivefold meanwhile.

use std::time::{Duration, Instant};

use super::{Gpu, Pass, Role};
use crate::Result;

/// A clock this much below the best that was seen counts as lowered.
const SLOW: f64 = 1.05;

/// Load for this long raises the clock as far as it will go.
const RAMP: Duration = Duration::from_secs(1);

/// Probes in one submission, so that the device is busy for nearly all the time.
const BUSY_BATCH: usize = 32;

impl Gpu {
    /// Keeps the device busy until its core clock is at its best. Quick if it is already, but the first call
    /// takes a second to learn what that is. Leaves the caches as they are.
    pub fn raise_clock(&self) -> Result<()> {
        if self.info().is_cpu {
            return Ok(());
        }
        let began = Instant::now();
        let busy =
            || (began.elapsed() < RAMP).then(|| self.probe_ms(BUSY_BATCH).and_then(|_| self.probe_ms(1)));
        let probes_ms = std::iter::once(self.probe_ms(1)).chain(std::iter::from_fn(busy));
        self.0.best_clock_ms.set(Some(wait(self.0.best_clock_ms.get(), probes_ms)?));
        Ok(())
    }

    /// The mean time of `count` probes in one submission.
    fn probe_ms(&self, count: usize) -> Result<f64> {
        let probe = Pass::new("clock", "gpu/clock.glsl").output("sink", &self.0.clock_sink);
        Ok(self.time(&vec![probe.role(Role::Check).built_in().threads(1); count])? / count as f64)
    }
}

/// Takes probes until one is about as fast as `best_ms`, and returns the best time to expect from now on.
/// If none is, the device has become slower for good, as it does when it is hot.
fn wait(best_ms: Option<f64>, probes_ms: impl Iterator<Item = Result<f64>>) -> Result<f64> {
    let mut fastest_ms = f64::INFINITY;
    for ms in probes_ms {
        fastest_ms = fastest_ms.min(ms?);
        if let Some(best_ms) = best_ms.filter(|best_ms| fastest_ms <= SLOW * best_ms) {
            return Ok(best_ms.min(fastest_ms));
        }
    }
    Ok(fastest_ms)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The new best time, and how many probes were not needed.
    fn wait_for(best_ms: Option<f64>, probes_ms: &[f64]) -> (f64, usize) {
        let mut probes_ms = probes_ms.iter().copied().map(Ok);
        (wait(best_ms, &mut probes_ms).unwrap(), probes_ms.len())
    }

    /// On a CPU nothing else runs it.
    #[test]
    fn the_probe_takes_time() {
        assert!(Gpu::open(None).unwrap().probe_ms(2).unwrap() > 0.0);
    }

    #[test]
    fn it_waits_only_until_the_clock_is_back() {
        assert_eq!(wait_for(None, &[5.0, 5.0, 1.0, 1.1]), (1.0, 0));
        assert_eq!(wait_for(Some(1.0), &[5.0, 2.0, 1.02, 1.0, 1.0]), (1.0, 2));
        assert_eq!(wait_for(Some(1.0), &[0.9, 0.9]), (0.9, 1));
    }

    #[test]
    fn a_device_that_stays_slow_is_not_waited_for_again() {
        assert_eq!(wait_for(Some(1.0), &[1.4, 1.3, 1.3]), (1.3, 0));
    }
}
