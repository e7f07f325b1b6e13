//! All records of one kind, behind a type that does not depend on the kind.

use std::any::Any;
use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use jiff::civil::Date;
use trafodiag_diagnosis::{
    Contents, Pipeline, Progress, Record, Result, SharedJudge, Skipped, Source, Subject,
    on_all_threads,
};

use crate::calendar::Timing;
use crate::filing::{Filing, read_all};
use crate::finding::Finding;
use crate::judges::{Judges, Training};
use crate::location::Kind;
use crate::options::AssessOptions;
use crate::parts::parts_of;
use crate::roster::Roster;
use crate::subjects::Subjects;
use crate::summing::Terms;
use crate::unit::Unit;
use crate::{histories, rounds};

/// A table that was read.
pub(crate) struct Opened {
    /// The places of its records on the shelf.
    pub records: Range<usize>,
    /// The places of their subjects among the shelf's distinct ones.
    pub subjects: Range<usize>,
    /// All else that it holds.
    pub rest: Contents<()>,
}

/// A transformer's findings of one kind, and what they leave unused.
pub(crate) type Results = (Vec<Finding>, Vec<Skipped>);

/// The model files of a kind.
#[derive(Default)]
pub(crate) struct ModelFiles {
    /// By the index of the transformer that has its own.
    pub own: HashMap<usize, PathBuf>,
    pub common: Option<PathBuf>,
}

pub(crate) trait Shelf: Any + Send + Sync {
    fn kind(&self) -> Kind;

    /// Whether the kind can read a file. Nothing is kept.
    fn can_read(&self, path: &Path) -> bool;

    /// Reads tables now, since their rows say which transformers there are.
    fn open(&mut self, tables: &[&Path]) -> Vec<Result<Opened>>;

    /// The distinct subjects of the records, for their folders to complete.
    fn subjects_mut(&mut self) -> &mut [Arc<Subject>];

    /// Gives records their completed subjects, and `taken` to those that have no date.
    fn complete(&mut self, records: Range<usize>, taken: Option<Date>);

    /// Keeps a file to be read when its transformer's turn comes.
    fn file(&mut self, filing: Filing);

    /// The distinct subjects of the records, and then those of the files that are not read yet.
    fn subjects(&self) -> Vec<&Subject>;

    /// The results of each transformer that has records here, by its index in the roster.
    /// `places` are those indices for [`Shelf::subjects`].
    fn assess(
        &self,
        roster: &Roster<'_>,
        places: &[usize],
        models: &ModelFiles,
        terms: &Terms<'_>,
    ) -> Result<Vec<(usize, Results)>>;
}

pub(crate) struct KindShelf<P: Pipeline> {
    pipeline: P,
    /// The judge that a program chose, in place of any model file.
    judge: Option<SharedJudge<P>>,
    records: Vec<Record<P::Measurement>>,
    subjects: Subjects,
    filings: Vec<Filing>,
}

impl<P: Pipeline> KindShelf<P> {
    pub fn new(pipeline: P, judge: Option<SharedJudge<P>>) -> Self {
        Self {
            pipeline,
            judge,
            records: Vec::new(),
            subjects: Subjects::default(),
            filings: Vec::new(),
        }
    }

    /// Takes in the records of a file.
    pub fn shelve(&mut self, contents: Contents<P::Measurement>) -> Opened {
        let Contents { mut records, register, skipped, notes } = contents;
        let subjects = self.subjects.extend(&mut records.iter().map(|record| &record.subject));
        let start = self.records.len();
        // A large table is moved in whole, and not copied.
        if start == 0 {
            self.records = records
        } else {
            self.records.append(&mut records)
        }
        let rest = Contents { records: Vec::new(), register, skipped, notes };
        Opened { records: start..self.records.len(), subjects, rest }
    }

    /// Reads one transformer's files, and judges them with its records in memory.
    fn assess_rounds(
        &self,
        held: Vec<&Record<P::Measurement>>,
        filings: &[&Filing],
        unit: &Unit<'_>,
        judges: &Judges<'_, P>,
        terms: &Terms<'_>,
    ) -> Results {
        let mut files = read_all(filings, &self.pipeline);
        let mut skipped: Vec<Skipped> =
            files.iter_mut().flat_map(|file| std::mem::take(&mut file.skipped)).collect();
        let notes = filings
            .iter()
            .zip(&mut files)
            .map(|(filing, file)| (Source::file(&filing.path), std::mem::take(&mut file.notes)))
            .collect();
        let records: Vec<_> =
            held.into_iter().chain(files.iter().flat_map(|file| &file.records)).collect();
        let (findings, unused) =
            rounds::findings(&self.pipeline, &records, &notes, unit, judges, terms);
        skipped.extend(unused.into_iter().chain(too_late(&records, terms)));
        (findings, skipped)
    }
}

/// What a shelf holds of one transformer.
struct Holding<'a> {
    /// Its index in the roster.
    place: usize,
    /// The numbers of its records.
    records: Vec<usize>,
    /// Its files that are not read yet.
    filings: Vec<&'a Filing>,
}

