//! The rows of the tables that a caller names, as histories in input order.

use std::ops::ControlFlow;
use std::sync::Arc;

use foldhash::{HashMap, HashMapExt};
use trafodiag_diagnosis::{Contents, InputResult, Measured, Progress, Record, Result, Subject};

use crate::calendar::Calendar;
use crate::parts::{Part, parts_of};
use crate::results::{Prepare, in_order, remarks};
use crate::roster::Roster;
use crate::subjects::Subjects;

/// How many rows are worked on before their results are handed over.
const ROWS_AT_ONCE: usize = 512;
/// How often a row may be gone through again, on average, for the later rows of its history.
const MOST_WALKS: usize = 64;

/// How many of the `total` rows make a batch. Each batch walks its histories from their beginnings,
/// so long histories need batches that grow with the table.
fn batch_size<M>(parts: &[Part<'_, M>], total: usize) -> usize {
    let walks: u64 = parts.iter().map(|part| (part.measured.len() as u64).pow(2)).sum();
    let are_short = walks <= MOST_WALKS as u64 * total as u64;
    ROWS_AT_ONCE.max(if are_short { 0 } else { total / MOST_WALKS })
}

/// The parts of all transformers in the tables.
fn parts<'a, M>(tables: &'a [Contents<M>], calendar: &Calendar) -> Vec<Part<'a, M>> {
    let register: Vec<_> = tables.iter().flat_map(|table| &table.register).cloned().collect();
    let mut subjects = Subjects::default();
    let spans: Vec<_> = tables
        .iter()
        .map(|table| subjects.extend(&mut table.records.iter().map(|record| &record.subject)))
        .collect();
    let distinct: Vec<&Subject> = subjects.distinct.iter().map(|one| &**one).collect();
    let roster = Roster::new(&[], &distinct, &register);

    // Rows that name no unit are taken to be of one transformer for each file.
    let mut units = Vec::from_iter(&roster.units);
    let mut unit_of: Vec<usize> = distinct.iter().map(|one| roster.place_of(one)).collect();
    for span in spans {
        let mut of_this_file = HashMap::new();
        for one in
            span.filter(|&one| distinct[one].unit.is_none() && distinct[one].serial.is_none())
        {
            let place = unit_of[one];
            unit_of[one] = *of_this_file.entry(place).or_insert_with(|| {
                units.push(&roster.units[place]);
                units.len() - 1
            });
        }
    }
    let mut starts = vec![0];
    tables.iter().for_each(|table| starts.push(starts[starts.len() - 1] + table.records.len()));
    let record = |number: usize| {
        let table = starts.partition_point(|&start| start <= number) - 1;
        &tables[table].records[number - starts[table]]
    };
    let mut parts = Vec::with_capacity(units.len());
    for (numbers, unit) in subjects.grouped(&unit_of, units.len()).into_iter().zip(units) {
        parts.extend(parts_of(&Vec::from_iter(numbers.into_iter().map(record)), unit, calendar));
    }
    parts
}

/// Hands the result of each row to `each` until that breaks. All tables have been read, since one
/// transformer's history may lie in several.
pub(crate) fn work_through<M: Sync, T: Send>(
    mut tables: Vec<Contents<M>>,
    progress: &Progress,
    prepare: &Prepare<'_, M, T>,
    each: &mut dyn FnMut(InputResult<T>) -> ControlFlow<()>,
) -> Result<()> {
    let (remarks, calendar) = (remarks(&mut tables, Vec::new()), Calendar::new(None));
    let parts = parts(&tables, &calendar);
    let work = prepare(&Vec::from_iter(parts.iter().map(|part| part.measured.as_slice())))?;
    // Records that share one subject, in one file, are of one part.
    let key = |record: &Record<M>| {
        (Arc::as_ptr(&record.subject).addr(), Arc::as_ptr(&record.source.file).addr())
    };
    let mut part_of = HashMap::new();
    for part in &parts {
        part_of.extend(part.measured.iter().map(|one| (key(one.record), part)));
    }

    let total = tables.iter().map(|table| table.records.len()).sum::<usize>();
    let size = batch_size(&parts, total);
    let mut rest = tables.iter().flat_map(|table| &table.records).zip(0..);
    // Working on the next batch meanwhile gains nothing: the threads then wait for the allocator.
    for done in (0..total).step_by(size) {
        progress.report("diagnosing", done, total)?;
        let batch: Vec<_> = rest.by_ref().take(size).collect();
        let history = |&(record, _): &(_, usize)| {
            let latest = Measured::of(record)?;
            Some(part_of[&key(record)].history(latest, &calendar))
        };
        let results = work(&Vec::from_iter(batch.iter().filter_map(history)), None);
        let results = in_order(batch.into_iter(), results, &remarks);
        if results.into_iter().try_for_each(&mut *each).is_break() {
            break;
        }
    }
    Ok(())
}
