//! Mel-frequency cepstral coefficients.

use std::f64::consts::PI;

use multiversion::multiversion;
use ndarray::{Array2, ArrayView2};
use rayon::prelude::*;

use super::mel::MelBank;
use crate::error::{Error, Result};

/// No power counts as less, as in librosa: −100 dB.
const LEAST_POWER: f32 = 1e-10;
/// Coefficients that are summed at once.
const LANES: usize = 16;
/// Frames that are summed side by side, so that no sum waits for the one before.
const FRAMES: usize = 4;
const FRAMES_PER_TASK: usize = 256;

/// Mel-frequency cepstral coefficients: the first terms of the orthonormal cosine transform (DCT-II)
/// of each frame's mel levels in dB. It computes librosa's `mfcc`.
///
/// ```
/// use trafodiag_dsp::{Stft, Window, noise};
/// use trafodiag_features::acoustic::{MelBank, MelParams, Mfcc};
///
/// let stft = Stft::new(512, 160, Window::Hann)?.centred();
/// let mfcc = Mfcc::new(MelBank::new(stft, 16_000.0, &MelParams::new(40))?, 13)?;
/// assert_eq!(mfcc.extract(&noise::white(16_000, 1))?.dim(), (101, 13));
/// # Ok::<(), trafodiag_features::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Mfcc {
    bank: MelBank,
    count: usize,
    /// By group of coefficients and band.
    cosines: Vec<[f32; LANES]>,
    /// The least share of the greatest power that any counts as.
    least_share: f32,
}

impl Mfcc {
    /// Plans the first `count` coefficients. As in librosa, no level counts as more than 80 dB below
    /// the highest in the signal.
    ///
    /// # Errors
    /// Unless `count` is from 1 to the number of bands.
    pub fn new(bank: MelBank, count: usize) -> Result<Self> {
        let bands = bank.count();
        if !(1..=bands).contains(&count) {
            let found = format!("{count} cepstral coefficients");
            return Err(Error::Unsuitable {
                found,
                needed: format!("1 to {bands}, the number of mel bands"),
            });
        }
        let cosine = |term: usize, band: usize| {
            let scale = (if term == 0 { 1.0 } else { 2.0 } / bands as f64).sqrt();
            (scale * (PI * term as f64 * (band as f64 + 0.5) / bands as f64).cos()) as f32
        };
        let cosines = (0..count).step_by(LANES).flat_map(|first| {
            (0..bands).map(move |band| std::array::from_fn(|lane| cosine(first + lane, band)))
        });
        Ok(Self { cosines: cosines.collect(), bank, count, least_share: 1e-8 })
    }

    /// Drops the floor of 80 dB below the highest level, so that a frame's coefficients depend on
    /// that frame alone, as a stream needs.
    #[must_use]
    pub fn without_floor(self) -> Self {
        Self { least_share: 0.0, ..self }
    }

    /// The filter bank that the levels come from.
    pub fn bank(&self) -> &MelBank {
        &self.bank
    }

    /// The coefficients in dB: a row per frame. Long signals use all threads.
    ///
    /// # Errors
    /// A signal shorter than a frame, or samples that are not finite.
    pub fn extract(&self, samples: &[f32]) -> Result<Array2<f32>> {
        self.transform(self.bank.spectrogram(samples)?.view())
    }

    /// The same from a mel power spectrogram, with a row per frame.
    ///
    /// # Errors
    /// Unless it has a column for each band.
    pub fn transform(&self, mel_power: ArrayView2<f32>) -> Result<Array2<f32>> {
        let (frames, bands) = mel_power.dim();
        if bands != self.bank.count() {
            let found = format!("{bands} mel bands");
            return Err(Error::Unsuitable { found, needed: self.bank.count().to_string() });
        }
        let power = mel_power.as_standard_layout();
        let power = power.as_slice().expect("the layout is standard");
        let floor = (greatest(power) * self.least_share).max(LEAST_POWER);
        let mut rows = vec![0.0; frames * self.count];
        (power
            .par_chunks(FRAMES_PER_TASK * bands)
            .zip(rows.par_chunks_mut(FRAMES_PER_TASK * self.count)))
        .for_each(|(power, rows)| cepstra(self, power, floor, rows));
        Ok(Array2::from_shape_vec((frames, self.count), rows).expect("sized from the same shape"))
    }
}

/// Positive floats sort as their bits do, and integer maxima vectorise.
#[multiversion(targets = "simd")]
fn greatest(powers: &[f32]) -> f32 {
    f32::from_bits(powers.iter().fold(0, |most, power| most.max(power.to_bits() as i32)) as u32)
}

#[multiversion(targets = "simd")]
fn cepstra(plan: &Mfcc, power: &[f32], floor: f32, rows: &mut [f32]) {
    let (bands, count) = (plan.bank.count(), plan.count);
    let mut levels = vec![0.0; FRAMES * bands];
    for (power, rows) in power.chunks(levels.len()).zip(rows.chunks_mut(FRAMES * count)) {
        for (level, power) in levels.iter_mut().zip(power) {
            *level = decibels(if *power > floor { *power } else { floor });
        }
        let of_frame = |frame: usize| &levels[frame * bands..][..bands];
        let levels = [of_frame(0), of_frame(1), of_frame(2), of_frame(3)];
        for first in (0..count).step_by(LANES) {
            let cosines = &plan.cosines[first / LANES * bands..][..bands];
            let mut sums = [[0.0; LANES]; FRAMES];
            for band in 0..bands {
                for frame in 0..FRAMES {
                    for lane in 0..LANES {
                        sums[frame][lane] += levels[frame][band] * cosines[band][lane];
                    }
                }
            }
            let terms = LANES.min(count - first);
            for (row, sums) in rows.chunks_mut(count).zip(&{ sums }) {
                row[first..][..terms].copy_from_slice(&sums[..terms]);
            }
        }
    }
}

/// 10 log₁₀ of a normal, positive power, without a call so that loops over it vectorise.
#[inline(always)]
fn decibels(power: f32) -> f32 {
    use std::f32::consts::{LOG10_2, LOG10_E};
    // With power = m 2^e and m from 1 to 2, ln(m / 1.5) = 2 artanh((m − 1.5) / (m + 1.5)).
    const LOG10_1_5: f32 = 0.176_091_26;
    let exponent = (power.to_bits() >> 23) as i32 - 127;
    let mantissa = f32::from_bits(power.to_bits() & ((1 << 23) - 1) | 1_f32.to_bits());
    let s = (mantissa - 1.5) / (mantissa + 1.5);
    let artanh = s * (1.0 + s * s * (1.0 / 3.0 + s * s * (1.0 / 5.0 + s * s * (1.0 / 7.0))));
    10.0 * (exponent as f32 * LOG10_2 + (LOG10_1_5 + 2.0 * LOG10_E * artanh))
}
