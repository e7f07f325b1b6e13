//! What one sample shows by itself, and how urgent a sign is.

use crate::duval;
use crate::equipment::Vessel;
use crate::gases::{Gas, Gases};
use crate::iec;
use crate::limits::{GasLimit, GasLimits};
use crate::naming::name_fault;
use crate::verdict::{Cause, Concern, Sign};
use crate::zone::Zone;

/// A gas is violent if it adds this many serious rises a month, or ten times as many in all.
const VIOLENT: f64 = 2.5;

/// The ethylene or methane from which a tap changer's hot contacts are `watch`, and `act`, ppm.
/// Under it the shares say little, for vacuum types and selectors make hardly any gas.
const HOT_CONTACTS: [f64; 2] = [150.0, 1000.0];

/// A sign with what it calls for.
#[derive(Clone, Copy)]
pub(crate) struct Alarm {
    pub concern: Concern,
    pub within_days: u16,
    pub sign: Sign,
}

impl Alarm {
    /// The worst that `alarm` gives for the key gases, of which it needs one above its `least` level
    /// in ppm. Most oil has none, and is spared all further work.
    #[inline]
    pub fn worst_above(
        gases: &Gases,
        limits: &GasLimits,
        least: impl Fn(&GasLimit) -> f64,
        alarm: impl Fn(Gas, f64, &GasLimit) -> Option<Self>,
    ) -> Option<Self> {
        if !limits.iter().any(|(gas, limit)| gases.get(gas) > Some(least(limit))) {
            return None;
        }
        Self::worst(limits.iter().filter_map(|(gas, limit)| alarm(gas, gases.get(gas)?, limit)))
    }

    /// An alarm with no date and no name yet.
    pub fn new(concern: Concern, gas: Gas, ppm: f64, cause: Cause, limit: &GasLimit) -> Self {
        let (added, months, excess) = match cause {
            Cause::Level { limit } => (ppm, f64::INFINITY, ppm / limit.max(1.0)),
            Cause::Rise { from, days } => {
                let needed = if concern == Concern::Act { limit.serious_rise } else { limit.step };
                (ppm - from, f64::from(days) / 30.0, ((ppm - from) / needed).max(1.0))
            }
        };
        let rises = added / limit.serious_rise;
        let is_violent = rises >= VIOLENT * months.clamp(1.0, 10.0);
        let within_days = match (concern, gas) {
            (Concern::Act, _) if is_violent && gas.is_hot() => 0,
            (Concern::Act, _) if is_violent || gas.is_hot() => 7,
            (Concern::Act, Gas::Ethane) => 90,
            (Concern::Act, _) | (_, Gas::Acetylene) => 30,
            // At this pace the rise would be serious within the year, so it is confirmed soon.
            _ if rises * 12.0 > months => 30,
            _ => 90,
        };
        let sign = Sign { gas, ppm, cause, excess, date: None, fault: None };
        Self { concern, within_days, sign }
    }

    pub fn within(self, within_days: u16) -> Self {
        Self { within_days, ..self }
    }

    /// Names the fault from `gases`.
    pub fn named(mut self, gases: &Gases, limits: &GasLimits) -> Self {
        self.sign.fault = name_fault(gases, limits.equipment());
        self
    }

    /// The graver, then the more urgent, then the one further past its limit.
    pub fn worst(alarms: impl IntoIterator<Item = Self>) -> Option<Self> {
        alarms.into_iter().max_by(|a, b| {
            let rank = |alarm: &Self| (alarm.concern, std::cmp::Reverse(alarm.within_days));
            rank(a).cmp(&rank(b)).then(a.sign.excess.total_cmp(&b.sign.excess))
        })
    }
}

/// What a gas shows when there is no earlier result to tell whether it is rising.
pub(crate) fn first_level(gas: Gas, ppm: f64, limit: &GasLimit) -> Option<Alarm> {
    let levels = [(Concern::Act, limit.high), (Concern::Watch, limit.notable)];
    let (concern, level) = levels.into_iter().find(|&(_, level)| ppm > level)?;
    Some(Alarm::new(concern, gas, ppm, Cause::Level { limit: level }, limit))
}

