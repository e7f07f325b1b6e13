//! A result for each record of the files that a caller names, with the readers' remarks.

use std::collections::HashMap;
use std::path::Path;

use trafodiag_diagnosis::{
    Contents, Error, History, InputResult, Measured, Record, Result, Source,
};

use crate::pairing::Pairing;

/// How many of a file's skipped rows and traces are spelt out.
const SKIPPED_NAMED: usize = 20;

/// A result, and remarks to go with it.
pub(crate) type Noted<T> = (Result<T>, Vec<String>);

/// Gives a result for each history. Measurements that are not rows of tables come with the
/// references that were found for them.
pub(crate) type Work<'a, M, T> =
    Box<dyn Fn(&[History<'_, M>], Option<&[Pairing<'_, M>]>) -> Vec<Noted<T>> + Sync + 'a>;

/// Sets up the [`Work`], given the rows of every part that is in hand.
pub(crate) type Prepare<'a, M, T> = dyn Fn(&[&[Measured<'_, M>]]) -> Result<Work<'a, M, T>> + 'a;

/// The contents of a file that could not be read.
pub(crate) fn failed<M>(path: &Path, error: Error) -> Contents<M> {
    vec![Record::new(Source::file(path), Err(error))].into()
}

/// The remarks on the files, by the number of the record that is to carry them. If the files hold
/// no record at all, the first gets one that says so.
pub(crate) fn remarks<M>(
    files: &mut [Contents<M>],
    first: Vec<String>,
) -> HashMap<usize, Vec<String>> {
    let total: usize = files.iter().map(|file| file.records.len()).sum();
    if let [file, ..] = files
        && total == 0
    {
        let source = file
            .skipped
            .first()
            .map_or_else(|| Source::file("the input"), |one| Source::file(&one.source.file));
        file.records
            .push(Record::new(source, Err(Error::unsuitable("no measurement", "at least one"))));
    }
    let (mut remarks, mut start) = (HashMap::from([(0, first)]), 0);
    for Contents { records, skipped, notes, .. } in files {
        let carrier = remarks.entry(start.min(total.saturating_sub(1))).or_default();
        carrier.append(notes);
        skipped.sort_by_key(|one| !one.could_be_measurement);
        carrier.extend(
            skipped.iter().take(SKIPPED_NAMED).map(|one| format!("{}: {}", one.source, one.reason)),
        );
        carrier.extend(
            (skipped.len() > SKIPPED_NAMED)
                .then(|| format!("{} more were not used", skipped.len() - SKIPPED_NAMED)),
        );
        start += records.len();
    }
    remarks
}

/// Puts the `results` of the records that could be read among the errors of the others.
pub(crate) fn in_order<'a, M: 'a, T>(
    records: impl Iterator<Item = (&'a Record<M>, usize)>,
    results: Vec<Noted<T>>,
    remarks: &HashMap<usize, Vec<String>>,
) -> Vec<InputResult<T>> {
    let mut results = results.into_iter();
    let next = |(record, number): (&Record<M>, usize)| {
        let (result, mut notes) = match &record.value {
            Ok(_) => results.next()?,
            Err(error) => (Err(error.clone()), Vec::new()),
        };
        notes.extend(remarks.get(&number).into_iter().flatten().cloned());
        Some(InputResult { input: record.input(), result, notes })
    };
    records.filter_map(next).collect()
}
