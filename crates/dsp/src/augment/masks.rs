//! Masks on spectrograms.

use ndarray::{ArrayViewMut2, Axis};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde::{Deserialize, Serialize};

/// SpecAugment's frequency and time masks (Park et al. 2019): random stripes of a spectrogram are set to 0.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SpecAugment {
    /// How many bands are masked.
    pub frequency_masks: usize,
    /// The widest band, in bins. Widths are uniform from 0 to this.
    pub max_bins: usize,
    /// How many stretches of time are masked.
    pub time_masks: usize,
    /// The longest stretch, in frames. Lengths are uniform from 0 to this.
    pub max_frames: usize,
}

impl SpecAugment {
    /// Masks a spectrogram that has a row per frame and a column per bin.
    pub fn apply(&self, mut spectrogram: ArrayViewMut2<'_, f32>, seed: u64) {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        let bands = (Axis(1), self.frequency_masks, self.max_bins);
        for (axis, masks, widest) in [bands, (Axis(0), self.time_masks, self.max_frames)] {
            let len = spectrogram.len_of(axis);
            for _ in 0..masks {
                let width = rng.gen_range(0..=widest.min(len));
                let start = rng.gen_range(0..=len - width);
                spectrogram.slice_axis_mut(axis, (start..start + width).into()).fill(0.0);
            }
        }
    }
}
