//! Which of a part's results still count, for kinds whose measurements are judged one by one.

use std::collections::BTreeMap;

use jiff::civil::Date;
use trafodiag_diagnosis::{Basis, Diagnosis, Severity};

use crate::names::states_position;

/// One result in so many may be a stray.
const ONE_STRAY_IN: usize = 20;
/// A stray lies at most so many times as far out as the threshold.
const STRAY_EXCESS: f64 = 1.25;

/// What the rules of time need to know of a result.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Outcome<'a> {
    pub day: Option<Date>,
    /// What a later measurement must repeat. It is empty where the name says nothing.
    pub test: &'a str,
    /// None if it could not be diagnosed.
    pub severity: Option<Severity>,
    /// Whether only a model objects, and only just.
    pub is_marginal: bool,
}

impl<'a> Outcome<'a> {
    pub fn new(day: Option<Date>, test: &'a str, diagnosis: Option<&Diagnosis>) -> Self {
        let mut concerns = diagnosis
            .iter()
            .flat_map(|one| &one.indications)
            .filter(|one| one.severity > Severity::Good);
        let is_marginal = concerns.all(|one| {
            one.basis == Basis::Model
                && one.severity < Severity::Act
                && one.excess.is_some_and(|excess| excess <= STRAY_EXCESS)
        });
        Self { day, test, severity: diagnosis.map(|one| one.severity), is_marginal }
    }
}

/// A day's only recording is often named with a remark, such as `noisy` or `new bearing`. A name
/// that never recurs and states no position says nothing of what was tested.
pub(crate) fn forget_remarks(outcomes: &mut [Outcome<'_>]) {
    let (mut of_day, mut of_name) = (BTreeMap::<_, usize>::new(), BTreeMap::<_, usize>::new());
    for one in &*outcomes {
        *of_day.entry(one.day).or_default() += 1;
        *of_name.entry(one.test).or_default() += 1;
    }
    for one in outcomes {
        if of_day[&one.day] == 1 && of_name[one.test] == 1 && !states_position(one.test) {
            one.test = "";
        }
    }
}

/// What has become of a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Standing {
    Counts,
    /// It is not good, but is one of very few among many, and near the threshold.
    Stray,
    /// A later measurement has taken its place.
    Superseded,
}

/// The worst result of a test on one day, or None if one of them could not be diagnosed.
type Worst = Option<Severity>;

fn worse(a: Worst, b: Worst) -> Worst {
    Some(a?.max(b?))
}

/// The standing of each of one part's results.
pub(crate) fn standings(outcomes: &[Outcome<'_>]) -> Vec<Standing> {
    let mut rounds: BTreeMap<Option<Date>, Vec<usize>> = BTreeMap::new();
    outcomes
        .iter()
        .enumerate()
        .for_each(|(index, one)| rounds.entry(one.day).or_default().push(index));
    let mut standings = vec![Standing::Counts; outcomes.len()];
    let mut later: Vec<(usize, BTreeMap<&str, Worst>)> = Vec::new();
    for (day, round) in rounds.iter().rev() {
        let odd: Vec<usize> = round
            .iter()
            .copied()
            .filter(|&index| outcomes[index].severity > Some(Severity::Good))
            .collect();
        if odd.len() * ONE_STRAY_IN <= round.len()
            && odd.iter().all(|&index| outcomes[index].is_marginal)
        {
            odd.iter().for_each(|&index| standings[index] = Standing::Stray);
        }
        let mut tests: BTreeMap<&str, Worst> = BTreeMap::new();
        for &index in round {
            let Outcome { test, severity, .. } = outcomes[index];
            let severity =
                if standings[index] == Standing::Stray { Some(Severity::Good) } else { severity };
            tests
                .entry(test)
                .and_modify(|worst| *worst = worse(*worst, severity))
                .or_insert(severity);
            let repeat = |(size, tests): &(usize, BTreeMap<&str, Worst>)| match tests.get(test) {
                Some(&same) => same,
                // Where names do not tell what was measured, a round that is no smaller repeats it.
                None if *size >= round.len() && (test.is_empty() || tests.keys().eq([&""])) => {
                    tests.values().copied().reduce(worse)?
                }
                None => None,
            };
            // A failure stands until it passes, or fails at least as badly.
            let replaces = |new: Severity| new == Severity::Good || Some(new) >= severity;
            if day.is_some() && later.iter().rev().filter_map(repeat).any(replaces) {
                standings[index] = Standing::Superseded;
            }
        }
        later.push((round.len(), tests));
    }
    standings
}
