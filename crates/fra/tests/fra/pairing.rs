use std::path::PathBuf;

use tempfile::TempDir;
use trafodiag_diagnosis::{Result, Severity};
use trafodiag_fra::{Baseline, Fra, SweepPair, Sweeps};

use crate::{Lumped, MODEL, WINDING, assert_is, assert_mentions};

const SHORTED: Lumped = Lumped { parallel_ohm: 20e3, ..WINDING };
const OTHER_WINDING: Lumped =
    Lumped { henry: 3.0, resonances_hz: [30e3, 90e3, 300e3, 900e3], ..WINDING };

fn folder(files: &[(&str, Lumped)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, winding) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        winding.sweep().write_csv(path).unwrap();
    }
    folder
}

fn pair(folder: &TempDir, sweep: &str, references: &[&str]) -> Result<SweepPair> {
    let references: Vec<PathBuf> = references.iter().map(|name| folder.path().join(name)).collect();
    Fra::default().read_pair(&folder.path().join(sweep), &references)
}

#[test]
fn a_folder_pairs_by_name_whatever_the_case_punctuation_date_or_format() {
    for (today, before) in [
        ("H1-H0.csv", "H1-H0.csv"),
        ("h1 h0.csv", "H1-H0.txt"),
        ("T7_H1H0_2026-03-01.csv", "T7 H1-H0 factory 20190412.csv"),
        ("HV/open.csv", "hv/Open.txt"),
        ("HV/today.csv", "HV.csv"),
        ("T7 after fault.csv", "T-07 factory.csv"),
    ] {
        let (today, before) = (format!("now/{today}"), format!("then/{before}"));
        let others = [("then/H2-H0.csv", OTHER_WINDING), ("then/LV/open.csv", OTHER_WINDING)];
        let folder = folder(&[(&today, SHORTED), (&before, WINDING), others[0], others[1]]);
        let pair = pair(&folder, &today, &["then"]).unwrap();
        assert_eq!((pair.reference(), pair.baseline()), (&WINDING.sweep(), Baseline::Earlier));
    }
}

#[test]
fn a_folder_never_guesses() {
    let names = [
        "now/X1.csv",
        "now/H1.csv",
        "now/LV/a.csv",
        "one/H2.csv",
        "two/H1 north.csv",
        "two/H1 south.csv",
        "two/HV/a.csv",
    ];
    let folder = folder(
        &names.map(|name| (name, Lumped { henry: name.bytes().map(f64::from).sum(), ..WINDING })),
    );
    let refusal = |sweep, references| pair(&folder, sweep, references).unwrap_err();
    assert_mentions(refusal("now/X1.csv", &["one"]), "none has its name among H2.csv");
    assert_mentions(refusal("now/H1.csv", &["two"]), "fits H1 north.csv, H1 south.csv");
    assert_mentions(refusal("now/LV/a.csv", &["two"]), "its name fits H1 north.csv");
    assert_mentions(refusal("now/H1.csv", &["one/H2.csv"]), "other terminals");
    assert_mentions(refusal("now/H1.csv", &["missing"]), "missing");
    // Compared with itself, any sweep would be good.
    assert_mentions(refusal("one/H2.csv", &["one"]), "no other sweep");
    assert_mentions(refusal("now/X1.csv", &[]), "give an earlier sweep");
}

#[test]
fn without_a_reference_the_outer_phases_are_compared_and_at_worst_watched() {
    for [a, b, c] in [
        ["H1-H0.csv", "H2-H0.csv", "H3-H0.csv"],
        ["H1H3.csv", "H2H1.csv", "H3H2.csv"],
        ["1U-1N open.csv", "1V-1N open.csv", "1W-1N open.csv"],
        ["phaseA.csv", "phaseB.csv", "phaseC.csv"],
        ["hv_u.csv", "hv_v.csv", "hv_w.csv"],
    ] {
        let folder =
            folder(&[(a, SHORTED), (b, WINDING), (c, WINDING), ("X3-X0.csv", OTHER_WINDING)]);
        let diagnosis = MODEL.diagnose(&pair(&folder, a, &[]).unwrap()).unwrap();
        assert_is(&diagnosis, "short-circuit", Severity::Watch);
        assert_mentions(&diagnosis, "another phase");
        assert_mentions(&diagnosis, c);
        assert_mentions(pair(&folder, b, &[]).unwrap_err(), "no reference");
    }
}

#[test]
fn a_given_file_is_another_phase_only_by_clear_names_or_by_the_setting() {
    let names = ["H1.csv", "H3.csv", "a.csv", "c.csv", "test1.csv", "test3.csv"];
    let folder = folder(&names.map(|name| (name, WINDING)));
    let baseline = |sweep, reference| pair(&folder, sweep, &[reference]).unwrap().baseline();
    assert_eq!(baseline("H1.csv", "H3.csv"), Baseline::OtherPhase);
    assert_eq!(baseline("a.csv", "c.csv"), Baseline::Earlier);
    assert_eq!(baseline("test1.csv", "test3.csv"), Baseline::Earlier);
    let told = Fra { baseline: Some(Baseline::OtherPhase), ..Fra::default() };
    let pair = told.read_pair(&folder.path().join("a.csv"), &[folder.path().join("c.csv")]);
    assert_eq!(pair.unwrap().baseline(), Baseline::OtherPhase);
}

#[test]
fn the_named_form_cannot_be_swapped() {
    let folder = folder(&[("today.csv", SHORTED), ("factory.csv", WINDING)]);
    let [today, reference] = ["today.csv", "factory.csv"].map(|name| folder.path().join(name));
    let pair = Fra::default().read_sweeps(Sweeps { reference, today }).unwrap();
    assert_eq!((pair.trace(), pair.reference()), (&SHORTED.sweep(), &WINDING.sweep()));
}

#[test]
fn tests_taps_windings_and_transformers_are_kept_apart() {
    let others = ["H1-H0 short", "H1-H0 tap 9", "X1-X0", "H1-X1", "T8 H1-H0 tap 1", "H2-H0 tap 1"];
    let others = others.map(|name| format!("then/{name}.csv"));
    let mut files: Vec<_> = others.iter().map(|name| (name.as_str(), OTHER_WINDING)).collect();
    files.extend([("now/T7 A-N TAP-01.csv", SHORTED), ("then/3_1U-1N [open] tap 1.csv", WINDING)]);
    let folder = folder(&files);
    let paired = || pair(&folder, "now/T7 A-N TAP-01.csv", &["then"]);
    assert_eq!(paired().unwrap().reference(), &WINDING.sweep());
    std::fs::remove_file(folder.path().join("then/3_1U-1N [open] tap 1.csv")).unwrap();
    assert_mentions(paired().unwrap_err(), "none has its name");
    for (other, words) in [(0, "connected differently"), (1, "another tap"), (2, "other terminals")]
    {
        assert_mentions(
            pair(&folder, "now/T7 A-N TAP-01.csv", &[&others[other]]).unwrap_err(),
            words,
        );
    }
}

#[test]
fn of_two_dated_references_the_earlier_is_taken() {
    let folder = folder(&[
        ("now/H1.csv", SHORTED),
        ("then/1_H1 2022.csv", SHORTED),
        ("then/H1 2019.csv", WINDING),
    ]);

    assert_eq!(pair(&folder, "now/H1.csv", &["then"]).unwrap().reference(), &WINDING.sweep());
}
