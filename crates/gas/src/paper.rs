//! The ageing of the paper insulation, from what it gives off into the liquid.
//!
//! ```
//! use trafodiag_gas::paper::Polymerisation;
//!
//! let degree = Polymerisation::from_furfural(1.0).unwrap();
//! assert_eq!(degree.to_string(), "431 to 719");
//! ```

use std::fmt;

use crate::equipment::Equipment;
use crate::gases::{Gas, Gases};
use crate::iec;

/// Above this degree of polymerisation the paper is healthy.
pub const HEALTHY: f64 = 700.0;
/// Under this degree it has aged extensively.
pub const AGED: f64 = 450.0;
/// Under this degree it is at the end of its life.
pub const WORN_OUT: f64 = 250.0;

/// Chendong's line has no upper end, so it is cut at the degree of new paper.
const NEW: f64 = 1200.0;

/// The degree of polymerisation of kraft paper by two published formulas, which differ widely.
///
/// Thermally upgraded paper gives off less furfural, and treating the oil removes it. Both make
/// the paper look younger than it is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Polymerisation {
    /// By Chendong: (1.51 − log10 F) / 0.0035, kept within 0 to 1,200. It is the lower for all
    /// but young paper.
    pub chendong: f64,
    /// By De Pablo: 7100 / (8.88 + F).
    pub de_pablo: f64,
}

impl Polymerisation {
    /// From 2-furfural (2-FAL) in ppm by mass. `None` if that is negative or not finite.
    pub fn from_furfural(ppm: f64) -> Option<Self> {
        (ppm >= 0.0 && ppm.is_finite()).then(|| Self {
            chendong: ((1.51 - ppm.log10()) / 0.0035).clamp(0.0, NEW),
            de_pablo: 7100.0 / (8.88 + ppm),
        })
    }

    /// The lower and the higher of the two estimates.
    pub fn range(self) -> [f64; 2] {
        [self.chendong.min(self.de_pablo), self.chendong.max(self.de_pablo)]
    }
}

impl fmt::Display for Polymerisation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [low, high] = self.range();
        write!(f, "{low:.0} to {high:.0}")
    }
}

/// The 2-furfural, in ppm, at which Chendong's formula gives this degree of polymerisation.
pub fn furfural_at(degree: f64) -> f64 {
    10f64.powf(1.51 - 0.0035 * degree)
}

/// What carbon monoxide and dioxide say of the paper.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CarbonOxides {
    /// Neither is high.
    Usual,
    /// CO2 is above 10,000 ppm and over ten times the CO: slow ageing from mild overheating.
    SlowAgeing,
    /// CO is above 2,200 ppm, twice the highest level in IEEE C57.104, and above the liquid's typical level.
    HighMonoxide,
    /// CO is above 1,000 ppm and over a third of the CO2, beside a high hydrocarbon gas: paper
    /// may be in the fault.
    InFault,
}

/// Reads the carbon oxides. `None` if neither was measured.
pub fn carbon_oxides(gases: &Gases, equipment: Equipment) -> Option<CarbonOxides> {
    gases.get(Gas::CarbonMonoxide).or(gases.get(Gas::CarbonDioxide))?;
    let above = |gas, limit: f64| gases.get(gas).is_some_and(|ppm| ppm > limit);
    let typical = iec::upper_typical_level(equipment, Gas::CarbonMonoxide).unwrap_or(0.0);
    let ratio = gases.ratio(Gas::CarbonDioxide, Gas::CarbonMonoxide);
    let has_hydrocarbons = || {
        let limits = equipment.limits();
        limits.iter().any(|(gas, limit)| gas != Gas::Hydrogen && above(gas, limit.notable))
    };
    Some(
        if above(Gas::CarbonMonoxide, typical.max(1000.0))
            && ratio.is_some_and(|ratio| ratio < 3.0)
            && has_hydrocarbons()
        {
            CarbonOxides::InFault
        } else if above(Gas::CarbonMonoxide, typical.max(2200.0)) {
            CarbonOxides::HighMonoxide
        } else if above(Gas::CarbonDioxide, 10_000.0) && ratio.is_none_or(|ratio| ratio > 10.0) {
            CarbonOxides::SlowAgeing
        } else {
            CarbonOxides::Usual
        },
    )
}
