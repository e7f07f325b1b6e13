use ndarray::{Array2, aview1};
use trafodiag_dsp::{Stft, Window, noise};
use trafodiag_features::acoustic::{MelBank, MelParams, MelScale, Mfcc};

use crate::{assert_near, reference};

fn bank(params: &MelParams) -> trafodiag_features::Result<MelBank> {
    MelBank::new(Stft::new(128, 64, Window::Hann)?.centred(), 8000.0, params)
}

fn values(rows: trafodiag_features::Result<Array2<f32>>) -> Vec<f64> {
    rows.unwrap().into_iter().map(f64::from).collect()
}

#[test]
fn mel_spectrograms_agree_with_librosa_on_both_scales() {
    let htk = MelParams {
        bands: 10,
        low_hz: 200.0,
        high_hz: Some(3000.0),
        scale: MelScale::Htk,
        equal_area: false,
    };
    for (name, params) in [("mel", MelParams::new(10)), ("mel_htk", htk)] {
        assert_near(
            &values(bank(&params).unwrap().spectrogram(&reference("signal"))),
            &reference(name),
        );
    }
}

#[test]
fn mfccs_agree_with_librosa_down_to_its_floor() {
    let mut x: Vec<f32> = reference("signal");
    x[128..].iter_mut().for_each(|sample| *sample *= 1e-4);
    for (name, bands, count, len) in [("mfcc", 10, 6, 256), ("mfcc_wide", 36, 35, 60)] {
        let mfcc = Mfcc::new(bank(&MelParams::new(bands)).unwrap(), count).unwrap();
        let (found, wanted) = (values(mfcc.extract(&x[..len])), reference::<f64>(name));
        assert_eq!(found.len(), wanted.len());
        assert!(found.iter().zip(&wanted).all(|(a, b)| (a - b).abs() < 1e-3), "{found:?}");
    }
}

#[test]
fn frames_from_a_stream_give_the_coefficients_of_the_whole_signal() {
    let mfcc = Mfcc::new(bank(&MelParams::new(20)).unwrap(), 13).unwrap().without_floor();
    let mut x = noise::white(40_000, 1);
    x[..900].iter_mut().for_each(|sample| *sample *= 1e6);
    let (mut stream, mut live) = (mfcc.bank().stft().stream(), Vec::new());
    let mut describe = |frame: trafodiag_dsp::Frame| {
        let bands = mfcc.bank().apply(frame.power).unwrap();
        live.extend(values(mfcc.transform(aview1(&bands).insert_axis(ndarray::Axis(0)))));
    };
    x.chunks(333).for_each(|buffer| stream.push(buffer, &mut describe).unwrap());
    stream.finish(describe);
    assert_eq!(live, values(mfcc.extract(&x)));
}

#[test]
fn bands_beyond_the_spectrum_and_too_many_coefficients_are_refused() {
    let refusal =
        bank(&MelParams { high_hz: Some(5000.0), ..MelParams::new(10) }).unwrap_err().to_string();
    assert!(refusal.contains("5000") && refusal.contains("4000"), "{refusal}");
    let bank = bank(&MelParams::new(10)).unwrap();
    assert!(bank.apply(&[0.0; 64]).is_err() && Mfcc::new(bank, 11).is_err());
}
