//! The files that a caller names, as histories in input order.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use trafodiag_diagnosis::{
    History, InputResult, Measured, Pipeline, Progress, Record, ReferenceUse, Result, Subject,
    files_of_kind,
};
use trafodiag_io::{DateOrder, fold_name};

use crate::bench::{paired_history, where_paired};
use crate::calendar::Calendar;
use crate::filing::Filing;
use crate::library::{Library, Pairing};
use crate::location::{Kind, Location, folders_between, joined};
use crate::parts::{Part, parts_of};
use crate::results::{Noted, failed, in_order, remarks};
use crate::roster::Roster;

/// How many files are read before their results are handed over.
const FILES_AT_ONCE: usize = 64;
/// The same for the rows of tables.
const ROWS_AT_ONCE: usize = 8192;
/// Each batch may walk every history once more, so the batches of a long table grow with it.
const MOST_BATCHES: usize = 32;

/// What is done with the histories. `P` is their kind and `T` a result.
pub(crate) trait Work<P: Pipeline, T>: Sync {
    /// For measurements that were paired with references.
    fn paired(
        &self,
        histories: &[History<'_, P::Measurement>],
        pairings: &[Pairing<'_, P::Measurement>],
    ) -> Vec<Noted<T>>;

    /// For the rows of tables, which are all in `parts`.
    fn for_rows<'a>(
        &'a self,
        parts: &[&[Measured<'_, P::Measurement>]],
    ) -> impl Fn(&[History<'_, P::Measurement>]) -> Vec<Noted<T>> + Sync + use<'a, Self, P, T>;
}

impl<P: Pipeline, T, F: Fn(&[History<'_, P::Measurement>]) -> Vec<Result<T>> + Sync> Work<P, T>
    for F
{
    fn paired(
        &self,
        histories: &[History<'_, P::Measurement>],
        pairings: &[Pairing<'_, P::Measurement>],
    ) -> Vec<Noted<T>> {
        where_paired(histories, pairings, self)
            .into_iter()
            .map(|result| (result.flatten(), Vec::new()))
            .collect()
    }

    fn for_rows<'a>(
        &'a self,
        _: &[&[Measured<'_, P::Measurement>]],
    ) -> impl Fn(&[History<'_, P::Measurement>]) -> Vec<Noted<T>> + Sync + use<'a, F, P, T> {
        |histories| self(histories).into_iter().map(|result| (result, Vec::new())).collect()
    }
}

/// Reads files and folders of one kind, and puts each measurement with its history or its references.
pub struct Inputs<P: Pipeline> {
    pub(crate) pipeline: P,
    references: Vec<Record<P::Measurement>>,
    is_one_file: bool,
    /// What could not be read among the references.
    notes: Vec<String>,
    date_order: Option<DateOrder>,
}

impl<P: Pipeline> Inputs<P> {
    /// Reads the `references` once: files or folders, which mean what [`Pipeline::REFERENCE`] says.
    /// `date_order` settles dates in names.
    pub fn new(pipeline: P, references: &[PathBuf], date_order: Option<DateOrder>) -> Result<Self> {
        let mut inputs = Self {
            pipeline,
            references: Vec::new(),
            is_one_file: matches!(references, [one] if !one.is_dir()),
            notes: Vec::new(),
            date_order,
        };
        let mut filings = Vec::new();
        for root in references {
            for (path, found) in files_of_kind::<P>(std::slice::from_ref(root)) {
                found.map_err(|error| error.about(path.display()))?;
                // Inside healthy references a folder is a day of recording, and no part.
                let names = if P::REFERENCE == ReferenceUse::Paired {
                    folders_between(root, &path)
                } else {
                    Vec::new()
                };
                let part =
                    joined(&Location::inside(Kind::of::<P>(), &path, &names, date_order).below);
                filings.push(Filing { is_reference: true, ..inputs.filing(path, part) });
            }
        }
        let read: Vec<_> =
            filings.par_iter().map(|filing| filing.read(&inputs.pipeline).records).collect();
        let (readable, failed): (Vec<_>, Vec<_>) =
            read.into_iter().flatten().partition(|record| record.value.is_ok());
        for error in failed
            .iter()
            .filter_map(|record| Some(record.value.as_ref().err()?.clone().about(record.input())))
        {
            if readable.is_empty() {
                return Err(error);
            }
            inputs.notes.push(format!("a reference was left out: {error}"));
        }
        Ok(Self { references: readable, ..inputs })
    }

    /// The references, for a program that trains on them itself.
    pub fn references(&self) -> Vec<Measured<'_, P::Measurement>> {
        self.references.iter().filter_map(Measured::of).collect()
    }

    fn filing(&self, path: PathBuf, part: Option<String>) -> Filing {
        let taken = Location::inside(
            Kind::of::<P>(),
            &path,
            &folders_between(Path::new(""), &path),
            self.date_order,
        )
        .date;
        Filing {
            path,
            subject: Arc::new(Subject { part, ..Subject::default() }),
            taken,
            is_reference: false,
        }
    }

    /// Runs `work` on batches of histories, on all threads, and hands each result to `each` in
    /// input order until that breaks. It fails only if `progress` cancels it.
    pub fn map<T: Send, B>(
        &self,
        inputs: &[PathBuf],
        progress: &Progress,
        work: impl Fn(&[History<'_, P::Measurement>]) -> Vec<Result<T>> + Sync,
        each: impl FnMut(InputResult<T>) -> ControlFlow<B>,
    ) -> Result<ControlFlow<B>> {
        self.run(inputs, progress, &work, each)
    }

    pub(crate) fn run<T: Send, B>(
        &self,
        inputs: &[PathBuf],
        progress: &Progress,
        work: &impl Work<P, T>,
        mut each: impl FnMut(InputResult<T>) -> ControlFlow<B>,
    ) -> Result<ControlFlow<B>> {
        let mut files = files_of_kind::<P>(inputs);
        if P::CUMULATIVE {
            return self.rows(&files, progress, work, each);
        }
        let references: Vec<_> = self.references.iter().collect();
        let library = Library::new(&self.pipeline, &references, Some(self.is_one_file));
        let parts: HashSet<String> = self
            .references
            .iter()
            .filter_map(|one| one.subject.part.as_deref().map(fold_name))
            .collect();
        let mut notes = self.notes.clone();
        notes.extend(self.leave_out_references(&mut files, inputs));
        for (number, batch) in files.chunks(FILES_AT_ONCE).enumerate() {
            progress.report("reading", number * FILES_AT_ONCE, files.len())?;
            let read = |(path, found): &(PathBuf, Result<()>)| {
                // A subfolder of the references, such as HV, serves what lies in a folder of that name.
                let names = Location::inside(
                    Kind::of::<P>(),
                    path,
                    &folders_between(Path::new(""), path),
                    self.date_order,
                )
                .below;
                let part = (0..names.len())
                    .filter_map(|from| joined(&names[from..]))
                    .find(|part| parts.contains(&fold_name(part)));
                found.clone().map_or_else(
                    |error| failed(path, error),
                    |()| self.filing(path.clone(), part).read(&self.pipeline),
                )
            };
            let mut batch: Vec<_> = batch.par_iter().map(read).collect();
            let remarks = remarks(&mut batch, std::mem::take(&mut notes));
            let records: Vec<_> = batch.iter().flat_map(|file| &file.records).collect();
            let measured: Vec<_> = records.iter().copied().filter_map(Measured::of).collect();
            let round_of = |one: &Measured<'_, _>| {
                (one.record.source.file.parent().map(Path::to_owned), one.taken())
            };
            let mut rounds: HashMap<_, Vec<_>> = HashMap::new();
            measured.iter().for_each(|one| rounds.entry(round_of(one)).or_default().push(*one));
            let pairings = library.pair(&measured, |_| Vec::new());
            let histories: Vec<_> = measured
                .iter()
                .zip(&pairings)
                .map(|(one, pairing)| paired_history(*one, pairing, &rounds[&round_of(one)]))
                .collect();
            let results = in_order(
                records.into_iter().zip(0..),
                work.paired(&histories, &pairings),
                &remarks,
            );
            if let ControlFlow::Break(reason) = results.into_iter().try_for_each(&mut each) {
                return Ok(ControlFlow::Break(reason));
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    /// A folder often holds its own references. Those are not judged, unless the caller named them
    /// or there is nothing else.
    fn leave_out_references(
        &self,
        files: &mut Vec<(PathBuf, Result<()>)>,
        named: &[PathBuf],
    ) -> Option<String> {
        let references: HashSet<_> =
            self.references.iter().filter_map(|one| one.source.file.canonicalize().ok()).collect();
        let named: HashSet<&PathBuf> = named.iter().collect();
        let is_reference = |(path, _): &(PathBuf, _)| {
            !references.is_empty()
                && !named.contains(path)
                && path.canonicalize().is_ok_and(|path| references.contains(&path))
        };
        let (left_out, kept): (Vec<_>, Vec<_>) = files.iter().cloned().partition(is_reference);
        let (first, _) = left_out.first().filter(|_| !kept.is_empty())?;
        *files = kept;
        Some(format!(
            "{} input(s) are references and were not judged; the first is {}",
            left_out.len(),
            first.display()
        ))
    }

    /// All tables are read first, since one transformer's history may lie in several.
    fn rows<T: Send, B>(
        &self,
        files: &[(PathBuf, Result<()>)],
        progress: &Progress,
        work: &impl Work<P, T>,
        mut each: impl FnMut(InputResult<T>) -> ControlFlow<B>,
    ) -> Result<ControlFlow<B>> {
        let mut tables = progress.map("reading", files.len(), |index| {
            let (path, found) = &files[index];
            let mut table = found
                .clone()
                .and_then(|()| self.pipeline.read(path))
                .unwrap_or_else(|error| failed(path, error));
            let taken = self.filing(path.clone(), None).taken;
            table.records.iter_mut().for_each(|record| record.taken = record.taken.or(taken));
            table
        })?;
        let register: Vec<_> =
            tables.iter_mut().flat_map(|table| std::mem::take(&mut table.register)).collect();
        let remarks = remarks(&mut tables, Vec::new());
        let records = || tables.iter().flat_map(|table| &table.records);
        let roster =
            Roster::new(std::iter::empty(), records().map(|record| &*record.subject), &register);

        // Rows that name no unit are taken to be of one transformer for each file.
        let mut units: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for record in records() {
            let is_unnamed = record.subject.unit.is_none() && record.subject.serial.is_none();
            units
                .entry((
                    roster.place_of(&record.subject),
                    is_unnamed.then_some(&record.source.file),
                ))
                .or_default()
                .push(record);
        }
        let calendar = Calendar::new(None);
        let parts: Vec<Part<'_, _>> = units
            .into_par_iter()
            .flat_map_iter(|((place, _), records)| {
                parts_of(&records, &roster.units[place], &calendar)
            })
            .collect();
        let mut part_of = HashMap::new();
        for part in &parts {
            part_of.extend(part.measured.iter().map(|one| (key_of(one.record), part)));
        }
        let work =
            work.for_rows(&Vec::from_iter(parts.iter().map(|part| part.measured.as_slice())));

        let (mut rest, total) = (records().zip(0..), records().count());
        let mut next_batch = || {
            let batch: Vec<_> =
                rest.by_ref().take(ROWS_AT_ONCE.max(total / MOST_BATCHES)).collect();
            let history = |&(record, _): &(_, usize)| {
                Some(part_of.get(&key_of(record))?.history(Measured::of(record)?, &calendar))
            };
            let results = work(&Vec::from_iter(batch.iter().filter_map(history)));
            in_order(batch.into_iter(), results, &remarks)
        };
        let (mut results, mut done) = (next_batch(), 0);
        while !results.is_empty() {
            progress.report("diagnosing", done, total)?;
            done += results.len();
            // The next rows are worked on while these are handed over.
            let ready = std::mem::take(&mut results);
            let flow = rayon::in_place_scope(|scope| {
                scope.spawn(|_| results = next_batch());
                ready.into_iter().try_for_each(&mut each)
            });
            if flow.is_break() {
                return Ok(flow);
            }
        }
        Ok(ControlFlow::Continue(()))
    }
}

/// Rows of one subject and file are of one part.
fn key_of<M>(record: &Record<M>) -> (&Subject, usize) {
    let is_unnamed = record.subject.unit.is_none() && record.subject.serial.is_none();
    (&record.subject, if is_unnamed { Arc::as_ptr(&record.source.file).addr() } else { 0 })
}
