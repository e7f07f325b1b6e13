//! The model's opinion, the limits and the doubts, put together.

use trafodiag_diagnosis::{Classification, Diagnosis, Evidence, Indication, Result, Severity};
use trafodiag_learning::Opinion;

use crate::advice::{between_phases, condition, in_words};
use crate::comparison::Comparison;
use crate::condition::Condition;
use crate::evidence;
use crate::limits::{self, CHECK_AND_REPEAT, LargestChange, WINDING};
use crate::pair::{Baseline, Connection, SweepPair};
use crate::screening::Flaw;

/// The label of a pair that looks like two different tests, and so has no class.
pub const DIFFERENT_SET_UP: &str = "different-set-up";

/// The changes of leakage inductance, in percent, that a model notices and that moving can give.
const DISPLACED_PERCENT: std::ops::Range<f64> = 1.0..30.0;

/// What the limits and the doubts say alone.
pub(crate) fn without_model(pair: &SweepPair) -> Result<Vec<Indication>> {
    let flaw = Flaw::of(&pair.overlap, pair.profile()?)?;
    let Diagnosis { mut indications, evidence, .. } = judge(pair, flaw.as_ref(), None)?;
    indications[0].evidence = evidence;
    Ok(indications)
}

/// `flaw` is what screening found, and `opinion` what the model says, if there is one.
pub(crate) fn judge(
    pair: &SweepPair,
    flaw: Option<&Flaw>,
    opinion: Option<Opinion>,
) -> Result<Diagnosis> {
    let mistake = Flaw::in_measuring(&pair.overlap);
    let (classification, mut indications, mut facts) = match (flaw, mistake.as_ref()) {
        (Some(flaw @ Flaw::DeadTrace(_)), _) | (_, Some(flaw)) | (Some(flaw), None) => {
            flawed(pair, flaw)?
        }
        (None, None) => compared(pair, opinion)?,
    };
    if pair.baseline() == Baseline::OtherPhase {
        indications.iter_mut().for_each(between_phases);
        let note = "another phase, not an earlier sweep, so the result is at worst watch";
        facts.insert(0, Evidence::stated("compared with", note));
    }
    Ok(Diagnosis::new(classification, indications).noting(facts).noting(evidence::reference(pair)))
}

/// The class, the indications, and the facts that bear on no severity.
type Said = (Classification, Vec<Indication>, Vec<Evidence>);

fn flawed(pair: &SweepPair, flaw: &Flaw) -> Result<Said> {
    let cause = [Evidence::stated("unusable", flaw.message())];
    let doubt = Indication::doubt(WINDING, flaw.message()).shown_by(cause);
    let action = match flaw {
        Flaw::DifferentSetUps(_) => {
            // If the set-ups were the same after all the fault is gross, so this is more than unknown.
            let watch = doubt.graded(Severity::Watch).within_days(7).advising(
                "Check that both sweeps are of the same winding, tap and connections, and repeat. \
                 If they are, do not energise before turns ratio and exciting current tests.",
            );
            let label =
                Classification { label: DIFFERENT_SET_UP.into(), ..Classification::unknown() };
            return Ok((label, vec![watch], evidence::figures(&Comparison::of(pair)?)?));
        }
        Flaw::Copy => "Compare the sweep with one that was measured separately.",
        Flaw::DeadTrace(_) | Flaw::NoWinding(_) => {
            "Check the leads, that the file holds the transfer function, and the winding's \
             continuity. Then repeat the sweep."
        }
    };
    Ok((Classification::unknown(), vec![doubt.advising(action)], Vec::new()))
}

fn compared(pair: &SweepPair, mut opinion: Option<Opinion>) -> Result<Said> {
    let (comparison, change) = (Comparison::of(pair)?, LargestChange::of(pair)?);
    let (mut classification, mut indications) = (Classification::unknown(), Vec::new());
    let mut doubt = limits::blind_bands(&comparison);
    let is_misled = |opinion: &mut Opinion| {
        opinion.severity() > Severity::Good && pair.coverage().may_mislead()
    };
    if opinion.take_if(is_misled).is_some() {
        doubt = doubt.or_else(|| Some(limits::noise_or_change()));
    }
    if pair.connection() == Connection::ShortCircuit {
        let measured = comparison.leakage_change();
        let (leakage, percent) =
            (limits::leakage(measured), measured.map_or(0.0, |m| m.percent.abs()));
        // The model takes a change of the slope for the core, which plays no part in this test, or
        // for a fault of any size. It counts only where it sees more than the inductance explains.
        let is_outweighed = |opinion: &mut Opinion| {
            let sees_more = opinion.severity() > leakage.severity && change.excess() > 1.0;
            condition(&opinion.classification.label) == Some(Condition::SaturatedCore)
                || (DISPLACED_PERCENT.contains(&percent) && !sees_more)
        };
        opinion.take_if(is_outweighed);
        classification = match leakage.severity {
            Severity::Good => Classification::measured(Condition::Healthy.label()),
            Severity::Unknown => Classification::unknown(),
            _ => Classification::measured(Condition::Mechanical.label()),
        };
        indications.push(leakage);
    }
    if let Some(opinion) = opinion {
        let is_good = opinion.indication.severity == Severity::Good;
        let advice = "Compare the traces by eye, since the model has seen no change like this.";
        let reworded = |doubt| {
            Indication { aspect: WINDING.into(), ..doubt }.advising(if is_good {
                advice
            } else {
                ""
            })
        };
        indications.push(in_words(opinion.indication, &opinion.classification, &change));
        indications.extend(opinion.doubts.into_iter().map(reworded));
        classification = opinion.classification;
    }

    // One change needs one piece of advice, which the most telling indication gives.
    let is_explained = indications.iter().any(|one| one.severity >= Severity::Watch);
    let (grade, mut facts) = limits::dlt911(&comparison.dlt911()?);
    let needs_advice = |grade: &Indication| !is_explained && grade.severity > Severity::Good;
    indications.extend(grade.map(|grade| match needs_advice(&grade) {
        true => grade.advising(CHECK_AND_REPEAT),
        // The grade repeats what a named cause already says, so it must not rank before that.
        false => Indication { excess: None, ..grade },
    }));
    indications
        .extend(change.unexplained().filter(|_| !is_explained && !pair.coverage().may_mislead()));
    // What is to be acted on needs no better sweep first.
    let is_urgent = indications.iter().any(|one| one.severity == Severity::Act);
    indications.extend(doubt.filter(|_| !is_urgent));
    facts.extend(evidence::figures(&comparison)?);
    Ok((classification, indications, facts))
}
