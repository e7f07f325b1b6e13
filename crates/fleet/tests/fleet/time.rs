use trafodiag_diagnosis::Severity::{Act, Good, Unknown, Watch};

use crate::*;

fn sounds(files: &[(&str, &str)]) -> Assessment {
    let names: Vec<String> = files.iter().map(|(name, _)| format!("T1/hum/{name}.wav")).collect();
    assessed(&Vec::from_iter(
        names.iter().zip(files).map(|(name, (_, value))| (name.as_str(), *value)),
    ))
}

#[test]
fn a_repair_clears_a_fault_and_a_new_fault_ends_a_good_record() {
    let names = [
        ["2024-01-01", "2025-01-01"],
        ["2024/IR_0001", "2025/IR_0093"],
        ["2024/Fan 6", "2025/fan_06"],
        ["2024/noisy", "2025/new bearing"],
        ["2024/a", "2025/b"],
    ];
    for [earlier, later] in names {
        let repaired = only(sounds(&[(earlier, "3"), (later, "0")]), Good);
        assert_eq!(
            Vec::from_iter(repaired.findings[0].visits.iter().map(|visit| visit.severity)),
            [Some(Act), Some(Good)]
        );
        only(sounds(&[(earlier, "0"), (later, "3")]), Act);
    }
}

#[test]
fn a_failure_stands_until_the_same_test_passes() {
    let failed = [("2024/Fan 1", "0"), ("2024/Fan 6", "3")];
    let nothing_cleared = [
        ("2025/Fan 1", "0"),
        ("2025/today", "0"),
        ("2025/Fan 6", "1"),
        ("2025/Fan 6", "?"),
        ("Fan 6", "0"),
        ("2999-01-01 Fan 6", "0"),
    ];
    for later in nothing_cleared {
        let transformer = only(sounds(&[failed[0], failed[1], later]), Act);
        assert!(transformer.summary.contains("level 3 (2024-01-01)"), "{}", transformer.summary);
    }
}

#[test]
fn another_position_clears_nothing() {
    for [failed, other] in [["Fan 6", "Fan 1"], ["left", "right"], ["sensor A", "sensor B"]] {
        only(sounds(&[(&format!("2024/{failed}"), "3"), (&format!("2025/{other}"), "0")]), Act);
    }
}

#[test]
fn one_of_several_fans_is_never_outvoted() {
    let round = |count: usize, odd: &'static str| {
        let names: Vec<String> = (1..=count).map(|fan| format!("Fan {fan}")).collect();
        sounds(&Vec::from_iter(
            names.iter().map(|name| (name.as_str(), if name == "Fan 6" { odd } else { "0" })),
        ))
    };
    assert!(only(round(6, "3"), Act).summary.contains("Fan 6.wav"));
    only(round(6, "1"), Watch);
    only(round(19, "1.1"), Watch);
    only(round(40, "1.5"), Watch);
    let forgiven = only(round(20, "1.1"), Good);
    assert!(
        forgiven.findings[0].diagnosis.evidence.iter().any(|one| one.note.starts_with("Fan 6.wav"))
    );
}

#[test]
fn a_date_comes_from_the_content_then_the_name_then_the_folders() {
    let cases = [
        ("2022/lab/2023-04-05.csv", "date=2024-02-03 gas=3", "2024-02-03"),
        ("2022/lab/2023-04-05.csv", "gas=3", "2023-04-05"),
        ("2021/lab/2022-06-07 trip/a.csv", "gas=3", "2022-06-07"),
    ];
    for (name, content, day) in cases {
        let transformer = only(assessed(&[(&format!("T1/{name}"), content)]), Act);
        assert_eq!(transformer.last_measured.unwrap().to_string(), day);
    }
    assert_eq!(only(sounds(&[("today", "0")]), Good).summary, "nothing wrong in hum (undated)");
}

#[test]
fn a_good_result_expires_and_a_bad_one_does_not() {
    let table = "unit=old date=2023-05-31 gas=0\nunit=new date=2023-06-01 gas=0\nunit=bad date=2001-01-01 gas=3\nunit=heard date=2001-01-01 gas=0";
    let files = [("lab.csv", table), ("heard/hum/2020-06-01.wav", "0")];
    let assessment = assessed(&files);
    assert_eq!(verdicts(&assessment), "bad act, old unknown, heard good, new good");
    assert_eq!(
        Vec::from_iter(assessment.transformers.iter().map(|one| one.overdue.join(""))),
        ["lab", "lab", "lab", ""]
    );

    let valid_years = [("gases".to_owned(), 3.0), ("hum".to_owned(), 1.0)].into();
    assert_eq!(
        verdicts(&assessed_with(&files, &AssessOptions { valid_years, ..options() })),
        "bad act, heard unknown, new good, old good"
    );
}

#[test]
fn later_records_are_left_out_and_listed() {
    let assessment = assessed(&[(
        "lab.csv",
        "unit=T1 date=2025-01-01 gas=0\nunit=T1 date=2025-07-01 gas=3\nunit=T2 date=2025-07-01 gas=3",
    )]);
    assert_eq!(verdicts(&assessment), "T1 good");
    assert_eq!(
        assessment.unused.iter().filter(|one| one.reason.contains("after 2025-06-01")).count(),
        2
    );
}

#[test]
fn a_date_after_today_is_a_doubt_and_never_the_newest() {
    let with = |first: u8, second: u8| {
        assessed(&[(
            "lab.csv",
            &format!("unit=T1 date=2025-01-01 gas={first}\nunit=T1 date=2999-01-01 gas={second}"),
        )])
    };
    only(with(3, 0), Act);
    only(with(0, 3), Act);
    assert_eq!(only(with(0, 0), Unknown).last_measured, Some(Date::constant(2025, 1, 1)));
}

#[test]
fn since_gives_what_got_worse_and_what_was_cleared() {
    let table = "unit=A date=2024-01-01 gas=0\nunit=A date=2025-01-01 gas=3\nunit=B date=2024-01-01 gas=3\nunit=B date=2025-01-01 gas=0\nunit=C date=2025-01-01 gas=0";
    let assessment = assessed_with(
        &[("lab.csv", table)],
        &AssessOptions { since: Some(Date::constant(2024, 6, 1)), ..options() },
    );
    assert_eq!(
        Vec::from_iter(assessment.transformers.iter().map(|one| one.previous_severity)),
        [Some(Good), Some(Act), Some(Unknown)]
    );
    assert_eq!(
        Vec::from_iter(assessment.worsened().chain(assessment.cleared()).map(|one| &*one.name)),
        ["A", "B"]
    );
}
