//! Tables as laboratories keep them.

mod cells;
mod fleets;
mod headers;
mod layouts;
mod owners;
mod workbooks;

use std::path::Path;

use trafodiag_diagnosis::{Contents, Pipeline, Record, Result};
use trafodiag_oil::{Oil, Sample};

fn read_file(path: &Path) -> Result<Contents<Sample>> {
    Oil::default().read(path)
}

fn read(content: impl AsRef<[u8]>) -> Result<Contents<Sample>> {
    read_file(&crate::write(&tempfile::tempdir().unwrap(), "lab.csv", content))
}

/// Whose a record is, its day, its results, and a `?` for each reservation.
fn show(Record { subject, taken, value, .. }: &Record<Sample>) -> String {
    let phase = subject.phase.as_ref().map(|phase| format!("phase {phase}"));
    let whose =
        [&subject.site, &subject.unit, &phase, &subject.part, &taken.map(|day| day.to_string())];
    let whose: Vec<&str> = whose.into_iter().flatten().map(String::as_str).collect();
    let Ok(sample) = value else { return format!("{}: refused", whose.join("|")) };
    let results = sample.readings().map(|(test, reading)| format!(" {test:?} {reading}"));
    let doubts = sample.reservations().iter().map(|_| " ?".to_owned());
    format!("{}:{}", whose.join("|"), results.chain(doubts).collect::<String>())
}

#[track_caller]
fn assert_reads(content: impl AsRef<[u8]>, expected: &[&str]) {
    let text = String::from_utf8_lossy(content.as_ref()).into_owned();
    let contents = read(content).unwrap_or_else(|error| panic!("{error}\n{text}"));
    assert_eq!(contents.records.iter().map(show).collect::<Vec<_>>(), expected, "\n{text}");
}

/// The reasons for what was left out, with `!` before those that could be measurements.
fn reasons(contents: &Contents<Sample>) -> String {
    let mark = |could| if could { "!" } else { "" };
    let all =
        contents.skipped.iter().map(|s| format!("{}{}\n", mark(s.could_be_measurement), s.reason));
    all.collect()
}
