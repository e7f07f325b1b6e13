//! A sensor's frequency response, and the filter that undoes it.

use trafodiag_diagnosis::{Error, Result};
use trafodiag_dsp::{Fir, Moments, Waveform};

use crate::wavelets::mirror_padded;

/// Enough to resolve about 1% of the sample rate, which is narrower than a sensor's resonance.
const TAPS: usize = 257;
/// Further below its peak than this, a sensor gives mostly its amplifier's noise.
const MAX_BOOST_DB: f64 = 20.0;

/// A sensor's sensitivity against frequency, from its data sheet or calibration.
///
/// Compensation is a symmetric FIR filter of 257 taps. It lifts every frequency to the sensor's peak
/// sensitivity, but by no more than 20 dB.
#[derive(Clone, Debug, PartialEq)]
pub struct Sensor {
    response: Vec<(f64, f64)>,
}

impl Sensor {
    /// Takes two or more points of (Hz, dB), in any order. The dB may refer to any level.
    pub fn new(mut response: Vec<(f64, f64)>) -> Result<Self> {
        let refuse = |found: String, needed: &str| Err(unsuitable(found, needed));
        let is_wrong = |&&(hz, db): &&(f64, f64)| !(hz.is_finite() && hz >= 0.0 && db.is_finite());
        if let Some((hz, db)) = response.iter().find(is_wrong) {
            return refuse(format!("{db} dB at {hz} Hz"), "finite levels at 0 Hz or above");
        }
        response.sort_by(|a, b| a.0.total_cmp(&b.0));
        response.dedup();
        if let Some(pair) = response.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            return refuse(format!("two levels at {} Hz", pair[0].0), "one at each frequency");
        }
        if response.len() < 2 {
            return refuse(format!("{} points", response.len()), "at least 2");
        }
        Ok(Self { response })
    }

    /// The record as a sensor with a flat response would have heard it, without its offset. This is
    /// how records from several sensors come into one set.
    pub fn compensate(&self, record: &Waveform) -> Result<Waveform> {
        apply(&self.filter(record.rate_hz())?, record)
    }

    pub(crate) fn filter(&self, rate_hz: f64) -> Result<Fir> {
        // A table in kHz that does not say so ends below the coarsest wavelet level.
        let (lowest, highest) = (self.response[0].0, self.response[self.response.len() - 1].0);
        let (band_start, band_end) = (rate_hz / 128.0, rate_hz / 2.0);
        if highest <= band_start || lowest >= band_end {
            return Err(unsuitable(
                format!("frequencies from {lowest} to {highest} Hz"),
                &format!(
                    "some from {band_start} to {band_end} Hz; if they are in kHz, say so in the header"
                ),
            ));
        }
        Ok(Fir::compensating(&self.response, MAX_BOOST_DB, TAPS, rate_hz)?)
    }
}

fn unsuitable(found: String, needed: &str) -> Error {
    Error::unsuitable(format!("{found} in the sensor's response"), needed)
}

/// Filters a record that is mirrored at its ends, where a step would otherwise ring like a burst.
pub(crate) fn apply(filter: &Fir, record: &Waveform) -> Result<Waveform> {
    let (samples, offset) = (record.samples(), Moments::of(record.samples()).mean as f32);
    let margin = samples.len().min(filter.taps().len() / 2);
    let mut padded = Vec::new();
    mirror_padded(samples, margin, offset, 1.0, &mut padded);
    let mut filtered = filter.filter(&padded)?;
    filtered.truncate(margin + samples.len());
    filtered.drain(..margin);
    Ok(Waveform::new(filtered, record.rate_hz())?)
}
