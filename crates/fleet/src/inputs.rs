//! The files that a caller names, as histories in input order.

use std::collections::{HashMap, HashSet};
use std::ops::{ControlFlow, Range};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use trafodiag_diagnosis::{
    Contents, History, InputResult, Measured, Pipeline, Progress, Record, ReferenceUse, Result,
    files_of_kind, on_all_threads,
};
use trafodiag_io::{DateOrder, fold_name};

use crate::filing::{Filing, read_all};
use crate::judges::{paired_history, where_paired};
use crate::location::{Kind, Location, folders_between, joined};
use crate::pairing::{Pairing, ReferenceIndex};
use crate::results::{Prepare, Work, failed, in_order, remarks};
use crate::rows;

/// How many files are read before their results are handed over.
const FILES_AT_ONCE: usize = 64;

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
                let taken = inputs.locate(&path).date;
                filings.push(Filing { is_reference: true, ..Filing::named(path, part, taken) });
            }
        }
        let read = read_all(&filings, &inputs.pipeline);
        let (readable, failed): (Vec<_>, Vec<_>) =
            read.into_iter().flat_map(|file| file.records).partition(|record| record.value.is_ok());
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

    /// What the folders in a path that the caller gave say of its file.
    fn locate(&self, path: &Path) -> Location {
        Location::inside(
            Kind::of::<P>(),
            path,
            &folders_between(Path::new(""), path),
            self.date_order,
        )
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
        let noted = |histories: &[History<'_, _>], pairings: Option<&[Pairing<'_, _>]>| {
            let results = match pairings {
                Some(pairings) => where_paired(histories, pairings, &work)
                    .into_iter()
                    .map(Result::flatten)
                    .collect(),
                None => work(histories),
            };
            results.into_iter().map(|result| (result, Vec::new())).collect()
        };
        self.run(inputs, progress, &|_| Ok(Box::new(noted)), each)
    }

    pub(crate) fn run<T: Send, B>(
        &self,
        inputs: &[PathBuf],
        progress: &Progress,
        prepare: &Prepare<'_, P::Measurement, T>,
        mut each: impl FnMut(InputResult<T>) -> ControlFlow<B>,
    ) -> Result<ControlFlow<B>> {
        let mut flow = ControlFlow::Continue(());
        let mut each = |result| each(result).map_break(|reason| flow = ControlFlow::Break(reason));
        if P::CUMULATIVE {
            rows::work_through(self.read_tables(inputs, progress)?, progress, prepare, &mut each)?;
        } else {
            self.work_through_files(inputs, progress, &prepare(&[])?, &mut each)?;
        }
        Ok(flow)
    }

    fn work_through_files<T>(
        &self,
        inputs: &[PathBuf],
        progress: &Progress,
        work: &Work<'_, P::Measurement, T>,
        each: &mut dyn FnMut(InputResult<T>) -> ControlFlow<()>,
    ) -> Result<()> {
        let mut files = files_of_kind::<P>(inputs);
        let references: Vec<_> = self.references.iter().collect();
        let reference_index =
            ReferenceIndex::new(&self.pipeline, &references, Some(self.is_one_file));
        let parts: HashSet<String> = self
            .references
            .iter()
            .filter_map(|one| one.subject.part.as_deref().map(fold_name))
            .collect();
        let mut notes = self.notes.clone();
        let reference_files = Vec::from_iter(references.iter().map(|one| &*one.source.file));
        notes.extend(leave_out_references(&mut files, &reference_files, inputs));
        let mut spent = Mutex::new(Vec::new());
        for batch in batches(&files) {
            progress.report("reading", batch.start, files.len())?;
            let read = |(path, found): &(PathBuf, Result<()>)| {
                // A subfolder of the references, such as HV, serves what lies in a folder of that name.
                let Location { below: names, date, .. } = self.locate(path);
                let part = (0..names.len())
                    .filter_map(|from| joined(&names[from..]))
                    .find(|part| parts.contains(&fold_name(part)));
                found.clone().map_or_else(
                    |error| failed(path, error),
                    |()| Filing::named(path.clone(), part, date).read(&self.pipeline),
                )
            };
            let mut batch = on_all_threads(batch.len(), &|index| {
                // Each file takes the memory of an earlier one. Freed all at once, that would go
                // back to the system and have to be fetched again.
                drop(spent.lock().map(|mut spent| spent.pop()));
                read(&files[batch.start + index])
            });
            let remarks = remarks(&mut batch, std::mem::take(&mut notes));
            let records: Vec<_> = batch.iter().flat_map(|file| &file.records).collect();
            let measured: Vec<_> = records.iter().copied().filter_map(Measured::of).collect();
            let round_of = |one: &Measured<'_, _>| {
                (one.record.source.file.parent().map(Path::to_owned), one.taken())
            };
            let mut rounds: HashMap<_, Vec<_>> = HashMap::new();
            measured.iter().for_each(|one| rounds.entry(round_of(one)).or_default().push(*one));
            let pairings = reference_index.pair(&measured, |_| Vec::new());
            let histories: Vec<_> = measured
                .iter()
                .zip(&pairings)
                .map(|(one, pairing)| paired_history(*one, pairing, &rounds[&round_of(one)]))
                .collect();
            let results =
                in_order(records.into_iter().zip(0..), work(&histories, Some(&pairings)), &remarks);
            if results.into_iter().try_for_each(&mut *each).is_break() {
                break;
            }
            drop(pairings);
            spent = Mutex::new(batch);
        }
        Ok(())
    }

    fn read_tables(
        &self,
        inputs: &[PathBuf],
        progress: &Progress,
    ) -> Result<Vec<Contents<P::Measurement>>> {
        let files = files_of_kind::<P>(inputs);
        progress.map("reading", files.len(), |index| {
            let (path, found) = &files[index];
            let mut table = found
                .clone()
                .and_then(|()| self.pipeline.read(path))
                .unwrap_or_else(|error| failed(path, error));
            let taken = self.locate(path).date;
            table.records.iter_mut().for_each(|record| record.taken = record.taken.or(taken));
            table
        })
    }
}

/// The places of the files that are read together. The files of one folder are compared with one
/// another, so a folder is divided only if it is too large for a batch of its own.
fn batches(files: &[(PathBuf, Result<()>)]) -> Vec<Range<usize>> {
    let folders = files.chunk_by(|a, b| a.0.parent() == b.0.parent());
    let mut batches: Vec<Range<usize>> = Vec::new();
    for piece in folders.flat_map(|folder| folder.chunks(FILES_AT_ONCE)) {
        let start = batches.last().map_or(0, |last| last.end);
        match batches.last_mut().filter(|last| last.len() + piece.len() <= FILES_AT_ONCE) {
            Some(last) => last.end += piece.len(),
            None => batches.push(start..start + piece.len()),
        }
    }
    batches
}

/// A folder often holds its own references. Those are not judged, unless the caller named them or
/// there is nothing else. It returns a remark on what it left out.
fn leave_out_references(
    files: &mut Vec<(PathBuf, Result<()>)>,
    references: &[&Path],
    named: &[PathBuf],
) -> Option<String> {
    let references: HashSet<_> =
        references.iter().filter_map(|file| file.canonicalize().ok()).collect();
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
