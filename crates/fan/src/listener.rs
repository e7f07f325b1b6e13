//! The features of a sound of any length, taken a stretch at a time.

use ndarray::Array2;
use rayon::prelude::*;
use trafodiag_diagnosis::Result;
use trafodiag_dsp::{Resampler, ResamplerStream, clipped_share};
use trafodiag_learning::Observation;

use crate::extractor::FanExtractor;

/// The windows that are measured together. The last stretch takes the rest, so it is up to twice as long.
const WINDOWS_PER_STRETCH: usize = 8;
/// With more of its samples at the two extremes than this, a recording is clipped.
const CLIPPED_SHARE: f64 = 0.02;

/// When each window of a recording starts, in seconds.
pub type WindowStarts = Vec<f64>;

/// Takes sound in chunks of any size, and keeps only the features of what it has heard.
pub(crate) struct Listener<'a> {
    extractor: &'a FanExtractor,
    rate_hz: f64,
    resampler: Option<ResamplerStream>,
    /// Sound at its own rate, in which clipping can still be seen.
    raw: Vec<f32>,
    heard: u64,
    clipped: f64,
    /// Sound at the model's rate.
    converted: Vec<f32>,
    measured: u64,
    features: Vec<f64>,
    unusable: Vec<Option<String>>,
    starts: WindowStarts,
    /// That of the latest window.
    late_change_db: Option<f64>,
}

impl<'a> Listener<'a> {
    pub fn new(extractor: &'a FanExtractor, rate_hz: f64) -> Result<Self> {
        extractor.check_rate(rate_hz)?;
        let resampler = match rate_hz == extractor.rate_hz() {
            true => None,
            false => Some(Resampler::new(rate_hz, extractor.rate_hz())?.stream()),
        };
        Ok(Self {
            extractor,
            rate_hz,
            resampler,
            raw: Vec::new(),
            heard: 0,
            clipped: 0.0,
            converted: Vec::new(),
            measured: 0,
            features: Vec::new(),
            unusable: Vec::new(),
            starts: Vec::new(),
            late_change_db: None,
        })
    }

    pub fn push(&mut self, mut samples: &[f32]) -> Result<()> {
        let block = (self.extractor.window_seconds() * self.rate_hz).ceil() as usize;
        while !samples.is_empty() {
            let (now, later) = samples.split_at(samples.len().min(block - self.raw.len()));
            self.raw.extend_from_slice(now);
            samples = later;
            if self.raw.len() == block {
                self.convert()?;
            }
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<Observation<WindowStarts>> {
        self.convert()?;
        let (mut notes, extractor) = (Vec::new(), self.extractor);
        if let Some(resampler) = self.resampler.take() {
            resampler.finish(&mut self.converted);
            let (from, to) = (self.rate_hz, extractor.rate_hz());
            notes.push(format!("converted from {from} Hz to the model's {to} Hz"));
        }
        extractor.check_length(self.converted.len(), self.heard as f64 / self.rate_hz)?;
        self.measure(self.converted.len())?;
        let share = self.clipped / self.heard as f64;
        let doubt = (share > CLIPPED_SHARE)
            .then(|| format!("{:.0}% of the samples are clipped: lower the gain", 100.0 * share));
        let doubt = doubt.or(self.late_change_db.map(|db| {
            format!("the sound changes by {db:.0} dB in the last second: record again, for longer")
        }));
        let shape = (self.starts.len(), extractor.columns().width());
        let features = Array2::from_shape_vec(shape, self.features).expect("rows are equally long");
        Ok(Observation { features, unusable: self.unusable, doubt, notes, details: self.starts })
    }

    fn convert(&mut self) -> Result<()> {
        self.heard += self.raw.len() as u64;
        self.clipped += clipped_share(&self.raw) * self.raw.len() as f64;
        match &mut self.resampler {
            Some(resampler) => resampler.push(&self.raw, &mut self.converted)?,
            None if self.converted.is_empty() => std::mem::swap(&mut self.converted, &mut self.raw),
            None => self.converted.extend_from_slice(&self.raw),
        }
        self.raw.clear();
        let stretch = WINDOWS_PER_STRETCH * self.extractor.window_len();
        if self.converted.len() >= 2 * stretch { self.measure(stretch) } else { Ok(()) }
    }

    /// Turns the next `len` converted samples into rows.
    fn measure(&mut self, len: usize) -> Result<()> {
        let extractor = self.extractor;
        let windows = extractor.windows(&self.converted[..len]);
        let rows =
            windows.par_iter().map(|window| extractor.row(window)).collect::<Result<Vec<_>>>()?;
        for (window, row) in windows.iter().zip(rows) {
            self.starts.push(self.measured as f64 / extractor.rate_hz());
            self.measured += window.len() as u64;
            self.features.extend(row.features);
            self.late_change_db = row.late_change_db;
            self.unusable.push(row.unusable.map(str::to_owned));
        }
        self.converted.drain(..len);
        Ok(())
    }
}
