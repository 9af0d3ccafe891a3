//! Exclusive prefix sums, which give compacted lists an order that does not depend on scheduling.

use crate::gpu::{Buffer, Gpu, Pass};
use crate::{Error, Result};

/// The elements that one thread sums.
const RUN: u32 = 32;

/// Replaces each count by the sum of those before it, and returns the sum of all.
pub fn scan(gpu: &Gpu, name: &str, counts: &Buffer<u32>) -> Result<u32> {
    // Each level holds the sums of the runs of the one before.
    let mut levels = vec![counts.clone()];
    let mut count = counts.count();
    while levels.len() == 1 || count > 1 {
        count = count.div_ceil(RUN as usize).max(1);
        levels.push(gpu.buffer("run_sums", count)?);
    }
    let pass = |pair: &[Buffer<u32>], shader| {
        Pass::new(name, shader)
            .define("RUN", RUN)
            .output("counts", &pair[0])
            .output("sums", &pair[1])
            .value("count", pair[0].count() as u32)
            .threads(pair[1].count() as u32)
    };
    gpu.run(&levels.windows(2).map(|pair| pass(pair, "scan/sum.glsl")).collect::<Vec<_>>())?;

    let top = &levels[levels.len() - 1];
    let total = gpu.read_one(top, 0)?;
    if total == u32::MAX {
        return Err(Error::BeyondLimit(format!("the pass `{name}` has more than 2^32 items")));
    }
    gpu.write(top, &[0])?;
    gpu.run(&levels.windows(2).rev().map(|pair| pass(pair, "scan/spread.glsl")).collect::<Vec<_>>())?;
    Ok(total)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sums_match_a_loop_at_every_depth() {
        let gpu = Gpu::open(None).unwrap();
        for length in [0, 1, 32, 33, 1024, 40_000] {
            let counts: Vec<u32> = (0..length).map(|index| index * 7 % 11).collect();
            let buffer = gpu.upload("counts", &counts).unwrap();
            assert_eq!(scan(&gpu, "scan", &buffer).unwrap(), counts.iter().sum::<u32>());
            let expected = counts.iter().scan(0, |sum, count| Some(std::mem::replace(sum, *sum + count)));
            assert!(gpu.read(&buffer).unwrap().into_iter().eq(expected), "{length}");
        }
    }

    #[test]
    fn a_sum_that_overflows_is_refused() {
        let gpu = Gpu::open(None).unwrap();
        assert!(scan(&gpu, "scan", &gpu.upload("counts", &[1 << 26; 100]).unwrap()).unwrap_err().is_skip());
    }
}
