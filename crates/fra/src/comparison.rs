//! The paper's comparison of two sweeps: smoothing, four bands, and the indices in each.

use trafodiag_dsp::GaussianSmoother;
use trafodiag_features::fra::{Band, Bands, Dlt911, Indices, ResonanceShift, resonance_shifts};

use crate::overlap::Overlap;
use crate::{Result, SweepPair};

/// The smoothing's standard deviation as a share of the points: 2 in a usual sweep of 1,000.
const SMOOTHING: f64 = 0.002;
/// The most points that it spans, which bounds the time for a very dense sweep.
const WIDEST_SMOOTHING: f64 = 20.0;
const PROMINENCE_DB: f64 = 3.0;

/// What engineers compare two sweeps by. It needs no model.
#[derive(Clone, Debug)]
pub struct Comparison<'a> {
    overlap: &'a Overlap,
    smooth_reference_db: Vec<f64>,
    smooth_trace_db: Vec<f64>,
    bands: Bands,
    indices: [Option<Indices>; 4],
}

impl<'a> Comparison<'a> {
    /// Smooths both traces on their overlap, finds the bands on the reference, and computes every
    /// index in each.
    pub fn of(pair: &'a SweepPair) -> Result<Self> {
        let overlap = &pair.overlap;
        let smoother =
            GaussianSmoother::new((SMOOTHING * overlap.hz.len() as f64).min(WIDEST_SMOOTHING))?;
        let smooth_reference_db = smoother.smooth(&overlap.reference_db)?;
        let smooth_trace_db = smoother.smooth(&overlap.trace_db)?;
        let bands = Bands::find(&overlap.hz, &smooth_reference_db)?;
        let indices = bands.indices(&overlap.hz, &smooth_reference_db, &smooth_trace_db)?;
        Ok(Self { overlap, smooth_reference_db, smooth_trace_db, bands, indices })
    }

    /// The lowest and highest frequency that both sweeps cover, in Hz.
    pub fn range_hz(&self) -> (f64, f64) {
        self.overlap.range_hz()
    }

    /// The band edges.
    pub fn bands(&self) -> Bands {
        self.bands
    }

    /// The indices in a band, or `None` if it was not measured.
    pub fn indices(&self, band: Band) -> Option<Indices> {
        self.indices[band as usize]
    }

    /// The factors of DL/T 911-2004, from the traces as measured.
    pub fn dlt911(&self) -> Result<Dlt911> {
        let Overlap { hz, reference_db, trace_db, .. } = self.overlap;
        Ok(Dlt911::between(hz, reference_db, trace_db)?)
    }

    /// What became of each peak and dip of the reference that stands out by 3 dB.
    pub fn resonance_shifts(&self) -> Result<Vec<ResonanceShift>> {
        let (reference, trace) = (&self.smooth_reference_db, &self.smooth_trace_db);
        Ok(resonance_shifts(&self.overlap.hz, reference, trace, PROMINENCE_DB)?)
    }
}
