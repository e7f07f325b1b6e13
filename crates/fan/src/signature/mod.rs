//! The signature of a window of sound: its spectral shape, its tones and its beats, none of which
//! depends on gain. The formulas are in the documentation of [`FanExtractor`](crate::FanExtractor).

mod beats;
pub(crate) mod detail;
mod ending;
mod peaks;
mod tones;

use std::ops::Range;

use ndarray::{Array2, Axis};
use trafodiag_diagnosis::Result;
use trafodiag_features::acoustic::BandLevels;
use trafodiag_features::logarithmic_edges;
use trafodiag_models::{mean, quantile};

use self::beats::Beats;
use self::detail::Detail;
use self::tones::Tones;
use crate::bands::{LOWEST_HZ, highest_hz, stft};

const FRAME_SECONDS: f64 = 0.128;
/// The first third-octave band of each octave. The lowest takes four, which hold few bins.
const OCTAVE_STARTS: [usize; 8] = [0, 4, 7, 10, 13, 16, 19, 22];

pub(crate) const THIRDS: Range<usize> = 0..22;
const SPREADS: Range<usize> = 22..29;
const TONALITY: Range<usize> = 29..36;
pub(crate) const BEAT_DB: usize = 36;
pub(crate) const TONE_DB: usize = 37;
pub(crate) const OCTAVES: Range<usize> = 38..45;
const BEATS: Range<usize> = 45..49;
/// The columns that have names. The rest serve the distance to the training data, and the evidence.
pub(crate) const NAMED: Range<usize> = 0..49;
/// Tones come and go with the speed of a healthy fan, so the distance counts them at half weight.
const HALF_TONALITY: Range<usize> = 49..56;
/// The columns that the detail begins with. A model file without the detail compares these alone.
const COARSE: Range<usize> = OCTAVES.start..HALF_TONALITY.end;
pub(crate) const TONE_HZ: usize = 56;
pub(crate) const BEAT_HZ: usize = 57;
pub(crate) const LEVEL_DB: usize = 58;
pub(crate) const WIDTH: usize = 59;

/// The columns that tell healthy from faulty. Tones show that a fan runs, but how strong they are
/// depends more on its speed and mounting than on its health.
pub(crate) fn classified() -> impl Iterator<Item = usize> {
    NAMED.filter(|column| !TONALITY.contains(column) && *column != TONE_DB)
}

/// The planned transforms of the signature at one sample rate.
#[derive(Debug)]
pub(crate) struct Signature {
    thirds: BandLevels,
    tones: Tones,
    beats: Beats,
    detail: Detail,
    frames_per_second: usize,
}

/// What is measured in one window.
pub(crate) struct Measured {
    pub signature: [f64; WIDTH],
    pub detail: [f64; detail::WIDTH],
    /// By how many dB the last second differs from the rest, if that is more than chance.
    pub late_change_db: Option<f64>,
}

fn octaves() -> impl Iterator<Item = Range<usize>> {
    OCTAVE_STARTS.windows(2).map(|starts| starts[0]..starts[1])
}

fn octave_means(thirds: &[f64], means: &mut [f64]) {
    means.iter_mut().zip(octaves()).for_each(|(value, bands)| *value = mean(&thirds[bands]));
}

/// Makes a signature what it would be had the third-octave bands been raised by `gains_db`, as by
/// another microphone or place. Tones and beats do not change.
pub(crate) fn recolour(signature: &mut [f64], gains_db: &[f64; THIRDS.end]) {
    let overall = mean(gains_db);
    let (thirds, rest) = signature.split_at_mut(OCTAVES.start);
    thirds.iter_mut().zip(gains_db).for_each(|(level, gain)| *level += gain - overall);
    octave_means(thirds, rest);
}

