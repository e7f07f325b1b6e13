//! The model's opinion, set beside the record's loudness and the timing of its bursts.

use trafodiag_diagnosis::{Basis, Diagnosis, Evidence, Fault, Indication, Result, Severity};
use trafodiag_learning::{Case, Opinion};

use crate::burst::{BURST_DB, Burst, find};
use crate::features::{loudness_db, prominence_db};
use crate::mains::MainsPattern;
use crate::settings::Discharge;
use crate::source::{ASPECT, Mechanical, is_discharge};
use crate::{advice, evidence};

/// The days within which a sign of discharge is checked again.
const CHECK_WITHIN_DAYS: u32 = 90;

pub(crate) fn pattern_of(bursts: &[Burst]) -> MainsPattern {
    MainsPattern::of(&bursts.iter().map(|burst| burst.seconds).collect::<Vec<_>>())
}

/// The indication for bursts that repeat with the mains. It is only `watch`, because a loose core
/// can make such bursts too.
pub(crate) fn by_the_mains(pattern: &MainsPattern) -> Option<Indication> {
    pattern.repeats().then(|| {
        Indication::new(ASPECT, Severity::Watch, Basis::Limit, pattern.to_string())
            .of_fault(Fault::PARTIAL_DISCHARGE)
            .within_days(CHECK_WITHIN_DAYS)
            .advising(advice::POSSIBLE)
    })
}

pub(crate) fn weigh(case: Case<'_, Discharge>) -> Result<Diagnosis> {
    let mut opinion = case.opinion.clone();
    if case.observation.why_unusable().is_some() {
        return Ok(opinion.into_diagnosis([]).revised(|all| advise_once(all)));
    }
    let extractor = case.model.extractor();
    let record = extractor.prepare(case.input, case.model.settings().sensor.as_ref())?;
    let windows = extractor.windows(&record);
    let has_burst =
        case.observation.features.rows().into_iter().any(|row| prominence_db(row) >= BURST_DB);
    let bursts = if has_burst { find(&record, &windows)? } else { Vec::new() };
    let pattern = pattern_of(&bursts);

    let (class, mut others) = (&case.model.classes()[case.class()], Vec::new());
    if is_discharge(class) {
        name_the_discharge(&mut opinion, &pattern);
    } else if class.good {
        if opinion.indication.severity == Severity::Good {
            opinion.indication.summary.insert_str(0, "no discharge: ");
        }
        let usual = case.model.fitted().usual(case.class());
        // Bursts raise no alarm if the model has learnt both discharges and these harmless bursts.
        let bursts_are_known =
            case.model.fitted().has_first_step() && usual.is_some_and(|usual| usual.has_bursts);
        others.extend(by_the_mains(&pattern).filter(|_| !bursts_are_known));
        let loudness = case
            .observation
            .usable_windows()
            .map(|window| loudness_db(case.observation.features.row(window)));
        if let Some(excess_db) = usual.and_then(|usual| usual.loudness_beyond(loudness)) {
            opinion.classification.familiar = false;
            opinion.doubts.insert(0, of_loudness(excess_db));
        }
    }
    let mechanical = Mechanical::named(&class.label).filter(|_| !class.good);
    if opinion.indication.action.is_empty() {
        opinion.indication.action = advice::of_opinion(&opinion, mechanical).into();
    }
    let facts = evidence::gather(&case, &windows, bursts, &pattern);
    Ok(opinion.into_diagnosis(others).revised(|all| advise_once(all)).noting(facts))
}

/// All indications call for much the same action, so only the worst one keeps its advice.
fn advise_once(worst_first: &mut [Indication]) {
    for (place, indication) in worst_first.iter_mut().enumerate() {
        if place > 0 {
            indication.action = "".into();
        } else if indication.action.is_empty() {
            indication.action = advice::UNCLEAR.into();
        }
    }
}

/// Other kinds of measurement agree with "partial discharge", so the source goes into the code.
fn name_the_discharge(opinion: &mut Opinion, pattern: &MainsPattern) {
    let indication = &mut opinion.indication;
    indication.summary.insert_str(0, "partial discharge: ");
    if pattern.repeats() {
        indication.summary += &format!("; {pattern}");
    }
    indication.fault = Some(Fault::PARTIAL_DISCHARGE);
    indication.code = Some(opinion.classification.label.clone().into());
    indication.within_days = indication.within_days.map(|days| days.min(CHECK_WITHIN_DAYS));
}

/// No feature depends on the level, so a steady discharge or a sensor that fell off may look healthy.
fn of_loudness(excess_db: f64) -> Indication {
    let (word, action) =
        if excess_db > 0.0 { ("louder", advice::LOUDER) } else { ("quieter", advice::QUIETER) };
    let summary =
        format!("the ultrasound is {:.0} dB {word} than in the healthy records", excess_db.abs());
    let fact = Evidence::measured("level against the healthy records", excess_db, "dB");
    Indication::doubt(ASPECT, summary).advising(action).shown_by([fact])
}
