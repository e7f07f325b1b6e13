//! The short-circuit test.

use num_complex::Complex64;
use trafodiag_diagnosis::Severity;
use trafodiag_fra::{Comparison, Connection, Fra, Sweep, SweepPair, Sweeps};

use crate::{Lumped, MODEL, WINDING, assert_is, mapped, noisy, only, without_phase};

/// A leakage branch across the winding, with a little noise.
fn shorted(henry: f64, ohm: f64, seed: u64) -> Sweep {
    let sweep = mapped(&WINDING.sweep(), |hz, h| {
        let branch = Complex64::new(ohm, std::f64::consts::TAU * hz * henry);
        50.0 / (50.0 + 1.0 / (h / (50.0 * (1.0 - h)) + 1.0 / branch))
    });
    noisy(&sweep, seed, |_, h| 1e-3 * h)
}

#[test]
fn the_change_is_measured_and_graded_whatever_the_size_temperature_range_or_phase() {
    let grades = [
        (0.5, Severity::Good),
        (-1.5, Severity::Good),
        (2.5, Severity::Watch),
        (3.5, Severity::Act),
        (-5.0, Severity::Act),
        (8.0, Severity::Act),
        (-11.0, Severity::Act),
        (20.0, Severity::Act),
    ];
    for (henry, ohm) in [(1e-3, 0.05), (0.02, 1.2), (0.1, 3.0), (0.5, 40.0)] {
        for (percent, severity) in grades {
            let before = shorted(henry, ohm, 1);
            let [same, warmer] =
                [1.0, 1.15].map(|heat| shorted(henry * (1.0 + percent / 100.0), ohm * heat, 2));
            for after in [without_phase(&same), only(&same, |_, hz| hz > 100.0), warmer, same] {
                let pair = SweepPair::new(before.clone(), after)
                    .unwrap()
                    .with_connection(Connection::ShortCircuit);
                let found = Comparison::of(&pair).unwrap().leakage_change().unwrap().percent;
                assert!(
                    (found - percent).abs() < 0.15 + 0.04 * percent.abs(),
                    "{henry} H: {found}, not {percent}"
                );
                let diagnosis = MODEL.diagnose(&pair).unwrap();
                let label = if severity == Severity::Good { "healthy" } else { "mechanical" };
                assert!(
                    diagnosis.label == label && diagnosis.severity == severity,
                    "{henry} H, {percent}%: {diagnosis}"
                );
                assert!(!diagnosis.to_string().to_lowercase().contains("magneti"), "{diagnosis}");
            }
        }
    }
}

#[test]
fn names_tell_the_test_from_the_fault() {
    let folder = tempfile::tempdir().unwrap();
    let diagnose = |[today, reference]: [&str; 2], sweeps: [Sweep; 2]| {
        let [today, reference] = [today, reference].map(|name| folder.path().join(name));
        for (path, sweep) in [&today, &reference].into_iter().zip(sweeps) {
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            sweep.write_csv(path).unwrap();
        }
        MODEL.diagnose(&Fra::default().read_sweeps(Sweeps { today, reference }).unwrap()).unwrap()
    };
    for names in [["A-N SC.csv", "factory.csv"], ["now/short/H1.csv", "then/SC/H1.csv"]] {
        let diagnosis = diagnose(names, [shorted(0.022, 1.2, 1), shorted(0.02, 1.2, 2)]);
        assert!(diagnosis.summary.contains("leakage inductance +10.0%"), "{diagnosis}");
    }
    let fault = Lumped { parallel_ohm: 20e3, ..WINDING }.sweep();
    assert_is(
        &diagnose(["short.csv", "factory.csv"], [fault, WINDING.sweep()]),
        "short-circuit",
        Severity::Act,
    );
}

#[test]
fn a_slope_that_was_not_swept_is_not_good() {
    let [before, after] = [1, 2].map(|seed| only(&shorted(0.02, 1.2, seed), |_, hz| hz > 8e3));
    let pair = SweepPair::new(before, after).unwrap().with_connection(Connection::ShortCircuit);
    let diagnosis = MODEL.diagnose(&pair).unwrap();
    assert_eq!(diagnosis.severity, Severity::Unknown);
    crate::assert_mentions(diagnosis, "leakage inductance could not be compared");
}

#[test]
fn a_class_that_the_limit_gave_names_none_of_the_models_drivers() {
    for percent in [-11.0, -5.0, 2.5, 3.5, 8.0, 20.0] {
        let after = shorted(0.02 * (1.0 + percent / 100.0), 1.2, 2);
        let pair = SweepPair::new(shorted(0.02, 1.2, 1), after).unwrap();
        let diagnosis = MODEL.diagnose(&pair.with_connection(Connection::ShortCircuit)).unwrap();
        assert_eq!(diagnosis.label, "mechanical");
        assert!(!diagnosis.to_string().contains("driven by"), "{diagnosis}");
    }
}
