use trafodiag_diagnosis::Severity;
use trafodiag_discharge::{Discharge, Recipe, Waveform, bursts};
use trafodiag_dsp::Moments;
use trafodiag_learning::{Dataset, Example, Trainable};

use crate::{MODEL, changed, evidence, simulated, train};

fn features(record: &Waveform) -> Vec<f64> {
    let (extractor, discharge) = (MODEL.extractor(), Discharge::default());
    let row = discharge.observe(extractor, record).unwrap().features.row(0).to_vec();
    row[..Discharge::feature_names(extractor).len()].to_vec()
}

#[test]
fn gain_offset_and_polarity_change_no_feature() {
    let record = simulated("needle-plate", 1);
    for (gain, offset) in [(1e9, 0.0), (1e-9, 0.0), (-1.0, 0.0), (1.0, 0.1)] {
        let other = changed(&record, |x| x.iter_mut().for_each(|x| *x = gain * *x + offset));
        for (a, b) in features(&record).into_iter().zip(features(&other)) {
            assert!((a - b).abs() < 1e-3, "{a} became {b} at gain {gain} and offset {offset}");
        }
    }
}

#[test]
fn a_burst_counts_wherever_it_falls() {
    let record = simulated("needle-plate", 1);
    let peak = trafodiag_models::argmax(record.samples().iter().map(|&x| x.into()));
    for position in [0, 30, 5001, 12_345, 19_900, 19_999] {
        let moved = changed(&record, |x| x.rotate_right((20_000 + position - peak) % 20_000));
        let diagnosis = MODEL.diagnose(&moved).unwrap();
        assert_eq!(diagnosis.severity, Severity::Act, "at {position}: {diagnosis}");
    }
}

#[test]
fn silence_and_constants_are_unknown_and_the_batch_goes_on() {
    let constant = |level| Waveform::new(vec![level; 20_000], 1e6).unwrap();
    let batch = [constant(0.0), constant(0.3), simulated("none", 1)];
    assert!(batch.iter().flat_map(features).all(f64::is_finite));
    let severities: Vec<Severity> = MODEL
        .diagnose_all(&batch)
        .unwrap()
        .into_iter()
        .map(|result| result.unwrap().severity)
        .collect();
    assert_eq!(severities, [Severity::Unknown, Severity::Unknown, Severity::Good]);
}

#[test]
fn clipped_stuck_and_brief_records_are_never_good() {
    let record = simulated("none", 1);
    let limit = 2.0 * Moments::of(record.samples()).rms() as f32;
    for (cause, record) in [
        ("clipped", changed(&record, |x| x.iter_mut().for_each(|x| *x = x.clamp(-limit, limit)))),
        ("repeat", changed(&record, |x| x[1000..].fill(0.0))),
        ("dropped out", changed(&record, |x| x[5000..11_000].fill(0.0))),
        ("half as long", changed(&record, |x| x.truncate(5000))),
    ] {
        let diagnosis = MODEL.diagnose(&record).unwrap();
        assert_ne!(diagnosis.severity, Severity::Good);
        assert!(evidence(&diagnosis, "doubtful input").note.contains(cause), "{diagnosis}");
    }
}

#[test]
fn padding_makes_no_bursts_and_a_flat_baseline_hides_none() {
    let padded = changed(&simulated("none", 1), |x| x[14_000..].fill(0.0));
    assert_eq!(bursts(&padded).unwrap(), []);
    assert_ne!(MODEL.diagnose(&padded).unwrap().severity, Severity::Act);

    let record = simulated("needle-plate", 1);
    let step = Moments::of(record.samples()).maximum as f32;
    let coarse = changed(&record, |x| x.iter_mut().for_each(|x| *x = (*x / step / 1.5).round()));
    assert!((1..=2).contains(&bursts(&coarse).unwrap().len()));
}

#[test]
fn a_record_too_short_for_six_levels_is_refused_with_both_lengths() {
    let message = |len, rate_hz| {
        MODEL.diagnose(&Waveform::new(vec![1.0; len], rate_hz).unwrap()).unwrap_err().to_string()
    };
    assert_eq!(
        message(1983, 1e6),
        "found 1983 samples, but need at least 1984 at this rate for six wavelet levels"
    );
    assert!(message(3000, 2e6).contains("at least 3968"));
    assert!(MODEL.diagnose(&changed(&simulated("surface", 1), |x| x.truncate(1984))).is_ok());
}

#[test]
fn a_faster_record_is_converted_and_a_slower_one_refused() {
    for label in ["none", "surface"] {
        let diagnosis = MODEL.diagnose(&simulated(label, 1).resampled(2.5e6).unwrap()).unwrap();
        assert_eq!((diagnosis.label.as_str(), diagnosis.familiar), (label, true), "{diagnosis}");
        assert!(evidence(&diagnosis, "note").note.contains("from 2500000 Hz"));
    }
    let message =
        MODEL.diagnose(&simulated("none", 1).resampled(5e5).unwrap()).unwrap_err().to_string();
    assert!(message.contains("500000 Hz") && message.contains("1000000 Hz"), "{message}");
}

#[test]
fn a_set_of_mixed_rates_is_learnt_at_the_lowest() {
    let example = |label, rate_hz, seed| {
        Example::new(label, simulated(label, seed).resampled(rate_hz).unwrap())
    };
    let set: Dataset<Waveform> = (0..3)
        .flat_map(|seed| [example("none", 1e6, seed), example("surface", 5e5, seed)])
        .collect();
    let model = train(Recipe::default(), &set);
    assert_eq!((model.extractor().rate_hz(), model.extractor().window_seconds()), (5e5, 0.02));
}
