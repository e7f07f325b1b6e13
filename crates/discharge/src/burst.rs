//! Short bursts of ultrasound, and when they occur.

use std::ops::Range;

use rayon::prelude::*;
use trafodiag_diagnosis::Result;
use trafodiag_dsp::Waveform;

use crate::envelope::{Envelopes, STEP, decibels};
use crate::wavelets::{PAPER_WAVELET, Wavelets};
use crate::windows::{longest_window, windows};

/// Steady broadband noise stays well below this much over its background.
pub(crate) const BURST_DB: f64 = 12.0;
/// The fall and the new rise that part one burst from the next.
const SWING_DB: f64 = 8.0;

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
    find(record, &windows(record.samples().len(), longest_window(record.rate_hz())))
}

/// The bursts in these windows of a record, each held against its own window's background.
pub(crate) fn find(record: &Waveform, windows: &[Range<usize>]) -> Result<Vec<Burst>> {
    let (samples, rate_hz) = (record.samples(), record.rate_hz());
    let in_window = |wavelets: &mut Wavelets, window: &Range<usize>| {
        wavelets.analyse(&samples[window.clone()])?;
        let steps: Vec<(usize, f64)> = Envelopes::of(wavelets).ultrasound(rate_hz).collect();
        let burst = |(span, top): (Range<usize>, usize)| {
            let (level, prominence_db) = (steps[top].0, decibels(steps[top].1));
            let peak = peak(wavelets, level, top).min(window.len() - 1);
            let burst = Burst { seconds: (window.start + peak) as f64 / rate_hz, prominence_db };
            (window.start + span.start * STEP..window.start + span.end * STEP, burst)
        };
        Ok(swells(&steps, window.start == 0).into_iter().map(burst).collect())
    };
    let found = windows.par_iter().map_with(Wavelets::new(PAPER_WAVELET)?, in_window);
    let mut found = found.collect::<Result<Vec<Vec<_>>>>()?.concat();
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

/// The sample at which a level peaks within the two steps from `step`.
fn peak(wavelets: &Wavelets, level: usize, step: usize) -> usize {
    let detail = wavelets.aligned(level);
    let span = detail.iter().enumerate().skip((step * STEP) >> level).take((2 * STEP) >> level);
    span.max_by(|a, b| a.1.abs().total_cmp(&b.1.abs())).map_or(0, |(index, _)| index << level)
}
