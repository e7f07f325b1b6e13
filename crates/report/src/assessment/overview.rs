//! The lists that speak of the whole fleet: whom to see to first, what changed, and what is missing.

use std::collections::{HashMap, HashSet};

use trafodiag_diagnosis::Severity;
use trafodiag_fleet::{Assessment, Counts, Transformer, Unused};

use super::words;
use crate::ranking::{Ranked, ranking};

/// How many units the first page gives with their reasons.
const FIRST: usize = 5;
/// How many inputs that were not used are named. The workbook has all of them.
const MOST_UNUSED: usize = 1000;

/// Inputs that were left out for one reason.
pub(super) struct Reason<'a> {
    pub text: &'a str,
    pub first: &'a Unused,
    pub named: Vec<&'a Unused>,
}

pub(super) struct Overview<'a> {
    /// All units by rank, of which the first are the `working` transformers.
    pub units: Vec<Ranked<'a>>,
    pub working: usize,
    /// The first of the `urgent` units, which are in service and `act` or `watch`.
    pub first: Vec<Ranked<'a>>,
    pub urgent: usize,
    pub worse: Vec<Ranked<'a>>,
    pub cleared: Vec<Ranked<'a>>,
    /// Less severe than before, but not cleared.
    pub eased: Vec<Ranked<'a>>,
    pub overdue: Vec<Ranked<'a>>,
    pub sites: Vec<&'a str>,
    /// The kinds of measurement that no unit has.
    pub never_measured: Vec<&'a String>,
    /// The folder that all inputs lie in, with its last separator. It may be empty.
    pub folder: &'a str,
    pub reasons: Vec<Reason<'a>>,
    /// How many unused inputs could be measurements, and how many are not named.
    pub unread: usize,
    pub unnamed: usize,
}

impl<'a> Overview<'a> {
    pub fn of(assessment: &'a Assessment) -> Self {
        let units = ranking(assessment);
        let those = |holds: &dyn Fn(&Transformer) -> bool| {
            Vec::from_iter(units.iter().copied().filter(|one| holds(one.unit)))
        };
        let cleared: HashSet<*const Transformer> =
            assessment.cleared().map(std::ptr::from_ref).collect();
        let is_cleared = |unit: &Transformer| cleared.contains(&std::ptr::from_ref(unit));
        let is_flagged = |severity| severity >= Severity::Watch;
        let mut sites: Vec<&str> =
            units.iter().filter_map(|one| one.unit.site.as_deref()).collect();
        sites.sort_by(|a, b| trafodiag_io::natural_order(a, b).then(a.cmp(b)));
        sites.dedup();
        let lacking = assessment.transformers.iter().take(1).flat_map(|unit| &unit.not_measured);
        // A breaker in service may well be the most urgent unit.
        let mut urgent = those(&|unit| unit.in_service && is_flagged(unit.severity));
        urgent.sort_by_key(|one| assessment.transformers.element_offset(one.unit));
        Self {
            working: assessment.counts().total(),
            first: urgent.iter().take(FIRST).copied().collect(),
            urgent: urgent.len(),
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
            never_measured: Vec::from_iter(
                lacking.filter(|kind| units.iter().all(|one| one.unit.not_measured.contains(kind))),
            ),
            folder: shared_folder(assessment),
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
        let text = one.reason.strip_prefix(&format!("{}: ", one.input)).unwrap_or(&one.reason);
        let place = *places.entry((text, one.could_be_measurement)).or_insert_with(|| {
            reasons.push(Reason { text, first: one, named: Vec::new() });
            reasons.len() - 1
        });
        reasons[place].named.push(one);
    }
    reasons
}

fn shared_folder(assessment: &Assessment) -> &str {
    let unused = assessment.unused.iter().map(|one| one.input.as_str());
    let mut inputs = assessment.findings().map(|one| one.input.as_str()).chain(unused);
    // What follows a file's name, such as a sheet or a unit, may hold a slash too.
    let first = inputs.next().unwrap_or_default();
    let file = first.split(['[', '(']).next().unwrap_or_default();
    let parent = |path: &str| path.rfind(std::path::is_separator).map_or(0, |end| end + 1);
    let mut folder = &file[..parent(file)];
    for input in inputs {
        while !input.starts_with(folder) {
            folder = &folder[..parent(&folder[..folder.len() - 1])];
        }
    }
    folder
}