/// `places` are the indices among so many `units` of the distinct subjects, and then of the filings.
fn holdings<'a>(
    subjects: &Subjects,
    filings: &'a [Filing],
    places: &[usize],
    units: usize,
) -> Vec<Holding<'a>> {
    if places.is_empty() {
        return Vec::new();
    }
    let (of_subjects, of_filings) = places.split_at(subjects.distinct.len());
    let held = |(records, place)| Holding { place, records, filings: Vec::new() };
    let mut holdings: Vec<_> =
        subjects.grouped(of_subjects, units).into_iter().zip(0..).map(held).collect();
    filings
        .iter()
        .zip(of_filings)
        .for_each(|(filing, &place)| holdings[place].filings.push(filing));
    holdings.retain(|holding| !holding.records.is_empty() || !holding.filings.is_empty());
    holdings
}

/// The records after the day of the assessment, an entry for each file.
fn too_late<M>(records: &[&Record<M>], terms: &Terms<'_>) -> Vec<Skipped> {
    let is_late =
        |one: &&&Record<M>| !one.is_reference && terms.calendar.timing(one.taken) == Timing::Later;
    late_entries(
        records.iter().filter(is_late).map(|one| &one.source).collect(),
        terms.calendar.as_of,
    )
}

fn late_entries(sources: Vec<&Source>, as_of: Date) -> Vec<Skipped> {
    let mut files: BTreeMap<&Path, Vec<&Source>> = BTreeMap::new();
    sources.into_iter().for_each(|source| files.entry(&source.file).or_default().push(source));
    let entry = |(file, sources): (&Path, Vec<&Source>)| match sources[..] {
        [only] => Skipped::harmless(only.clone(), format!("it was taken after {as_of}")),
        _ => Skipped::harmless(
            Source::file(file),
            format!("{} of its results were taken after {as_of}", sources.len()),
        ),
    };
    files.into_iter().map(entry).collect()
}

impl<P: Pipeline> Shelf for KindShelf<P> {
    fn kind(&self) -> Kind {
        Kind::of::<P>()
    }

    fn can_read(&self, path: &Path) -> bool {
        self.pipeline.read(path).is_ok()
    }

    fn open(&mut self, tables: &[&Path]) -> Vec<Result<Opened>> {
        let read = on_all_threads(tables.len(), &|index| self.pipeline.read(tables[index]));
        read.into_iter().map(|contents| Ok(self.shelve(contents?))).collect()
    }

    fn subjects_mut(&mut self) -> &mut [Arc<Subject>] {
        &mut self.subjects.distinct
    }

    fn complete(&mut self, records: Range<usize>, taken: Option<Date>) {
        for (record, number) in self.records[records.clone()].iter_mut().zip(records) {
            let subject = self.subjects.of(number);
            if !Arc::ptr_eq(&record.subject, subject) {
                record.subject = Arc::clone(subject);
            }
            record.taken = record.taken.or(taken);
        }
    }

    fn file(&mut self, filing: Filing) {
        self.filings.push(filing);
    }

    fn subjects(&self) -> Vec<&Subject> {
        let filed = self.filings.iter().map(|filing| &filing.subject);
        self.subjects.distinct.iter().chain(filed).map(|subject| &**subject).collect()
    }

    fn assess(
        &self,
        roster: &Roster<'_>,
        places: &[usize],
        models: &ModelFiles,
        terms: &Terms<'_>,
    ) -> Result<Vec<(usize, Results)>> {
        let holdings = holdings(&self.subjects, &self.filings, places, roster.units.len());
        if holdings.is_empty() {
            return Ok(Vec::new());
        }
        let records_of = |holding: &Holding<'_>| {
            Vec::from_iter(holding.records.iter().map(|&number| &self.records[number]))
        };
        let divide = |index: usize| {
            let (records, unit) =
                (records_of(&holdings[index]), &roster.units[holdings[index].place]);
            (parts_of(&records, unit, &terms.calendar), too_late(&records, terms))
        };
        let divided =
            if P::CUMULATIVE { on_all_threads(holdings.len(), &divide) } else { Vec::new() };
        let in_hand: Vec<_> = divided
            .iter()
            .flat_map(|(parts, _)| parts)
            .map(|part| part.measured.as_slice())
            .collect();

        let AssessOptions { seed, progress, .. } = terms.options;
        let training = |progress: &Progress| Training {
            seed: *seed,
            false_alarm_rate: None,
            progress: progress.clone(),
        };
        let judge_with = |model: Option<&PathBuf>| {
            self.pipeline.judge(&training(progress).means(model.map(PathBuf::as_path), &in_hand))
        };
        let common = self.judge.clone().map_or_else(|| judge_with(models.common.as_ref()), Ok);
        progress.map_nested(P::KIND, holdings.len(), |index, progress| {
            let (holding, training) = (&holdings[index], training(progress));
            let own = models.own.get(&holding.place);
            let usual = own.map_or_else(|| common.clone(), |own| judge_with(Some(own)));
            let judges = Judges::new(&self.pipeline, usual, &training, terms.calendar);
            let results = if P::CUMULATIVE {
                let (parts, late) = &divided[index];
                let mut findings = Vec::with_capacity(parts.len());
                parts
                    .iter()
                    .for_each(|part| findings.extend(histories::findings(part, &judges, terms)));
                (findings, late.clone())
            } else {
                let unit = &roster.units[holding.place];
                self.assess_rounds(records_of(holding), &holding.filings, unit, &judges, terms)
            };
            (holding.place, results)
        })
    }
}
