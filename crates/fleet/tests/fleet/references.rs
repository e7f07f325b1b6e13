use trafodiag_diagnosis::Severity::{Act, Good, Unknown};

use crate::*;

#[test]
fn a_word_that_begins_with_a_mark_makes_a_reference() {
    for reference in [
        "sweep/References/H1.s2p",
        "sweep/H1 baseline1.s2p",
        "sweep/Factory 2009/H1.s2p",
        "Factory tests/sweep/H1.s2p",
    ] {
        check(&[(&format!("T1/{reference}"), "10"), ("T1/sweep/today/H1.s2p", "13")], "T1 act");
    }
    check(
        &[
            ("T1/sweep/Tap preference 3/reference.s2p", "10"),
            ("T1/sweep/Tap preference 3/today.s2p", "13"),
        ],
        "T1 act",
    );
    check(
        &[("Factory Road/T1/sweep/reference.s2p", "10"), ("Factory Road/T1/sweep/today.s2p", "13")],
        "Factory Road T1 act",
    );
}

#[test]
fn failing_that_the_earliest_of_each_test_serves() {
    let first = [
        ("T1/sweep/2010/H1.s2p", "10"),
        ("T1/sweep/2010/H2.s2p", "20"),
        ("T1/sweep/2025/H1.s2p", "10.1"),
    ];
    only(assessed(&[&first[..], &[("T1/sweep/2025/H2.s2p", "20.1")]].concat()), Good);
    only(assessed(&[&first[..], &[("T1/sweep/2025/H2.s2p", "10.1")]].concat()), Act);
    only(assessed(&first), Unknown);
}

#[test]
fn nothing_is_its_own_reference_nor_is_a_copy() {
    for reference in ["T1/sweep/reference.s2p", "T1/sweep/2010.s2p"] {
        let transformer =
            only(assessed(&[(reference, "13"), ("T1/sweep/2025.s2p", "13")]), Unknown);
        assert!(transformer.summary.contains("copy"), "{}", transformer.summary);
    }
}

#[test]
fn a_reference_that_serves_nothing_is_a_doubt() {
    let assessment = assessed(&[
        ("T1/sweep/reference/H1.s2p", "10"),
        ("T1/sweep/reference/H2.s2p", "20"),
        ("T1/sweep/H1.s2p", "10.1"),
    ]);
    assert!(matches!(&assessment.unused[..], [one] if one.input.ends_with("H2.s2p")));
    only(assessment, Unknown);
}

#[test]
fn each_part_is_held_against_the_nearest_references() {
    let files = [
        ("T1/hum/reference/monday/a.wav", "10"),
        ("T1/hum/left/a.wav", "10.1"),
        ("T1/hum/right/reference.wav", "20"),
        ("T1/hum/right/a.wav", "20.1"),
    ];
    assert!(assessed(&files).unused.is_empty());
    only(assessed(&files), Good);
    only(
        assessed(&[
            ("T1/hum/reference/left/a.wav", "10"),
            ("T1/hum/reference/right/a.wav", "20"),
            ("T1/hum/left/a.wav", "10"),
            ("T1/hum/right/a.wav", "20"),
        ]),
        Good,
    );
    // A winding's references never serve another winding.
    only(
        assessed(&[("T1/sweep/reference/HV/H1.s2p", "10"), ("T1/sweep/LV/H1.s2p", "10.1")]),
        Unknown,
    );
}

#[test]
fn each_channel_is_a_part_with_the_references_of_its_channel() {
    only(assessed(&[("T1/hum/reference.wav", "10 20"), ("T1/hum/today.wav", "10 20")]), Good);
    let transformer = only(
        assessed(&[("T1/hum/reference.wav", "10"), ("T1/hum/left/today.wav", "10 10 13")]),
        Act,
    );
    assert_eq!(transformer.findings[0].part.as_deref(), Some("left / channel 3"));
}

#[test]
fn a_reference_of_a_later_visit_is_no_doubt_yet() {
    let visits = [
        ("T1/sweep/2024/reference.s2p", "10"),
        ("T1/sweep/2024/today.s2p", "10.1"),
        ("T1/sweep/2026/reference.s2p", "10"),
        ("T1/sweep/2026/today.s2p", "13"),
    ];
    only(assessed(&visits), Good);
}
