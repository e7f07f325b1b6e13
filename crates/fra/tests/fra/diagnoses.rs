use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use trafodiag_diagnosis::{Plot, Severity};
use trafodiag_fra::{
    Comparison, Condition, DIFFERENT_SET_UP, Fra, FraExtractor, Index, Sweep, SweepPair,
};
use trafodiag_learning::Trainable;

use crate::{
    Lumped, MODEL, WINDING, again, assert_is, assert_mentions, diagnose, only, without_phase,
};

fn changed(sweep: &Sweep, mut db_at: impl FnMut(f64, f64) -> f64) -> Sweep {
    let points = sweep.frequencies_hz().iter().zip(sweep.magnitudes_db());
    let db = points.map(|(&hz, &db)| db_at(hz, db)).collect();
    Sweep::new(sweep.frequencies_hz().into(), db, None).unwrap()
}

#[test]
fn faults_of_a_lumped_circuit_get_their_classes_with_and_without_phase() {
    let cases = [
        (WINDING, "healthy", Severity::Good),
        (Lumped { henry: 13.0, ..WINDING }, "saturated-core", Severity::Watch),
        (
            Lumped { henry: 0.8, resonances_hz: [17e3, 64e3, 225e3, 760e3], ..WINDING },
            "short-circuit",
            Severity::Act,
        ),
        (Lumped { parallel_ohm: 20e3, ..WINDING }, "short-circuit", Severity::Act),
        (Lumped { series_ohm: 50e3, ..WINDING }, "open-circuit", Severity::Act),
        (
            Lumped { resonances_hz: [12e3, 57e3, 180e3, 820e3], ..WINDING },
            "mechanical",
            Severity::Act,
        ),
    ];
    for (winding, label, severity) in cases {
        assert_is(&diagnose(&WINDING.sweep(), &again(&winding.sweep())), label, severity);
        assert_is(
            &diagnose(&WINDING.sweep(), &without_phase(&again(&winding.sweep()))),
            label,
            severity,
        );
    }
}

#[test]
fn a_copy_is_not_good_also_when_thinned_or_rounded() {
    let sweep = again(&WINDING.sweep());
    let rounded = changed(&sweep, |_, db| (100.0 * db).round() / 100.0);
    for copy in [only(&sweep, |i, _| i % 2 == 1), rounded, sweep.clone()] {
        let diagnosis = diagnose(&sweep, &copy);
        assert_is(&diagnosis, "unknown", Severity::Unknown);
        assert_mentions(diagnosis.summary, "copy");
    }
}

#[test]
fn an_abnormal_grade_is_never_good_and_most_healthy_repeats_are() {
    let (mut good, mut flagged) = (0, 0);
    for seed in 0..300 {
        let pair = SweepPair::simulate(Condition::Healthy, seed, seed).unwrap();
        let diagnosis = MODEL.diagnose(&pair).unwrap();
        let is_abnormal = Comparison::of(&pair).unwrap().dlt911().unwrap().grade().is_abnormal();
        assert!(!is_abnormal || diagnosis.severity >= Severity::Watch, "{diagnosis}");
        good += usize::from(diagnosis.severity == Severity::Good);
        flagged += usize::from(diagnosis.severity >= Severity::Watch);
    }
    // The rest are cut short or sink into the noise, and are unknown.
    assert!(good >= 235 && flagged <= 9, "{good} good, {flagged} flagged");
}

#[test]
fn every_fault_has_a_number_a_deadline_and_evidence_in_words() {
    for (condition, seed) in Condition::ALL.into_iter().cycle().zip(0..120) {
        let diagnosis =
            MODEL.diagnose(&SweepPair::simulate(condition, seed, seed).unwrap()).unwrap();
        if diagnosis.severity >= Severity::Watch {
            assert!(
                diagnosis.within_days.is_some() && diagnosis.summary.contains(char::is_numeric),
                "{diagnosis}"
            );
        }
        let text = diagnosis.to_string();
        assert!(["_", "LFB", "HFB", "CSD"].iter().all(|jargon| !text.contains(jargon)), "{text}");
    }
    for extractor in [FraExtractor::Physics, FraExtractor::Index(Index::Csd)] {
        for name in Fra::feature_names(&extractor) {
            assert_ne!(Fra::feature_in_words(&name), name.replace('_', " "));
        }
    }
    let words = Fra::feature_in_words("rise_db_at_dip-1.5_decades");
    assert_eq!(words, "the rise in dB at 3% of the frequency of the first anti-resonance");
}

#[test]
fn the_charts_are_thinned_and_keep_the_tips_of_the_resonances() {
    let moved = Lumped { resonances_hz: [12e3, 55e3, 180e3, 750e3], ..WINDING }.sweep();
    let charts = SweepPair::new(WINDING.sweep(), moved.clone()).unwrap().charts().unwrap();
    let [both, change] = [0, 1].map(|at| match &charts[at].plot {
        Plot::Lines { series, rules, log_x: true } if rules.len() == 4 => series,
        plot => panic!("{plot:?}"),
    });
    assert!(both.iter().chain(change).all(|line| (100..=225).contains(&line.points.len())));
    let top = |db: &mut dyn Iterator<Item = f64>| db.fold(f64::MIN, f64::max);
    let changes = moved.magnitudes_db().iter().zip(WINDING.sweep().magnitudes_db().to_vec());
    let drawn = top(&mut change[0].points.iter().map(|point| point.1));
    assert_eq!(drawn, top(&mut changes.map(|(after, before)| after - before)));
    assert_eq!((both.len(), both[0].points[0]), (2, (20.0, moved.magnitudes_db()[0])));
}