/// What a sample shows with no regard to any other.
pub(crate) fn alone(gases: &Gases, limits: &GasLimits) -> Option<Alarm> {
    let vessel = limits.equipment().vessel;
    if limits.equipment().switches() {
        let arcing = gases.get(Gas::Acetylene).filter(|_| vessel == Vessel::Selector);
        let arcing = arcing.and_then(|ppm| unexpected_arcing(ppm, limits));
        return Alarm::worst(hot_contacts(gases, limits).into_iter().chain(arcing));
    }
    let least = |limit: &GasLimit| limit.notable.min(limit.high);
    let alarm = Alarm::worst_above(gases, limits, least, first_level)?.named(gases, limits);
    // Fault gas in the relay was made faster than the oil could dissolve it.
    Some(match (vessel, alarm.concern) {
        (Vessel::Relay, Concern::Act) => alarm.within(0),
        (Vessel::Relay, _) => alarm.within(7),
        _ => alarm,
    })
}

/// The gas that is left after the gassing has stopped, if it is enough to keep watching.
pub(crate) fn old_gas(gases: &Gases, limits: &GasLimits) -> Option<Alarm> {
    let is_notable =
        |(gas, limit): (Gas, &GasLimit)| gases.get(gas).is_some_and(|ppm| ppm > limit.notable);
    let lasting = |gas, ppm: f64, limit: &GasLimit| {
        // A trace of acetylene is more than scatter when another gas bears it out.
        let is_borne_out = gas == Gas::Acetylene && limits.iter().take(4).any(is_notable);
        let level = match is_borne_out && ppm <= limit.lasting {
            true => limit.lasting - 1.0,
            false => limit.lasting,
        };
        let within_days = match gas {
            Gas::Acetylene if ppm > limit.high => 30,
            Gas::Acetylene => 60,
            _ => 180,
        };
        let cause = Cause::Level { limit: level };
        (ppm > level)
            .then(|| Alarm::new(Concern::Watch, gas, ppm, cause, limit).within(within_days))
    };
    Some(
        Alarm::worst_above(gases, limits, |limit| limit.lasting - 1.0, lasting)?
            .named(gases, limits),
    )
}

/// Heating in a compartment whose arcs are normal, by Duval's triangle 2.
fn hot_contacts(gases: &Gases, limits: &GasLimits) -> Option<Alarm> {
    let [watch, act] = HOT_CONTACTS;
    let (methane, ethylene) = (gases.get(Gas::Methane)?, gases.get(Gas::Ethylene)?);
    let (gas, ppm) =
        if methane > ethylene { (Gas::Methane, methane) } else { (Gas::Ethylene, ethylene) };
    let outweighs_arcs = ppm > gases.get(Gas::Acetylene)?;
    let (concern, limit, within_days) = match duval::triangle_2(gases)? {
        Zone::T2 | Zone::T3 if ppm > act => (Concern::Act, act, 7),
        Zone::T2 | Zone::T3 if ppm > watch => (Concern::Watch, watch, 90),
        // Some designs run normally in X3, but with more acetylene than ethylene.
        Zone::X1 | Zone::X3 if outweighs_arcs && ppm > act => (Concern::Act, act, 30),
        Zone::X1 | Zone::X3 if outweighs_arcs && ppm > watch => (Concern::Watch, watch, 90),
        _ => return None,
    };
    let alarm = Alarm::new(concern, gas, ppm, Cause::Level { limit }, limits.get(gas)?);
    Some(alarm.within(within_days).named(gases, limits))
}

/// Acetylene in a compartment that should not arc, beyond what leaks in from a diverter.
pub(crate) fn unexpected_arcing(ppm: f64, limits: &GasLimits) -> Option<Alarm> {
    let [_, limit] = iec::COMMUNICATING_ACETYLENE;
    let (gas, cause) = (Gas::Acetylene, Cause::Level { limit });
    (ppm > limit).then_some(Alarm::new(Concern::Watch, gas, ppm, cause, limits.get(gas)?))
}
