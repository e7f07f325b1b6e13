//! A stream gives what the whole signal gives, for any cut, and a refused buffer changes nothing.

use proptest::prelude::*;
use trafodiag_dsp::{Fir, Frame, Iir, Pass, Stft, Window, noise};

use crate::assert_close;

/// The lengths of the buffers.
fn cuts() -> impl Strategy<Value = Vec<usize>> {
    prop::collection::vec(prop_oneof![0..4_usize, 0..300_usize, 0..5000_usize], 1..12)
}

/// A signal, after it was pushed in these cuts with a bad buffer after each.
fn pushed(cuts: &[usize], mut push: impl FnMut(&[f32]) -> trafodiag_dsp::Result<()>) -> Vec<f32> {
    let signal = noise::white(cuts.iter().sum(), 1);
    let mut rest = &signal[..];
    for &len in cuts {
        push(rest.split_off(..len).unwrap()).unwrap();
        assert!(push(&[1.0, f32::NAN]).is_err());
    }
    signal
}

proptest! {
    #![proptest_config(crate::seeded(200))]

    #[test]
    fn a_fir_filter(taps in prop_oneof![1..45_usize, 41..400_usize], cuts in cuts()) {
        let fir = Fir::new(noise::white(taps, 2)).unwrap();
        let (mut stream, mut output) = (fir.stream(), Vec::new());
        let signal = pushed(&cuts, |buffer| stream.push(buffer, &mut output));
        prop_assert!(signal.len() - output.len() <= taps / 2 + (16 * taps).max(1024));
        stream.finish(&mut output);
        prop_assert_eq!(&output, &fir.filter(&signal).unwrap_or_default());

        let (mut stream, mut prompt) = (fir.stream().without_waiting(), Vec::new());
        pushed(&cuts, |buffer| stream.push(buffer, &mut prompt));
        prop_assert_eq!(prompt.len(), signal.len().saturating_sub((taps - 1) / 2));
        stream.finish(&mut prompt);
        assert_close(&prompt, &output, 1e-4);
    }

    #[test]
    fn a_butterworth_filter(order in 1..7_usize, cuts in cuts()) {
        let iir = Iir::butterworth(order, Pass::Between(50.0, 900.0), 8000.0).unwrap();
        let (mut stream, mut output) = (iir.stream(), Vec::new());
        let signal = pushed(&cuts, |buffer| stream.push(buffer, &mut output));
        prop_assert_eq!(output.len(), signal.len());
        prop_assert_eq!(output, iir.filter(&signal).unwrap());
    }

    #[test]
    fn spectra(half in 1..40_usize, hop in 5..200_usize, centred: bool, cuts in cuts()) {
        let stft = Stft::new(2 * half, hop, Window::Hann).unwrap();
        let stft = if centred { stft.centred() } else { stft };
        let keep = |frame: Frame| (frame.index, frame.samples.to_vec(), frame.power.to_vec());
        let (mut stream, mut frames, mut whole) = (stft.stream(), Vec::new(), Vec::new());
        let signal = pushed(&cuts, |buffer| stream.push(buffer, |frame| frames.push(keep(frame))));
        stream.finish(|frame| frames.push(keep(frame)));
        let outcome = stft.for_each_frame(&signal, |frame| whole.push(keep(frame)));
        prop_assert_eq!(outcome.is_err(), frames.is_empty());
        prop_assert_eq!(frames, whole);
    }
}
