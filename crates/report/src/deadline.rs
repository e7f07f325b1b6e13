//! By when something must be done.

use std::fmt;

use jiff::Span;
use trafodiag_diagnosis::{Date, Indication};
use trafodiag_fleet::{Finding, Transformer};

#[derive(Clone, Copy)]
pub(crate) struct Deadline {
    pub days: u32,
    /// The days count from the measurement, so that a nightly report does not put the deadline off
    /// for ever. Those of an undated one count from the day of the report.
    pub day: Date,
    /// Whether the result is so old that it ranks after current ones.
    pub is_old: bool,
    as_of: Date,
}

impl Deadline {
    pub fn of(indication: &Indication, finding: &Finding, as_of: Date) -> Option<Self> {
        let (days, start) = (indication.within_days?, indication.date.or(finding.date));
        let day = start.unwrap_or(as_of).saturating_add(Span::new().try_days(days).ok()?);
        Some(Self { days, day, is_old: finding.is_stale(indication), as_of })
    }

    pub fn of_finding(finding: &Finding, as_of: Date) -> Option<Self> {
        Self::of(finding.diagnosis.indications.first()?, finding, as_of)
    }

    pub fn of_unit(unit: &Transformer, as_of: Date) -> Option<Self> {
        Self::of_finding(unit.concerns().next()?, as_of)
    }

    /// The day in words, or nothing for what must be done now.
    pub fn by(&self) -> String {
        match self.days {
            0 => String::new(),
            _ if self.day < self.as_of => format!("was due {}", self.day),
            _ => format!("by {}", self.day),
        }
    }
}

impl fmt::Display for Deadline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.days {
            0 => f.write_str("now"),
            1 => f.write_str("within a day"),
            365 => f.write_str("within a year"),
            days => write!(f, "within {days} days"),
        }
    }
}
