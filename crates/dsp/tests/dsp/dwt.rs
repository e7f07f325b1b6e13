use trafodiag_dsp::{Decomposition, Dwt, Error, Wavelet, noise};

use crate::{assert_close, reference};

fn coefficients(decomposition: &Decomposition) -> Vec<f32> {
    decomposition.details().chain([decomposition.approximation()]).flatten().copied().collect()
}

#[test]
fn coefficients_agree_with_pywavelets() {
    let mut reused = Decomposition::default();
    for (name, wavelet, levels) in [
        ("db4", Wavelet::Daubechies(4), 4),
        ("sym16", Wavelet::Symlet(16), 2),
        ("haar", Wavelet::Daubechies(1), 3),
    ] {
        Dwt::new(wavelet, levels)
            .unwrap()
            .decompose_into(&reference("signal"), &mut reused)
            .unwrap();
        assert_close(&coefficients(&reused), &reference(name), 1e-5);
    }
}

#[test]
fn every_wavelet_reconstructs_every_length() {
    for wavelet in (1..=20).map(Wavelet::Daubechies).chain((2..=20).map(Wavelet::Symlet)) {
        let dwt = Dwt::new(wavelet, 2).unwrap();
        for len in (dwt.min_samples()..).take(140).chain(2000..2060).chain([9001]) {
            let x = noise::white(len, 1);
            assert_close(&dwt.reconstruct(&dwt.decompose(&x).unwrap()).unwrap(), &x, 1e-5);
        }
    }
}

#[test]
fn a_record_too_short_for_six_levels_is_refused_with_both_lengths() {
    let error = Dwt::new(Wavelet::Symlet(16), 6).unwrap().decompose(&[0.0; 1983]).unwrap_err();
    assert_eq!(error, Error::TooShort { found: 1983, needed: 1984 });
}

#[test]
fn unknown_wavelets_and_foreign_decompositions_are_refused() {
    for wavelet in [Wavelet::Daubechies(0), Wavelet::Symlet(1), Wavelet::Symlet(21)] {
        assert!(Dwt::new(wavelet, 1).unwrap_err().to_string().contains(&wavelet.to_string()));
    }
    assert!(Dwt::new(Wavelet::Symlet(4), 0).is_err());
    let foreign = Dwt::new(Wavelet::Symlet(4), 2).unwrap().decompose(&[1.0; 99]).unwrap();
    assert!(Dwt::new(Wavelet::Symlet(8), 2).unwrap().reconstruct(&foreign).is_err());
}
