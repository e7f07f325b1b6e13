//! A pair of traces on an even logarithmic grid, with the landmarks of the reference.

use std::ops::Range;

use trafodiag_diagnosis::Result;
use trafodiag_dsp::GaussianSmoother;
use trafodiag_features::fra::{Extremum, Interpolation, resonances};

use crate::overlap::Overlap;
use crate::statistics::difference;

/// The steps of a [`Profile`] in each decade. Positions and widths below are counted in steps.
pub(crate) const STEPS_PER_DECADE: usize = 100;
const PROMINENCE_DB: f64 = 3.0;

/// Takes each feature with its name, so that the two cannot get out of step.
pub(super) type Emit<'a> = &'a mut dyn FnMut(std::fmt::Arguments<'_>, f64);

/// The curves that features are read from, whatever grid the instruments used.
#[derive(Clone, Debug)]
pub(crate) struct Profile {
    first_decade: f64,
    /// The reference in dB, lightly smoothed.
    pub reference: Vec<f64>,
    /// The trace in dB, lightly smoothed.
    pub trace: Vec<f64>,
    /// The trace less the reference in dB, with single resonances still apart.
    pub change: Vec<f64>,
    /// What smoothing took out of `change`: noise, and resonances too narrow for the grid.
    pub roughness: Vec<f64>,
    /// The change in dB, averaged over about a third of an octave.
    pub trend: Vec<f64>,
    /// The change of phase in degrees, averaged like `trend`. Zero without phase.
    pub phase_trend: Vec<f64>,
    /// The reference's first anti-resonance, or its end if it has none.
    pub dip: usize,
    /// The resonance after that, or its end.
    pub peak: usize,
}

impl Profile {
    /// The part of an overlap below `top_hz`, which spans at least a decade.
    pub fn of(overlap: &Overlap, top_hz: f64) -> Result<Self> {
        let decades: Vec<f64> = overlap.hz.iter().map(|hz| hz.log10()).collect();
        let (first_decade, last_decade) =
            (decades[0], decades[decades.len() - 1].min(top_hz.log10()));
        let steps = ((last_decade - first_decade) * STEPS_PER_DECADE as f64) as usize;
        // Two readings in each step, so that the points of a dense sweep all count.
        let half_step = 0.5 / STEPS_PER_DECADE as f64;
        let readings: Vec<f64> =
            (0..2 * steps).map(|i| first_decade + (i as f64 + 0.5) * half_step).collect();
        let between = Interpolation::new(&decades, &readings)?;
        let resample = |values: &[f64]| -> Result<Vec<f64>> {
            Ok(between.read(values)?.as_chunks().0.iter().map(|[a, b]| (a + b) / 2.0).collect())
        };
        let (reference, trace) = (resample(&overlap.reference_db)?, resample(&overlap.trace_db)?);
        let raw_change = difference(&trace, &reference);
        let change = smooth(&raw_change, 2.0)?;
        let reference = smooth(&reference, 1.5)?;
        let mut turns =
            resonances(&reference, PROMINENCE_DB).skip_while(|turn| turn.kind == Extremum::Peak);
        let mut next_turn = || turns.next().map_or(steps - 1, |turn| turn.point);
        let (dip, peak) = (next_turn(), next_turn());
        drop(turns);
        Ok(Self {
            first_decade,
            reference,
            trace: smooth(&trace, 1.5)?,
            roughness: difference(&raw_change, &change),
            change,
            trend: smooth(&raw_change, 6.0)?,
            phase_trend: match &overlap.phase_change_deg {
                Some(degrees) => smooth(&resample(degrees)?, 6.0)?,
                None => vec![0.0; steps],
            },
            dip,
            peak,
        })
    }

    pub fn last(&self) -> usize {
        self.reference.len() - 1
    }

    /// The step `by` steps from `step`, or the nearer end.
    pub fn offset(&self, step: usize, by: isize) -> usize {
        step.saturating_add_signed(by).min(self.last())
    }

    /// The steps between two frequencies. Empty if none were measured.
    pub fn between(&self, from_hz: f64, to_hz: f64) -> Range<usize> {
        let step = |hz: f64| ((hz.log10() - self.first_decade) * STEPS_PER_DECADE as f64) as usize;
        step(from_hz).min(self.last() + 1)..step(to_hz).min(self.last() + 1)
    }

    pub fn hz(&self, step: usize) -> f64 {
        10_f64.powf(self.first_decade + (step as f64 + 0.5) / STEPS_PER_DECADE as f64)
    }

    /// The largest change in dB that stands clear of the roughness around it, and its step.
    pub fn clearest_change(&self) -> Result<(f64, usize)> {
        let power: Vec<f64> = self.roughness.iter().map(|rough| rough * rough).collect();
        let margins = self.trend.iter().zip(smooth(&power, 8.0)?);
        let clear = margins.map(|(trend, power)| trend.abs() - 2.0 * power.sqrt()).zip(0..);
        Ok(clear.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default())
    }
}

pub(crate) fn smooth(values: &[f64], sigma_steps: f64) -> Result<Vec<f64>> {
    Ok(GaussianSmoother::new(sigma_steps)?.smooth(values)?)
}

/// A shift along the profile as a change of frequency in percent.
pub(super) fn percent(steps: f64) -> f64 {
    100.0 * (10_f64.powf(steps / STEPS_PER_DECADE as f64) - 1.0)
}