#[test]
fn a_change_that_no_class_explains_is_not_good() {
    let reference = without_phase(&WINDING.sweep());
    for centre_hz in [50.0, 400.0, 5e3, 30e3, 400e3, 1.6e6] {
        let bump = |hz: f64| 2.0 * (-(hz / centre_hz).log10().powi(2) / 0.05).exp();
        let diagnosis = diagnose(&reference, &changed(&reference, |hz, db| db + bump(hz)));
        assert!(diagnosis.severity >= Severity::Watch, "at {centre_hz} Hz: {diagnosis}");
    }
}

#[test]
fn the_evidence_has_edges_indices_resonances_and_the_grade() {
    let moved = Lumped { resonances_hz: [12e3, 55e3, 180e3, 750e3], ..WINDING };
    let diagnosis = diagnose(&WINDING.sweep(), &moved.sweep());
    for words in [
        "DL/T 911 grade",
        "20 Hz to 1.1",
        "rms difference in the high band",
        "concordance",
        "resonance at 2",
    ] {
        assert_mentions(&diagnosis, words);
    }
}

#[test]
fn another_shape_gets_fixed_bands_and_says_so() {
    let short_circuit_test = Lumped { henry: 2e-4, ..WINDING }.sweep();
    assert_mentions(
        diagnose(&short_circuit_test, &again(&short_circuit_test)),
        "bands: fixed, because",
    );
}

#[test]
fn too_little_overlap_names_both_ranges() {
    let low = only(&WINDING.sweep(), |_, hz| hz < 2001.0);
    let error = SweepPair::new(low, only(&WINDING.sweep(), |_, hz| hz > 1e3)).unwrap_err();
    assert_mentions(&error, "too little overlap");
    assert_mentions(&error, "20 Hz to 2 kHz");
}

#[test]
fn a_dead_trace_is_unknown_with_its_cause() {
    let (sound, mut rng) = (WINDING.sweep(), Xoshiro256PlusPlus::seed_from_u64(0));
    let noise = changed(&sound, |_, _| rng.gen_range(-90.0..-80.0));
    let [unused, bridged] = [-200.0, 0.0].map(|db| changed(&sound, |_, _| db));
    for (dead, cause) in [(noise, "noise floor"), (unused, "noise floor"), (bridged, "constant")] {
        for (reference, trace) in [(&sound, &dead), (&dead, &sound), (&dead, &dead)] {
            let diagnosis = diagnose(reference, trace);
            assert_is(&diagnosis, "unknown", Severity::Unknown);
            assert_mentions(&diagnosis, cause);
        }
    }
}

#[test]
fn a_short_circuit_test_against_an_open_circuit_one_is_flagged_either_way_round() {
    let (open, shorted) = (WINDING.sweep(), Lumped { henry: 0.1, ..WINDING }.sweep());
    assert_is(&diagnose(&open, &shorted), DIFFERENT_SET_UP, Severity::Watch);
    assert_is(&diagnose(&shorted, &open), DIFFERENT_SET_UP, Severity::Watch);
}

#[test]
fn another_instruments_phase_convention_is_no_fault() {
    let sweep = WINDING.sweep();
    let conventions: [fn(f64) -> f64; 4] =
        [|deg| -deg, |deg| deg + 180.0, |deg| deg.rem_euclid(360.0), f64::to_radians];
    for convention in conventions {
        let degrees = sweep.phases_deg().unwrap().iter().copied().map(convention).collect();
        let other =
            Sweep::new(sweep.frequencies_hz().into(), sweep.magnitudes_db().into(), Some(degrees));
        assert_is(&diagnose(&again(&sweep), &other.unwrap()), "healthy", Severity::Good);
    }
}

#[test]
fn wild_sweeps_are_refused_or_diagnosed_without_a_panic() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(3);
    let mut wild = || {
        let (mut hz, mut db) = (10_f64.powf(rng.gen_range(-1.0..5.3)), -40.0_f64);
        let (stride, swing) = (10_f64.powf(rng.gen_range(-1.7..0.0)), rng.gen_range(0.01..9.0));
        let step = |_| {
            hz *= 1.0 + stride * rng.gen_range(0.01..1.0);
            db = (db + rng.gen_range(-swing..swing)).clamp(-300.0, 300.0);
            (hz < 1e14).then_some((hz, db))
        };
        let (hz, db) = (0..400).map_while(step).unzip();
        Sweep::new(hz, db, None).unwrap()
    };
    let pairs: Vec<_> = (0..600).filter_map(|_| SweepPair::new(wild(), wild()).ok()).collect();
    assert!(pairs.len() > 50);
    for diagnosis in MODEL.diagnose_all(&pairs).unwrap() {
        assert_ne!(diagnosis.unwrap().severity, Severity::Good);
    }
}
