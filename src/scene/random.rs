//! SplitMix64 (Steele, Lea and Flood, 2014), so that a seed means the same in every release.

use glam::DVec3;

pub struct Random(pub u64);

impl Random {
    /// From −1 to 1.
    fn next(&mut self) -> f64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let bits = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        (bits ^ (bits >> 31)) as i64 as f64 / i64::MAX as f64
    }

    /// Each part from −1 to 1.
    pub fn vector(&mut self, dimensions: usize) -> DVec3 {
        DVec3::new(self.next(), self.next(), if dimensions == 3 { self.next() } else { 0.0 })
    }

    pub fn direction(&mut self, dimensions: usize) -> DVec3 {
        loop {
            let (direction, length) = self.vector(dimensions).normalize_and_length();
            if (1e-3..=1.0).contains(&length) {
                return direction;
            }
        }
    }
}
