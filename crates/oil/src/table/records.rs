//! The rows of a planned table as records, or as rows of the register.

use std::sync::Arc;

use foldhash::HashSet;
use rayon::prelude::*;
use trafodiag_diagnosis::{Contents, Record, RegisterRow, Skipped, Source};
use trafodiag_io::Table;

use super::identity::Identity;
use super::owners::Owned;
use super::sheet::Plan;
use crate::sample::Sample;

/// A table of more rows is read from its end, so that its cells can be given back meanwhile.
const LONG: usize = 1 << 17;
/// How many rows are read before their cells are given back.
const BATCH: usize = 1 << 15;

/// Adds the rows of one table. `is_only` says that no other needs the sheet, so that it may shrink.
pub(super) fn add(
    contents: &mut Contents<Sample>,
    sheet: &mut Table,
    mut plan: Plan,
    is_only: bool,
) {
    let (mut turned, mut rows) = (plan.turned.take(), std::mem::take(&mut plan.owners.rows));
    let table = turned.as_mut().unwrap_or(sheet);
    let reader = RowReader { plan: &plan, table };
    if plan.columns.is_register() {
        return rows.iter().for_each(|owned| reader.register(owned, contents));
    }
    for owned in rows.extract_if(.., |owned| reader.identity(owned).sample.excluded) {
        contents
            .skipped
            .push(reader.left_out(&owned, "the laboratory marked this row as excluded"));
    }
    // Results may come with what only a register would say otherwise.
    let mut described = HashSet::default();
    for owned in rows.iter().rev() {
        if reader.identity(owned).has_nameplate() && described.insert(owned.identity) {
            contents.register.push(reader.register_row(owned));
        }
    }

    let (start, records) = (contents.records.len(), &mut contents.records);
    records.reserve(rows.len());
    let shrinks = is_only && rows.len() > LONG;
    if shrinks {
        rows.reverse();
    }
    for batch in rows.chunks(BATCH) {
        let reader = RowReader { plan: &plan, table };
        records.par_extend(batch.par_iter().with_min_len(1 << 9).map(|owned| reader.record(owned)));
        if shrinks {
            table.truncate(batch[batch.len() - 1].row as usize);
        }
    }
    if shrinks {
        records[start..].reverse();
    }
}

struct RowReader<'a> {
    plan: &'a Plan,
    table: &'a Table,
}

impl RowReader<'_> {
    fn identity(&self, owned: &Owned) -> &Identity {
        &self.plan.owners.identities[owned.identity as usize]
    }

    fn source(&self, owned: &Owned) -> Source {
        self.plan.source.at_row(self.table.row(owned.row as usize).line())
    }

    fn left_out(&self, owned: &Owned, reason: &str) -> Skipped {
        Skipped {
            subject: Some(Arc::clone(&self.identity(owned).subject)),
            taken: owned.date,
            ..Skipped::harmless(self.source(owned), reason)
        }
    }

    fn register_row(&self, owned: &Owned) -> RegisterRow {
        let identity = self.identity(owned);
        let (source, subject) = (self.source(owned), Arc::clone(&identity.subject));
        RegisterRow { source, subject, nameplate: identity.nameplate() }
    }

    fn register(&self, owned: &Owned, Contents { register, skipped, .. }: &mut Contents<Sample>) {
        match (self.plan.misfits.get(&owned.row), &self.identity(owned).subject.unit) {
            // Without its voltage, a transformer would be held to the mildest limits.
            (Some(error), _) => skipped.push(Skipped {
                could_be_measurement: true,
                ..self.left_out(owned, &error.to_string())
            }),
            (None, None) => skipped.push(self.left_out(owned, "the row names no unit")),
            (None, Some(_)) => register.push(self.register_row(owned)),
        }
    }

    fn record(&self, owned: &Owned) -> Record<Sample> {
        let (identity, row) = (self.identity(owned), self.table.row(owned.row as usize));
        let mut record = Record {
            source: self.source(owned),
            subject: Arc::clone(&identity.subject),
            test: None,
            taken: owned.date,
            is_reference: false,
            value: match self.plan.misfits.get(&owned.row) {
                Some(error) => Err(error.clone()),
                None => Ok(identity.sample.clone()),
            },
        };
        if let Ok(sample) = &mut record.value {
            (sample.date, sample.hidden) = (owned.date, row.is_hidden());
            self.plan.measurer.measure(row, sample);
            if let Some(reservations) = self.plan.owners.reservations.get(&owned.row) {
                sample.reserve(reservations.iter().cloned());
            }
        }
        record
    }
}
