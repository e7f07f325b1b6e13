//! The features of one window.

use std::ops::Range;
use std::sync::LazyLock;

use ndarray::{Array1, ArrayView1, s};
use serde::{Deserialize, Serialize};
use trafodiag_diagnosis::Result;
use trafodiag_dsp::{Decomposition, Moments, Stft, Window};
use trafodiag_features::acoustic::BandLevels;
use trafodiag_features::linear_edges;
use trafodiag_features::wavelet;

use crate::envelope::{Envelopes, decibels, ultrasonic_levels};
use crate::wavelets::{LEVELS, MARGIN, Wavelets};

/// Three for each level, and the crest factor.
const LEVEL_STATISTICS: usize = 3 * LEVELS + 1;

const FRAME: usize = 2 * MARGIN;
/// Bands of four bins. The top eighth of the spectrum is left out, because it shows the
/// recorder's anti-aliasing filter, or a resampler's, more than the source.
const BANDS: usize = 28;
const TOP_OF_BANDS: f64 = 0.875;

/// At a quarter of a frame apart, Hann windows weigh every sample alike, wherever a burst falls.
static STFT: LazyLock<Stft> =
    LazyLock::new(|| Stft::new(FRAME, FRAME / 4, Window::Hann).expect("the sizes are valid"));

/// Which features a model uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum FeatureSet {
    /// The paper's six.
    EnergyShares,
    /// For each level its energy among the details, kurtosis and burstiness; the crest factor; and
    /// the spectrum's shape.
    SpikinessAndSpectrum,
}

impl FeatureSet {
    pub(crate) fn names(self, rate_hz: f64) -> Vec<String> {
        let of_levels = |statistic| wavelet::names(statistic, LEVELS);
        match self {
            Self::EnergyShares => of_levels("share"),
            Self::SpikinessAndSpectrum => ["energy_db", "log_kurtosis", "burstiness_db"]
                .into_iter()
                .flat_map(of_levels)
                .chain(["log_crest_factor".to_owned()])
                .chain(bands(rate_hz).map(|bands| bands.names()).unwrap_or_default())
                .collect(),
        }
    }

    /// The columns that tell whether a window is like the training data: the spectrum's shape, and
    /// burstiness where there is any. Six shares would let some unknown sources pass as harmless, and
    /// kurtosis varies too much among harmless records.
    pub(crate) fn compared(self) -> Range<usize> {
        match self {
            Self::EnergyShares => LEVELS..LEVELS + BANDS,
            Self::SpikinessAndSpectrum => 2 * LEVELS..LEVEL_STATISTICS + BANDS,
        }
    }

    /// Each level's share of the energy in all six, from a row.
    pub(crate) fn level_shares(self, row: ArrayView1<'_, f64>) -> Array1<f64> {
        let energy =
            |value: f64| if self == Self::EnergyShares { value } else { 10f64.powf(value / 10.0) };
        let energies = row.slice(s![..LEVELS]).mapv(energy);
        &energies / energies.sum().max(f64::MIN_POSITIVE)
    }

    /// A row that may end after the named features.
    pub(crate) fn named_row(
        self,
        wavelets: &mut Wavelets,
        window: &[f32],
        rate_hz: f64,
    ) -> Result<Vec<f64>> {
        if self != Self::EnergyShares {
            return self.row(wavelets, window, rate_hz);
        }
        wavelets.analyse(window)?;
        Ok(wavelet::energy_shares(wavelets.levels()))
    }

    /// The named features come first. The last two columns are for the checks that follow the
    /// classifier: see [`loudness_db`] and [`prominence_db`].
    pub(crate) fn row(
        self,
        wavelets: &mut Wavelets,
        window: &[f32],
        rate_hz: f64,
    ) -> Result<Vec<f64>> {
        let moments = wavelets.analyse(window)?;
        let envelopes = Envelopes::of(wavelets);
        let mut row = match self {
            Self::EnergyShares => wavelet::energy_shares(wavelets.levels()),
            Self::SpikinessAndSpectrum => level_statistics(wavelets.levels(), &envelopes, &moments),
        };
        row.extend(spectrum_shape(wavelets.padded(), rate_hz)?);
        let ultrasound: f64 =
            wavelet::energies(wavelets.levels()).iter().take(ultrasonic_levels(rate_hz)).sum();
        let power = moments.variance * ultrasound / window.len() as f64;
        row.push(10.0 * power.max(f64::MIN_POSITIVE).log10());
        row.push(envelopes.prominence_db(rate_hz));
        Ok(row)
    }
}

/// The prominence in dB of the strongest burst, from a row. No classifier sees it.
pub(crate) fn prominence_db(row: ArrayView1<'_, f64>) -> f64 {
    row.last().copied().unwrap_or_default()
}

/// The power of the ultrasound in dB over one unit of the record, from a row. No classifier sees it.
pub(crate) fn loudness_db(row: ArrayView1<'_, f64>) -> f64 {
    row.iter().nth_back(1).copied().unwrap_or_default()
}

/// A feature's name as an engineer would say it.
pub(crate) fn in_words(name: &str) -> String {
    const STATISTICS: [(&str, &str); 4] = [
        ("share", "share of the energy"),
        ("energy_db", "energy"),
        ("log_kurtosis", "spikiness"),
        ("burstiness_db", "burstiness"),
    ];
    let of_level = STATISTICS.iter().find_map(|&(statistic, words)| {
        let level = wavelet::names(statistic, LEVELS).iter().position(|known| known == name)?;
        Some(format!("{words} in wavelet level {}", level + 1))
    });
    let of_band = || {
        let (from, to) = name.strip_prefix("level_")?.strip_suffix("_hz")?.split_once('-')?;
        let khz = |hz: &str| Some(hz.parse::<f64>().ok()? / 1e3);
        Some(format!("level from {:.1} to {:.1} kHz", khz(from)?, khz(to)?))
    };
    of_level.or_else(of_band).unwrap_or_else(|| name.trim_start_matches("log_").replace('_', " "))
}

fn level_statistics(levels: &Decomposition, envelopes: &Envelopes, window: &Moments) -> Vec<f64> {
    // The approximation is left out of the total: hum and handling noise would set it.
    let energies = wavelet::energies(levels);
    let total = energies.iter().sum::<f64>().max(f64::MIN_POSITIVE);
    let log = |ratio: f64| ratio.max(1.0).log10();
    (energies.iter().map(|energy| decibels(energy / total)))
        .chain(wavelet::level_moments(levels).iter().map(|level| log(level.kurtosis())))
        .chain(envelopes.burstiness_db())
        .chain([log(window.crest_factor())])
        .collect()
}

/// Each band's level above the mean of all, in dB.
fn spectrum_shape(padded: &[f32], rate_hz: f64) -> Result<Vec<f64>> {
    let levels = bands(rate_hz)?.average(padded)?;
    let mean = levels.iter().sum::<f64>() / BANDS as f64;
    Ok(levels.iter().map(|level| level - mean).collect())
}

fn bands(rate_hz: f64) -> Result<BandLevels> {
    let edges = linear_edges(0.0, TOP_OF_BANDS * rate_hz / 2.0, BANDS);
    Ok(BandLevels::new(STFT.clone(), rate_hz, edges)?)
}
