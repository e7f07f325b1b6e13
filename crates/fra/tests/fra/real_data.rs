//! Real sweeps and exports, when `TRAFODIAG_SHARED` names their folder.

use std::path::PathBuf;

use num_complex::Complex64;
use trafodiag_diagnosis::Severity;
use trafodiag_fra::{Comparison, DIFFERENT_SET_UP, Index, Indices, Sweep, SweepPair};

use crate::{again, assert_is, diagnose, noisy, only, without_phase};

fn shared(name: &str) -> Sweep {
    let folder = PathBuf::from(
        std::env::var_os("TRAFODIAG_SHARED").expect("TRAFODIAG_SHARED names the folder"),
    );
    Sweep::read(folder.join(name), &Default::default()).unwrap()
}

fn real(name: &str) -> Sweep {
    shared(&format!("data/fra/{name}.s2p"))
}

fn faults(set: &str, count: usize) -> impl Iterator<Item = Sweep> {
    (1..=count).map(move |number| real(&format!("{set}/fault{number:02}")))
}

#[test]
#[ignore = "needs the real measurements: set TRAFODIAG_SHARED"]
fn exports_of_other_analysers_read_to_their_known_values() {
    for (name, points, range_hz, first_db) in [
        ("ri_ghz_lowercase.s2p", 91, (1e9, 10e9), -0.5168995),
        ("ri_hz_tabs.s2p", 301, (70e9, 85e9), -6.988048),
        ("ma_defaults_noise_v1.s2p", 2, (2e9, 22e9), 11.05336),
        ("ma_version2.ts", 2, (2e9, 22e9), 11.05336),
        ("db_hz_leading_space.s2p", 1, (1e3, 1e3), -0.00002),
        ("ri_latin1.s2p", 1, (1e9, 1e9), 3.0103),
    ] {
        let sweep = shared(&format!("samples/{name}"));
        assert_eq!((sweep.frequencies_hz().len(), sweep.range_hz()), (points, range_hz), "{name}");
        assert!((sweep.magnitudes_db()[0] - first_db).abs() < 5e-6, "{name}");
    }
    let bode = shared("samples/rohde_schwarz_bode.csv");
    assert_eq!((bode.range_hz().0, bode.magnitudes_db()[0]), (10.0, -3.404));
}

#[test]
#[ignore = "needs the real measurements: set TRAFODIAG_SHARED"]
fn indices_and_edges_of_the_disc_winding_match_independent_values() {
    let (reference, fault) = (real("solid-short/reference"), real("solid-short/fault08"));
    let [x, y] = [&reference, &fault].map(|sweep| only(sweep, |_, hz| (1e3..=1e5).contains(&hz)));
    assert_eq!(x.magnitudes_db().len(), 392);
    let indices = Indices::between(x.magnitudes_db(), y.magnitudes_db()).unwrap();
    let expected =
        [-0.295501, -0.434516, 13.838992, 0.192670, 12.011829, 6.863904, 11.819673, -0.156705];
    for (index, expected) in Index::ALL.into_iter().zip(expected) {
        assert!((indices.get(index) - expected).abs() < 1e-6, "{index:?}: {}", indices.get(index));
    }
    let pair = SweepPair::new(reference, fault).unwrap();
    let [dip, peak, _] = Comparison::of(&pair).unwrap().bands().edges_hz();
    assert!(
        (dip / 3680.0 - 1.0).abs() < 0.1 && (peak / 18900.0 - 1.0).abs() < 0.03,
        "{dip} {peak}"
    );
}

#[test]
#[ignore = "needs the real measurements: set TRAFODIAG_SHARED"]
fn every_solid_short_calls_for_action_also_thinned_cropped_or_without_phase() {
    let reference = real("solid-short/reference");
    for fault in faults("solid-short", 16) {
        let thinned = only(&fault, |i, _| i % 2 == 0);
        let cropped = only(&fault, |_, hz| (100.0..1e6).contains(&hz));
        for trace in [without_phase(&fault), thinned, cropped, fault] {
            assert_is(&diagnose(&reference, &trace), "short-circuit", Severity::Act);
        }
    }
}

/// Not a measurement: what a solid short adds to the admittance, with a resistance put in its loop.
fn through_resistance(healthy: &Sweep, solid: &Sweep, referred_ohm: f64) -> Sweep {
    let admittance = |sweep: &Sweep, i: usize| {
        let (db, degrees) = (sweep.magnitudes_db()[i], sweep.phases_deg().unwrap()[i]);
        let s21 = Complex64::from_polar(10_f64.powf(db / 20.0), degrees.to_radians());
        s21 / (1.0 - s21) / 100.0
    };
    let added = |i| admittance(solid, i) - admittance(healthy, i);
    let hz = healthy.frequencies_hz();
    let low = hz.partition_point(|&hz| hz < 100.0);
    let point = |i: usize| {
        let loop_ohm = Complex64::new(added(low).inv().re, added(low).inv().im * hz[i] / hz[low]);
        let total =
            100.0 * (admittance(healthy, i) + added(i) * loop_ohm / (loop_ohm + referred_ohm));
        let s21 = total / (1.0 + total);
        (20.0 * s21.norm().log10(), s21.arg().to_degrees())
    };
    let (db, degrees) = (0..hz.len()).map(point).unzip();
    Sweep::new(hz.into(), db, Some(degrees)).unwrap()
}

