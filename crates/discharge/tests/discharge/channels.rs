use std::path::Path;

use trafodiag_diagnosis::{Pipeline, Severity};
use trafodiag_discharge::{Discharge, Waveform};

use crate::{MODEL, simulated};

/// An oscilloscope's export with a column for each record.
fn write(path: &Path, channels: &[Waveform]) {
    let cells = |row: usize| -> String {
        channels.iter().map(|one| format!(",{:e}", one.samples()[row])).collect()
    };
    let names: String = (1..=channels.len()).map(|number| format!(",CH{number}")).collect();
    let rows: String = (0..20_000).map(|row| format!("{row}{}\n", cells(row))).collect();
    std::fs::write(path, format!("Time (us){names}\n{rows}")).unwrap();
}

fn narrowed_to(channel: usize) -> Discharge {
    let mut discharge = Discharge::default();
    discharge.input.channel = channel;
    discharge
}

#[test]
fn every_sensor_is_a_part_and_a_chosen_channel_only_narrows() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("survey.csv");
    write(&path, &[simulated("none", 1), simulated("surface", 1), simulated("none", 1)]);
    let all = Discharge::default().read(&path).unwrap().records;
    let found = all.iter().map(|record| {
        (
            record.subject.part.as_deref().unwrap(),
            MODEL.diagnose(record.value.as_ref().unwrap()).unwrap().severity,
        )
    });
    let expected = [
        ("channel 1", Severity::Good),
        ("channel 2", Severity::Act),
        ("channel 3", Severity::Good),
    ];
    assert_eq!(Vec::from_iter(found), expected);

    let second = narrowed_to(2).read(&path).unwrap();
    assert_eq!((second.records.len(), second.skipped.len()), (1, 2));
    assert_eq!(
        (&second.records[0].source, &second.records[0].subject),
        (&all[1].source, &all[1].subject)
    );
    assert!(narrowed_to(4).read(&path).unwrap_err().to_string().contains("has 3"));
}

#[test]
fn one_channel_or_its_copies_are_no_part_and_serve_any_choice() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("record.csv");
    for (copies, discharge) in
        [(1, Discharge::default()), (2, Discharge::default()), (1, narrowed_to(3))]
    {
        write(&path, &vec![simulated("none", 1); copies]);
        let contents = discharge.read(&path).unwrap();
        assert_eq!((contents.records.len(), contents.skipped.len()), (1, 0));
        assert_eq!(contents.records[0].subject.part, None);
        assert_eq!(contents.notes.is_empty(), copies == 1 && discharge.input.channel == 0);
    }
}
