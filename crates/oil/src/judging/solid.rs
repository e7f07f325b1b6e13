//! The paper insulation, from furans, a measured degree of polymerisation and the carbon oxides.

use jiff::civil::Date;
use trafodiag_diagnosis::{Basis, Evidence, Indication, Severity};
use trafodiag_gas::paper::{self, CarbonOxides, Polymerisation};
use trafodiag_gas::{Gas, Vessel};

use super::aspect::Aspect;
use super::facts::{Short, add};
use super::gassing::Seen;
use super::grading::Graded;
use super::quality::flag;
use super::service::Service;
use super::standing::Standing;
use crate::limit::OilGrade;
use crate::origin::Compartment;
use crate::test::{Property, Test};

/// The degree of polymerisation that a result of furans stands for.
fn degree(result: &Graded) -> Option<Polymerisation> {
    let is_furans = result.test.property() == Property::Furans && result.limit.is_some();
    Polymerisation::from_furfural(result.reading.value()).filter(|_| is_furans)
}

/// Adds what the standing results say. Those that say nothing go to `evidence`.
pub(crate) fn add_to(
    indications: &mut Vec<Indication>,
    evidence: &mut Vec<Evidence>,
    standing: &Standing,
    service: &Service<'_>,
    today: Option<Date>,
) {
    let furfural_on = standing.get(Test::Furfural).map(|result| result.date);
    for track in standing.of(Aspect::Paper) {
        let (result, fact) = (&track.result, track.evidence(track.trend(), today));
        // The total stands in for 2-furfural, which is most of it, only where that is lacking.
        let is_spare = result.test == Test::TotalFurans && furfural_on >= Some(result.date);
        let said = match result.grade {
            _ if is_spare => None,
            OilGrade::Good => Some(Aspect::Paper.says(
                Severity::Good,
                Basis::Limit,
                result.to_string(),
                result.date,
            )),
            OilGrade::NotGraded => without_a_rule(result, service),
            _ => flag(Aspect::Paper, result),
        };
        let Some(mut said) = said.map(|said| said.shown_by([fact.clone()])) else {
            evidence.push(fact);
            continue;
        };
        if let Some(degree) = degree(result) {
            add(&mut said.summary, format_args!(": degree of polymerisation {degree}"));
            let note = format!(
                "{degree}, by Chendong's and De Pablo's formulas. Under 450 is extensive ageing, \
                 and under 250 the end of life. Upgraded paper and treated oil look younger"
            );
            said.evidence.push(Evidence::stated("estimated degree of polymerisation", note));
        }
        indications.push(said);
    }
}

/// Furans in another liquid have no formula, but much of them is still no good sign.
fn without_a_rule(result: &Graded, service: &Service<'_>) -> Option<Indication> {
    let is_much = result.test.property() == Property::Furans
        && service.compartment == Compartment::MainTank
        && result.reading.span()[0] > paper::furfural_at(paper::AGED);
    let summary = || format!("{result} would mean aged paper in mineral oil, and has no rule here");
    is_much.then(|| {
        let doubt = Aspect::Paper.doubts(summary(), result.date);
        doubt.advising("Ask the maker of the liquid what these furans mean.")
    })
}

/// What the carbon oxides in a tank's analysis say. Usual levels are no ground for good.
pub(crate) fn carbon_oxides(seen: &Seen<'_>) -> Option<Indication> {
    const COOL: &str = "Test furans, and check the unit's loading and cooling.";
    let equipment = Some(seen.limits.equipment()).filter(|tank| tank.vessel == Vessel::Tank)?;
    let (gases, is_gassing) = (seen.newest(), seen.verdict.sign.is_some());
    let (meaning, gas, days, action) = match paper::carbon_oxides(gases, equipment)? {
        CarbonOxides::InFault if is_gassing => (
            "paper may be in the fault",
            Gas::CarbonMonoxide,
            90,
            "Test furans with the next gases.",
        ),
        CarbonOxides::HighMonoxide => ("paper may be overheating", Gas::CarbonMonoxide, 180, COOL),
        CarbonOxides::SlowAgeing => ("paper is ageing slowly", Gas::CarbonDioxide, 365, COOL),
        CarbonOxides::InFault | CarbonOxides::Usual => return None,
    };
    let mut summary = format!("{meaning}: {gas} {} ppm", Short(gases.get(gas)?));
    if let Some(ratio) =
        gases.ratio(Gas::CarbonDioxide, Gas::CarbonMonoxide).filter(|r| r.is_finite())
    {
        add(&mut summary, format_args!(", CO2/CO {}", Short(ratio)));
    }
    let said = Aspect::Paper.says(Severity::Watch, Basis::Limit, summary, seen.date);
    Some(said.within_days(days).advising(action))
}
