//! Naming the fault behind gases that are high or rising.

use crate::duval;
use crate::equipment::Equipment;
use crate::gases::{Gas, Gases};
use crate::zone::{FaultFamily, Zone};

/// Acetylene up to this is too near the detection limit to steer a name, ppm.
const ACETYLENE_TRACE: f64 = 2.0;

/// The triangle is asked only if one of its gases reaches this, ppm.
const ENOUGH: [(Gas, f64); 3] =
    [(Gas::Methane, 10.0), (Gas::Ethylene, 10.0), (Gas::Acetylene, 5.0)];

/// The triangle cannot see hydrogen. This much of it, in ppm and as a share of the key gases, is
/// partial discharge.
const MOSTLY_HYDROGEN: (f64, f64) = (50.0, 0.85);

/// A fault, and the gases from which it was named.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NamedFault {
    /// The kind of fault.
    pub family: FaultFamily,
    /// The zone within it, which is much less certain.
    pub zone: Zone,
    /// A sample's gases, or their rise, with a trace of acetylene set to 0.
    pub gases: Gases,
}

/// Names the fault that made `gases`, by the Duval triangle for the equipment. For a new fault on
/// top of old gas, pass [`Gases::rise_since`].
///
/// `None` if the gases are traces, if the triangle's are missing, or if they are a tap changer's
/// normal ones. Sound oil with enough gas gets a name too: this does not say that there is a fault.
///
/// ```
/// use trafodiag_gas::{Equipment, FaultFamily, Gases, name_fault};
///
/// let name = |ppm| name_fault(&Gases::of(ppm), Equipment::default()).map(|fault| fault.family);
/// assert_eq!(name([900.0, 150.0, 20.0, 220.0, 250.0]), Some(FaultFamily::Arcing));
/// assert_eq!(name([10.0, 2.0, 100.0, 1.0, 1.0]), None);
/// ```
pub fn name_fault(gases: &Gases, equipment: Equipment) -> Option<NamedFault> {
    let gases = match gases.get(Gas::Acetylene) {
        Some(..=ACETYLENE_TRACE) => gases.with(Gas::Acetylene, 0.0),
        _ => *gases,
    };
    let ppm = |gas| gases.get(gas).unwrap_or(0.0);
    let is_enough = ENOUGH.into_iter().any(|(gas, least)| ppm(gas) >= least);
    let zone = if equipment.switches() {
        duval::triangle_2(&gases).filter(|_| is_enough)?
    } else {
        let total: f64 = gases.key().map(|(_, ppm)| ppm).sum();
        let is_mostly_hydrogen = gases.key().count() == Gas::KEY.len()
            && ppm(Gas::Hydrogen) >= MOSTLY_HYDROGEN.0.max(MOSTLY_HYDROGEN.1 * total);
        match duval::triangle(&gases, equipment.liquid).filter(|_| is_enough) {
            Some(arc @ (Zone::D1 | Zone::D2)) => arc,
            Some(_) if is_mostly_hydrogen && ppm(Gas::Ethylene) < ppm(Gas::Methane) => Zone::PD,
            None if is_mostly_hydrogen => Zone::PD,
            // Methane with less hydrogen is heat: discharges make far more hydrogen than methane.
            Some(Zone::PD) if ppm(Gas::Hydrogen) < ppm(Gas::Methane) => Zone::T1,
            zone => zone?,
        }
    };
    Some(NamedFault { family: zone.family()?, zone, gases })
}
