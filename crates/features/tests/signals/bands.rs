use trafodiag_dsp::{Stft, Window, noise};
use trafodiag_features::Result;
use trafodiag_features::acoustic::BandLevels;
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
