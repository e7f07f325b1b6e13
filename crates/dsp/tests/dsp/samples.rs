use trafodiag_dsp::{
    Dwt, Error, Fir, GaussianSmoother, Iir, Moments, Pass, Resampler, Stft, Waveform, Wavelet,
    Window, augment, mean_square, noise,
};

use crate::{assert_close, reference};

#[test]
fn a_waveform_refuses_what_is_no_signal() {
    assert_eq!(Waveform::new(vec![], 1.0), Err(Error::TooShort { found: 0, needed: 1 }));
    for rate_hz in [0.0, -1.0, f64::NAN, f64::INFINITY] {
        assert!(Waveform::new(vec![0.0], rate_hz).unwrap_err().to_string().contains("sample rate"));
    }
    let huge = Waveform::new(vec![0.0, -1e30], 1.0).unwrap_err();
    assert_eq!(huge.to_string(), "sample 1 is -1e30, but must be within ±1e12");
    assert_eq!(Waveform::new(vec![0.0; 4], 8.0).unwrap().seconds(), 0.5);
}

#[test]
fn every_transform_names_the_first_sample_that_is_not_finite() {
    for bad in [f32::NAN, -f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
        let mut x = vec![0.5; 100_000];
        (x[70_001], x[90_000]) = (bad, bad);
        let wide: Vec<f64> = x.iter().map(|&x| x.into()).collect();
        let iir = Iir::butterworth(2, Pass::Below(0.1), 1.0).unwrap();
        let errors = [
            Waveform::new(x.clone(), 1.0).err(),
            Stft::new(64, 16, Window::Hann).unwrap().centred().spectrogram(&x).err(),
            Dwt::new(Wavelet::Symlet(4), 2).unwrap().decompose(&x).err(),
            Fir::new(vec![1.0; 3]).unwrap().filter(&x).err(),
            Fir::new(vec![1.0; 300]).unwrap().convolve(&x).err(),
            iir.filter(&x).err(),
            iir.filter_zero_phase(&x).err(),
            Resampler::new(2.0, 3.0).unwrap().resample(&x).err(),
            augment::time_stretch(&x, 1.1).err(),
            GaussianSmoother::new(1.0).unwrap().smooth(&wide).err(),
        ];
        for error in errors {
            assert_eq!(error, Some(Error::NotFinite { position: 70_001 }));
        }
    }
}

#[test]
fn moments_equal_the_plain_sums_at_every_length_and_scale() {
    for len in (2..100).chain([10_000]) {
        for (gain, offset) in [(1.0, 0.0), (1e-12, 0.0), (1e11, 0.0), (1.0, -300.0)] {
            let x: Vec<f32> = noise::white(len, 3).iter().map(|x| x * gain + offset).collect();
            let average =
                |f: &dyn Fn(f64) -> f64| x.iter().map(|&x| f(x.into())).sum::<f64>() / len as f64;
            let mean = average(&|x| x);
            let found = Moments::of(&x);
            let ratios = [
                1.0 + (found.mean - mean) / f64::from(gain),
                found.variance / average(&|x| (x - mean).powi(2)),
                found.fourth / average(&|x| (x - mean).powi(4)),
                1.0 + (found.third - average(&|x| (x - mean).powi(3))) / f64::from(gain).powi(3),
                mean_square(&x) / average(&|x| x * x),
            ];
            assert_close(&ratios, &[1.0; 5], 2e-4);
            assert_eq!(found.minimum, x.iter().fold(f64::MAX, |low, &x| low.min(x.into())));
            assert_eq!(found.maximum, x.iter().fold(f64::MIN, |high, &x| high.max(x.into())));
        }
    }
}

#[test]
fn a_constant_has_no_spread_and_finite_ratios() {
    let moments = Moments::of(&[0.1; 999]);
    assert_eq!([moments.variance, moments.kurtosis(), moments.crest_factor()], [0.0; 3]);
}

#[test]
fn smoothing_agrees_with_scipy() {
    let x: Vec<f64> = reference("signal").into_iter().map(f64::from).collect();
    let smooth = |sigma, x| GaussianSmoother::new(sigma).unwrap().smooth(x).unwrap();
    assert_close(&smooth(2.5, &x), &reference("gaussian_2.5"), 1e-6);
    assert_close(&smooth(6.0, &x[..5]), &reference("gaussian_wider_than_curve"), 1e-6);
    assert_eq!(smooth(0.0, &x), x);
    assert!(GaussianSmoother::new(f64::NAN).is_err() && GaussianSmoother::new(1e12).is_err());
}

#[test]
fn smoothing_keeps_a_constant_at_every_length() {
    let smoother = GaussianSmoother::new(3.0).unwrap();
    for len in 0..90 {
        assert_close(&smoother.smooth(&vec![7.0; len]).unwrap(), &vec![7.0; len], 1e-12);
    }
}

#[test]
fn noise_has_unit_power_and_the_colour_asked_for() {
    let white = Moments::of(&noise::white(100_000, 1));
    assert_close(&[white.mean, white.variance, white.kurtosis() / 3.0], &[0.0, 1.0, 1.0], 0.02);

    let pink = noise::coloured(200_000, 8000.0, |hz| hz.powf(-0.5), 2);
    assert_close(&[mean_square(&pink)], &[1.0], 1e-4);
    let power = Stft::new(256, 128, Window::Hann).unwrap().spectrogram(&pink).unwrap();
    assert_close(&[power.column(20).sum() / power.column(80).sum()], &[4.0], 0.4);
    assert_eq!(noise::coloured(5, 8000.0, |_| 0.0, 2), [0.0; 5]);
}
