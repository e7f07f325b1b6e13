//! Which results lie too late, and which are too old.

use std::collections::BTreeMap;

use jiff::Span;
use jiff::civil::Date;
use trafodiag_diagnosis::{Diagnosis, Indication, Severity};

use crate::finding::Overdue;

/// Today's date where the program runs.
pub fn today() -> Date {
    jiff::ZonedDateTime::now().date()
}

/// Where a record's date lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Timing {
    /// It has none, and counts as current.
    Undated,
    /// Up to the day of the assessment.
    Past(Date),
    /// After the day of the assessment, so that it is left out.
    Later,
    /// After today, so that the date is wrong. It may flag its part, but clears nothing.
    Impossible(Date),
}

/// The day of the assessment, and the real date.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Calendar {
    pub as_of: Date,
    pub today: Date,
}

/// A diagnosis without what has expired.
pub(crate) struct Aged {
    pub diagnosis: Diagnosis,
    pub overdue: Vec<Overdue>,
    /// Whether nothing was left of it.
    pub expired: bool,
}

impl Calendar {
    pub fn new(as_of: Option<Date>) -> Self {
        let today = today();
        Self { as_of: as_of.unwrap_or(today), today }
    }

    pub fn timing(&self, taken: Option<Date>) -> Timing {
        match taken {
            None => Timing::Undated,
            Some(day) if day > self.today => Timing::Impossible(day),
            Some(day) if day > self.as_of => Timing::Later,
            Some(day) => Timing::Past(day),
        }
    }

    /// The day on which a record was taken, if it can be believed.
    pub fn day_of(&self, taken: Option<Date>) -> Option<Date> {
        taken.filter(|&day| day <= self.today)
    }

    /// Gives a diagnosis the date of its record, or the doubt about that date.
    pub fn stamp(&self, diagnosis: Diagnosis, taken: Option<Date>) -> Diagnosis {
        let Timing::Impossible(day) = self.timing(taken) else { return diagnosis.dated(taken) };
        let doubt =
            Indication::doubt("date", format!("a result is dated {day}, which is after today"));
        diagnosis.revised(|all| {
            all.iter_mut().for_each(|one| one.date = self.day_of(one.date));
            all.push(doubt.advising("Correct the date."));
        })
    }

    /// Takes out what is too old to show that the part is good. A failure stays, however old.
    pub fn age(
        &self,
        diagnosis: Diagnosis,
        kind: &str,
        valid_years: &BTreeMap<String, f64>,
    ) -> Aged {
        let lapse = |one: &Indication| {
            let years =
                valid_years.get(&*one.aspect).or(valid_years.get(kind)).unwrap_or(&one.valid_years);
            let months = Span::new().try_months((years * 12.0).round() as i64).ok()?;
            let (last, due) = (one.date?, one.date?.checked_add(months).ok()?);
            (due < self.as_of).then(|| Overdue { aspect: one.aspect.to_string(), last, due })
        };
        let overdue: Vec<Overdue> = diagnosis.indications.iter().filter_map(lapse).collect();
        let Some(last) = overdue.iter().max_by_key(|one| one.last) else {
            return Aged { diagnosis, overdue, expired: false };
        };
        let mut expired = false;
        let diagnosis = diagnosis.revised(|all| {
            all.retain(|one| one.severity >= Severity::Watch || lapse(one).is_none());
            expired = all.is_empty();
            all.extend(expired.then(|| {
                let summary =
                    format!("overdue: last measured on {}, and due by {}", last.last, last.due);
                Indication::doubt(last.aspect.clone(), summary).advising("Measure it again.")
            }));
        });
        Aged { diagnosis, overdue, expired }
    }
}
