//! Online monitoring: sound in, a diagnosis for each window out.

use serde::Serialize;
use trafodiag_diagnosis::{Diagnosis, Model, Severity};
use trafodiag_dsp::{Resampler, ResamplerStream, Waveform, check_samples};

use crate::{Alarm, Fan, Result};

/// A long chunk is converted in pieces of this size, which bounds the memory.
const PIECE: usize = 1 << 14;

/// What a [`Monitor`] made of one window.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct MonitoredWindow {
    /// Where the window starts, in seconds from the first sample.
    pub start_seconds: f64,
    /// The diagnosis of this window alone.
    #[serde(flatten)]
    pub diagnosis: Diagnosis,
    /// The severity that the last few windows support: see [`Alarm`].
    pub state: Severity,
    /// Whether the state is `watch` or `act`.
    pub alarm: bool,
}

/// Diagnoses a stream of sound window by window, in constant memory.
///
/// Windows follow one another without overlap, and do not depend on how the stream is cut into chunks.
///
/// ```
/// use trafodiag_diagnosis::{Model, Severity, Simulator, TrainOptions};
/// use trafodiag_fan::{Fan, Monitor, Recipe};
///
/// let (fan, options) = (Fan::default(), TrainOptions { validate: false, ..TrainOptions::default() });
/// let model = Model::train(&fan, &Recipe::default(), &fan.simulated_set(12, 1), &options)?;
/// let mut monitor = Monitor::new(model, 48_000.0)?;
/// let windows = monitor.push(&vec![0.0; 11 * 48_000])?;
/// assert_eq!(windows[1].start_seconds, 5.0);
/// assert_eq!(windows[1].diagnosis.severity, Severity::Unknown); // a dead microphone
/// # Ok::<(), trafodiag_fan::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Monitor {
    resampler: ResamplerStream,
    windows: Windows,
}

/// The stream at the model's rate.
#[derive(Clone, Debug)]
struct Windows {
    model: Model<Fan>,
    alarm: Alarm,
    pending: Vec<f32>,
    samples_done: u64,
}

impl Monitor {
    /// Starts on a stream of `rate_hz` samples a second, which must not be below the model's rate.
    pub fn new(model: Model<Fan>, rate_hz: f64) -> Result<Self> {
        let resampler = Resampler::new(rate_hz, model.extractor().rate_hz())?.stream();
        model.extractor().check_rate(rate_hz)?;
        Ok(Self {
            resampler,
            windows: Windows {
                model,
                alarm: Alarm::default(),
                pending: Vec::new(),
                samples_done: 0,
            },
        })
    }

    /// Uses this alarm in place of the default one.
    pub fn with_alarm(mut self, alarm: Alarm) -> Self {
        self.windows.alarm = alarm;
        self
    }

    /// Takes any number of samples, at a full scale of ±1, and returns the windows that they complete.
    ///
    /// # Errors
    /// A chunk with NaN or infinity in it is refused whole, and the monitor can go on.
    pub fn push(&mut self, samples: &[f32]) -> Result<Vec<MonitoredWindow>> {
        check_samples(samples)?;
        let mut done = Vec::new();
        for piece in samples.chunks(PIECE) {
            self.resampler.push(piece, &mut self.windows.pending)?;
            self.windows.diagnose_whole(&mut done)?;
        }
        Ok(done)
    }

    /// Ends the stream. What is left is a last, shorter window, if it lasts a second or more.
    ///
    /// # Errors
    /// The whole stream was shorter than that, so nothing was diagnosed.
    pub fn finish(self) -> Result<Vec<MonitoredWindow>> {
        let (Self { resampler, mut windows }, mut done) = (self, Vec::new());
        resampler.finish(&mut windows.pending);
        windows.diagnose_whole(&mut done)?;
        let left = windows.pending.len();
        if left >= windows.model.extractor().fewest_samples() || windows.samples_done == 0 {
            done.push(windows.diagnose(left)?);
        }
        Ok(done)
    }
}

impl Windows {
    fn diagnose_whole(&mut self, done: &mut Vec<MonitoredWindow>) -> Result<()> {
        let extractor = self.model.extractor();
        let len = (extractor.window_seconds() * extractor.rate_hz()).round() as usize;
        while self.pending.len() >= len {
            done.push(self.diagnose(len)?);
        }
        Ok(())
    }

    fn diagnose(&mut self, len: usize) -> Result<MonitoredWindow> {
        let rate_hz = self.model.extractor().rate_hz();
        let start_seconds = self.samples_done as f64 / rate_hz;
        self.samples_done += len as u64;
        let diagnosis =
            self.model.diagnose(&Waveform::new(self.pending.drain(..len).collect(), rate_hz)?)?;
        let state = self.alarm.update(diagnosis.severity);
        Ok(MonitoredWindow { start_seconds, diagnosis, state, alarm: state >= Severity::Watch })
    }
}
