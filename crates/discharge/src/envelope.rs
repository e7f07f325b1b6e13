//! The power of each wavelet level over time.

use multiversion::multiversion;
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
            let detail = wavelets.aligned(level);
            let len = detail.len().min(count * (STEP >> level));
            let energies = energies(&detail[..len], STEP >> level);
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

/// Σc² over each `step` of the coefficients, which is a power of two from 2. The last may be shorter.
#[multiversion(targets = "simd")]
fn energies(coefficients: &[f32], step: usize) -> Vec<f32> {
    // Adding neighbours again and again uses vectors, where a sum for each step would not.
    let mut sums = vec![0.0; coefficients.len().next_multiple_of(step) / 2];
    let (pairs, odd) = coefficients.as_chunks();
    for (sum, [a, b]) in sums.iter_mut().zip(pairs) {
        *sum = a * a + b * b;
    }
    if let [last] = odd {
        sums[pairs.len()] = last * last;
    }
    let mut halved = vec![0.0; sums.len() / 2];
    for _ in 1..step.ilog2() {
        halved.truncate(sums.len() / 2);
        for (sum, [a, b]) in halved.iter_mut().zip(sums.as_chunks().0) {
            *sum = a + b;
        }
        std::mem::swap(&mut sums, &mut halved);
    }
    sums
}

/// The lowest decile of the powers. The median would not do: a strong source fires most of the time.
fn background(powers: &[f64]) -> f64 {
    let floor = 1e-6 * mean(powers);
    let mut live = powers.to_vec();
    live.retain(|&power| power > 0.01 * floor);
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

#[cfg(test)]
mod tests {
    #[test]
    fn energies_equal_the_plain_sums_at_every_length() {
        let all: Vec<f32> = (0..200).map(|n| (n * 7 % 11) as f32 - 5.0).collect();
        for step in [2, 4, 8, 64] {
            for len in 0..all.len() {
                let plain = all[..len].chunks(step).map(|run| run.iter().map(|c| c * c).sum());
                assert_eq!(super::energies(&all[..len], step), plain.collect::<Vec<f32>>());
            }
        }
    }
}
