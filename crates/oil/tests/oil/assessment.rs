use std::path::Path;

use trafodiag_diagnosis::Severity::{self, Act, Good, Unknown, Watch};
use trafodiag_fleet::{AssessOptions, Assessment, PipelineAssessor, assess};
use trafodiag_learning::Simulator;
use trafodiag_oil::Oil;

use crate::write;

pub fn assessment(folder: &Path) -> Assessment {
    let options = AssessOptions { as_of: "2026-01-01".parse().ok(), ..AssessOptions::default() };
    assess(folder, &[PipelineAssessor::boxed(Oil::default())], &options).unwrap()
}

fn assessed(folder: &Path) -> Vec<(String, Severity)> {
    let assessment = assessment(folder);
    let mut found: Vec<_> =
        assessment.transformers.into_iter().map(|unit| (unit.name, unit.severity)).collect();
    found.sort();
    found
}

#[test]
fn one_table_serves_a_fleet_and_the_newest_result_counts() {
    let folder = tempfile::tempdir().unwrap();
    let table = "unit,date,compartment,acidity,water,IFT,C2H2\n\
                 A reclaimed,2024-06-01,,0.01,8,41,\nA reclaimed,2020-06-01,,0.4,8,17,\n\
                 B aged,2020-06-01,,0.01,8,42,\nB aged,2024-06-01,,0.4,8,17,\n\
                 C arcing,2023-06-01,,0.01,8,42,90\nC arcing,2024-06-01,,0.01,8,42,\n\
                 D wet,2023-06-01,main tank,0.01,80,42,\nD wet,2024-06-01,OLTC,0.01,8,42,\n\
                 E slip,2023-06-01,,0.01,8,42,\nE slip,2024-06-01,,0.01,eight,42,\n\
                 F dark,2023-06-01,,0.14,8,,\nF dark,2024-06-01,,,,,0\n";
    write(&folder, "oil/fleet.csv", table);
    let severities: Vec<_> =
        assessed(folder.path()).into_iter().map(|(_, severity)| severity).collect();
    assert_eq!(severities, [Good, Act, Act, Act, Unknown, Watch]);
}

#[test]
fn simulated_transformers_are_assessed_as_they_were_made() {
    let folder = tempfile::tempdir().unwrap();
    for (seed, label) in (0..60).zip(Oil::CLASSES.iter().cycle()) {
        let unit = folder.path().join(format!("{label}{seed}/oil"));
        std::fs::create_dir_all(&unit).unwrap();
        Oil::default().write_unit(&unit, label, seed).unwrap();
    }
    let found = assessed(folder.path());
    assert_eq!(found.len(), 60);
    for (name, severity) in found {
        assert!(
            if name.starts_with("good") { severity == Good } else { severity >= Watch },
            "{name}: {severity}"
        );
    }
}

#[test]
fn each_test_expires_by_itself() {
    let folder = tempfile::tempdir().unwrap();
    let table = "unit,date,IFT,water,H2,CH4,C2H6,C2H4,C2H2\n\
                 A,2023-01-01,40,,9,5,4,3,0\nB,2023-01-01,,,9,5,4,3,0\n\
                 C,2019-01-01,40,,,,,,\nC,2025-06-01,,8,,,,,\n\
                 D,2019-01-01,,8,,,,,\nD,2025-06-01,40,,,,,,\nE,2010-01-01,,70,,,,,\n";
    write(&folder, "oil/fleet.csv", table);
    let mut found = assessment(folder.path()).transformers;
    found.sort_by(|a, b| a.name.cmp(&b.name));
    let found: Vec<_> = found.iter().map(|unit| (unit.severity, unit.overdue.len())).collect();
    assert_eq!(found[..4], [(Good, 1), (Unknown, 1), (Unknown, 1), (Good, 1)]);
    assert_eq!(found[4].0, Act, "a failure never expires");
}

#[test]
fn a_new_arc_ranks_above_wet_oil_and_old_gas() {
    let folder = tempfile::tempdir().unwrap();
    let table = "unit,date,water,H2,CH4,C2H6,C2H4,C2H2\n\
                 A wet,2025-06-01,70,,,,,\n\
                 B old,2023-06-01,,20,110,60,400,0\nB old,2025-06-01,,20,100,60,360,0\n\
                 C arc,2025-12-01,,9,5,4,3,0\nC arc,2025-12-05,,55,15,5,16,17\n";
    write(&folder, "oil/fleet.csv", table);
    let ranked = assessment(folder.path()).transformers;
    let found: Vec<_> = ranked.iter().map(|unit| (&*unit.name, unit.within_days)).collect();
    assert_eq!(found, [("C arc", Some(0)), ("A wet", Some(180)), ("B old", Some(180))]);
    assert_eq!(ranked[0].summary, "oil: arcing: acetylene 0 → 17 ppm in 4 days, on 2025-12-05");
}
