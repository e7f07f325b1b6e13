//! IEC 60599: the three gas ratios, and the levels and rises that are typical in service.
//!
//! ```
//! use trafodiag_gas::{Gases, Zone, iec};
//!
//! assert_eq!(iec::zone(&Gases::of([100.0, 400.0, 130.0, 700.0, 7.0])), Some(Zone::T3));
//! ```

use crate::columns::{GasColumns, zones_by};
use crate::equipment::{Equipment, Liquid, Vessel};
use crate::gases::{Gas, Gases};
use crate::zone::{Zone, first_fitting};

/// The fault by the ratios C2H2/C2H4, CH4/H2 and C2H4/C2H6 in mineral oil. The table has gaps,
/// so many samples get `None`.
#[inline(always)]
pub fn zone(gases: &Gases) -> Option<Zone> {
    // A ratio that cannot be formed fails every comparison, and so fits only where any will do.
    let ratio = |above, below| gases.ratio_or_nan(above, below);
    let acetylene = ratio(Gas::Acetylene, Gas::Ethylene);
    let methane = ratio(Gas::Methane, Gas::Hydrogen);
    let ethylene = ratio(Gas::Ethylene, Gas::Ethane);
    let within = |ratio: f64, least: f64, most: f64| (ratio >= least) & (ratio <= most);
    first_fitting([
        (Zone::PD, (methane < 0.1) & (ethylene < 0.2)),
        (Zone::D2, within(acetylene, 0.6, 2.5) & within(methane, 0.1, 1.0) & (ethylene > 2.0)),
        (Zone::D1, (acetylene > 1.0) & within(methane, 0.1, 0.5) & (ethylene > 1.0)),
        (Zone::T1, (methane > 1.0) & (ethylene < 1.0)),
        (Zone::T2, (acetylene < 0.1) & (methane > 1.0) & within(ethylene, 1.0, 4.0)),
        (Zone::T3, (acetylene < 0.2) & (methane > 1.0) & (ethylene > 4.0)),
    ])
}

/// [`zone`] for each of many analyses.
#[expect(clippy::redundant_closure, reason = "only a closure can be made to inline here")]
pub fn zones(columns: GasColumns<'_>) -> Vec<Option<Zone>> {
    zones_by(
        columns,
        #[inline(always)]
        |gases| zone(gases),
    )
}

/// The range, over utilities, of the level in ppm that nine in ten power transformers stay under.
pub fn typical_level(gas: Gas) -> Option<[f64; 2]> {
    let ranges =
        [[50., 150.], [30., 130.], [20., 90.], [60., 280.], [2., 20.], [400., 600.], [3800., 14e3]];
    ranges.get(gas as usize).copied()
}

/// The same range for the rise, in ppm a year.
pub fn typical_rise(gas: Gas) -> Option<[f64; 2]> {
    let ranges =
        [[35., 132.], [10., 120.], [5., 90.], [32., 146.], [0., 4.], [260., 1060.], [1700., 1e4]];
    ranges.get(gas as usize).copied()
}

/// [`typical_level`] of acetylene where a tap changer's oil or gas can reach the tank, ppm.
pub const COMMUNICATING_ACETYLENE: [f64; 2] = [60.0, 280.0];

/// The highest typical level in ppm for a bushing, or for a tank of any liquid. The figures for
/// esters and silicone are from their own guides. Tap changers have none.
pub fn upper_typical_level(equipment: Equipment, gas: Gas) -> Option<f64> {
    let levels = match (equipment.vessel, equipment.liquid) {
        (Vessel::TapChanger | Vessel::Selector, _) => return None,
        (Vessel::Bushing, _) => [392., 216., 121., 70., 5., 927.],
        (_, Liquid::Mineral) => return typical_level(gas).map(|[_, upper]| upper),
        (_, Liquid::NaturalEster) => [112., 20., 232., 18., 1., 161.],
        (_, Liquid::SyntheticEster) => [64., 104., 124., 150., 13., 1344.],
        (_, Liquid::Silicone) => [200., 100., 30., 30., 1., 3000.],
    };
    levels.get(gas as usize).copied()
}

/// Whether a tank has over twice as much acetylene as hydrogen, as when gas leaks in from the
/// tap changer. An old arc whose hydrogen has escaped looks the same, so this clears nothing.
pub fn suggests_tap_changer_gas(gases: &Gases) -> bool {
    gases.ratio(Gas::Acetylene, Gas::Hydrogen).is_some_and(|ratio| ratio > 2.0)
}
