//! A transformer's records, sorted into the parts that have histories of their own.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use trafodiag_diagnosis::{History, Measured, Nameplate, Record, Role, Subject};

use crate::calendar::{Calendar, Timing};
use crate::roster::{Unit, folded};

/// One tank, compartment, fan or winding.
pub(crate) struct Part<'a, M> {
    pub label: Option<String>,
    pub role: Role,
    pub nameplate: Option<Nameplate>,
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
        History { past, nameplate: self.nameplate.as_ref(), ..History::alone(latest) }
    }
}

/// The name of each subject's part. A phase or a serial number makes a part of its own only
/// where there are several.
fn labels<'a>(
    subjects: &BTreeSet<&'a Subject>,
) -> HashMap<&'a Subject, ([String; 3], Option<String>)> {
    let (mut phases, mut serials) =
        (HashMap::<_, BTreeSet<String>>::new(), HashMap::<_, BTreeSet<String>>::new());
    let stated = |text: &Option<String>| Some(folded(text)).filter(|text| !text.is_empty());
    for subject in subjects {
        phases.entry(folded(&subject.part)).or_default().extend(stated(&subject.phase));
    }
    let phase = |subject: &'a Subject| {
        subject.phase.clone().filter(|_| phases[&folded(&subject.part)].len() > 1)
    };
    let tank = |subject: &'a Subject| (folded(&subject.part), folded(&phase(subject)));
    for subject in subjects {
        serials.entry(tank(subject)).or_default().extend(stated(&subject.serial));
    }
    let label = |&subject: &&'a Subject| {
        let (phase, serial) =
            (phase(subject), subject.serial.clone().filter(|_| serials[&tank(subject)].len() > 1));
        let key = [&subject.part, &phase, &serial].map(folded);
        let words = [
            subject.part.clone(),
            phase.map(|one| format!("phase {one}")),
            serial.map(|one| format!("serial {one}")),
        ];
        let words: Vec<String> = words.into_iter().flatten().collect();
        (subject, (key, (!words.is_empty()).then(|| words.join(", "))))
    };
    subjects.iter().map(label).collect()
}

/// Sorts one transformer's records into parts. Those after the day of the assessment are left out.
pub(crate) fn parts_of<'a, M>(
    records: &[&'a Record<M>],
    unit: &Unit<'_>,
    calendar: &Calendar,
) -> Vec<Part<'a, M>> {
    let records =
        records.iter().copied().filter(|record| calendar.timing(record.taken) != Timing::Later);
    let subjects: BTreeSet<&Subject> = records.clone().map(|record| &*record.subject).collect();
    let (labels, mut parts) = (labels(&subjects), BTreeMap::new());
    for &subject in &subjects {
        let (key, label) = &labels[subject];
        parts.entry(key).or_insert_with(|| Part {
            label: label.clone(),
            role: subject.role,
            nameplate: unit.nameplate(subject),
            measured: Vec::new(),
            undated: 0,
            failed: Vec::new(),
        });
    }
    for record in records {
        let Some(part) = parts.get_mut(&labels[&*record.subject].0) else { continue };
        match Measured::of(record) {
            Some(measured) => part.measured.push(measured),
            None => part.failed.push(record),
        }
    }
    let in_order = |mut part: Part<'a, M>| {
        part.measured.sort_by_key(|one| calendar.day_of(one.taken()));
        part.undated = part.measured.partition_point(|one| calendar.day_of(one.taken()).is_none());
        part
    };
    parts.into_values().map(in_order).collect()
}
