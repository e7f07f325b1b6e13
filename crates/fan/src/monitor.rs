//! Online monitoring: sound in, a diagnosis for each window out.

use serde::Serialize;
use trafodiag_diagnosis::{Diagnosis, Error, Indication, Pipeline, Result, Severity};
use trafodiag_dsp::{Resampler, ResamplerStream, Waveform, check_samples};
use trafodiag_learning::Model;

use crate::alarm::{Alarm, MOST_WINDOWS};
use crate::settings::Fan;

/// A long chunk is converted in pieces of this size, which bounds the memory.
const PIECE: usize = 1 << 14;
/// Floating-point sound may overshoot full scale a little, but not by 18 dB.
const LARGEST_SAMPLE: f32 = 8.0;
/// A window that has lost more than this share of its sound is not judged.
const MOST_LOST: f64 = 0.25;

/// A sample as a sound card gives it: `f32` at a full scale of ±1, or `i16` at ±32,768.
pub trait PcmSample: Copy {
    /// The sample at a full scale of ±1.
    fn scaled(self) -> f32;
}

impl PcmSample for f32 {
    fn scaled(self) -> f32 {
        self
    }
}

impl PcmSample for i16 {
    fn scaled(self) -> f32 {
        f32::from(self) / 32_768.0
    }
}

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
/// A monitor can be moved to another thread.
///
/// ```
/// use trafodiag_diagnosis::Severity;
/// use trafodiag_learning::{Model, Simulator, TrainOptions};
/// use trafodiag_fan::{Fan, Monitor, Recipe};
///
/// let (fan, options) = (Fan::default(), TrainOptions { validate: false, ..TrainOptions::default() });
/// let model = Model::train(&fan, &Recipe::default(), &fan.simulated_set(12, 1), &options)?;
/// let mut monitor = Monitor::new(model, 48_000.0)?;
/// let windows = monitor.push(&vec![0_i16; 11 * 48_000])?;
/// assert_eq!(windows[1].start_seconds, 5.0);
/// assert_eq!(windows[1].diagnosis.severity, Severity::Unknown); // a dead microphone
/// # Ok::<(), trafodiag_diagnosis::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Monitor {
    rate_hz: f64,
    plan: Resampler,
    resampler: ResamplerStream,
    /// The samples of the stream so far, heard or lost.
    position: u64,
    windows: Windows,
}

/// The stream at the model's rate.
#[derive(Clone, Debug)]
struct Windows {
    model: Model<Fan>,
    alarm: Alarm,
    /// The samples before the current window, heard or lost.
    start: u64,
    /// What has been heard of the current window.
    pending: Vec<f32>,
    /// The samples that the current window has lost.
    lost: u64,
    /// The windows that the caller has not yet been given.
    done: Vec<MonitoredWindow>,
}

impl Monitor {
    /// Starts on a stream of `rate_hz` samples a second, which must not be below the model's rate.
    pub fn new(model: Model<Fan>, rate_hz: f64) -> Result<Self> {
        let plan = Resampler::new(rate_hz, model.extractor().rate_hz())?;
        model.extractor().check_rate(rate_hz)?;
        let (alarm, pending, done) = (Alarm::default(), Vec::new(), Vec::new());
        let windows = Windows { model, alarm, start: 0, pending, lost: 0, done };
        Ok(Self { rate_hz, resampler: plan.stream(), plan, position: 0, windows })
    }

    /// Uses this alarm in place of the default one.
    pub fn with_alarm(mut self, alarm: Alarm) -> Self {
        self.windows.alarm = alarm;
        self
    }

    /// Takes any number of samples, and returns the windows that have been completed since the last call.
    ///
    /// # Errors
    /// A chunk with NaN or infinity in it, or with a sample far outside full scale, is refused whole.
    /// It counts as a gap, as in [`Monitor::skip`], and the monitor can go on.
    pub fn push<S: PcmSample>(&mut self, samples: &[S]) -> Result<Vec<MonitoredWindow>> {
        if let Err(refusal) = check_scale(samples) {
            self.lose(samples.len() as u64)?;
            return Err(refusal);
        }
        let mut scaled = Vec::with_capacity(samples.len().min(PIECE));
        for piece in samples.chunks(PIECE) {
            scaled.clear();
            scaled.extend(piece.iter().map(|sample| sample.scaled()));
            self.position += piece.len() as u64;
            self.resampler.push(&scaled, &mut self.windows.pending)?;
            self.windows.diagnose_whole()?;
        }
        Ok(std::mem::take(&mut self.windows.done))
    }

