//! The lists that speak of the whole fleet: whom to see to first, what changed, and what is missing.

use std::collections::{HashMap, HashSet};

use trafodiag_diagnosis::Severity;
use trafodiag_fleet::{Assessment, Counts, Transformer, Unused};

use super::words;
use crate::deadline::Deadline;

/// How many units the first page gives with their reasons.
const FIRST: usize = 5;
/// How many inputs that were not used are named. The workbook has all of them.
const MOST_UNUSED: usize = 1000;

#[derive(Clone, Copy)]
pub(super) struct Ranked<'a> {
    /// From 1, among all units.
    pub rank: usize,
    pub unit: &'a Transformer,
    pub deadline: Option<Deadline>,
}

/// Inputs that were left out for one reason.
pub(super) struct Reason<'a> {
    pub first: &'a Unused,
    pub named: Vec<&'a Unused>,
}

pub(super) struct Overview<'a> {
    /// The transformers in service, and then all other units, each by rank.
    pub units: Vec<Ranked<'a>>,
    pub working: usize,
    pub first: Vec<Ranked<'a>>,
    pub worse: Vec<Ranked<'a>>,
    pub cleared: Vec<Ranked<'a>>,
    /// Less severe than before, but not cleared.
    pub eased: Vec<Ranked<'a>>,
    pub overdue: Vec<Ranked<'a>>,
    pub sites: Vec<&'a str>,
    pub reasons: Vec<Reason<'a>>,
    /// How many unused inputs could be measurements, and how many are not named.
    pub unread: usize,
    pub unnamed: usize,
}

impl<'a> Overview<'a> {
    pub fn of(assessment: &'a Assessment) -> Self {
        let ranked = |(rank, unit)| Ranked {
            rank,
            unit,
            deadline: Deadline::of_unit(unit, assessment.as_of),
        };
        let all: Vec<Ranked<'a>> = (1..).zip(&assessment.transformers).map(ranked).collect();
        let mut units = all.clone();
        units.sort_by_key(|ranked| !ranked.unit.is_working_transformer());
        let those = |holds: &dyn Fn(&Transformer) -> bool| {
            Vec::from_iter(units.iter().copied().filter(|one| holds(one.unit)))
        };
        let cleared: HashSet<*const Transformer> =
            assessment.cleared().map(std::ptr::from_ref).collect();
        let is_cleared = |unit: &Transformer| cleared.contains(&std::ptr::from_ref(unit));
        let is_flagged = |severity| severity >= Severity::Watch;
        let mut sites: Vec<&str> = all.iter().filter_map(|one| one.unit.site.as_deref()).collect();
        sites.sort_by(|a, b| trafodiag_io::natural_order(a, b).then(a.cmp(b)));
        sites.dedup();
        // A breaker in service may well be the most urgent unit.
        let urgent = all.iter().filter(|one| one.unit.in_service && is_flagged(one.unit.severity));
        Self {
            working: assessment.counts().total(),
            first: urgent.take(FIRST).copied().collect(),
            // A fault in a unit that had no results before is news too.
            worse: those(&|unit| match unit.previous_severity {
                Some(was) => unit.severity > was,
                None => assessment.since.is_some() && is_flagged(unit.severity),
            }),
            cleared: those(&is_cleared),
            eased: those(&|unit| {
                !is_cleared(unit)
                    && unit
                        .previous_severity
                        .is_some_and(|was| is_flagged(was) && was > unit.severity)
            }),
            overdue: those(&|unit| unit.in_service && !unit.overdue.is_empty()),
            sites,
            reasons: reasons(&assessment.unused),
            unread: assessment.unused.iter().filter(|one| one.could_be_measurement).count(),
            unnamed: assessment.unused.len().saturating_sub(MOST_UNUSED),
            units,
        }
    }

    /// The breakers and the units out of service, counted in words.
    pub fn apart(&self) -> String {
        let counted = |in_service: bool, noun: &str, state: &str| {
            let units =
                self.units[self.working..].iter().filter(|one| one.unit.in_service == in_service);
            let counts = Counts::of(units.map(|one| one.unit.severity));
            (counts.total() > 0)
                .then(|| format!("{}{state} ({counts})", words::count(counts.total(), noun)))
        };
        let groups = [counted(true, "breaker", ""), counted(false, "unit", " out of service")];
        Vec::from_iter(groups.into_iter().flatten()).join(" and ")
    }
}

fn reasons(unused: &[Unused]) -> Vec<Reason<'_>> {
    let (mut reasons, mut places) = (Vec::new(), HashMap::new());
    for one in unused.iter().take(MOST_UNUSED) {
        let place = *places.entry((&one.reason, one.could_be_measurement)).or_insert_with(|| {
            reasons.push(Reason { first: one, named: Vec::new() });
            reasons.len() - 1
        });
        reasons[place].named.push(one);
    }
    reasons
}
