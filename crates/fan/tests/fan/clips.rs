//! Clips of any length, rate and quality, and sounds that are no fan.

use trafodiag_diagnosis::Severity;
use trafodiag_dsp::{Waveform, noise};
use trafodiag_fan::{Fan, Recipe};
use trafodiag_learning::{Example, Trainable};

use crate::{HEALTHY_ONLY, MODEL, RATE_HZ, clip, louder, synthetic, train, wave};

fn joined(labels: &[&str]) -> Waveform {
    wave(
        labels
            .iter()
            .zip(200..)
            .flat_map(|(label, take)| clip(label, take).into_samples())
            .collect(),
    )
}

#[test]
fn silence_is_unknown_and_has_finite_features() {
    let faint_hiss = louder(&wave(noise::white(80_000, 1)), -90.0);
    let mut dying = clip("normal", 100).into_samples();
    dying[30_000..].fill(0.0);
    for silence in [wave(vec![0.0; 80_000]), wave(vec![0.3; 20_000]), faint_hiss, wave(dying)] {
        let features = Fan::default().observe(MODEL.extractor(), &silence).unwrap().features;
        assert!(features.iter().all(|value| value.is_finite()));
        for model in [&*MODEL, &*HEALTHY_ONLY] {
            assert_eq!(model.diagnose(&silence).unwrap().severity, Severity::Unknown);
        }
    }
}

#[test]
fn noise_and_hum_without_a_fan_are_never_good() {
    let like_air =
        noise::coloured(80_000, RATE_HZ, |hz| (1.0 + (hz / 450.0).powi(2)).powf(-0.5), 1);
    let hum = synthetic(|_| 0.0, &[(100.0, 0.4), (200.0, 0.3), (300.0, 0.2)], 1);
    let stopped_fan =
        wave(like_air.iter().zip(hum.samples()).map(|(air, hum)| air + hum).collect());
    for sound in [wave(noise::white(80_000, 1)), wave(like_air), stopped_fan] {
        for model in [&*MODEL, &*HEALTHY_ONLY] {
            let diagnosis = model.diagnose(&louder(&sound, -30.0)).unwrap();
            assert!(diagnosis.severity > Severity::Good && !diagnosis.familiar, "{diagnosis}");
            assert!(diagnosis.action.contains("fan is running"), "{diagnosis}");
        }
    }
}

#[test]
fn a_clipped_recording_is_not_good() {
    let clipped = louder(&clip("normal", 100), 40.0)
        .samples()
        .iter()
        .map(|sample| sample.clamp(-1.0, 1.0))
        .collect();
    let diagnosis = MODEL.diagnose(&wave(clipped)).unwrap();
    assert!(
        diagnosis.severity > Severity::Good && diagnosis.to_string().contains("clipped"),
        "{diagnosis}"
    );
}

#[test]
fn a_higher_rate_is_converted_and_a_lower_one_refused() {
    let clip = clip("normal", 100);
    let expected = MODEL.diagnose(&clip).unwrap();
    let converted = MODEL.diagnose(&clip.resampled(44_100.0).unwrap()).unwrap();
    assert_eq!((converted.severity, expected.severity), (Severity::Good, Severity::Good));
    assert!((converted.probability - expected.probability).abs() < 0.03);
    assert!(converted.to_string().contains("converted from 44100 Hz"));
    let refusal = MODEL.diagnose(&clip.resampled(8000.0).unwrap()).unwrap_err().to_string();
    assert!(refusal.contains("8000 Hz") && refusal.contains("16000 Hz"), "{refusal}");
}

#[test]
fn a_model_can_be_trained_at_a_low_or_a_high_rate() {
    for (rate_hz, recipe, model_hz) in [
        (4000.0, Recipe::default(), 4000.0),
        (11_025.0, Recipe::default(), 11_025.0),
        (48_000.0, Recipe::paper(), 44_100.0),
    ] {
        let at_rate = |take| clip("normal", take).resampled(rate_hz).unwrap();
        let model =
            train(&recipe, &(0..10).map(|take| Example::new("normal", at_rate(take))).collect());
        assert_eq!(model.extractor().rate_hz(), model_hz);
        let good = (100..108)
            .filter(|&take| model.diagnose(&at_rate(take)).unwrap().severity == Severity::Good);
        assert!(good.count() >= 5);
    }
}