    /// Passes over so many samples that were lost, so that later windows keep their true times.
    ///
    /// A window that has lost more than a quarter of its sound is `unknown`. Windows that lie wholly
    /// inside the gap are reported as one.
    pub fn skip(&mut self, samples: u64) -> Result<Vec<MonitoredWindow>> {
        self.lose(samples)?;
        Ok(std::mem::take(&mut self.windows.done))
    }

    fn lose(&mut self, samples: u64) -> Result<()> {
        let Some(position) = self.position.checked_add(samples).filter(|&sum| sum < 1 << 52) else {
            return Err(Error::unsuitable(format!("a gap of {samples} samples"), "a shorter one"));
        };
        if samples == 0 {
            return Ok(());
        }
        self.position = position;
        std::mem::replace(&mut self.resampler, self.plan.stream())
            .finish(&mut self.windows.pending);
        self.windows.diagnose_whole()?;
        // The gap's end comes from the whole count, so that rounding does not add up over many gaps.
        let end = position as f64 * self.windows.rate_hz() / self.rate_hz;
        self.windows.lose_until(end.round() as u64)
    }

    /// Ends the stream. What is left is a last, shorter window, if it lasts a second or more.
    ///
    /// # Errors
    /// The whole stream was shorter than that, so nothing was diagnosed.
    pub fn finish(self) -> Result<Vec<MonitoredWindow>> {
        let Self { resampler, mut windows, .. } = self;
        resampler.finish(&mut windows.pending);
        windows.diagnose_whole()?;
        let shortest = windows.model.extractor().fewest_samples() as u64;
        if windows.elapsed() >= shortest || windows.start == 0 {
            windows.diagnose(windows.pending.len())?;
        }
        Ok(windows.done)
    }
}

fn check_scale<S: PcmSample>(samples: &[S]) -> Result<()> {
    let fits = |sample: &S| sample.scaled().abs() <= LARGEST_SAMPLE;
    // A fold has no early exit, so it compiles to vector instructions.
    if samples.iter().fold(true, |all, sample| all & fits(sample)) {
        return Ok(());
    }
    let outside = samples.iter().find(|sample| !fits(sample)).map_or(0.0, |sample| sample.scaled());
    check_samples(&[outside])?;
    let needed =
        "sound at a full scale of ±1 (divide 16-bit values by 32,768, or give them as integers)";
    Err(Error::unsuitable(format!("a sample of {outside}"), needed))
}

impl Windows {
    fn rate_hz(&self) -> f64 {
        self.model.extractor().rate_hz()
    }

    fn len(&self) -> u64 {
        self.model.extractor().window_len() as u64
    }

    /// The samples since the current window began, heard or lost.
    fn elapsed(&self) -> u64 {
        self.pending.len() as u64 + self.lost
    }

    fn diagnose_whole(&mut self) -> Result<()> {
        while self.elapsed() >= self.len() {
            self.diagnose((self.len() - self.lost) as usize)?;
        }
        Ok(())
    }

    fn lose_until(&mut self, end: u64) -> Result<()> {
        if self.elapsed() > 0 && end >= self.start + self.len() {
            self.lost = self.len() - self.pending.len() as u64;
            self.diagnose_whole()?;
        }
        let whole = end.saturating_sub(self.start) / self.len();
        if whole > 0 {
            for _ in 1..whole.min(2 * MOST_WINDOWS as u64) {
                self.alarm.update(Severity::Unknown);
            }
            self.lost = whole * self.len();
            self.diagnose(0)?;
        }
        self.lost += end.saturating_sub(self.start + self.elapsed());
        Ok(())
    }

    /// Ends the current window after so many of the samples that were heard.
    fn diagnose(&mut self, heard: usize) -> Result<()> {
        let (rate_hz, lost) = (self.rate_hz(), std::mem::take(&mut self.lost));
        let (start_seconds, len) = (self.start as f64 / rate_hz, heard as u64 + lost);
        self.start += len;
        let samples: Vec<f32> = self.pending.drain(..heard).collect();
        let fewest = self.model.extractor().fewest_samples();
        let too_few = heard < fewest && len >= fewest as u64;
        let diagnosis = if too_few || lost as f64 > MOST_LOST * len as f64 {
            let reason = format!("{:.1} s of the sound were lost", lost as f64 / rate_hz);
            let doubt = Indication::doubt(Fan::KIND, reason);
            Diagnosis::of(vec![doubt.advising("Check the sound card and its connection.")])
        } else {
            self.model.diagnose(&Waveform::new(samples, rate_hz)?)?
        };
        let state = self.alarm.update(diagnosis.severity);
        let alarm = state >= Severity::Watch;
        self.done.push(MonitoredWindow { start_seconds, diagnosis, state, alarm });
        Ok(())
    }
}
