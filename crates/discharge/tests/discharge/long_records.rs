use trafodiag_diagnosis::Severity;
use trafodiag_discharge::{Recipe, Waveform, bursts};
use trafodiag_dsp::{Moments, noise};
use trafodiag_learning::{ANOMALY, Dataset, Example};

use crate::{MODEL, changed, evidence, simulated, train};

/// Cycles of the background, with the one numbered `at` replaced by a cycle of `label`.
fn long_record(cycles: u64, label: &str, at: u64, seed: u64) -> Waveform {
    let cycle = |index| simulated(if index == at { label } else { "none" }, 1000 * seed + index);
    Waveform::new((0..cycles).flat_map(|index| cycle(index).into_samples()).collect(), 1e6).unwrap()
}

/// Adds a damped tone that starts `height` times above the record's RMS.
fn with_burst(record: &Waveform, start: usize, cycles_per_sample: f32, height: f32) -> Waveform {
    let height = height * Moments::of(record.samples()).rms() as f32;
    changed(record, |samples| {
        for (n, sample) in samples[start..].iter_mut().take(600).enumerate() {
            let n = n as f32;
            *sample +=
                height * (-n / 60.0).exp() * (std::f32::consts::TAU * cycles_per_sample * n).sin();
        }
    })
}

#[test]
fn bursts_are_timed_in_every_band_and_noise_has_none() {
    let quiet = Waveform::new(noise::white(300_000, 1), 1e6).unwrap();
    assert_eq!(bursts(&quiet).unwrap(), []);
    for pitch in [0.024, 0.05, 0.09, 0.18, 0.35] {
        let starts = [0, 39_990, 170_000, 299_800];
        let record =
            starts.iter().fold(quiet.clone(), |record, &at| with_burst(&record, at, pitch, 25.0));
        let found = bursts(&record).unwrap();
        assert_eq!(found.len(), 4, "{found:?}");
        for (burst, start) in found.iter().zip(starts) {
            assert!((1e6 * burst.seconds - start as f64).abs() < 80.0, "{burst:?} at {pitch}");
        }
    }
}

#[test]
fn a_burst_in_the_echo_of_another_is_counted() {
    let mut samples = noise::white(20_000, 1);
    for start in [8000, 10_000] {
        for (n, sample) in samples[start..].iter_mut().enumerate() {
            *sample += 300.0 * (-(n as f32) / 500.0).exp() * (1.1 * n as f32).sin();
        }
    }
    let found = bursts(&Waveform::new(samples, 1e6).unwrap()).unwrap();
    let milliseconds: Vec<f64> = found.iter().map(|burst| (1e3 * burst.seconds).round()).collect();
    assert_eq!(milliseconds, [8.0, 10.0]);
}

#[test]
fn one_cycle_with_a_discharge_in_a_second_of_quiet_is_found_and_timed() {
    let diagnosis = MODEL.diagnose(&long_record(50, "needle-plate", 31, 1)).unwrap();
    assert_eq!(diagnosis.severity, Severity::Act, "{diagnosis}");
    let seconds = evidence(&diagnosis, "time of the strongest burst").value.unwrap();
    assert!((0.62..0.64).contains(&seconds), "{diagnosis}");
    assert!((1.0..=3.0).contains(&evidence(&diagnosis, "windows with a discharge").value.unwrap()));
    assert_eq!(MODEL.diagnose(&long_record(50, "none", 0, 1)).unwrap().severity, Severity::Good);
}

#[test]
fn a_burst_of_a_kind_never_seen_is_not_good() {
    for pitch in [0.024, 0.45] {
        let record = with_burst(&simulated("none", 1), 9000, pitch, 12.0);
        assert_ne!(MODEL.diagnose(&record).unwrap().severity, Severity::Good);
    }
}

#[test]
fn the_pauses_of_long_training_records_are_not_learnt_as_discharges() {
    let example = |label, seed| Example::new(label, long_record(12, label, 5, seed));
    let set: Dataset<Waveform> = [example("none", 9)]
        .into_iter()
        .chain((0..4).map(|seed| example("surface", seed)))
        .collect();
    let model = train(Recipe::default(), &set);
    assert_eq!(model.diagnose(&long_record(12, "none", 0, 20)).unwrap().label, "none");
    assert_eq!(model.diagnose(&long_record(12, "surface", 2, 21)).unwrap().label, "surface");
}

#[test]
fn one_long_healthy_recording_is_enough_for_a_baseline() {
    let set = [Example::new("none", long_record(60, "none", 0, 1))].into_iter().collect();
    let model = train(Recipe::default(), &set);
    assert_eq!(model.diagnose(&long_record(10, "none", 0, 2)).unwrap().severity, Severity::Good);
    assert_eq!(model.diagnose(&long_record(10, "needle-needle", 4, 2)).unwrap().label, ANOMALY);
}
