//! All records of one kind, behind a type that does not depend on the kind.

use std::any::Any;
use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use jiff::civil::Date;
use rayon::prelude::*;
use trafodiag_diagnosis::{
    Contents, Pipeline, Progress, Record, Result, SharedJudge, Skipped, Source, Subject,
};

use crate::bench::{Bench, Schooling};
use crate::calendar::Timing;
use crate::filing::Filing;
use crate::finding::Finding;
use crate::location::Kind;
use crate::options::AssessOptions;
use crate::parts::parts_of;
use crate::roster::{Roster, Unit};
use crate::summing::Terms;
use crate::{histories, rounds};

/// A table that was read: the places of its records on the shelf, and all else that it holds.
pub(crate) type Opened = (Range<usize>, Contents<()>);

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

    /// The subjects and dates of opened records, for their folders to complete.
    fn labels_mut(
        &mut self,
        records: Range<usize>,
    ) -> Box<dyn Iterator<Item = (&mut Arc<Subject>, &mut Option<Date>)> + '_>;

    /// Keeps a file to be read when its transformer's turn comes.
    fn file(&mut self, filing: Filing);

    fn subjects(&self) -> Box<dyn Iterator<Item = &Subject> + '_>;

    /// The results of each transformer that has records here, by its index in the roster.
    fn assess(
        &self,
        roster: &Roster<'_>,
        models: &ModelFiles,
        terms: &Terms<'_>,
    ) -> Result<Vec<(usize, Results)>>;
}

pub(crate) struct KindShelf<P: Pipeline> {
    pub pipeline: P,
    /// The judge that a program chose, in place of any model file.
    pub judge: Option<SharedJudge<P>>,
    pub records: Vec<Record<P::Measurement>>,
    filings: Vec<Filing>,
}

impl<P: Pipeline> KindShelf<P> {
    pub fn new(pipeline: P, judge: Option<SharedJudge<P>>) -> Self {
        Self { pipeline, judge, records: Vec::new(), filings: Vec::new() }
    }

    /// Reads one transformer's files, and judges them with its records in memory.
    fn assess_rounds(
        &self,
        (held, filings): &Holding<'_, P::Measurement>,
        unit: &Unit<'_>,
        bench: &Bench<'_, P>,
        terms: &Terms<'_>,
    ) -> Results {
        let mut files: Vec<_> =
            filings.par_iter().map(|filing| filing.read(&self.pipeline)).collect();
        let mut skipped: Vec<Skipped> =
            files.iter_mut().flat_map(|file| std::mem::take(&mut file.skipped)).collect();
        let notes = filings
            .iter()
            .zip(&mut files)
            .map(|(filing, file)| (Source::file(&filing.path), std::mem::take(&mut file.notes)))
            .collect();
        let records: Vec<_> =
            held.iter().copied().chain(files.iter().flat_map(|file| &file.records)).collect();
        let (findings, unused) =
            rounds::findings(&self.pipeline, &records, &notes, unit, bench, terms);
        skipped.extend(unused.into_iter().chain(too_late(&records, terms)));
        (findings, skipped)
    }
}

/// One transformer's records, and its files that are not read yet.
type Holding<'a, M> = (Vec<&'a Record<M>>, Vec<&'a Filing>);

/// The records after the day of the assessment, an entry for each file.
fn too_late<M>(records: &[&Record<M>], terms: &Terms<'_>) -> Vec<Skipped> {
    let mut files: BTreeMap<&Path, Vec<&Source>> = BTreeMap::new();
    for record in records
        .iter()
        .filter(|one| !one.is_reference && terms.calendar.timing(one.taken) == Timing::Later)
    {
        files.entry(&record.source.file).or_default().push(&record.source);
    }
    let as_of = terms.calendar.as_of;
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
        let read: Vec<_> = tables.par_iter().map(|path| self.pipeline.read(path)).collect();
        let mut shelve = |Contents { mut records, register, skipped, notes }| {
            let start = self.records.len();
            if start == 0 {
                self.records = records
            } else {
                self.records.append(&mut records)
            }
            (start..self.records.len(), Contents { records: Vec::new(), register, skipped, notes })
        };
        read.into_iter().map(|contents| contents.map(&mut shelve)).collect()
    }

    fn labels_mut(
        &mut self,
        records: Range<usize>,
    ) -> Box<dyn Iterator<Item = (&mut Arc<Subject>, &mut Option<Date>)> + '_> {
        Box::new(
            self.records[records].iter_mut().map(|record| (&mut record.subject, &mut record.taken)),
        )
    }

    fn file(&mut self, filing: Filing) {
        self.filings.push(filing);
    }

    fn subjects(&self) -> Box<dyn Iterator<Item = &Subject> + '_> {
        let filed = self.filings.iter().map(|filing| &*filing.subject);
        Box::new(self.records.iter().map(|record| &*record.subject).chain(filed))
    }

    fn assess(
        &self,
        roster: &Roster<'_>,
        models: &ModelFiles,
        terms: &Terms<'_>,
    ) -> Result<Vec<(usize, Results)>> {
        let mut holdings: BTreeMap<usize, Holding<'_, _>> = BTreeMap::new();
        self.records
            .iter()
            .for_each(|one| holdings.entry(roster.place_of(&one.subject)).or_default().0.push(one));
        self.filings
            .iter()
            .for_each(|one| holdings.entry(roster.place_of(&one.subject)).or_default().1.push(one));
        if holdings.is_empty() {
            return Ok(Vec::new());
        }
        let holdings = Vec::from_iter(holdings);
        let sort = |index: usize| match P::CUMULATIVE {
            true => {
                parts_of(&holdings[index].1.0, &roster.units[holdings[index].0], &terms.calendar)
            }
            false => Vec::new(),
        };
        let parts: Vec<_> = (0..holdings.len()).into_par_iter().map(sort).collect();
        let in_hand: Vec<_> = parts.iter().flatten().map(|part| part.measured.as_slice()).collect();

        let AssessOptions { seed, progress, .. } = terms.options;
        let schooling = |progress: &Progress| Schooling {
            seed: *seed,
            false_alarm_rate: None,
            progress: progress.clone(),
        };
        let judge_with = |model: Option<&PathBuf>| {
            self.pipeline.judge(&schooling(progress).means(model.map(PathBuf::as_path), &in_hand))
        };
        let common = self.judge.clone().map_or_else(|| judge_with(models.common.as_ref()), Ok);
        progress.map_nested(P::KIND, holdings.len(), |index, progress| {
            let ((place, holding), schooling) = (&holdings[index], schooling(progress));
            let usual =
                models.own.get(place).map_or_else(|| common.clone(), |own| judge_with(Some(own)));
            let bench = Bench::new(&self.pipeline, usual, &schooling, terms.calendar);
            let results = match P::CUMULATIVE {
                true => (
                    parts[index]
                        .iter()
                        .flat_map(|part| histories::findings(part, &bench, terms))
                        .collect(),
                    too_late(&holding.0, terms),
                ),
                false => self.assess_rounds(holding, &roster.units[*place], &bench, terms),
            };
            (*place, results)
        })
    }
}
