//! The liquid's own condition: its ageing, its water and its strength.

use jiff::civil::Date;
use trafodiag_diagnosis::{Basis, Evidence, Fault, Indication, Setting, Severity};
use trafodiag_gas::Trend;

use super::aspect::Aspect;
use super::facts::{self, Period, Short, add};
use super::grading::{Because, Graded};
use super::service::Service;
use super::standing::{Standing, Track};
use crate::limit::OilGrade;
use crate::test::{Property, Test};

/// A result that is good, but that its trend makes poor within this many years, is watched.
const SOON_YEARS: f64 = 1.0;

/// What a result says if it fails or proves too little.
pub(crate) fn flag(aspect: Aspect, result: &Graded) -> Option<Indication> {
    let severity = match result.grade {
        OilGrade::Poor => Severity::Act,
        OilGrade::Fair => Severity::Watch,
        OilGrade::Inconclusive => {
            let doubt = aspect.doubts(format!("{result} leaves a failure possible"), result.date);
            return Some(
                doubt.advising("Ask the laboratory for the value that it gave as a bound."),
            );
        }
        OilGrade::Good | OilGrade::NotGraded => return None,
    };
    let (days, action) = remedy(result);
    let indication = aspect.says(severity, Basis::Limit, result.summary(), result.date);
    let indication = indication.within_days(days).exceeding(result.excess()).advising(action);
    Some(match (result.because, result.test) {
        (Some(Because::Voltage), _) => indication.settled_by(Setting::Voltage),
        (_, Test::Water) => indication.of_fault(Fault::MOISTURE),
        _ => indication,
    })
}

/// The days that a failure allows, and what to do in them.
fn remedy(result: &Graded) -> (u32, &'static str) {
    const DRY: &str = "Confirm with a fresh sample, then dry and filter the oil and find where water or dirt gets in.";
    let is_poor = result.grade == OilGrade::Poor;
    let is_severe =
        result.excess() >= 2.0 || result.saturation.is_some_and(|percent| percent >= 100.0);
    match result.test.property() {
        _ if result.because == Some(Because::Voltage) => {
            (180, "Give the transformer's voltage: this oil may be too poor for it.")
        }
        // The insulation may not stand a surge.
        Property::Breakdown if is_poor && result.excess() >= 1.25 => (30, DRY),
        Property::Water if is_poor && is_severe => (30, DRY),
        Property::Breakdown if is_poor => (90, DRY),
        Property::Water if is_poor => (180, DRY),
        Property::Breakdown | Property::Water => {
            (180, "Test water and breakdown voltage again, and check the breather and seals.")
        }
        Property::Tension | Property::Acidity if is_poor => {
            (365, "Check for sludge, and reclaim or replace the oil.")
        }
        Property::Tension | Property::Acidity => {
            (365, "The oil is ageing: sample it every year, and check its inhibitor.")
        }
        Property::Furans | Property::Polymerisation if is_poor => (
            180,
            "The paper may not withstand a through fault: confirm its state, limit the load, and plan the unit's replacement.",
        ),
        Property::Furans | Property::Polymerisation => {
            (365, "The paper is ageing: test furans every year, and keep the unit cool and dry.")
        }
        _ => (if is_poor { 180 } else { 365 }, "Look for contamination of the oil."),
    }
}

/// What the trend of a good result says, if it is about to be poor.
fn worsening(track: &Track, trend: Option<Trend>) -> Option<Indication> {
    let result = Some(&track.result).filter(|result| result.grade == OilGrade::Good)?;
    let poor = result.limit?.poor?;
    let years = trend?.years_until(poor).filter(|&years| years <= SOON_YEARS)?;
    let (poor, period) = (Short(poor), Period(years * 365.25));
    let summary = format!("{result}, heading for its limit of {poor} in about {period}");
    let indication = Aspect::Quality.says(Severity::Watch, Basis::Trend, summary, result.date);
    Some(indication.advising("Repeat the test to confirm its trend."))
}

/// Adds what the standing results say, and returns the facts of those that raise nothing.
/// `estimate` is what the estimate of tension says.
pub(crate) fn add_to(
    indications: &mut Vec<Indication>,
    standing: &Standing,
    service: &Service<'_>,
    estimate: Option<Indication>,
    today: Option<Date>,
) -> Vec<Evidence> {
    let (tracks, start) = (standing.of(Aspect::Quality), indications.len());
    let mut evidence = Vec::with_capacity(8);
    for track in tracks.clone() {
        let trend = track.trend();
        let fact = track.evidence(trend, today);
        match flag(Aspect::Quality, &track.result).or_else(|| worsening(track, trend)) {
            Some(indication) => indications.push(indication.shown_by([fact])),
            None => evidence.push(fact),
        }
    }
    evidence.extend(tracks.clone().next().map(|_| facts::voltage_class(service)));
    let passed = || tracks.clone().map(|track| &track.result).filter(|r| r.grade == OilGrade::Good);
    // Mineral oil in a tank is good only if its ageing is known, by test or by estimate.
    let vouched_on = match service.is_mineral_tank() {
        true => {
            let measured = passed().find(|result| result.test == Test::Tension).map(|r| r.date);
            let sound = estimate.as_ref().filter(|said| said.severity == Severity::Good);
            measured.max(sound.map(|said| said.date))
        }
        false => passed().map(|result| result.date).max(),
    };
    let vouched_on = vouched_on.filter(|_| passed().next().is_some());
    match estimate {
        Some(mut unused) if unused.severity == Severity::Good && vouched_on.is_none() => {
            evidence.append(&mut unused.evidence);
        }
        estimate => indications.extend(estimate),
    }
    let is_sound = indications[start..].iter().all(|said| said.severity == Severity::Good);
    if let Some(vouched_on) = vouched_on.filter(|_| is_sound) {
        add_passes(indications, passed, vouched_on);
    }
    evidence
}

/// One indication for the results that pass, and one more for each day on which a core test was
/// last done before that, so that each test expires by itself.
fn add_passes<'a, I: Iterator<Item = &'a Graded>>(
    indications: &mut Vec<Indication>,
    passed: impl Fn() -> I,
    vouched_on: Option<Date>,
) {
    let is_listed = |result: &&Graded| {
        let property = result.test.property();
        let is_core = matches!(property, Property::Acidity | Property::Water | Property::Breakdown);
        let is_newest = || !passed().any(|r| r.test.property() == property && r.date > result.date);
        result.date >= vouched_on || (is_core && is_newest())
    };
    let start = indications.len();
    for result in passed().filter(is_listed) {
        let date = result.date.min(vouched_on);
        match indications[start..].iter_mut().find(|said| said.date == date) {
            Some(said) => add(&mut said.summary, format_args!(", {result}")),
            None => {
                let mut summary = String::with_capacity(160);
                add(&mut summary, format_args!("within limits: {result}"));
                let said = Aspect::Quality.says(Severity::Good, Basis::Limit, summary, date);
                indications.push(said.advising("Sample again at the usual interval."));
            }
        }
    }
}
