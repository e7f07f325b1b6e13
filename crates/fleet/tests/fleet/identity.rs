use trafodiag_diagnosis::Severity::{Act, Good};

use crate::*;

fn table(rows: &[&str], expected: &str) {
    check(&[("lab.csv", &rows.join("\n"))], expected);
}

#[test]
fn case_punctuation_and_leading_zeros_do_not_count() {
    table(&["unit=t-001 date=2024-01-01 gas=3", "unit=T1 date=2025-01-01 gas=0"], "T1 good");
    table(
        &["unit=T1-1 date=2024-01-01 gas=3", "unit=T11 date=2025-01-01 gas=0"],
        "T1-1 act, T11 good",
    );
}

#[test]
fn a_transformer_is_its_site_and_its_name() {
    let (north, south) =
        ("site=North unit=T1 date=2024-01-01 gas=3", "site=South unit=T1 date=2025-01-01 gas=0");
    table(&[north, south], "North T1 act, South T1 good");
    check(
        &[("lab.csv", north), ("North/T1/hum/a.wav", "0"), ("South/T1/hum/a.wav", "0")],
        "North T1 act, South T1 good",
    );
    check(&[("lab.csv", north), ("North T1/hum/a.wav", "0")], "North T1 act");
    check(&[("lab.csv", north), ("T1/hum/a.wav", "0")], "T1 act");
    let (failed, passed) = (
        "unit=T1 date=2024-01-01 gas=3\nunit=T2 gas=0",
        "unit=T1 date=2025-01-01 gas=0\nunit=T2 gas=0",
    );
    for below in ["", "/lab"] {
        let files =
            [(&*format!("North{below}/a.csv"), failed), (&format!("South{below}/a.csv"), passed)];
        check(&files, "North T1 act, North T2 good, South T1 good, South T2 good");
    }
}

#[test]
fn results_without_a_site_join_the_only_one_or_cast_doubt_on_all() {
    table(
        &["site=North unit=T1 date=2024-01-01 gas=3", "unit=T1 date=2025-01-01 gas=0"],
        "North T1 good",
    );
    table(
        &["site=North unit=T1 gas=0", "site=South unit=T1 gas=0", "unit=T1 gas=3"],
        "T1 act, North T1 unknown, South T1 unknown",
    );
}

#[test]
fn another_phase_or_serial_number_never_clears_this_one() {
    for key in ["phase", "serial"] {
        let failed = format!("unit=T1 {key}=A date=2024-01-01 gas=3");
        table(&[&failed, &format!("unit=T1 {key}=B date=2025-01-01 gas=0")], "T1 act");
        table(&[&failed, &format!("unit=T1 {key}=a date=2025-01-01 gas=0")], "T1 good");
    }
    table(
        &["unit=T1 serial=S9 date=2024-01-01 gas=3", "serial=S-09 date=2025-01-01 gas=0"],
        "T1 good",
    );
}

#[test]
fn a_table_in_a_transformers_folder_is_that_transformers() {
    let (failed, passed) = ("unit=SN77 date=2024-01-01 gas=3", "unit=SN77 date=2025-01-01 gas=0");
    let transformer = only(assessed(&[("T1/lab/a.csv", failed), ("T1/lab/b.csv", passed)]), Good);
    assert_eq!((&*transformer.name, &transformer.findings[0].part), ("T1", &None));
    // Beside its own name, another may be another tank.
    only(
        assessed(&[("T1/lab/a.csv", "unit=T1 date=2024-01-01 gas=3"), ("T1/lab/b.csv", passed)]),
        Act,
    );
    check(&[("T1/lab/a.csv", "unit=T1 gas=0\nunit=T2 gas=3")], "T2 act, T1 good");
    check(
        &[("T1/hum/a.wav", "0"), ("T1/lab/a.csv", "unit=T2 gas=3"), ("T2/hum/a.wav", "0")],
        "T2 act, T1 good",
    );
}

#[test]
fn tables_that_name_no_unit_go_by_their_files_names() {
    check(&[("T1 2024.csv", "gas=3"), ("T2 2025.csv", "gas=0")], "T1 act, T2 good");
}

#[test]
fn the_register_gives_the_nameplate_and_adds_no_transformer() {
    let register = "site=North unit=T1 kv=400\nsite=Shop unit=T1 part=LTC\nunit=T2 kv=33 service=no\nunit=T3 kv=33";
    let assessment = assessed(&[
        ("assets.csv", register),
        ("lab.csv", "unit=T01 gas=0.75\nunit=T02 gas=0.75\nunit=B1 part=breaker gas=0"),
    ]);
    assert_eq!(verdicts(&assessment), "T1 watch, B1 good, T2 good");
    let [first, breaker, spare] = &assessment.transformers[..] else { panic!() };
    assert_eq!(
        (first.site.as_deref(), first.nameplate.as_ref().unwrap().voltage_kv),
        (Some("North"), Some(400.0))
    );
    assert!(breaker.breaker && !spare.in_service && assessment.counts().total() == 1);
    assert!(assessment.unused[0].reason.starts_with("T3 is in the register"));
}

#[test]
fn a_tap_changer_flags_its_transformer_but_does_not_vouch_for_it() {
    table(
        &["unit=T1 gas=0", "unit=T1 part=LTC gas=3", "unit=T2 part=LTC gas=0"],
        "T1 act, T2 unknown",
    );
}

#[test]
fn a_unit_that_is_only_a_tap_changer_joins_its_row_of_the_register() {
    let unit = only(
        assessed(&[("lab.csv", "unit=T1 part=LTC gas=3\nsite=North unit=T1 part=LTC service=no")]),
        Act,
    );
    assert!(!unit.in_service && unit.site.as_deref() == Some("North"));
}
