//! Seeded numbers.

use std::ops::RangeInclusive;

/// A SplitMix64 generator.
pub struct Random(u64);

impl Random {
    /// Each name has its own sequence, so that a new case does not change the inputs of the others.
    pub fn seeded(name: &str) -> Self {
        Self(name.bytes().fold(1, |seed, byte| Self(seed ^ u64::from(byte)).bits()))
    }

    /// The next 64 bits.
    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    /// A whole number.
    pub fn whole(&mut self, range: RangeInclusive<i64>) -> f64 {
        (range.start() + (self.bits() % (range.end() - range.start() + 1) as u64) as i64) as f64
    }

    /// A number from `low` up to `high`.
    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * (self.bits() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// One of `choices`.
    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[(self.bits() % choices.len() as u64) as usize]
    }

    /// True half of the time.
    pub fn chance(&mut self) -> bool {
        self.bits() & 1 == 0
    }
}
