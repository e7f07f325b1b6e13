//! The power of each wavelet level over time.

use trafodiag_features::wavelet::band_hz;
use trafodiag_models::{mean, quantile};

use crate::wavelets::{LEVELS, Wavelets};

/// Samples per step of the envelope. Each of its values covers two steps.
pub(crate) const STEP: usize = 128;
/// Below this, voices and machines make bursts too.
const ULTRASOUND_HZ: f64 = 20e3;

/// How many of the finest levels reach into the ultrasound. At low rates the finest stands for it.
pub(crate) fn ultrasonic_levels(rate_hz: f64) -> usize {
    (1..=LEVELS).take_while(|&level| band_hz(level, rate_hz).end > ULTRASOUND_HZ).count().max(1)
}

/// For each wavelet level, its power over time divided by its background.
pub(crate) struct Envelopes(Vec<Vec<f64>>);

impl Envelopes {
    pub(crate) fn of(wavelets: &Wavelets) -> Self {
        let envelope = |level: usize| {
            let count = wavelets.normalised().len().div_ceil(STEP);
            let steps = wavelets.aligned(level).chunks(STEP >> level).take(count);
            let energies: Vec<f32> = steps.map(|step| step.iter().map(|c| c * c).sum()).collect();
            let mut power: Vec<f64> =
                energies.windows(2).map(|pair| f64::from(pair[0] + pair[1])).collect();
            let background = background(&power);
            power.iter_mut().for_each(|power| *power /= background);
            power
        };
        Self((1..=LEVELS).map(envelope).collect())
    }

    /// Each level's mean power over its background, in dB.
    pub(crate) fn burstiness_db(&self) -> impl Iterator<Item = f64> {
        self.0.iter().map(|ratios| decibels(mean(ratios)))
    }

    /// The highest that the ultrasound gets above its background, in dB.
    pub(crate) fn prominence_db(&self, rate_hz: f64) -> f64 {
        decibels(self.ultrasound(rate_hz).map(|(_, ratio)| ratio).fold(1.0, f64::max))
    }

    /// For each step, the ultrasonic level that stands out most, and that level's ratio.
    pub(crate) fn ultrasound(&self, rate_hz: f64) -> impl Iterator<Item = (usize, f64)> {
        let levels = ultrasonic_levels(rate_hz);
        (0..self.0[0].len()).map(move |step| {
            let at = |level: usize| (level, self.0[level - 1][step]);
            (2..=levels).map(at).fold(at(1), |best, next| if next.1 > best.1 { next } else { best })
        })
    }
}

/// The lowest decile of the powers. The median would not do: a strong source fires most of the time.
fn background(powers: &[f64]) -> f64 {
    let floor = 1e-6 * mean(powers);
    let mut live: Vec<f64> = powers.iter().copied().filter(|&power| power > 0.01 * floor).collect();
    // Padding and dropouts are no background. But when nearly all is flat, the converter is too
    // coarse for the noise, and what remains are the bursts.
    if 4 * live.len() < powers.len() {
        return floor.max(f64::MIN_POSITIVE);
    }
    floor.max(quantile(&mut live, 0.1))
}

/// A ratio of powers in dB, from −120.
pub(crate) fn decibels(ratio: f64) -> f64 {
    10.0 * ratio.max(1e-12).log10()
}
