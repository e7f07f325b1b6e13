//! From a clip to a row of features for each of its windows.

use std::borrow::Cow;
use std::sync::Arc;

use ndarray::Axis;
use serde::{Deserialize, Serialize};
use trafodiag_diagnosis::{Error, ErrorKind, Result};
use trafodiag_dsp::{Moments, Waveform};
use trafodiag_features::acoustic::{BandLevels, FrameFeatures};
use trafodiag_learning::Dataset;

use crate::bands::{RATE_HZ, SHORTEST_SECONDS, frame_len};
use crate::columns::Columns;
use crate::quality;
use crate::signature::{self, Measured, Signature};
use crate::spectrogram;

const WINDOW_SECONDS: f64 = 5.0;
/// A smaller set is cut into shorter windows, since an alarm threshold needs several.
const FEWEST_WINDOWS: usize = 10;
const LOWEST_RATE_HZ: f64 = 4000.0;
const PAPER_RATE_HZ: f64 = 44_100.0;
/// The paper gives no frame length: this is 2,048 samples at its rate.
const FRAME_SECONDS: f64 = 0.046;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Settings {
    rate_hz: f64,
    window_seconds: f64,
    columns: Columns,
}

#[derive(Debug)]
struct Plans {
    signature: Signature,
    frames: FrameFeatures,
    image_bands: BandLevels,
}

/// Turns clips into features. It remembers the sample rate and the window length of a model.
///
/// A clip is cut into equal windows of about [`window_seconds`](Self::window_seconds). Recipes `paper`
/// and `vote` take the mean and standard deviation over a window of each of the fifteen
/// [`FrameFeatures`]. Every recipe takes the *signature*, all in dB, which does not depend on gain:
///
/// | name | formula |
/// |---|---|
/// | `level_…` | in 22 bands of about a third of an octave from 44 Hz: the median over 128 ms frames of the band's level minus the mean of all bands |
/// | `octave_level_…` | the mean of those in each of seven octaves |
/// | `spread_…` | the same for their interquartile range over the frames |
/// | `tonality_…` | the RMS over an octave of each bin's *prominence* in the spectrum averaged in dB |
/// | `strongest_tone` | the highest prominence above 150 Hz that is not a harmonic of 50 or 60 Hz |
/// | `beat_…` | the highest prominence from 8 to 234 Hz in the spectrum of an upper octave's level, taken 500 times a second |
/// | `strongest_beat` | the highest of those four |
///
/// A bin's prominence is its level above the median of the 21 bins around it, less what noise of the
/// window's length reaches by chance, and at least 0. So short and long clips compare.
///
/// After the signature comes the *detail*, which has no names and which no classifier sees. It is what a
/// window is compared with healthy recordings by:
///
/// | part | formula |
/// |---|---|
/// | coarse shape | the seven `octave_level`s, the four `beat`s, and half of each `tonality` |
/// | fine shape | in 48 bands of the mel scale: 0.3 × (the band's level in the averaged spectrum minus the mean of all bands) |
/// | flutter | 0.2 × the mean level of the spectra of `beat_…`, in four ranges from 2 to 234 Hz |
/// | tones | in each sixth of an octave: the highest prominence, but at most 25 dB plus the bin's level against the whole sound |
/// | bangs | the second highest rise of the power in 20 ms over its median in the 0.4 s around |
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Settings", into = "Settings")]
pub struct FanExtractor {
    settings: Settings,
    plans: Arc<Plans>,
}

/// What one window shows.
pub(crate) struct Row {
    pub features: Vec<f64>,
    /// Why the window is unusable, if it is.
    pub unusable: Option<&'static str>,
    /// By how many dB its last second differs from the rest, if that is more than chance.
    pub late_change_db: Option<f64>,
}

fn rate_too_low(found_hz: f64, needed_hz: f64) -> Error {
    let missing = format!("the sound above {} Hz is missing", found_hz / 2.0);
    let message = format!(
        "the clip's sample rate is {found_hz} Hz, but at least {needed_hz} Hz is needed: {missing}"
    );
    Error::new(ErrorKind::Unsuitable, message)
}

impl From<FanExtractor> for Settings {
    fn from(extractor: FanExtractor) -> Self {
        extractor.settings
    }
}

impl TryFrom<Settings> for FanExtractor {
    type Error = Error;

    fn try_from(settings: Settings) -> Result<Self> {
        let Settings { rate_hz, window_seconds, .. } = settings;
        if rate_hz < LOWEST_RATE_HZ {
            return Err(rate_too_low(rate_hz, LOWEST_RATE_HZ));
        }
        if !(rate_hz <= PAPER_RATE_HZ
            && (SHORTEST_SECONDS..=WINDOW_SECONDS).contains(&window_seconds))
        {
            let needed =
                format!("{SHORTEST_SECONDS} to {WINDOW_SECONDS} s at up to {PAPER_RATE_HZ} Hz");
            return Err(Error::unsuitable(
                format!("windows of {window_seconds} s at {rate_hz} Hz"),
                needed,
            ));
        }
        let frame = frame_len(FRAME_SECONDS, rate_hz);
        let plans = Plans {
            signature: Signature::new(rate_hz)?,
            frames: FrameFeatures::new(frame, frame / 2, rate_hz)?,
            image_bands: spectrogram::image_bands(rate_hz)?,
        };
        Ok(Self { settings, plans: Arc::new(plans) })
    }
}