impl Signature {
    pub fn new(rate_hz: f64) -> Result<Self> {
        let edges = logarithmic_edges(LOWEST_HZ, highest_hz(rate_hz), THIRDS.len());
        let stft = stft(FRAME_SECONDS, rate_hz)?;
        let tones = Tones::new(&stft, rate_hz, &OCTAVE_STARTS.map(|band| edges[band]));
        Ok(Self {
            frames_per_second: (rate_hz / stft.hop() as f64) as usize,
            thirds: BandLevels::new(stft, rate_hz, edges)?,
            tones,
            beats: Beats::new(rate_hz)?,
            detail: Detail::new(rate_hz, LOWEST_HZ, highest_hz(rate_hz)),
        })
    }

    /// The edges of each octave in Hz.
    pub fn octaves_hz(&self) -> impl Iterator<Item = [f64; 2]> {
        octaves().map(|bands| [bands.start, bands.end].map(|band| self.thirds.edges_hz()[band]))
    }

    /// The edges of the third-octave bands in Hz.
    pub fn third_edges_hz(&self) -> &[f64] {
        self.thirds.edges_hz()
    }

    /// The edges in Hz of the bands of [`detail::TONES`].
    pub fn tone_edges_hz(&self) -> &[f64] {
        &self.detail.tone_edges_hz
    }

    /// The names of the [`NAMED`] columns.
    pub fn names(&self) -> Vec<String> {
        let name = |what: &str, [low, high]: [f64; 2]| format!("{what}_{low:.0}-{high:.0}_hz");
        let per_octave = |what| self.octaves_hz().map(move |edges| name(what, edges));
        let mut names = self.thirds.names();
        names.extend(per_octave("spread").chain(per_octave("tonality")));
        names.extend(["strongest_beat".to_owned(), "strongest_tone".to_owned()]);
        names.extend(per_octave("octave_level"));
        names.extend(self.beats.edges_hz().windows(2).map(|hz| name("beat", [hz[0], hz[1]])));
        names
    }

    /// Measures a second or more of sound whose variance is `power`.
    pub fn of(&self, samples: &[f32], power: f64) -> Result<Measured> {
        let (mut row, mut fine) = ([0.0; WIDTH], [0.0; detail::WIDTH]);
        let mut averager = self.tones.averager(power);
        let levels = self.thirds.per_frame_sharing(samples, &mut |frame| averager.add(frame))?;
        let late_change_db = ending::change_db(levels.view(), self.frames_per_second);
        add_shape(levels, &mut row);
        let (spectrum, rhythm) = (averager.finish(), self.beats.measure(samples)?);
        let (tone, beat) = (self.tones.measure(&spectrum, &mut row[TONALITY]), rhythm.strongest);
        row[BEATS].copy_from_slice(&rhythm.beats_db);
        (row[TONE_DB], row[TONE_HZ], row[BEAT_DB], row[BEAT_HZ]) =
            (tone.db, tone.hz, beat.db, beat.hz);
        TONALITY.zip(HALF_TONALITY).for_each(|(whole, half)| row[half] = row[whole] / 2.0);
        row[LEVEL_DB] = 10.0 * power.max(f64::MIN_POSITIVE).log10();
        fine[detail::COARSE].copy_from_slice(&row[COARSE]);
        self.detail.measure(samples, &spectrum, &rhythm.flutter_db, &mut fine);
        Ok(Measured { signature: row, detail: fine, late_change_db })
    }
}

/// Fills in the levels and spreads, from the third-octave levels of each frame.
fn add_shape(mut levels: Array2<f64>, row: &mut [f64; WIDTH]) {
    for mut frame in levels.rows_mut() {
        frame -= frame.sum() / THIRDS.len() as f64;
    }
    let (mut medians, mut spreads) = ([0.0; THIRDS.end], [0.0; THIRDS.end]);
    for (band, over_time) in levels.axis_iter(Axis(1)).enumerate() {
        let mut over_time = over_time.to_vec();
        let [lower, median, upper] = [0.25, 0.5, 0.75].map(|share| quantile(&mut over_time, share));
        (medians[band], spreads[band]) = (median, upper - lower);
    }
    row[THIRDS].copy_from_slice(&medians);
    octave_means(&medians, &mut row[OCTAVES]);
    octave_means(&spreads, &mut row[SPREADS]);
}
