//! A band is judged only if it was measured well enough.

use num_complex::Complex64;
use trafodiag_diagnosis::Severity;
use trafodiag_fra::{Band, Comparison, Sweep, SweepPair};

use crate::{Lumped, WINDING, again, assert_is, assert_mentions, diagnose, mapped, noisy, only};

const SHORTED: Lumped = Lumped { henry: 0.8, resonances_hz: [17e3, 64e3, 225e3, 760e3], ..WINDING };

#[track_caller]
fn assert_unknown(reference: &Sweep, trace: &Sweep, words: &str) {
    let diagnosis = diagnose(reference, trace);
    assert_eq!(diagnosis.severity, Severity::Unknown, "{diagnosis}");
    assert_mentions(diagnosis.summary, words);
}

#[test]
fn a_coarse_sweep_is_unknown_but_still_shows_a_short() {
    let [before, after] = [1, 2].map(|seed| noisy(&WINDING.sweep(), seed, |_, h| 0.05 * h));
    for step in [6, 10, 16] {
        let coarse = |sweep, offset| only(sweep, |i, _| i % step == offset);
        for reference in [before.clone(), coarse(&before, 0), coarse(&before, step / 2)] {
            assert_unknown(&reference, &coarse(&after, 0), "could not be judged");
            assert_eq!(
                diagnose(&reference, &only(&SHORTED.sweep(), |i, _| i % step == 0)).severity,
                Severity::Act
            );
        }
    }
}

#[test]
fn a_gap_or_a_missing_end_in_either_sweep_is_named() {
    let (before, after) = (WINDING.sweep(), again(&WINDING.sweep()));
    for (gap, words) in [
        (300.0..900e3, "nothing was measured from 29"),
        (40.0..700.0, "nothing was measured from 39"),
        (100e3..150e3, "nothing was measured from 9"),
        (500e3..3e6, "nothing above 49"),
        (0.0..5e3, "nothing below 5"),
    ] {
        let cut = |sweep| only(sweep, |_, hz| !gap.contains(&hz));
        assert_unknown(&before, &cut(&after), words);
        assert_unknown(&cut(&before), &after, words);
    }
}

#[test]
fn the_grids_of_the_standards_are_fine_enough() {
    let iec = (2..10)
        .map(|step| 10.0 * f64::from(step))
        .chain((0..=860).map(|i| 100.0 * 10_f64.powf(f64::from(i) / 200.0)));
    for hz in [iec.collect::<Vec<_>>(), (1..=1000).map(|khz| 1e3 * f64::from(khz)).collect()] {
        let db = hz.iter().map(|hz| -50.0 + 20.0 * hz.ln().cos()).collect();
        let sweep = Sweep::new(hz, db, None).unwrap();
        let pair = SweepPair::new(sweep.clone(), sweep).unwrap();
        let comparison = Comparison::of(&pair).unwrap();
        assert_eq!(Band::ALL.map(|band| comparison.shortfall(band)), [None, None, None, None]);
    }
}

#[test]
fn a_band_at_the_noise_floor_fails_no_grade_and_passes_none() {
    for (band, floor) in
        [(500e3..3e6, 1e-3), (500e3..3e6, 1e-6), (90e3..650e3, 1e-4), (1e3..100e3, 1e-5)]
    {
        let sunk =
            mapped(&WINDING.sweep(), |hz, h| if band.contains(&hz) { 0.01 * floor * h } else { h });
        for seed in 0..5 {
            let size = |hz, h| if band.contains(&hz) { floor } else { 1e-3 * h };
            let [before, after] = [seed, seed + 10].map(|seed| noisy(&sunk, seed, size));
            assert_unknown(&before, &after, "noise");
            let pair = SweepPair::new(before, after).unwrap();
            assert!(!Comparison::of(&pair).unwrap().dlt911().unwrap().grade().is_abnormal());
        }
    }
}

#[test]
fn a_floor_that_the_analyser_smoothed_or_clamped_is_no_measurement_either() {
    let sunk = mapped(&WINDING.sweep(), |hz, h| if hz > 100e3 { 1e-5.into() } else { h });
    for share in [0.0, 0.05] {
        let [before, after] = [1, 2]
            .map(|seed| noisy(&sunk, seed, |hz, h| h * if hz > 100e3 { share } else { 1e-3 }));
        assert_unknown(&before, &after, "noise floor");
    }
}

#[test]
fn a_trace_that_sinks_into_the_noise_has_changed() {
    let broken = Lumped { series_ohm: 1e9, ..WINDING }.sweep();
    let broken = mapped(&broken, |hz, h| h + Complex64::new(0.0, hz * 1e-8));
    let diagnosis = diagnose(&WINDING.sweep(), &noisy(&broken, 0, |_, _| 1e-5));
    assert!(diagnosis.severity >= Severity::Watch, "{diagnosis}");
}

#[test]
fn leads_without_a_winding_are_unknown() {
    let leads = |farad: f64, seed, floor: f64| {
        let sweep = mapped(&WINDING.sweep(), |hz, _| {
            let s = Complex64::new(0.0, std::f64::consts::TAU * hz);
            50.0 / (50.2 + s * 1e-6 + 1.0 / (s * farad))
        });
        noisy(&sweep, seed, |_, h| floor + 1e-3 * h)
    };
    for (farad, words) in
        [(2e-12, "open leads"), (2e-11, "open leads"), (2e-9, "open leads"), (1e3, "joined leads")]
    {
        for floor in [0.0, 1e-6, 1e-4] {
            assert_unknown(&leads(farad, 1, floor), &leads(1.005 * farad, 2, floor), words);
        }
    }
    let diagnosis = diagnose(&leads(2e-11, 1, 0.0), &WINDING.sweep());
    assert_is(&diagnosis, "unknown", Severity::Unknown);
    assert_mentions(diagnosis.summary, "the reference shows no winding");
}