impl FanExtractor {
    pub(crate) fn new(columns: Columns, examples: &Dataset<Waveform>) -> Result<Self> {
        let highest =
            if columns.has_statistics || columns.has_image { PAPER_RATE_HZ } else { RATE_HZ };
        let mut window_seconds = WINDOW_SECONDS;
        if examples.examples.len() < FEWEST_WINDOWS {
            // A file that cannot be read is reported by name when its features are taken.
            let seconds =
                examples.examples.iter().filter_map(|example| Some(example.load().ok()?.seconds()));
            window_seconds = (seconds.sum::<f64>() / FEWEST_WINDOWS as f64)
                .clamp(SHORTEST_SECONDS, WINDOW_SECONDS);
        }
        Settings { rate_hz: examples.first()?.rate_hz().min(highest), window_seconds, columns }
            .try_into()
    }

    /// The sample rate in Hz to which clips are converted. A clip of a lower rate is refused.
    pub fn rate_hz(&self) -> f64 {
        self.settings.rate_hz
    }

    /// The usual length of a window in seconds: 5, or less after training on under 50 s of sound.
    pub fn window_seconds(&self) -> f64 {
        self.settings.window_seconds
    }

    /// The samples in a window of the usual length.
    pub(crate) fn window_len(&self) -> usize {
        (self.window_seconds() * self.rate_hz()).round() as usize
    }

    pub(crate) fn columns(&self) -> Columns {
        self.settings.columns
    }

    pub(crate) fn signature(&self) -> &Signature {
        &self.plans.signature
    }

    pub(crate) fn names(&self) -> Vec<String> {
        if !self.columns().has_statistics {
            return self.signature().names();
        }
        ["mean", "deviation"]
            .iter()
            .flat_map(|what| FrameFeatures::NAMES.map(|name| format!("{name}_{what}")))
            .collect()
    }

    pub(crate) fn check_rate(&self, rate_hz: f64) -> Result<()> {
        // A rate worked out from a time column may be a little off.
        if rate_hz >= 0.99 * self.rate_hz() {
            Ok(())
        } else {
            Err(rate_too_low(rate_hz, self.rate_hz()))
        }
    }

    /// The samples in the shortest clip, less one that a change of rate may round away.
    pub(crate) fn fewest_samples(&self) -> usize {
        (SHORTEST_SECONDS * self.rate_hz()) as usize - 1
    }

    /// The clip at the model's rate.
    pub(crate) fn converted<'a>(&self, clip: &'a Waveform) -> Result<Cow<'a, Waveform>> {
        self.check_rate(clip.rate_hz())?;
        let converted = if clip.rate_hz() == self.rate_hz() {
            Cow::Borrowed(clip)
        } else {
            Cow::Owned(clip.resampled(self.rate_hz())?)
        };
        self.check_length(converted.samples().len(), clip.seconds())?;
        Ok(converted)
    }

    /// Checks a clip of so many `seconds`, which is `len` samples at the model's rate.
    pub(crate) fn check_length(&self, len: usize, seconds: f64) -> Result<()> {
        if len >= self.fewest_samples() {
            return Ok(());
        }
        let message =
            format!("the clip lasts {seconds:.3} s, but at least {SHORTEST_SECONDS} s is needed");
        Err(Error::new(ErrorKind::Unsuitable, message))
    }

    /// The windows of sound at the model's rate: equal, and covering all of it.
    pub(crate) fn windows<'a>(&self, samples: &'a [f32]) -> Vec<&'a [f32]> {
        let wanted =
            (samples.len() as f64 / self.rate_hz() / self.window_seconds()).round() as usize;
        let count = wanted.min(samples.len() / self.fewest_samples()).max(1);
        let edge = |window: usize| (window as u64 * samples.len() as u64 / count as u64) as usize;
        (0..count).map(|window| &samples[edge(window)..edge(window + 1)]).collect()
    }

    pub(crate) fn is_silent(&self, window: &[f32]) -> Result<bool> {
        let power = Moments::of(window).variance;
        // The tones only matter in a faint window, and take long to find.
        Ok(quality::silence(window, power, 0.0).is_some() && self.row(window)?.unusable.is_some())
    }

    pub(crate) fn row(&self, window: &[f32]) -> Result<Row> {
        let mut row = Vec::with_capacity(self.columns().width());
        if self.columns().has_statistics {
            let frames = self.plans.frames.extract(window)?;
            let count = frames.nrows() as f64;
            let means = frames.sum_axis(Axis(0)) / count;
            let squares = (frames - &means).mapv_into(|deviation| deviation * deviation);
            row.extend(means);
            row.extend(squares.sum_axis(Axis(0)).iter().map(|sum| (sum / count).sqrt()));
        }
        let power = Moments::of(window).variance;
        let Measured { signature, detail, late_change_db } = self.signature().of(window, power)?;
        row.extend(signature);
        row.extend(&detail[..self.columns().detail().len()]);
        if self.columns().has_image {
            row.extend(spectrogram::image(&self.plans.image_bands, window)?);
        }
        let unusable = quality::silence(window, power, signature[signature::TONE_DB]);
        Ok(Row { features: row, unusable, late_change_db })
    }
}
