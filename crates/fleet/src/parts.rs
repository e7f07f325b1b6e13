//! A transformer's records, sorted into the parts that have histories of their own.

use std::collections::{BTreeMap, BTreeSet};

use trafodiag_diagnosis::{History, Measured, Nameplate, Record, Role, Subject};

use crate::calendar::{Calendar, Timing};
use crate::names::{Folded, folded};
use crate::unit::Unit;

/// What a part is, whatever was measured on it.
pub(crate) struct Description {
    pub label: Option<String>,
    pub role: Role,
    pub nameplate: Option<Nameplate>,
}

/// One tank, compartment, fan or winding.
pub(crate) struct Part<'a, M> {
    pub description: Description,
    /// What could be read: first what has no date that can be believed, then the rest, oldest first.
    pub measured: Vec<Measured<'a, M>>,
    /// How many of `measured` have no such date.
    pub undated: usize,
    pub failed: Vec<&'a Record<M>>,
}

impl<'a, M> Part<'a, M> {
    /// The history of one of `measured`, up to and including its day.
    pub fn history(&self, latest: Measured<'a, M>, calendar: &Calendar) -> History<'_, M> {
        let dated = &self.measured[self.undated..];
        let day = calendar.day_of(latest.taken());
        let past = &dated[..dated.partition_point(|other| other.taken() <= day)];
        History { past, nameplate: self.description.nameplate.as_ref(), ..History::alone(latest) }
    }
}

/// The folded part, phase and serial number of each subject. A phase or a serial number makes a
/// part of its own only where there are several, and is left out elsewhere.
fn keys(subjects: &[&Subject]) -> Vec<[Folded; 3]> {
    let mut keys: Vec<_> =
        subjects.iter().map(|one| [&one.part, &one.phase, &one.serial].map(folded)).collect();
    for level in [1, 2] {
        let mut stated: BTreeMap<Vec<Folded>, BTreeSet<Folded>> = BTreeMap::new();
        for key in keys.iter().filter(|key| key[level].is_some()) {
            stated.entry(key[..level].to_vec()).or_default().insert(key[level].clone());
        }
        for key in &mut keys {
            if stated.get(&key[..level]).is_none_or(|names| names.len() < 2) {
                key[level] = None;
            }
        }
    }
    keys
}

fn describe(subject: &Subject, [_, phase, serial]: &[Folded; 3], unit: &Unit<'_>) -> Description {
    let words = [
        subject.part.clone(),
        phase.as_ref().and(subject.phase.as_ref()).map(|one| format!("phase {one}")),
        serial.as_ref().and(subject.serial.as_ref()).map(|one| format!("serial {one}")),
    ];
    Description {
        label: words.into_iter().flatten().reduce(|first, next| format!("{first}, {next}")),
        role: subject.role,
        nameplate: unit.nameplate(subject),
    }
}

/// The parts that the subjects of some records make, and the index of each record's part.
fn divide(of_records: &[&Subject], unit: &Unit<'_>) -> (Vec<Description>, Vec<usize>) {
    let runs = || of_records.chunk_by(|a, b| std::ptr::eq(*a, *b));
    let mut subjects: Vec<&Subject> = runs().map(|run| run[0]).collect();
    subjects.sort_unstable();
    subjects.dedup();
    let keys = keys(&subjects);
    // The first subject of each part gives its spelling.
    let mut firsts: Vec<usize> = (0..subjects.len()).collect();
    firsts.sort_unstable_by_key(|&subject| (&keys[subject], subject));
    firsts.dedup_by_key(|subject| &keys[*subject]);
    let mut places = Vec::with_capacity(of_records.len());
    for run in runs() {
        let key = &keys[subjects.partition_point(|&other| other < run[0])];
        let place = firsts.partition_point(|&first| keys[first] < *key);
        places.extend(std::iter::repeat_n(place, run.len()));
    }
    (firsts.iter().map(|&first| describe(subjects[first], &keys[first], unit)).collect(), places)
}

/// Sorts one transformer's records into parts. Those after the day of the assessment are left out.
pub(crate) fn parts_of<'a, M>(
    records: &[&'a Record<M>],
    unit: &Unit<'_>,
    calendar: &Calendar,
) -> Vec<Part<'a, M>> {
    let mut in_order = Vec::with_capacity(records.len());
    for (number, record) in records.iter().enumerate() {
        if calendar.timing(record.taken) != Timing::Later {
            // What could not be read keeps the order of its file.
            in_order.push((calendar.day_of(record.taken).filter(|_| record.value.is_ok()), number));
        }
    }
    in_order.sort_unstable();
    let subjects = Vec::from_iter(in_order.iter().map(|&(_, number)| &*records[number].subject));
    let (descriptions, places) = divide(&subjects, unit);
    let usual_size = records.len() / descriptions.len().max(1);
    let empty = |description| Part {
        description,
        measured: Vec::with_capacity(usual_size),
        undated: 0,
        failed: Vec::new(),
    };
    let mut parts: Vec<_> = descriptions.into_iter().map(empty).collect();
    for ((day, number), place) in in_order.into_iter().zip(places) {
        let part = &mut parts[place];
        match Measured::of(records[number]) {
            Some(measured) => {
                part.measured.push(measured);
                part.undated += usize::from(day.is_none());
            }
            None => part.failed.push(records[number]),
        }
    }
    parts
}
