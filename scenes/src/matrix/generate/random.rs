//! Random numbers that are part of the ladder's definition, so no dependency's update may change them.

/// SplitMix64 (Steele, Lea and Flood, 2014).
pub struct Random(u64);

/// What numbers are drawn for. Each purpose has streams of its own.
pub enum Purpose {
    Lengths,
    Columns,
    Values,
    Order,
}

impl Random {
    /// A stream for one row or node, so that any thread can make any row.
    pub fn new(seed: u32, purpose: Purpose, index: u32) -> Self {
        let key = Self(u64::from(seed) << 32 | u64::from(index)).bits();
        Self(Self(key ^ purpose as u64).bits())
    }

    fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    pub fn below(&mut self, limit: u32) -> u32 {
        ((u128::from(self.bits()) * u128::from(limit)) >> 64) as u32
    }

    /// In 0 to 1, without either end.
    pub fn unit(&mut self) -> f64 {
        (self.bits() >> 11 | 1) as f64 / (1u64 << 53) as f64
    }

    /// Draws until `chosen` holds `count` different numbers, and sorts them.
    pub fn top_up(&mut self, chosen: &mut Vec<u32>, count: usize, draw: impl Fn(&mut Self) -> u32) {
        while chosen.len() < count {
            chosen.extend((chosen.len()..count).map(|_| draw(self)));
            chosen.sort();
            chosen.dedup();
        }
    }
}

/// Where item `index` of `items` starts, if lengths vary like a Poisson count and average exactly `mean`.
///
/// Each start is moved forward by less than `mean`, so no length is 0 and none reaches twice the mean.
pub fn jittered_start(seed: u32, index: u32, items: u32, mean: u32) -> u32 {
    // The difference of two uniform draws below n has a variance of about n² / 6.
    let reach = (6 * mean).isqrt().min(mean);
    let is_end = index == 0 || index == items;
    index * mean + if is_end { 0 } else { Random::new(seed, Purpose::Lengths, index).below(reach) }
}
