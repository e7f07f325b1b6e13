use trafodiag_diagnosis::Severity::{Good, Unknown};
use trafodiag_fleet::assess;

use crate::*;

const SOUND: &str = "unit=T1 date=2025-01-01 gas=0";
const GASSING: &str = "unit=T1 date=2025-02-01 gas=3";

#[test]
fn a_kinds_folder_may_lie_anywhere_under_any_of_its_names() {
    for folder in [
        "T1/FANS",
        "T1/2025-03-01 trip/hum",
        "2025/T1/Fans 2025-03-01",
        "T1/2025-03-01 hum/left/top",
    ] {
        check(&[("T1/lab/a.csv", SOUND), (&format!("{folder}/today.wav"), "3")], "T1 act");
    }
}

#[test]
fn the_folders_above_name_the_site_and_those_below_the_part() {
    let files = [
        ("East/North/T1/hum/left/a.wav", "3"),
        ("East/North/T1/hum/right/a.wav", "0"),
        ("East/South/T1/hum/a.wav", "0"),
    ];
    let assessment = assessed(&files);
    assert_eq!(verdicts(&assessment), "East / North T1 act, East / South T1 good");
    let parts = assessment.transformers[0].findings.iter().map(|one| one.part.as_deref());
    assert_eq!(Vec::from_iter(parts), [Some("left"), Some("right")]);
}

#[test]
fn a_table_is_used_wherever_it_lies() {
    for path in [
        "lab.csv",
        "T1/info.csv",
        "T1/reports/2025/x.csv",
        "T1/sfra/x.csv",
        "exports/x.csv",
        "dga/x.csv",
        "T1/old/lab/x.csv",
    ] {
        check(&[("T1/lab/a.csv", SOUND), (path, GASSING)], "T1 act");
    }
}

#[test]
fn one_transformer_or_one_table_can_be_assessed_alone() {
    let root = folder(&[
        ("T7/2025/lab/a.csv", "gas=0"),
        ("T7/2025/hum/a.wav", "3"),
        ("all.csv", "unit=T1 gas=0\nunit=T2 gas=3"),
    ]);
    let of =
        |path| verdicts(&assess(root.path().join(path), &kinds::assessors(), &options()).unwrap());
    assert_eq!([of("T7"), of("all.csv")], ["T7 act", "T2 act, T1 good"]);
}

#[test]
fn what_could_be_a_measurement_keeps_its_own_transformer_from_good() {
    let unread = [
        ("T1/windings/a.s2p", "5"),
        ("T1/hum/survey.psdata", "x"),
        ("T1/a.wav", "0"),
        ("T1/lab/scan.jpg", "x"),
        ("T1/x.csv", "1,2\n3,4\n5,6"),
    ];
    for (name, content) in unread {
        let assessment =
            assessed(&[("T1/lab/a.csv", SOUND), ("T2/hum/a.wav", "0"), (name, content)]);
        assert_eq!(verdicts(&assessment), "T1 unknown, T2 good", "{name}");
        let [unused] = &assessment.unused[..] else { panic!("{:#?}", assessment.unused) };
        assert!(
            unused.input.ends_with(name) && unused.transformer.as_deref() == Some("T1"),
            "{unused:?}"
        );
    }
    check(&[("lab.csv", "unit=T1 gas=0\nunit=T1 gas=?\nunit=T2 gas=0")], "T1 unknown, T2 good");
}

#[test]
fn documents_are_only_listed() {
    let documents = [
        "T1/lab/certificate.pdf",
        "T1/photos/plate.jpg",
        "T1/sweep/notes.txt",
        "drawings/site.dwg",
        "T1/lab/notes.csv",
    ];
    let files: Vec<_> = documents
        .iter()
        .map(|&name| (name, "Seen by the crew."))
        .chain([("T1/lab/a.csv", SOUND), ("T1/.DS_Store", "")])
        .collect();
    let assessment = assessed(&files);
    assert_eq!(assessment.unused.len(), documents.len(), "{:#?}", assessment.unused);
    only(assessment, Good);
}

#[test]
fn a_file_that_its_kind_cannot_read_is_a_finding_with_the_cause() {
    for name in ["T1/hum/a.wav", "T1/lab/b.csv"] {
        let transformer = only(assessed(&[("T1/lab/a.csv", SOUND), (name, "")]), Unknown);
        assert!(
            transformer.findings[0].error.is_some()
                && transformer.findings[0].input.ends_with(name)
        );
    }
}

#[test]
fn an_empty_folder_is_a_transformer_of_which_nothing_is_known() {
    check(
        &[("T1/lab/a.csv", SOUND), ("T1/drawings/", ""), ("T2/", ""), ("T3/hum/", "")],
        "T2 unknown, T3 unknown, T1 good",
    );
    let error = assess(folder(&[("T1/", "")]).path(), &kinds::assessors(), &options()).unwrap_err();
    assert!(error.to_string().contains("hum, sweep, lab"), "{error}");
}

#[test]
#[cfg(unix)]
fn a_named_pipe_is_listed_and_not_opened() {
    let root = folder(&[("T1/lab/a.csv", SOUND)]);
    assert!(
        std::process::Command::new("mkfifo")
            .arg(root.path().join("T1/lab/b.csv"))
            .status()
            .unwrap()
            .success()
    );
    let assessment = assess(root.path(), &kinds::assessors(), &options()).unwrap();
    assert!(assessment.unused[0].reason.contains("named pipe"));
}

#[test]
fn an_assessment_can_be_read_back_from_its_json() {
    let files = [
        ("T1/lab/a.csv", GASSING),
        ("T1/hum/2019.wav", "0"),
        ("T1/a.pdf", ""),
        ("T2/hum/a.wav", "?"),
        ("r.csv", "unit=T1 kv=66"),
    ];
    let assessment = assessed_with(
        &files,
        &AssessOptions { since: Some(Date::constant(2024, 1, 1)), ..options() },
    );
    assert_eq!(
        serde_json::from_str::<Assessment>(&serde_json::to_string(&assessment).unwrap()).unwrap(),
        assessment
    );
}

#[test]
fn the_progress_callback_can_cancel() {
    use std::ops::ControlFlow::{Break, Continue};
    use trafodiag_diagnosis::{ErrorKind, Progress};
    for stopped in ["looking", "hum", "lab"] {
        let progress =
            Progress::cancellable(
                move |task, _, _| if task == stopped { Break(()) } else { Continue(()) },
            );
        let root = folder(&[("T1/lab/a.csv", SOUND), ("T1/hum/a.wav", "0")]);
        let error =
            assess(root.path(), &kinds::assessors(), &AssessOptions { progress, ..options() })
                .unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Cancelled);
    }
}

#[test]
fn a_known_format_that_is_not_read_says_what_to_export() {
    let assessment = assessed(&[("T1/lab/a.csv", SOUND), ("T1/hum/survey.tdms", "x")]);
    let reason = "NI TDMS files are not read; export the waveform as CSV or WAV";
    assert_eq!(assessment.unused[0].reason, reason);
}