#[test]
#[ignore = "needs the real measurements: set TRAFODIAG_SHARED"]
fn shorts_through_a_resistance_worked_out_from_the_solid_ones_call_for_action() {
    let (reference, repeat) = (real("solid-short/reference"), real("solid-short/repeat"));
    for solid in faults("solid-short", 16) {
        for referred_ohm in [1e3, 1e4, 1e5, 3e5] {
            let trace = through_resistance(&repeat, &solid, referred_ohm);
            assert_is(&diagnose(&reference, &trace), "short-circuit", Severity::Act);
        }
    }
}

#[test]
#[ignore = "needs the real measurements: set TRAFODIAG_SHARED"]
fn healthy_sweeps_are_good_also_on_other_grids() {
    for (first, second) in [
        ("solid-short/reference", "solid-short/repeat"),
        ("solid-short/repeat", "solid-short/reference"),
    ] {
        let (first, second) = (real(first), real(second));
        let [even, odd] = [0, 1].map(|rest| only(&second, |i, _| i % 2 == rest));
        let cropped = only(&second, |_, hz| (100.0..1e6).contains(&hz));
        for other in [even, odd, cropped, without_phase(&second), second] {
            assert_is(&diagnose(&first, &other), "healthy", Severity::Good);
            assert_is(&diagnose(&other, &first), "healthy", Severity::Good);
        }
    }
}

#[test]
#[ignore = "needs the real measurements: set TRAFODIAG_SHARED"]
fn small_faults_of_the_three_phase_unit_are_neither_good_nor_shorts() {
    for set in ["three-phase-a1", "three-phase-b1"] {
        let reference = real(&format!("{set}/reference"));
        for fault in faults(set, 7) {
            let diagnosis = diagnose(&reference, &fault);
            assert!(
                diagnosis.severity >= Severity::Watch && diagnosis.label != "short-circuit",
                "{diagnosis}"
            );
        }
    }
}

#[test]
#[ignore = "needs the real measurements: set TRAFODIAG_SHARED"]
fn sweeps_of_different_windings_are_flagged_as_that() {
    let sets = ["solid-short", "three-phase-a1", "three-phase-b1"];
    let references: Vec<_> = sets.iter().map(|set| real(&format!("{set}/reference"))).collect();
    for first in &references {
        for second in references.iter().filter(|&second| second != first) {
            assert_is(&diagnose(first, second), DIFFERENT_SET_UP, Severity::Watch);
        }
    }
}

#[test]
#[ignore = "needs the real measurements: set TRAFODIAG_SHARED"]
fn the_three_phase_unit_measured_again_is_good() {
    for set in ["three-phase-a1", "three-phase-b1"] {
        let reference = real(&format!("{set}/reference"));
        assert_is(&diagnose(&reference, &again(&reference)), "healthy", Severity::Good);
    }
}

#[test]
#[ignore = "needs the real measurements: set TRAFODIAG_SHARED"]
fn no_thinning_flags_the_sound_winding_or_hides_a_short() {
    let [before, repeat, short] =
        ["reference", "repeat", "fault08"].map(|name| real(&format!("solid-short/{name}")));
    let mut wrong = Vec::new();
    for step in 2..=25 {
        for offset in 0..step.min(6) {
            let thin = |sweep, offset| only(sweep, |i, _| i % step == offset);
            for (form, reference) in
                [before.clone(), thin(&before, offset), thin(&before, 0)].iter().enumerate()
            {
                let sound = diagnose(reference, &thin(&repeat, offset));
                if sound.severity > Severity::Unknown
                    || (step > 5 && sound.severity == Severity::Good)
                {
                    wrong.push(format!(
                        "{step} {offset} {form}: {} {}",
                        sound.severity, sound.summary
                    ));
                }
                let shorted = diagnose(reference, &thin(&short, offset));
                if shorted.severity != Severity::Act {
                    wrong.push(format!("{step} {offset} {form}, shorted: {}", shorted.summary));
                }
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
#[ignore = "needs the real measurements: set TRAFODIAG_SHARED"]
fn no_noise_floor_flags_the_sound_winding() {
    let [before, repeat] = ["reference", "repeat"].map(|name| real(&format!("solid-short/{name}")));
    let mut wrong = Vec::new();
    for (floor_db, seed) in
        (-100..=-45).step_by(5).flat_map(|db| (0..4).map(move |seed| (db, seed)))
    {
        let floor =
            |sweep, seed| noisy(sweep, seed, |_, _| 10_f64.powf(f64::from(floor_db) / 20.0));
        for (form, reference) in [floor(&before, 10 + seed), before.clone()].iter().enumerate() {
            let diagnosis = diagnose(reference, &floor(&repeat, seed));
            if diagnosis.severity > Severity::Unknown
                || (floor_db >= -70 && diagnosis.severity == Severity::Good)
            {
                wrong.push(format!(
                    "{floor_db} dB {form}: {} {}",
                    diagnosis.severity, diagnosis.summary
                ));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
