//! Whatever the arguments, a feature is finite or an error, and never panics.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use trafodiag_dsp::{Decomposition, Dwt, Stft, Wavelet, Window, noise};
use trafodiag_features::acoustic::{BandLevels, FrameFeatures, MelBank, MelParams, MelScale, Mfcc};
use trafodiag_features::{Result, linear_edges, logarithmic_edges, wavelet};

const SIZES: &[usize] = &[0, 1, 2, 4, 6, 64, usize::MAX];
const HZ: &[f64] = &[
    0.0,
    0.0,
    1.0,
    1.0,
    100.0,
    100.0,
    8e3,
    8e3,
    -1.0,
    5e-324,
    1e-300,
    1e300,
    f64::MAX,
    f64::INFINITY,
    f64::NAN,
];
const LEVELS: &[f32] = &[0.0, 1e-45, 1e-20, 1.0, 2e11, f32::MAX, f32::NAN];

#[track_caller]
fn finite<T: Into<f64>>(outcome: Result<impl IntoIterator<Item = T>>) {
    assert!(outcome.into_iter().flatten().all(|value| value.into().is_finite()));
}

#[test]
fn no_bands_have_one_edge_and_impossible_bands_have_none() {
    assert_eq!([linear_edges(2.0, 8.0, 0), logarithmic_edges(2.0, 8.0, 0)], [[2.0], [2.0]]);
    assert!(
        logarithmic_edges(0.0, 8.0, 3).is_empty() && logarithmic_edges(2.0, -8.0, 3).is_empty()
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 20_000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn every_feature_of_a_signal(
        [frame, hop, count] in [select(SIZES), select(SIZES), select(SIZES)],
        [low_hz, high_hz, rate_hz] in [select(HZ), select(HZ), select(HZ)],
        [level, offset] in [select(LEVELS), select(LEVELS)],
        len in select(&[0, 1, 70][..]),
    ) {
        let x: Vec<f32> = noise::white(len, 1).iter().map(|x| x * level + offset).collect();
        finite(FrameFeatures::new(frame, hop, rate_hz).and_then(|features| features.extract(&x)));
        let stft = Stft::new(frame, hop, Window::Hann);
        for (edges, scale) in [(linear_edges(low_hz, high_hz, count), MelScale::Slaney), (logarithmic_edges(low_hz, high_hz, count), MelScale::Htk)] {
            finite(Ok(edges.clone()));
            let Ok(stft) = &stft else { continue };
            if let Ok(bands) = BandLevels::new(stft.clone(), rate_hz, edges) {
                finite(bands.per_frame(&x));
                finite(bands.average(&x));
            }
            let params = MelParams { low_hz, high_hz: Some(high_hz), scale, ..MelParams::new(count) };
            if let Ok(bank) = MelBank::new(stft.clone(), rate_hz, &params) {
                finite(bank.spectrogram(&x));
                finite(Mfcc::new(bank, hop).and_then(|mfcc| mfcc.extract(&x)));
            }
        }
        let levels: Decomposition = Dwt::new(Wavelet::Daubechies(frame), hop).and_then(|dwt| dwt.decompose(&x)).unwrap_or_default();
        finite(Ok([wavelet::energies(&levels), wavelet::energy_shares(&levels)].concat()));
        finite(Ok(wavelet::level_moments(&levels).iter().map(|moments| moments.kurtosis())));
        finite(Ok([wavelet::band_hz(count, 8000.0).start]));
    }
}
