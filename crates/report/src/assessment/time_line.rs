//! When each part of a unit was measured, as rows on one axis that ends on the day of the report.

use std::fmt::Write;

use trafodiag_diagnosis::{Chart, Date, Severity};
use trafodiag_fleet::{Finding, Transformer, Visit};

use super::words;

/// The most years that the axis names.
const YEARS_NAMED: i16 = 5;

pub(super) struct TimeLine {
    pub rows: Vec<Row>,
    /// Years, each with its place in per cent.
    pub years: Vec<(i16, u32)>,
}

pub(super) struct Row {
    pub subject: String,
    /// A stroke for each day, as a path that is 1000 wide.
    pub strokes: String,
    /// The days that were `watch` or `act`, with their places in per cent.
    pub flags: Vec<(Severity, u32)>,
    pub text: String,
}

fn days(finding: &Finding) -> Vec<Date> {
    let visits = finding.visits.iter().map(|visit| visit.date);
    visits.chain(finding.date.filter(|_| finding.visits.is_empty())).collect()
}

impl TimeLine {
    /// None if nothing is dated.
    pub fn of(unit: &Transformer, as_of: Date) -> Option<Self> {
        let measured = || unit.findings.iter().filter(|one| one.kind != Finding::UNREAD);
        let start = measured().filter_map(|one| days(one).first().copied()).min()?.first_of_year();
        let (from, length) = (Chart::day(start), (Chart::day(as_of) - Chart::day(start)).max(1.0));
        let place =
            |day: Date| (1000.0 * (Chart::day(day) - from) / length).clamp(0.0, 1000.0) as u32;
        let row = |finding: &Finding| {
            let (days, mut strokes) = (days(finding), String::new());
            let mut places: Vec<u32> = days.iter().map(|&day| place(day)).collect();
            places.dedup();
            // Writing to a string cannot fail.
            places.iter().for_each(|x| write!(strokes, "M{x} 0v9").unwrap_or_default());
            let flag = |visit: &Visit| {
                Some((
                    visit.severity.filter(|&one| one >= Severity::Watch)?,
                    (place(visit.date) + 5) / 10,
                ))
            };
            let mut flags: Vec<_> = finding.visits.iter().filter_map(flag).collect();
            flags.dedup();
            let text = match days[..] {
                [] => "undated".to_owned(),
                [only] => format!("once, on {only}"),
                [_, last] => format!("twice, last on {last}"),
                [.., last] => format!("{} times, last on {last}", days.len()),
            };
            Row { subject: words::subject(finding), strokes, flags, text }
        };
        let step = (as_of.year() - start.year()).max(0) / YEARS_NAMED + 1;
        let years = (start.year()..=as_of.year()).step_by(step as usize);
        let years =
            years.filter_map(|year| Some((year, (place(Date::new(year, 1, 1).ok()?) + 5) / 10)));
        Some(Self { rows: measured().map(row).collect(), years: years.collect() })
    }
}
