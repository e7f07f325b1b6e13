//! The signature against closed forms.

use std::f64::consts::TAU;

use trafodiag_diagnosis::{Evidence, History, Judge, Measured, Plot, Record, Source};
use trafodiag_dsp::{Waveform, noise};
use trafodiag_fan::Fan;
use trafodiag_learning::Trainable;

use crate::{MODEL, RATE_HZ, clip, louder, synthetic, wave};

fn features(clip: &Waveform, prefix: &str) -> Vec<f64> {
    let rows = Fan::default().observe(MODEL.extractor(), clip).unwrap().features;
    let named = Fan::feature_names(MODEL.extractor()).into_iter().zip(rows.row(0).to_vec());
    named.filter(|(name, _)| name.starts_with(prefix)).map(|(_, value)| value).collect()
}

fn evidence(clip: &Waveform, name: &str) -> Evidence {
    MODEL
        .diagnose(clip)
        .unwrap()
        .evidence
        .into_iter()
        .find(|evidence| evidence.name == name)
        .unwrap()
}

#[test]
fn gain_and_offset_change_no_feature() {
    let clip = clip("malfunction", 100);
    let offset = wave(clip.samples().iter().map(|sample| sample + 0.2).collect());
    let expected = features(&clip, "");
    assert_eq!(expected.len(), 49);
    for changed in [louder(&clip, -40.0), louder(&clip, 12.0), offset] {
        assert!(features(&changed, "").iter().zip(&expected).all(|(a, b)| (a - b).abs() < 0.01));
    }
}

#[test]
fn pink_noise_falls_three_decibels_an_octave() {
    let levels =
        features(&wave(noise::coloured(80_000, RATE_HZ, |hz| hz.powf(-0.5), 1)), "octave_level");
    assert!(((levels[2] - levels[6]) / 4.0 - 3.0).abs() < 0.25, "{levels:?}");
}

#[test]
fn a_tone_stands_above_noise_by_the_closed_form() {
    // On a bin, a sine has the power (aN/4)² under a Hann window, and noise 3σ²N/8, or 2.51 dB less averaged in dB.
    let over_noise = 10.0 * ((0.02_f64 * 512.0).powi(2) / (1e-4 * 768.0)).log10() + 2.51;
    let chance = 2.0 * 5.57 / 77_f64.sqrt();
    let tone = evidence(&synthetic(|_| 1.0, &[(1015.625, 0.02)], 1), "strongest tone");
    assert!((tone.value.unwrap() - (over_noise - chance)).abs() < 0.7, "{tone}");
    assert!(tone.note.starts_with("at 1016 Hz"), "{tone}");
}

#[test]
fn mains_hum_is_not_the_fans_tone() {
    let hum = synthetic(|_| 1.0, &[(200.0, 0.05), (300.0, 0.02), (360.0, 0.02)], 1);
    assert!(features(&hum, "strongest_tone")[0] < 2.0);
}

#[test]
fn a_beat_is_found_at_its_rate() {
    let beat = evidence(&synthetic(|t| 1.0 + 0.5 * (TAU * 47.0 * t).sin(), &[], 1), "regular beat");
    assert!(beat.value.unwrap() > 15.0 && beat.note.starts_with("47 times a second"), "{beat}");
}

#[test]
fn noise_of_any_length_has_no_tone_or_beat() {
    for (seed, len) in [16_000, 30_000, 80_000, 119_000].into_iter().enumerate() {
        let strongest = features(&wave(noise::white(len, seed as u64)), "strongest");
        assert!(strongest.iter().all(|&db| db < 3.5), "{len}: {strongest:?}");
    }
}

#[test]
fn the_charts_show_a_tone_at_its_frequency_and_beside_the_healthy_fan() {
    let record =
        Record::new(Source::file("tone"), Ok(synthetic(|_| 1.0, &[(5420.0, 0.1)], 1).into()));
    let charts = MODEL.draw(&History::alone(Measured::of(&record).unwrap())).unwrap();
    let Plot::Lines { series, .. } = &charts[0].plot else { panic!("not a spectrum") };
    let rises =
        series[0].points.iter().zip(&series[1].points).map(|(now, healthy)| now.1 - healthy.1);
    assert_eq!(series[1].name, "healthy");
    assert!((4500.0..5800.0).contains(&series[0].points[trafodiag_models::argmax(rises)].0));
    let Plot::Heatmap { values, y_range, .. } = &charts[1].plot else { panic!("not a heatmap") };
    let row = trafodiag_models::argmax(values.column(0).iter().map(|&db| f64::from(db)));
    let hz = y_range.1 * (1.0 - (row as f64 + 0.5) / values.nrows() as f64);
    assert!((hz - 5420.0).abs() < 40.0, "{hz}");
}
