use trafodiag_dsp::{Decomposition, Dwt, Moments, Wavelet};
use trafodiag_features::wavelet::{band_hz, energy_shares, level_moments};

use crate::{assert_near, reference};

fn decompose(samples: &[f32]) -> Decomposition {
    Dwt::new(Wavelet::Symlet(16), 3).unwrap().decompose(samples).unwrap()
}

#[test]
fn shares_and_kurtosis_agree_with_pywavelets() {
    let levels = decompose(&reference("signal"));
    assert_near(&energy_shares(&levels), &reference("shares"));
    let kurtosis: Vec<f64> = level_moments(&levels).iter().map(Moments::kurtosis).collect();
    assert_near(&kurtosis, &reference("kurtosis"));
}

#[test]
fn a_tone_falls_in_the_level_whose_band_holds_it() {
    let tone: Vec<f32> =
        (0..4000).map(|n| (std::f32::consts::TAU * 0.18 * n as f32).sin()).collect();
    assert!(band_hz(2, 1e6).contains(&180e3));
    assert!(energy_shares(&decompose(&tone))[1] > 0.98);
}

#[test]
fn silence_has_shares_of_zero() {
    assert_eq!(energy_shares(&decompose(&[0.0; 300])), [0.0; 3]);
}
