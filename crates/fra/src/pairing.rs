//! Which trace a sweep is compared with. Where names leave that open, nothing is guessed.

use trafodiag_diagnosis::{Error, ErrorKind, History, Measured, References, Result};
use trafodiag_io::Setting;

use crate::name::TraceName;
use crate::pair::{Baseline, Connection, SweepPair, Sweeps};
use crate::trace::Trace;

/// How many candidates a message lists.
const LISTED: usize = 6;
/// With more references than this under one key, a name is too vague to choose among them.
const MOST_CANDIDATES: usize = 64;
/// A short-circuit test starts above this level, in dB, since the core does not hold it down.
const SHORT_CIRCUIT_START_DB: f64 = -10.0;

type Candidate<'a> = Measured<'a, Trace>;

/// The references of the same test as `measured`. The one to compare with comes first.
/// `stated` is what the caller knows the references to be.
pub(crate) fn choose<'a>(
    measured: Candidate<'_>,
    references: &References<'a, Trace>,
    stated: Option<Baseline>,
) -> Result<Vec<Candidate<'a>>> {
    let (name, all) = (&measured.value.name, references.all());
    if let ([only], true) = (all, references.is_one_named_file) {
        let theirs = &only.value.name;
        return match name.conflict(theirs).filter(|_| !name.is_opposite(theirs)) {
            Some(other) if stated.is_none() => Err(refusal(format!(
                "by its name {} is of {other}; give the earlier sweep of the same test, or say \
                 what this one is",
                only.record.source
            ))
            .settled_by(Setting::Baseline)),
            _ => Ok(vec![*only]),
        };
    }
    let fitting = |candidates: &[Candidate<'a>]| -> Vec<Candidate<'a>> {
        let fits = |candidate: &&Candidate<'_>| name.may_repeat(&candidate.value.name);
        candidates.iter().take(MOST_CANDIDATES).filter(fits).copied().collect()
    };
    for key in name.keys() {
        let found = fitting(references.with_key(&key, |reference| reference.value.name.keys()));
        if !found.is_empty() {
            return earliest_first(found);
        }
    }
    // A name such as `factory` or `today` names no trace, so it cannot be the wrong one.
    let found = fitting(all);
    let is_one_test = |first: &TraceName| references.of_test(&first.to_string()).len() == all.len();
    match found.first().map(|first| &first.value.name) {
        Some(first) if is_one_test(first) && (name.is_blank() || name.extends(first)) => {
            earliest_first(found)
        }
        _ => Err(refusal(format!("none has its name among {}; name the two alike", listed(all)))),
    }
}

/// Sweeps of one test from several days all serve, and the earliest shows the most change.
fn earliest_first(mut found: Vec<Candidate<'_>>) -> Result<Vec<Candidate<'_>>> {
    found.sort_by_key(|candidate| (candidate.taken().is_none(), candidate.taken()));
    let first = found[0];
    let is_rival = |other: &Candidate<'_>| {
        let is_same_file = other.record.source.file == first.record.source.file;
        let is_repeat =
            is_same_file || first.taken().is_some() || other.value.sweep == first.value.sweep;
        other.test() != first.test()
            || !other.value.name.is_same_unit(&first.value.name)
            || !is_repeat
    };
    if found.iter().any(is_rival) {
        return Err(refusal(format!("its name fits {}; keep one of them", listed(&found))));
    }
    Ok(found)
}

/// The latest trace with its reference or, without any, with the other outer phase beside it.
pub(crate) fn pair(history: &History<'_, Trace>, stated: Option<Baseline>) -> Result<SweepPair> {
    let today = history.latest.value;
    let (reference, baseline) = match history.references.first() {
        None => (other_outer_phase(history)?, Baseline::OtherPhase),
        Some(&reference) if today.name.is_opposite(&reference.value.name) => {
            (reference, stated.unwrap_or(Baseline::OtherPhase))
        }
        Some(&reference) => (reference, stated.unwrap_or(Baseline::Earlier)),
    };
    let Trace { name, sweep } = reference.value;
    // A file called `short` beside an open-circuit reference holds a winding with that fault.
    let starts_high = sweep.magnitudes_db()[0] > SHORT_CIRCUIT_START_DB;
    let is_shorted =
        name.is_short_circuit_test() || (today.name.is_short_circuit_test() && starts_high);
    let connection = if is_shorted { Connection::ShortCircuit } else { Connection::OpenCircuit };
    let mut pair = SweepPair::of(Sweeps { today: today.sweep.clone(), reference: sweep.clone() })?;
    pair.reference_source = Some(reference.record.source.clone());
    Ok(pair.with_baseline(baseline).with_connection(connection))
}

fn other_outer_phase<'a>(history: &History<'a, Trace>) -> Result<Candidate<'a>> {
    let Measured { value: Trace { name, .. }, record } = history.latest;
    let is_twin = |peer: &Candidate<'_>| {
        name.is_twin(&peer.value.name)
            && peer.record.source.file.parent() == record.source.file.parent()
    };
    let twins: Vec<_> = history.peers().filter(is_twin).take(LISTED + 1).collect();
    match twins[..] {
        [only] => Ok(only),
        [] => Err(refusal(
            "give an earlier sweep of the same winding; without one, only outer phases named like \
             H1-H0 and H3-H0 are compared"
                .into(),
        )),
        _ => Err(refusal(format!("the other outer phase may be any of {}", listed(&twins)))),
    }
}

fn refusal(problem: String) -> Error {
    Error::new(ErrorKind::Unsuitable, format!("no reference: {problem}"))
        .settled_by(Setting::Reference)
}

fn listed(candidates: &[Candidate<'_>]) -> String {
    let short = |candidate: &Candidate<'_>| {
        let source = &candidate.record.source;
        let within = source.within.as_ref().map(|name| format!("[{name}]")).unwrap_or_default();
        format!("{}{within}", source.file.file_name().unwrap_or_default().display())
    };
    let more = (candidates.len() > LISTED).then(|| "…".to_owned());
    candidates.iter().take(LISTED).map(short).chain(more).collect::<Vec<_>>().join(", ")
}