#[test]
fn a_second_is_enough_and_less_is_refused_with_both_lengths() {
    let first = |len| MODEL.diagnose(&wave(clip("normal", 100).samples()[..len].to_vec()));
    assert_eq!(first(16_000).unwrap().label, "normal");
    assert_eq!(
        first(8000).unwrap_err().to_string(),
        "the clip lasts 0.500 s, but at least 1 s is needed"
    );
}

#[test]
fn a_fault_in_part_of_a_long_clip_is_not_averaged_away() {
    assert_eq!(MODEL.diagnose(&joined(&["normal"; 10])).unwrap().label, "normal");
    let labels = [["normal"; 6].as_slice(), &["malfunction"; 4]].concat();
    assert_eq!(MODEL.diagnose(&joined(&labels)).unwrap().label, "malfunction");
}

#[test]
fn a_failure_in_the_last_fifth_is_found() {
    let labels = [["normal"; 8].as_slice(), &["malfunction"; 2]].concat();
    assert_eq!(MODEL.diagnose(&joined(&labels)).unwrap().label, "malfunction");
}

#[test]
fn a_change_in_the_last_second_is_not_good_and_one_that_passes_is_not_named() {
    let healthy = clip("normal", 100).into_samples();
    let rms = trafodiag_dsp::Moments::of(&healthy).variance.sqrt() as f32;
    let with_hiss = |from: usize| {
        let mut sound = healthy.clone();
        for (sample, hiss) in sound[from..].iter_mut().zip(noise::white(16_000, 1)) {
            *sample += 0.4 * rms * hiss;
        }
        wave(sound)
    };
    for model in [&*MODEL, &*HEALTHY_ONLY] {
        let late = model.diagnose(&with_hiss(healthy.len() - 16_000)).unwrap();
        assert!(late.severity > Severity::Good, "{late}");
        assert!(late.to_string().contains("in the last second"), "{late}");
        let passing = model.diagnose(&with_hiss(16_000)).unwrap();
        assert!(!passing.to_string().contains("in the last second"), "{passing}");
    }
}

#[test]
fn a_new_tone_and_repeated_bangs_are_named_but_one_bang_is_not() {
    let healthy = clip("normal", 100);
    let rms = trafodiag_dsp::Moments::of(healthy.samples()).variance.sqrt() as f32;
    let with = |added: Waveform| {
        let sum =
            healthy.samples().iter().zip(added.samples()).map(|(fan, added)| fan + rms * added);
        HEALTHY_ONLY.diagnose(&wave(sum.collect())).unwrap()
    };
    let bangs =
        |apart: f64| synthetic(move |t| 2000.0 * (-((t + 0.7) % apart) / 0.01).exp(), &[], 1);
    let tone = with(synthetic(|_| 0.0, &[(2500.0, 1.0)], 1));
    assert!(tone.severity == Severity::Watch && tone.summary.contains("strong tone"), "{tone}");
    assert!(
        tone.evidence.iter().any(|fact| fact.name == "new tone" && fact.note.starts_with("2")),
        "{tone}"
    );
    assert!(with(bangs(1.5)).summary.contains("repeated bangs"));
    assert!(!with(bangs(3.0)).to_string().contains("bangs"));
}

#[test]
fn one_healthy_recording_is_enough_to_train_on() {
    let model = train(
        &Recipe::default(),
        &[Example::new("normal", joined(&["normal"; 6]))].into_iter().collect(),
    );
    assert_eq!(model.extractor().window_seconds(), 2.4);
    assert_eq!(model.diagnose(&clip("normal", 100)).unwrap().severity, Severity::Good);
    assert_eq!(model.diagnose(&clip("malfunction", 101)).unwrap().label, "anomaly");
}
