//! Whatever the arguments, a function gives finite numbers or an error, and never panics.

use ndarray::Array2;
use proptest::prelude::*;
use proptest::sample::select;
use trafodiag_dsp::augment::{self, Augmentation, SpecAugment, TimeStretch};
use trafodiag_dsp::*;

fn number() -> impl Strategy<Value = f64> {
    let odd = vec![0.0, -1.0, 5e-324, 1e-300, 1e-9, 1e300, f64::MAX, f64::INFINITY, f64::NAN];
    prop_oneof![select(odd), select(vec![0.25, 0.5, 1.0, 3.0, 16.0])]
}

fn size() -> impl Strategy<Value = usize> {
    select(vec![0, 1, 2, 3, 4, 8, 45, usize::MAX - 1, usize::MAX])
}

/// Runs of finite samples, from silence to the largest.
fn signal() -> impl Strategy<Value = Vec<f32>> {
    let level = select(vec![0.0, 1e-45, -1e-20, 1.0, -1.0, 1e12, -1e12, f32::MAX, f32::MIN]);
    let runs = prop::collection::vec((level, select(vec![1, 2, 70])), 0..4);
    runs.prop_map(|runs| runs.into_iter().flat_map(|(level, len)| vec![level; len]).collect())
}

#[track_caller]
fn finite<T: Into<f64>>(outcome: Result<impl IntoIterator<Item = T>>) {
    assert!(outcome.into_iter().flatten().all(|value| value.into().is_finite()));
}

proptest! {
    #![proptest_config(crate::seeded(3000))]

    #[test]
    fn summaries(x in signal(), rate_hz in number(), gain in number(), len in 0..9_usize) {
        let of = Moments::of(&x);
        finite(Ok([mean_square(&x), clipped_share(&x), of.mean, of.variance, of.fourth]));
        finite(Ok([of.rms(), of.kurtosis(), of.crest_factor()]));
        finite(Ok(noise::coloured(len, rate_hz, |hz| gain / hz, 1)));
        finite(Ok([Window::Blackman.periodic(len), Window::Hann.symmetric(len)].concat()));
        let curve: Vec<f64> = x.iter().map(|&x| f64::from(x) * rate_hz).collect();
        finite(GaussianSmoother::new(gain).and_then(|smoother| smoother.smooth(&curve)));
    }

    #[test]
    fn transforms(x in signal(), frame in size(), hop in size(), len in size(), bin in number()) {
        for stft in Stft::new(frame, hop, Window::Hann).into_iter().flat_map(|stft| [stft.clone().centred(), stft]) {
            finite(stft.spectrogram(&x));
            finite(stft.map_spectra(&x, len, |power, row| row.fill(power[0])));
            finite(stft.transform(&x).and_then(|spectra| stft.inverse(spectra.view(), x.len())));
            let spectra = Array2::from_elem((1, stft.bins()), Complex32::from(bin as f32));
            finite(stft.inverse(spectra.view(), len));
        }
        if let Ok(dwt) = Dwt::new(Wavelet::Daubechies(frame), hop) {
            finite(dwt.decompose(&x).and_then(|levels| dwt.reconstruct(&levels)));
            prop_assert!(dwt.reconstruct(&Decomposition::default()).is_err());
        }
    }

    #[test]
    fn filters(x in signal(), taps in signal(), order in size(), [a, b, rate_hz] in [number(), number(), number()]) {
        let table = [(0.0, a), (b, -a)];
        for fir in [Fir::new(taps), Fir::from_response(order, rate_hz, |hz| a * hz), Fir::compensating(&table, b, order, rate_hz)].into_iter().flatten() {
            finite(fir.convolve(&x));
        }
        let passes = [Pass::Below(a), Pass::Above(a), Pass::Between(a, b), Pass::Outside(a, b)];
        let designed = passes.map(|pass| Iir::butterworth(order, pass, rate_hz));
        for iir in designed.into_iter().chain([Iir::new(vec![[a, 1.0, 0.0, rate_hz, b, 0.5]; 3])]).flatten() {
            finite(iir.filter(&x));
            finite(iir.filter_zero_phase(&x));
            finite(iir.gain(b, rate_hz).map(Some));
        }
    }

    #[test]
    fn changes(x in signal(), other in signal(), a in number(), b in number(), count in size()) {
        finite(TimeStretch::new(count).and_then(|vocoder| vocoder.stretch(&x, a)));
        let mut noisy = x.clone();
        augment::shift(&mut noisy, count as isize);
        finite(augment::add_noise(&mut noisy, &other, a).map(|()| noisy));
        let masks = SpecAugment { frequency_masks: 2, max_bins: count, time_masks: 2, max_frames: count };
        masks.apply(Array2::zeros((x.len(), other.len() % 3)).view_mut(), 1);
        if let Ok(clip) = Waveform::new(x, a) {
            finite(Ok([clip.seconds()]));
            finite(clip.resampled(b).map(Waveform::into_samples));
            let recordings = Waveform::new(other, b).into_iter().collect();
            for change in [
                Augmentation::Shift { share: a..=b },
                Augmentation::WhiteNoise { snr_db: -a..=b },
                Augmentation::RecordedNoise { recordings, snr_db: 0.0..=1.0 },
                Augmentation::Sometimes { probability: b, change: Box::new(Augmentation::Parallel(vec![])) },
            ] {
                finite(change.apply(&clip, 1).map(|clips| clips.into_iter().flat_map(Waveform::into_samples)));
            }
        }
    }
}

#[test]
fn saved_changes_are_checked_when_loaded() {
    let recordings = [Waveform::new(vec![0.5, 0.25], 8000.0).unwrap()].into();
    let change = Augmentation::RecordedNoise { recordings, snr_db: 1.0..=40.0 };
    let saved = serde_json::to_string(&change).unwrap();
    assert_eq!(serde_json::from_str::<Augmentation>(&saved).unwrap(), change);
    assert!(serde_json::from_str::<Augmentation>(&saved.replace("0.5,0.25", "")).is_err());
}
