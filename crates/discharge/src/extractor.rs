//! From a record to a row of features per window.

use std::borrow::Cow;
use std::ops::Range;

use ndarray::Array2;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use trafodiag_diagnosis::{Error, Result};
use trafodiag_dsp::{Fir, Waveform, Wavelet};
use trafodiag_learning::{Dataset, Observation};

use crate::features::FeatureSet;
use crate::quality;
use crate::recipe::Recipe;
use crate::sensor::{self, Sensor};
use crate::wavelets::{PAPER_WAVELET, SHORTEST, Wavelets, too_short};
use crate::windows::{WINDOW_LIMIT, longest_window, windows};

/// How many records of a set are read to settle the rate and the window.
const PROBES: usize = 8;
/// Rates this close are one rate: an oscilloscope's time column is rounded.
const SAME_RATE: f64 = 1e-3;
/// A record may be sampled this much more slowly than the model's, and still hold the band it uses.
const SLOWEST: f64 = 0.97;

/// Takes the features of one window, at a rate in Hz.
type RowOf = fn(FeatureSet, &mut Wavelets, &[f32], f64) -> Result<Vec<f64>>;

/// All that shapes a model's features: the sample rate, the window, the sensor's filter and the wavelet.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DischargeExtractor {
    rate_hz: f64,
    window: usize,
    features: FeatureSet,
    filter: Option<Fir>,
    /// `None` is the paper's.
    #[serde(default)]
    wavelet: Option<Wavelet>,
}

impl DischargeExtractor {
    /// Takes the lowest rate and the median length among a few records from all over the set.
    pub(crate) fn new(
        recipe: &Recipe,
        sensor: Option<&Sensor>,
        set: &Dataset<Waveform>,
    ) -> Result<Self> {
        let probes = set.examples.par_iter().step_by(set.examples.len().div_ceil(PROBES).max(1));
        // A record that cannot be read is reported, by name, when its features are due.
        let mut sizes: Vec<(f64, f64)> = probes
            .filter_map(|example| {
                example.load().ok().map(|record| (record.seconds(), record.rate_hz()))
            })
            .collect();
        if sizes.is_empty() {
            sizes.push(set.first().map(|record| (record.seconds(), record.rate_hz()))?);
        }
        sizes.sort_by(|a, b| a.0.total_cmp(&b.0));
        let rate_hz = sizes.iter().map(|size| size.1).fold(f64::INFINITY, f64::min);
        let len = (sizes[sizes.len() / 2].0 * rate_hz).round() as usize;
        let filter = sensor.map(|sensor| sensor.filter(rate_hz)).transpose()?;
        let window = len.clamp(SHORTEST, longest_window(rate_hz));
        Ok(Self { rate_hz, window, features: recipe.features(), filter, wavelet: recipe.wavelet() })
    }

    /// The sample rate in Hz at which features are taken. Faster records are converted to it.
    pub fn rate_hz(&self) -> f64 {
        self.rate_hz
    }

    /// The length in seconds of the windows in which a long record is searched.
    pub fn window_seconds(&self) -> f64 {
        self.window() as f64 / self.rate_hz
    }

    /// A model file could hold any number.
    fn window(&self) -> usize {
        self.window.clamp(SHORTEST, WINDOW_LIMIT)
    }

    pub(crate) fn names(&self) -> Vec<String> {
        self.features.names(self.rate_hz)
    }

    pub(crate) fn features(&self) -> FeatureSet {
        self.features
    }

    /// The record at the model's rate, compensated for `sensor` or else for the training set's.
    pub(crate) fn prepare<'a>(
        &self,
        record: &'a Waveform,
        sensor: Option<&Sensor>,
    ) -> Result<Cow<'a, Waveform>> {
        let (found_hz, found) = (record.rate_hz(), record.samples().len());
        let ratio = found_hz / self.rate_hz;
        if ratio < SLOWEST {
            return Err(Error::unsuitable(
                format!(
                    "a record sampled at {found_hz} Hz, which lacks the top of the model's band"
                ),
                format!("one at {} Hz or above, or a model trained at this rate", self.rate_hz),
            ));
        }
        let converted = self.converts(record);
        let needed = if converted { (SHORTEST as f64 * ratio).ceil() as usize } else { SHORTEST };
        if found < needed {
            return Err(too_short(found, needed));
        }
        let record = if converted {
            Cow::Owned(record.resampled(self.rate_hz)?)
        } else {
            Cow::Borrowed(record)
        };
        let given = sensor.map(|sensor| sensor.filter(self.rate_hz)).transpose()?;
        match given.as_ref().or(self.filter.as_ref()) {
            Some(filter) => sensor::apply(filter, &record).map(Cow::Owned),
            None => Ok(record),
        }
    }

    fn converts(&self, record: &Waveform) -> bool {
        !(1.0 - SAME_RATE..=1.0 + SAME_RATE).contains(&(record.rate_hz() / self.rate_hz))
    }

    /// The windows of a prepared record.
    pub(crate) fn windows(&self, prepared: &Waveform) -> Vec<Range<usize>> {
        windows(prepared.samples().len(), self.window())
    }

    pub(crate) fn observe(
        &self,
        record: &Waveform,
        sensor: Option<&Sensor>,
        row_of: RowOf,
    ) -> Result<Observation> {
        let prepared = self.prepare(record, sensor)?;
        let (windows, samples) = (self.windows(&prepared), prepared.samples());
        let row = |wavelets: &mut Wavelets, window: &Range<usize>| {
            row_of(self.features, wavelets, &samples[window.clone()], self.rate_hz)
        };
        let rows: Vec<Vec<f64>> = windows
            .par_iter()
            .map_with(Wavelets::new(self.wavelet.unwrap_or(PAPER_WAVELET))?, row)
            .collect::<Result<_>>()?;
        let features =
            Array2::from_shape_fn((rows.len(), rows[0].len()), |(row, column)| rows[row][column]);

        // Filters blur silence and clipping, so those are looked for in the record as it came.
        let raw = record.samples();
        let in_raw =
            |index: usize| (index as u128 * raw.len() as u128 / samples.len() as u128) as usize;
        let mut observation = Observation::windows(features);
        let why_unusable = |window: &Range<usize>| {
            quality::why_unusable(&raw[in_raw(window.start)..in_raw(window.end)])
        };
        observation.unusable = windows.iter().map(why_unusable).collect();
        observation.doubt = quality::doubt(raw, in_raw(self.window()));
        if self.converts(record) {
            let (from, to) = (record.rate_hz(), self.rate_hz);
            observation.notes.push(format!("converted from {from} Hz to the model's {to} Hz"));
        }
        let compensation = match (sensor, &self.filter) {
            (None, None) => None,
            (None, Some(_)) => Some("compensated for the sensor that the model was trained with"),
            (Some(_), Some(_)) => Some("compensated for the given sensor"),
            (Some(_), None) => {
                Some("compensated for the given sensor, though the model was trained with none")
            }
        };
        observation.notes.extend(compensation.map(str::to_owned));
        Ok(observation)
    }
}
