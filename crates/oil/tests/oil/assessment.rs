use std::path::Path;

use trafodiag_diagnosis::Severity::{self, Act, Good, Unknown, Watch};
use trafodiag_diagnosis::{PipelineAssessor, Simulator, assess};
use trafodiag_oil::Oil;

use crate::write;

fn assessed(folder: &Path) -> Vec<(String, Severity)> {
    let assessment =
        assess(folder, &[PipelineAssessor::boxed(Oil::default())], &Default::default()).unwrap();
    let mut found: Vec<_> =
        assessment.transformers.into_iter().map(|unit| (unit.name, unit.severity)).collect();
    found.sort();
    found
}

#[test]
fn one_table_serves_a_fleet_and_the_newest_result_counts() {
    let folder = tempfile::tempdir().unwrap();
    let table = "unit,date,compartment,acidity,water,IFT,C2H2\n\
                 A reclaimed,2024-06-01,,0.01,8,,\nA reclaimed,2020-06-01,,0.4,8,17,\n\
                 B aged,2020-06-01,,0.01,8,42,\nB aged,2024-06-01,,0.4,8,17,\n\
                 C arcing,2023-06-01,,0.01,8,42,90\nC arcing,2024-06-01,,0.01,8,42,\n\
                 D wet,2023-06-01,main tank,0.01,80,42,\nD wet,2024-06-01,OLTC,0.01,8,42,\n\
                 E slip,2023-06-01,,0.01,8,42,\nE slip,2024-06-01,,0.01,eight,42,\n\
                 F dark,2023-06-01,,0.09,8,,\nF dark,2024-06-01,,,,,0\n";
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
