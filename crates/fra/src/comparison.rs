//! The paper's comparison of two sweeps: smoothing, four bands, and the indices in each.

use std::borrow::Cow;

use trafodiag_diagnosis::Result;
use trafodiag_dsp::GaussianSmoother;
use trafodiag_features::fra::{Band, Bands, Dlt911, Indices, ResonanceShift, resonance_shifts};
use trafodiag_models::quantile;

use crate::leakage::LeakageChange;
use crate::overlap::Overlap;
use crate::pair::SweepPair;
use crate::statistics::{deviation, difference};
use crate::units::hertz;

/// The smoothing's standard deviation as a share of the points: 2 in a usual sweep of 1,000.
const SMOOTHING: f64 = 0.002;
/// The most points that it spans, which bounds the time for a very dense sweep.
const WIDEST_SMOOTHING: f64 = 20.0;
const PROMINENCE_DB: f64 = 3.0;
/// A sweep must start below this and end above that, in Hz, to show all that DL/T 911 looks at.
const LEAST_RANGE_HZ: (f64, f64) = (1.1e3, 900e3);
/// Above this, in Hz, no standard asks for a sweep, so weak points there do no harm.
const NEEDED_HZ: f64 = 1e6;

/// The bands of DL/T 911 in Hz, each with the least factor that is normal.
pub(crate) const DLT_911_BANDS: [((f64, f64), f64); 3] =
    [((1e3, 100e3), 2.0), ((100e3, 600e3), 1.0), ((600e3, 1e6), 0.6)];

/// What engineers compare two sweeps by. It needs no model.
#[derive(Clone, Debug)]
pub struct Comparison<'a> {
    pair: &'a SweepPair,
    smooth_reference_db: Vec<f64>,
    smooth_trace_db: Vec<f64>,
    bands: Bands,
    indices: [Option<Indices>; 4],
}

impl<'a> Comparison<'a> {
    /// Smooths both traces on their overlap, finds the bands on the reference, and computes every
    /// index in each.
    pub fn of(pair: &'a SweepPair) -> Result<Self> {
        Self::on(pair, &pair.overlap)
    }

    /// The comparison without the differences that noise or a lack of points may have made.
    pub(crate) fn trusted(&self) -> Result<Cow<'_, Self>> {
        Ok(match self.pair.is_wholly_trusted() {
            true => Cow::Borrowed(self),
            false => Cow::Owned(Self::on(self.pair, self.pair.trusted())?),
        })
    }

    fn on(pair: &'a SweepPair, overlap: &Overlap) -> Result<Self> {
        let smoother =
            GaussianSmoother::new((SMOOTHING * overlap.hz.len() as f64).min(WIDEST_SMOOTHING))?;
        let smooth_reference_db = smoother.smooth(&overlap.reference_db)?;
        let smooth_trace_db = smoother.smooth(&overlap.trace_db)?;
        let bands = Bands::find(&overlap.hz, &smooth_reference_db)?;
        let indices = bands.indices(&overlap.hz, &smooth_reference_db, &smooth_trace_db)?;
        Ok(Self { pair, smooth_reference_db, smooth_trace_db, bands, indices })
    }

    /// The lowest and highest frequency that both sweeps cover, in Hz.
    pub fn range_hz(&self) -> (f64, f64) {
        self.pair.overlap.range_hz()
    }

    /// The frequencies in Hz, with the smoothed reference and the smoothed trace at each, in dB.
    pub fn smoothed(&self) -> (&[f64], &[f64], &[f64]) {
        (&self.pair.overlap.hz, &self.smooth_reference_db, &self.smooth_trace_db)
    }

    /// The band edges.
    pub fn bands(&self) -> Bands {
        self.bands
    }

    /// The indices in a band, or `None` if it has hardly any points. Whether they can be trusted is
    /// told by [`Comparison::shortfall`].
    pub fn indices(&self, band: Band) -> Option<Indices> {
        self.indices[band as usize]
    }

    /// Why a band was not measured well enough to show a fault, if it was not: the sweeps do not
    /// reach it, have a gap or too few points in it, or hold mostly noise there.
    pub fn shortfall(&self, band: Band) -> Option<String> {
        let (first_hz, last_hz) = self.range_hz();
        if band == Band::Lfb1 && first_hz > LEAST_RANGE_HZ.0 {
            return Some(format!("the sweeps share nothing below {}", hertz(first_hz)));
        }
        let (from_hz, to_hz) = self.band_hz(band);
        if last_hz < to_hz.min(LEAST_RANGE_HZ.1) {
            return Some(format!("the sweeps share nothing above {}", hertz(last_hz)));
        }
        self.pair.coverage().shortfall(&self.pair.overlap.hz, (from_hz, to_hz.min(NEEDED_HZ)))
    }

    /// Where a band starts and ends, in Hz. The first starts at zero and the last never ends.
    pub(crate) fn band_hz(&self, band: Band) -> (f64, f64) {
        let [first, second, third] = self.bands.edges_hz();
        let bounds = [0.0, first, second, third, f64::INFINITY];
        (bounds[band as usize], bounds[band as usize + 1])
    }

    /// The factors of DL/T 911-2004, from the unsmoothed traces.
    ///
    /// A band has no factor if it was not measured well enough, or if it fails only because the
    /// traces are so flat there that their noise outweighs their shape.
    pub fn dlt911(&self) -> Result<Dlt911> {
        let Overlap { hz, reference_db, trace_db, .. } = self.pair.trusted();
        let Dlt911 { low, middle, high } = Dlt911::between(hz, reference_db, trace_db)?;
        let mut factors = [low, middle, high];
        for (factor, (band_hz, least)) in factors.iter_mut().zip(DLT_911_BANDS) {
            let [from, to] = [band_hz.0, band_hz.1].map(|edge| hz.partition_point(|&hz| hz < edge));
            let is_noise =
                || is_mere_noise(&difference(&trace_db[from..to], &reference_db[from..to]));
            let is_measured = self.pair.coverage().shortfall(hz, band_hz).is_none();
            *factor = factor.filter(|&factor| is_measured && (factor >= least || !is_noise()));
        }
        let [low, middle, high] = factors;
        Ok(Dlt911 { low, middle, high })
    }

    /// How the inductance of the slope below the first anti-resonance changed. In a short-circuit
    /// test that is the leakage inductance. `None` if the sweeps have too few points on that slope.
    pub fn leakage_change(&self) -> Option<LeakageChange> {
        LeakageChange::of(&self.pair.overlap)
    }

    /// What became of each peak and dip of the reference that stands out by 3 dB.
    pub fn resonance_shifts(&self) -> Result<Vec<ResonanceShift>> {
        let (hz, reference, trace) = self.smoothed();
        Ok(resonance_shifts(hz, reference, trace, PROMINENCE_DB)?)
    }
}

/// Whether a difference spreads no further than its steps from point to point explain.
fn is_mere_noise(change_db: &[f64]) -> bool {
    /// The median step between two values of normal noise, in standard deviations.
    const MEDIAN_STEP: f64 = 0.954;
    let mut steps: Vec<f64> = change_db.windows(2).map(|two| (two[1] - two[0]).abs()).collect();
    !steps.is_empty() && deviation(change_db) < 1.5 * quantile(&mut steps, 0.5) / MEDIAN_STEP
}
