//! The evidence behind a verdict on gases.

use trafodiag_diagnosis::Evidence;
use trafodiag_gas::{
    Cause, Concern, Equipment, Gas, Liquid, NamedFault, Trend, Vessel, Zone, duval, iec, ieee,
    pentagon,
};

use super::facts::{Short, add, add_rate};
use super::gassing::Seen;

/// Where the standard's rate cannot be had, ours runs through this many results and days.
const LONG_RATE: (usize, i32) = (3, 10 * 365);

/// The fault by each method, every gas with its change, and the standard's status. `year` is that
/// in which the unit was made.
pub(crate) fn evidence(seen: &Seen<'_>, year: Option<i16>) -> Vec<Evidence> {
    let (equipment, sign) = (seen.limits.equipment(), seen.verdict.sign);
    let mut facts = Vec::with_capacity(10);
    if let Some(sign) = sign {
        let note = match sign.fault {
            Some(fault) => fault_note(&fault, equipment, seen),
            None => {
                "not named: the gases that would name it are missing, or only traces".to_owned()
            }
        };
        facts.push(Evidence::stated("gas fault", note));
    }
    let leading = sign.map(|sign| sign.gas);
    let others = Gas::LIMITED.into_iter().filter(|&gas| Some(gas) != leading);
    facts.extend(leading.into_iter().chain(others).filter_map(|gas| level(seen, gas)));
    if equipment == Equipment::default() {
        let age = seen.date.zip(year).map(|(date, year)| f64::from(date.year()) - f64::from(year));
        let status = ieee::status(seen.analyses, age);
        facts.extend(status.map(|status| Evidence::stated("IEEE C57.104", status.to_string())));
    }
    let is_acetylene = leading == Some(Gas::Acetylene) && equipment.vessel == Vessel::Tank;
    if is_acetylene && iec::suggests_tap_changer_gas(seen.newest()) {
        let note =
            "over twice as much acetylene as hydrogen: gas may be leaking in from a tap changer";
        facts.push(Evidence::stated("other source", note));
    }
    facts
}

fn fault_note(fault: &NamedFault, equipment: Equipment, seen: &Seen<'_>) -> String {
    let mut note = fault.zone.to_string();
    if seen.verdict.sign.is_some_and(|sign| matches!(sign.cause, Cause::Rise { .. })) {
        note.push_str(", named from the rise");
    }
    let gases = &fault.gases;
    let mut answers: Vec<(&str, Option<Zone>)> = match equipment.switches() {
        true => vec![("Duval's triangle 2", duval::triangle_2(gases))],
        false => vec![("Duval's triangle", duval::triangle(gases, equipment.liquid))],
    };
    if !equipment.switches() && equipment.liquid == Liquid::Mineral {
        answers.extend([
            ("triangle 4", duval::triangle_4(gases)),
            ("triangle 5", duval::triangle_5(gases)),
            ("the pentagon", pentagon::zone(gases)),
            ("IEC 60599's ratios", iec::zone(gases)),
        ]);
    }
    for (method, zone) in answers {
        match zone {
            Some(zone) if zone == fault.zone => {
                add(&mut note, format_args!("; {method}: {}", zone.code()))
            }
            Some(zone) => add(&mut note, format_args!("; {method}: {zone}")),
            None => {}
        }
    }
    note
}

/// A gas's newest result. Where the gases give concern, its last change and its rate follow.
fn level(seen: &Seen<'_>, gas: Gas) -> Option<Evidence> {
    let fact = Evidence::measured(gas.name(), seen.newest().get(gas)?, "ppm");
    if seen.verdict.concern < Concern::Watch {
        return Some(fact);
    }
    let latest = seen.analyses.iter().rev().take(2 * LONG_RATE.0);
    let results = latest.filter_map(|analysis| Some((analysis.date, analysis.gases.get(gas)?)));
    let Some((date, before)) = results.clone().nth(1) else { return Some(fact) };
    let mut note = format!("was {} on {date}", Short(before));
    let long_rate = || Trend::of_latest(results.take(LONG_RATE.0), LONG_RATE.1);
    if let Some(trend) = ieee::rate(seen.analyses, gas).or_else(long_rate) {
        add_rate(&mut note, &trend, "ppm");
    }
    Some(fact.noting(note))
}
