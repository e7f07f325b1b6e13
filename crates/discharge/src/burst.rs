//! Short bursts of ultrasound, and when they occur.

use std::ops::Range;

use trafodiag_dsp::{Decomposition, Waveform};
use trafodiag_features::wavelet::band_hz;
use trafodiag_models::{mean, quantile};

use crate::Result;
use crate::extractor::{longest_window, windows};
use crate::features::{WAVELET_ORDER, Wavelets};

/// Samples per step of the envelope. Each of its values covers two steps.
const STEP: usize = 128;
/// Steady broadband noise stays well below this much over its background.
pub(crate) const BURST_DB: f64 = 12.0;
/// The fall and the new rise that part one burst from the next.
const SWING_DB: f64 = 8.0;
/// Below this, voices and machines make bursts too.
const ULTRASOUND_HZ: f64 = 20e3;

/// A stretch in which the ultrasound is at least 12 dB above its background, which is the power that
/// nine tenths of the time exceed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Burst {
    /// The time of its peak, in seconds from the start of the record.
    pub seconds: f64,
    /// Its power over the background, in dB, in the wavelet level where that is highest.
    pub prominence_db: f64,
}

/// The bursts in a record, in order of time.
///
/// Each wavelet level that reaches above 20 kHz (at low sample rates, the finest) is searched on its
/// own, so noise in one band does not hide a burst in another.
pub fn bursts(record: &Waveform) -> Result<Vec<Burst>> {
    find(record, windows(record.samples().len(), longest_window(record.rate_hz())))
}

/// The bursts in these windows of a record, each held against its own window's background.
pub(crate) fn find(record: &Waveform, windows: Vec<Range<usize>>) -> Result<Vec<Burst>> {
    let (samples, rate_hz) = (record.samples(), record.rate_hz());
    let mut wavelets = Wavelets::new()?;
    let mut found: Vec<(Range<usize>, Burst)> = Vec::new();
    for window in windows {
        wavelets.analyse(&samples[window.clone()])?;
        let envelopes = Envelopes::of(wavelets.levels(), window.len());
        let steps: Vec<(usize, f64)> = envelopes.ultrasound(rate_hz).collect();
        for (span, top) in swells(&steps, window.start == 0) {
            let (level, prominence_db) = (steps[top].0, decibels(steps[top].1));
            let peak = peak(wavelets.levels(), level, top).min(window.len() - 1);
            let burst = Burst { seconds: (window.start + peak) as f64 / rate_hz, prominence_db };
            found.push((window.start + span.start * STEP..window.start + span.end * STEP, burst));
        }
    }
    // Overlapping windows see the same burst.
    found.sort_by_key(|(span, _)| span.start);
    found.dedup_by(|(span, burst), (kept_span, kept)| {
        let touches = span.start < kept_span.end;
        if touches {
            kept_span.end = kept_span.end.max(span.end);
            if burst.prominence_db > kept.prominence_db {
                *kept = *burst;
            }
        }
        touches
    });
    Ok(found.into_iter().map(|(_, burst)| burst).collect())
}

/// The steps of each burst, and its highest. A burst ends once it has fallen by `SWING_DB`, so that
/// the next can be told from its echo. What is loud from the first step only counts at the start of
/// the record; otherwise the window before saw it begin.
fn swells(steps: &[(usize, f64)], starts_record: bool) -> Vec<(Range<usize>, usize)> {
    let (swing, least) = (10f64.powf(SWING_DB / 10.0), 10f64.powf(BURST_DB / 10.0));
    let mut trough = if starts_record { 0.0 } else { f64::INFINITY };
    let (mut swells, mut open) = (Vec::new(), None::<(usize, usize)>);
    for (step, &(_, ratio)) in steps.iter().enumerate() {
        match open {
            None if ratio >= least.max(trough * swing) => open = Some((step, step)),
            None => trough = trough.min(ratio),
            Some((start, top)) if ratio > steps[top].1 => open = Some((start, step)),
            Some((start, top)) if ratio * swing < steps[top].1 => {
                swells.push((start..step + 1, top));
                (open, trough) = (None, ratio);
            }
            Some(_) => {}
        }
    }
    swells.extend(open.map(|(start, top)| (start..steps.len() + 1, top)));
    swells
}

/// For each wavelet level, its power over time divided by its background.
pub(crate) struct Envelopes(Vec<Vec<f64>>);

impl Envelopes {
    /// `len` is the length of the signal, which has at least two steps.
    pub(crate) fn of(levels: &Decomposition, len: usize) -> Self {
        let envelope = |(index, detail): (usize, &[f32])| {
            let steps =
                aligned(detail, index + 1).chunks(STEP >> (index + 1)).take(len.div_ceil(STEP));
            let energies: Vec<f32> = steps.map(|step| step.iter().map(|c| c * c).sum()).collect();
            let mut power: Vec<f64> =
                energies.windows(2).map(|pair| f64::from(pair[0] + pair[1])).collect();
            let background = background(&power);
            power.iter_mut().for_each(|power| *power /= background);
            power
        };
        Self(levels.details().enumerate().map(envelope).collect())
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
    fn ultrasound(&self, rate_hz: f64) -> impl Iterator<Item = (usize, f64)> {
        let is_ultrasonic = |&level: &usize| band_hz(level, rate_hz).end > ULTRASOUND_HZ;
        let levels = (1..=self.0.len()).take_while(is_ultrasonic).count();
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

/// A level's coefficients without the filters' delay, so that number k is centred near sample k·2^level.
fn aligned(detail: &[f32], level: usize) -> &[f32] {
    let delay = (WAVELET_ORDER as f64 - 1.5) * (1.0 - 0.5f64.powi(level as i32));
    &detail[delay.round() as usize..]
}

/// The sample at which a level peaks within the two steps from `step`.
fn peak(levels: &Decomposition, level: usize, step: usize) -> usize {
    let detail = aligned(levels.details().nth(level - 1).unwrap_or_default(), level);
    let span = detail.iter().enumerate().skip((step * STEP) >> level).take((2 * STEP) >> level);
    span.max_by(|a, b| a.1.abs().total_cmp(&b.1.abs())).map_or(0, |(index, _)| index << level)
}
