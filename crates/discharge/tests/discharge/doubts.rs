//! Records that look like the healthy ones to a classifier, and are not good.

use trafodiag_diagnosis::{Fault, History, Measured, Pipeline, Plot, Record, Severity, Source};
use trafodiag_discharge::{Discharge, Recipe, Waveform};
use trafodiag_learning::{Dataset, Example, Model};

use crate::mains::{locked, ringing_at};
use crate::{MODEL, changed, evidence, simulated, train};

fn amplified(record: &Waveform, db: f32) -> Waveform {
    changed(record, |x| x.iter_mut().for_each(|x| *x *= 10f32.powf(db / 20.0)))
}

#[test]
fn a_record_far_louder_or_quieter_than_the_healthy_ones_is_unknown() {
    // One reference at another gain does not widen what is usual.
    let gain = |seed| if seed == 10 { 60.0 } else { 0.0 };
    let healthy =
        (10..40).map(|seed| Example::new("none", amplified(&simulated("none", seed), gain(seed))));
    let bytes = train(Recipe::default(), &healthy.collect()).to_bytes().unwrap();
    let model = Model::<Discharge>::from_bytes(&bytes).unwrap();
    for db in [-60.0, -15.0, -6.0, 0.0, 6.0, 15.0, 60.0] {
        let diagnosis = model.diagnose(&amplified(&simulated("none", 1), db)).unwrap();
        if db.abs() < 10.0 {
            assert_eq!(diagnosis.severity, Severity::Good, "{diagnosis}");
        } else {
            assert_eq!((diagnosis.severity, diagnosis.familiar), (Severity::Unknown, false));
            assert!(
                (evidence(&diagnosis, "level against").value.unwrap() - f64::from(db)).abs() < 1.0
            );
        }
    }
}

#[test]
fn loudness_casts_doubt_on_good_and_hides_no_discharge() {
    for db in [-60.0, 60.0] {
        let severity =
            |label| MODEL.diagnose(&amplified(&simulated(label, 1), db)).unwrap().severity;
        assert_eq!(["none", "surface"].map(severity), [Severity::Unknown, Severity::Act]);
    }
}

fn discharging(seed: u64) -> Waveform {
    ringing_at(&locked(60.0, 0.3, &[70.0, 250.0], 10.0, 1.0), 0.3, 96e3, seed)
}

#[test]
fn a_discharge_that_is_in_every_reference_too_is_found_by_the_mains() {
    let set: Dataset<_> = (0..8).map(|seed| Example::new("none", discharging(seed))).collect();
    let diagnosis = train(Recipe::default(), &set).diagnose(&discharging(9)).unwrap();
    assert_eq!(diagnosis.severity, Severity::Watch, "{diagnosis}");
    assert_eq!(diagnosis.indications[0].fault, Some(Fault::PARTIAL_DISCHARGE));
    assert_eq!(diagnosis.action, diagnosis.indications[0].action);
    assert_eq!(evidence(&diagnosis, "repetition with the mains").value, Some(60.0));
}

#[test]
fn one_cycle_says_that_it_is_too_short_for_the_mains() {
    let diagnosis = MODEL.diagnose(&simulated("surface", 1)).unwrap();
    let mains = evidence(&diagnosis, "repetition with the mains");
    assert!(mains.value.is_none() && mains.note.contains("too few cycles"), "{diagnosis}");
    let worst = &diagnosis.indications[0];
    assert_eq!(
        (&worst.fault, worst.code.as_deref()),
        (&Some(Fault::PARTIAL_DISCHARGE), Some("surface"))
    );
}

#[test]
fn the_first_chart_has_each_burst_at_its_phase() {
    let record = Record::new(Source::file("today"), Ok(discharging(1)));
    let history = History::alone(Measured::of(&record).unwrap());
    assert_eq!(Discharge::default().examine(&history).unwrap()[0].severity, Severity::Watch);
    let charts = Discharge::default().charts(&history).unwrap();
    let Plot::Lines { series, .. } = &charts[0].plot else { panic!("{charts:?}") };
    assert_eq!(series[0].points.len(), 36);
    assert!(series[0].points.iter().all(|(phase, _)| (phase % 180.0 - 70.0).abs() < 25.0));
}
