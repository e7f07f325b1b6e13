//! A phase vocoder without trigonometry.
//!
//! A vocoder advances each bin's phase by the difference between two analysis frames' phases. With
//! phases held as unit complex numbers, that is two multiplications, and nothing needs unwrapping.

use std::sync::LazyLock;

use multiversion::multiversion;
use rustfft::num_complex::Complex32;

use crate::aligned::Aligned;
use crate::error::{Result, require};
use crate::kernels::excerpt;
use crate::samples::check_samples;
use crate::stft::{Analysis, Stft, Synthesis};
use crate::window::Window;

/// Plays a signal `speed` times as fast at the same pitch, with frames of 2,048 samples.
/// See [`TimeStretch`].
pub fn time_stretch(samples: &[f32], speed: f64) -> Result<Vec<f32>> {
    // Planning takes as long as stretching a second of sound.
    static PLAN: LazyLock<TimeStretch> =
        LazyLock::new(|| TimeStretch::new(2048).expect("the length is valid"));
    PLAN.stretch(samples, speed)
}

/// A planned phase vocoder. It computes what librosa's `effects.time_stretch` does.
#[derive(Debug, Clone)]
pub struct TimeStretch {
    stft: Stft,
}

impl TimeStretch {
    /// Plans for Hann frames of `frame` samples, an even number from 4, a quarter of a frame apart.
    pub fn new(frame: usize) -> Result<Self> {
        Ok(Self { stft: Stft::new(frame, frame / 4, Window::Hann)?.centred() })
    }

    /// The signal at `speed` times its pace, from 0.05 to 20. Its length is divided by `speed`.
    pub fn stretch(&self, samples: &[f32], speed: f64) -> Result<Vec<f32>> {
        require((0.05..=20.0).contains(&speed), "the speed", speed, "from 0.05 to 20")?;
        let frames = self.stft.frame_count(samples.len())?;
        check_samples(samples)?;
        let steps = (frames as f64 / speed).ceil() as usize;
        let len = ((samples.len() as f64 / speed).round_ties_even() as usize).max(1);
        let (mut analysis, mut synthesis) =
            (Analysis::new(&self.stft), Synthesis::new(&self.stft, len));

        let (frame_len, hop) = (self.stft.frame_len(), self.stft.hop());
        let (mut starts, mut padded) = ((0..frames).map(|frame| frame * hop), Vec::new());
        let mut load_next = |polar: &mut Polar| {
            // After the last frame there is silence.
            let start = starts.next().unwrap_or(samples.len() + frame_len) as isize;
            let frame = excerpt(samples, start - frame_len as isize / 2, frame_len, &mut padded);
            let spectrum = analysis.spectrum(frame);
            to_polar(spectrum, &mut polar.magnitude, &mut polar.cos, &mut polar.sin);
        };
        let (mut before, mut after) = (Polar::new(self.stft.bins()), Polar::new(self.stft.bins()));
        load_next(&mut before);
        load_next(&mut after);
        let (mut cos, mut sin) = (before.cos.clone(), before.sin.clone());
        let mut reached = 0;
        for step in 0..steps {
            let position = step as f64 * speed;
            while reached < position as usize {
                std::mem::swap(&mut before, &mut after);
                load_next(&mut after);
                reached += 1;
            }
            let between = position.fract() as f32;
            synthesis.add(&mut |spectrum| {
                advance(&before, &after, between, &mut cos, &mut sin, spectrum)
            });
        }
        Ok(synthesis.finish())
    }
}

/// A spectrum as magnitudes, and the cosines and sines of its phases.
struct Polar {
    magnitude: Aligned<f32>,
    cos: Aligned<f32>,
    sin: Aligned<f32>,
}

impl Polar {
    fn new(bins: usize) -> Self {
        let zeros = || Aligned::zeros(bins);
        Self { magnitude: zeros(), cos: zeros(), sin: zeros() }
    }
}

#[multiversion(targets = "simd")]
fn to_polar(spectrum: &[Complex32], magnitude: &mut [f32], cos: &mut [f32], sin: &mut [f32]) {
    for ((bin, magnitude), (cos, sin)) in
        spectrum.iter().zip(magnitude).zip(cos.iter_mut().zip(sin))
    {
        let power = bin.norm_sqr();
        *magnitude = power.sqrt();
        let (has_phase, inverse) = (power >= f32::MIN_POSITIVE, magnitude.recip());
        *cos = if has_phase { bin.re * inverse } else { 1.0 };
        *sin = if has_phase { bin.im * inverse } else { 0.0 };
    }
}

/// Writes the spectrum `between` two frames with the running phase, then turns that phase on.
#[multiversion(targets = "simd")]
fn advance(
    before: &Polar,
    after: &Polar,
    between: f32,
    cos: &mut [f32],
    sin: &mut [f32],
    spectrum: &mut [Complex32],
) {
    let bins = spectrum.len();
    let (cos, sin) = (&mut cos[..bins], &mut sin[..bins]);
    let (from, from_cos, from_sin) =
        (&before.magnitude[..bins], &before.cos[..bins], &before.sin[..bins]);
    let (to, to_cos, to_sin) = (&after.magnitude[..bins], &after.cos[..bins], &after.sin[..bins]);
    for bin in 0..bins {
        let phase = Complex32::new(cos[bin], sin[bin]);
        spectrum[bin] = phase * (from[bin] + between * (to[bin] - from[bin]));
        let turn = Complex32::new(to_cos[bin], to_sin[bin])
            * Complex32::new(from_cos[bin], -from_sin[bin]);
        let turned = phase * turn;
        // A Newton step back to length 1, or rounding would build up over a long signal.
        let turned = turned * (1.5 - 0.5 * turned.norm_sqr());
        (cos[bin], sin[bin]) = (turned.re, turned.im);
    }
}
