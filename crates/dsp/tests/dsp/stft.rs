use std::f64::consts::TAU;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use trafodiag_dsp::{Complex32, Error, Stft, Window, noise};

use crate::{assert_close, on_threads, reference};

#[test]
fn windows_agree_with_scipy() {
    assert_close(&Window::Hann.periodic(8), &reference("hann"), 1e-6);
    assert_close(&Window::Hamming.periodic(8), &reference("hamming"), 1e-6);
    assert_close(&Window::Blackman.periodic(8), &reference("blackman"), 1e-6);
    assert_close(&Window::Blackman.symmetric(7), &reference("blackman_symmetric"), 1e-6);
}

#[test]
fn centred_spectra_agree_with_librosa() {
    let stft = Stft::new(32, 24, Window::Hann).unwrap().centred();
    let spectra = stft.transform(&reference("signal")).unwrap();
    let parts: Vec<f32> = spectra.iter().flat_map(|bin| [bin.re, bin.im]).collect();
    assert_close(&parts, &reference("centred_stft"), 1e-5);
}

#[test]
fn powers_equal_the_plain_fourier_sum_at_every_frame_length() {
    for frame in (2..=160).step_by(2) {
        let (x, window) = (noise::white(frame + 5, 1), Window::Hamming.periodic(frame));
        let plain = |bin: usize| {
            let terms = (0..frame).map(|n| {
                let (sin, cos) = (TAU * (bin * n) as f64 / frame as f64).sin_cos();
                [cos, sin].map(|part| part * f64::from(x[n + 3] * window[n]))
            });
            let (re, im) = terms.fold((0.0, 0.0), |sum, term| (sum.0 + term[0], sum.1 + term[1]));
            re * re + im * im
        };
        let power = Stft::new(frame, 3, Window::Hamming).unwrap().spectrogram(&x).unwrap();
        assert_eq!(power.nrows(), 2);
        let wanted: Vec<f64> = (0..=frame / 2).map(plain).collect();
        assert_close(&power.row(1).to_vec(), &wanted, 1e-3);
    }
}

#[test]
fn long_frames_equal_the_library_transform_and_come_back() {
    // A frame from 2,048 samples is split into rows if its length is a multiple of 16.
    for frame in [1024, 2046, 2048, 2056, 2064, 2080, 3000, 4096, 16_384] {
        let (x, window) = (noise::white(2 * frame, 1), Window::Hamming.periodic(frame));
        let mut plain: Vec<Complex32> = x.iter().zip(window).map(|(x, w)| (x * w).into()).collect();
        rustfft::FftPlanner::new().plan_fft_forward(frame).process(&mut plain);
        let stft = Stft::new(frame, frame / 2, Window::Hamming).unwrap();
        let (spectra, power) = (stft.transform(&x).unwrap(), stft.spectrogram(&x).unwrap());
        for bin in 0..stft.bins() {
            assert!((spectra[[0, bin]] - plain[bin]).norm() < 2e-4, "{frame}, {bin}");
            assert!((power[[0, bin]].sqrt() - plain[bin].norm()).abs() < 2e-4, "{frame}, {bin}");
        }
        assert_close(&stft.inverse(spectra.view(), x.len()).unwrap(), &x, 1e-4);
    }
}

#[test]
fn short_frames_that_are_transformed_together_equal_each_alone() {
    for (frame, hop) in [(2, 1), (6, 9), (64, 32), (250, 7)] {
        let (stft, x) = (Stft::new(frame, hop, Window::Hamming).unwrap(), noise::white(2500, 3));
        for (index, row) in stft.spectrogram(&x).unwrap().rows().into_iter().enumerate() {
            assert_eq!(row, stft.spectrogram(&x[index * hop..][..frame]).unwrap().row(0));
        }
    }
}

#[test]
fn streamed_frames_equal_the_spectrogram_on_any_number_of_threads() {
    let (stft, x) = (Stft::new(1024, 300, Window::Hann).unwrap(), noise::white(70_000, 2));
    let mut buffers_of_another_plan = Stft::new(8, 8, Window::Hann).unwrap().buffers();
    let mut streamed = Vec::new();
    stft.for_each_frame_with(&x, &mut buffers_of_another_plan, |frame| {
        assert_eq!(frame.samples, &x[300 * frame.index..][..1024]);
        streamed.extend_from_slice(frame.power);
    })
    .unwrap();
    for threads in [1, 3] {
        let power = on_threads(threads, || stft.spectrogram(&x).unwrap());
        assert_eq!(power.as_slice().unwrap(), streamed);
    }
}

#[test]
fn short_signals_and_bad_plans_are_refused() {
    let stft = Stft::new(64, 16, Window::Hann).unwrap();
    assert_eq!(stft.spectrogram(&[0.0; 63]), Err(Error::TooShort { found: 63, needed: 64 }));
    assert!(stft.spectrogram_into(&[0.0; 64], &mut [0.0; 32]).is_err());
    assert!(stft.inverse(stft.transform(&[0.0; 64]).unwrap().view(), 640).is_err());
    for (frame, hop) in [(0, 1), (7, 1), (8, 0), (1 << 40, 1)] {
        assert!(Stft::new(frame, hop, Window::Hann).is_err());
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_inverse_recovers_the_signal(quarter in 1usize..20, hop in 1usize..30, len in 1usize..400, seed: u64) {
        let x = noise::white(len, seed);
        let stft = Stft::new(4 * quarter, hop.min(quarter), Window::Hann).unwrap().centred();
        assert_close(&stft.inverse(stft.transform(&x).unwrap().view(), len).unwrap(), &x, 1e-5);
    }
}
