use trafodiag_dsp::{Stft, Window, noise};
use trafodiag_features::Result;
use trafodiag_features::acoustic::{BandLevels, to_decibels};
use trafodiag_features::{linear_edges, logarithmic_edges};

use crate::{assert_near, reference};

fn bands(edges_hz: Vec<f64>) -> Result<BandLevels> {
    BandLevels::new(Stft::new(128, 64, Window::Hann)?, 8000.0, edges_hz)
}

#[test]
fn average_levels_agree_with_welch() {
    let bands = bands(linear_edges(0.0, 4000.0, 4)).unwrap();
    assert_near(&bands.average(&reference("signal")).unwrap(), &reference("bands"));
    assert_eq!(bands.names()[1], "level_1000-2000_hz");
}

#[test]
fn a_gain_moves_every_band_alike_even_bands_narrower_than_a_bin() {
    let bands = bands(logarithmic_edges(20.0, 4000.0, 40)).unwrap();
    let quiet = noise::white(1000, 1);
    let loud: Vec<f32> = quiet.iter().map(|x| 100.0 * x).collect();
    let rise = bands.per_frame(&loud).unwrap() - bands.per_frame(&quiet).unwrap();
    assert_near(rise.as_slice().unwrap(), &[40.0; 14 * 40]);
}

#[test]
fn levels_equal_the_plain_means_for_any_number_of_bands_and_bins() {
    for (frame, count) in (2..=40).step_by(2).flat_map(|frame| [(frame, 1), (16 * frame, frame)]) {
        let (stft, x) = (Stft::new(frame, frame, Window::Hann).unwrap(), noise::white(frame, 1));
        let (power, width) = (stft.spectrogram(&x).unwrap().row(0).to_vec(), frame / 2 / count);
        let mean = |bins: &[f32]| bins.iter().map(|&p| f64::from(p)).sum::<f64>() / width as f64;
        let plain = power[..frame / 2].chunks(width).map(|bins| 10.0 * mean(bins).log10());
        let bands = BandLevels::new(stft, 2.0, linear_edges(0.0, 1.0, count)).unwrap();
        assert_near(&bands.per_frame(&x).unwrap().row(0).to_vec(), &Vec::from_iter(plain));
    }
}

#[test]
fn decibels_equal_the_logarithm_over_the_whole_range() {
    let powers: Vec<f64> = (-3000..3000).map(|step| 1.257_f64.powi(step)).collect();
    let mut levels = powers.clone();
    to_decibels(&mut levels);
    for (level, power) in levels.iter().zip(powers) {
        assert!((level - 10.0 * power.log10()).abs() < 2e-12, "{power}");
    }
}

#[test]
fn silence_has_finite_levels() {
    let levels = bands(linear_edges(0.0, 4000.0, 4)).unwrap().per_frame(&[0.0; 128]).unwrap();
    assert!(levels.iter().all(|level| (-400.0..-300.0).contains(level)));
}

#[test]
fn edges_that_fall_or_lie_outside_the_spectrum_are_refused() {
    for edges in
        [vec![1.0], vec![9.0, 5.0], vec![0.0, 4100.0], vec![-1.0, 9.0], vec![0.0, f64::NAN]]
    {
        assert!(bands(edges).unwrap_err().to_string().contains("4000 Hz"));
    }
}
