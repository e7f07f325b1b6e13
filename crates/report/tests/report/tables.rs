use std::fs;

use calamine::{Data, Reader, Xlsx, open_workbook};
use trafodiag_diagnosis::ErrorKind;
use trafodiag_fleet::Assessment;
use trafodiag_report::{check_destination, save};

use crate::fleets::{named, varied};

/// Each sheet's name and rows, after checking that it has no formula.
fn read_back(assessment: &Assessment) -> Vec<(String, Vec<Vec<Data>>)> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("fleet.XLSX");
    save(assessment, &path).unwrap();
    let mut workbook: Xlsx<_> = open_workbook(&path).unwrap();
    let sheets = workbook.worksheets().into_iter().map(|(name, cells)| {
        assert!(workbook.worksheet_formula(&name).unwrap().used_cells().next().is_none());
        (name, cells.rows().map(<[Data]>::to_vec).collect())
    });
    sheets.collect()
}

fn cell<'a>(rows: &'a [Vec<Data>], row: usize, heading: &str) -> &'a Data {
    &rows[row][rows[0].iter().position(|cell| cell == heading).expect(heading)]
}

#[test]
fn the_workbook_reads_back_with_real_dates_and_numbers() {
    let sheets = read_back(&varied());
    let shapes = Vec::from_iter(sheets.iter().map(|(name, rows)| (name.as_str(), rows.len() - 1)));
    assert_eq!(shapes, [("Ranking", 5), ("Findings", 5), ("Overdue", 1), ("Unused", 1)]);
    let ranking = &sheets[0].1;
    let names = Vec::from_iter((1..=5).map(|row| cell(ranking, row, "transformer").to_string()));
    assert_eq!(names, ["wet", "eased", "old", "repaired", "withdrawn"]);
    assert_eq!(cell(ranking, 1, "previous_severity"), "good");
    assert_eq!(cell(ranking, 5, "in_service"), "no");
    assert_eq!([cell(ranking, 1, "within_days"), cell(ranking, 1, "voltage_kv")], [&30.0, &138.0]);
    let Data::DateTime(due) = cell(ranking, 1, "due") else { panic!("{ranking:?}") };
    assert_eq!(due.to_ymd_hms_milli(), (2026, 5, 20, 0, 0, 0, 0));
    assert_eq!(cell(&sheets[1].1, 1, "summary"), "water 41 mg/kg in wet (2026-04-20)");
    assert_eq!(cell(&sheets[2].1, 1, "days_overdue"), &10.0);
    assert_eq!(cell(&sheets[3].1, 1, "input"), "old/scan.pdf");
}

#[test]
fn text_stays_text_in_the_workbook_and_the_csv_file() {
    for text in ["=1+1", "+1", "@SUM(A1)", "007", "<r><t>T1</t></r>", "Año \"1\", T2"] {
        for (name, rows) in read_back(&named(text)) {
            assert_eq!(
                cell(&rows, 1, if name == "Unused" { "input" } else { "transformer" }),
                text
            );
        }
    }
    let long = read_back(&named("🔥".repeat(40_000).leak()));
    assert!(cell(&long[0].1, 1, "transformer").to_string().ends_with("🔥…"));

    let folder = tempfile::tempdir().unwrap();
    save(&named("=1+1"), folder.path().join("fleet.csv")).unwrap();
    let csv = fs::read_to_string(folder.path().join("fleet.csv")).unwrap();
    assert!(csv.contains("\n1,'=1+1,'=1+1,act,30,2026-05-20,") && !csv.contains(",="), "{csv}");
}

#[test]
fn each_form_replaces_only_a_report() {
    let folder = tempfile::tempdir().unwrap();
    let mut workbook = rust_xlsxwriter::Workbook::new();
    workbook.add_worksheet().set_name("Ranking").unwrap().write(0, 0, "rank").unwrap();
    for (name, theirs) in [
        ("fleet.html", b"<!DOCTYPE html><p>mine".to_vec()),
        ("fleet.xlsx", workbook.save_to_buffer().unwrap()),
        ("fleet.csv", b"rank,transformer,site,severity\n1,T1,Quay,act\n".to_vec()),
    ] {
        let path = folder.path().join(name);
        save(&varied(), &path).unwrap();
        let first = fs::read(&path).unwrap();
        save(&named("T1"), &path).unwrap();
        assert_ne!(fs::read(&path).unwrap(), first);

        fs::write(&path, &theirs).unwrap();
        for refusal in [check_destination(&path), save(&varied(), &path)] {
            assert_eq!(refusal.unwrap_err().kind(), ErrorKind::WouldOverwrite);
        }
        assert_eq!(fs::read(&path).unwrap(), theirs);
    }
    let refusal = check_destination(folder.path().join("fleet.pdf")).unwrap_err();
    assert!(refusal.to_string().contains(".html, .xlsx or .csv"), "{refusal}");
}
