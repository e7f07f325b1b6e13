//! A sensor's frequency response, and the filter that undoes it.

use std::path::Path;

use trafodiag_dsp::{Fir, Moments, Waveform};
use trafodiag_io::{Column, Quantity, ReadOptions, Table};

use crate::features::mirror_padded;
use crate::{Error, Result};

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
        let refuse =
            |found: String, needed: &str| Err(Error::Sensor { found, needed: needed.into() });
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

    /// Reads a text or Excel table of two columns: frequency, in Hz unless its header names another
    /// unit, and sensitivity in dB. Further columns, such as a phase, are passed over.
    pub fn read(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self> {
        let path = path.as_ref();
        let in_file = |problem: String| trafodiag_io::Error::content(path, None, problem);
        let table = Table::read(path, options)?;
        let block = table.block()?;
        let columns = block.columns();
        let first = columns.iter().position(|column| column.key().starts_with("freq")).unwrap_or(0);
        let (frequency, next) = (&columns[first], columns.get(first + 1));
        let unstated = next.filter(|column| column.stated_units().is_empty());
        let level = columns.iter().find(|column| says_decibels(column)).or(unstated);
        let level = level.ok_or_else(|| in_file("no column holds a sensitivity in dB".into()))?;
        let points =
            block.values(frequency, &Quantity::FREQUENCY)?.into_iter().zip(block.numbers(level)?);
        Ok(Self::new(points.collect()).map_err(|error| in_file(error.to_string()))?)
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
            return Err(Error::Sensor {
                found: format!("frequencies from {lowest} to {highest} Hz"),
                needed: format!(
                    "some from {band_start} to {band_end} Hz; if they are in kHz, say so in the header"
                ),
            });
        }
        Ok(Fir::compensating(&self.response, MAX_BOOST_DB, TAPS, rate_hz)?)
    }
}

fn says_decibels(column: &Column) -> bool {
    let units = column.stated_units().iter().map(String::as_str);
    units.chain([column.header()]).any(|text| text.to_lowercase().contains("db"))
}

/// Filters a record that is mirrored at its ends, where a step would otherwise ring like a burst.
pub(crate) fn apply(filter: &Fir, record: &Waveform) -> Result<Waveform> {
    let (samples, offset) = (record.samples(), Moments::of(record.samples()).mean as f32);
    let margin = samples.len().min(filter.taps().len() / 2);
    let mut padded = mirror_padded(samples, margin);
    padded.iter_mut().for_each(|sample| *sample -= offset);
    let mut filtered = filter.filter(&padded)?;
    filtered.truncate(margin + samples.len());
    filtered.drain(..margin);
    Ok(Waveform::new(filtered, record.rate_hz())?)
}
