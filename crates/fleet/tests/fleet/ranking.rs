use crate::*;

#[test]
fn severity_then_age_then_deadline_then_agreement_then_excess() {
    let rows = [
        ("A", 2025, 0.0),
        ("B", 2025, 1.5),
        ("C", 2001, 500.0),
        ("D", 2025, 3.0),
        ("E", 2025, 9.0),
        ("F", 2025, 2.0),
        ("G", 2025, 100.0),
        ("H", 2025, 1.0),
    ];
    let table =
        rows.map(|(unit, year, gas)| format!("unit={unit} date={year}-01-01 gas={gas}")).join("\n");
    let assessment = assessed(&[
        ("lab.csv", &table),
        ("F/sweep/reference.s2p", "10"),
        ("F/sweep/today.s2p", "12"),
        ("D/hum/a.wav", "2"),
    ]);
    assert_eq!(
        verdicts(&assessment),
        "G act, F act, E act, D act, C act, B watch, H unknown, A good"
    );
    assert_eq!(
        Vec::from_iter(assessment.transformers.iter().take(2).map(|one| one.within_days)),
        [Some(0), Some(30)]
    );
    let agreeing =
        assessment.transformers.iter().flat_map(|one| &one.agreements).map(ToString::to_string);
    assert_eq!(Vec::from_iter(agreeing), ["lab (arcing) and sweep (short-circuit) agree"]);
}
