//! Duval's triangles, which name a fault from the shares of three gases.
//!
//! A triangle has no zone for a sound transformer, so ask only when a gas is high or rising;
//! [`name_fault`](crate::name_fault) also leaves traces alone. Each function gives `None` if one
//! of its gases is missing or all are 0.
//!
//! ```
//! use trafodiag_gas::{Gases, Liquid, Zone, duval};
//!
//! let gases = Gases::of([50.0, 25.0, 3.0, 15.0, 10.0]);
//! assert_eq!(duval::triangle(&gases, Liquid::Mineral), Some(Zone::D2));
//! ```

use crate::columns::{GasColumns, zones_by};
use crate::equipment::Liquid;
use crate::gases::{Gas, Gases};
use crate::zone::{Zone, first_fitting};

/// The gases of triangles 1, 2 and 3, in the order of an [`Outline`]'s shares.
pub const CORNERS: [Gas; 3] = [Gas::Methane, Gas::Ethylene, Gas::Acetylene];

/// A zone with the corners of its polygon, each as the percentages of [`CORNERS`].
pub type Outline = (Zone, Vec<[f64; 3]>);

/// The shares of ethylene that part D1 from D2, T1 from T2, and T2 from T3.
fn boundaries(liquid: Liquid) -> [f64; 3] {
    match liquid {
        Liquid::Mineral => [23.0, 20.0, 50.0],
        Liquid::NaturalEster => [25.0, 43.0, 63.0],
        Liquid::SyntheticEster => [26.0, 39.0, 68.0],
        Liquid::Silicone => [9.0, 16.0, 46.0],
    }
}

/// Triangle 1 for mineral oil, and triangle 3 for the other liquids.
pub fn triangle(gases: &Gases, liquid: Liquid) -> Option<Zone> {
    zone_within(gases, boundaries(liquid))
}

/// [`triangle`] for each of many analyses.
pub fn triangles(columns: GasColumns<'_>, liquid: Liquid) -> Vec<Option<Zone>> {
    let boundaries = boundaries(liquid);
    zones_by(
        columns,
        #[inline(always)]
        move |gases| zone_within(gases, boundaries),
    )
}

#[inline(always)]
fn zone_within(gases: &Gases, [d2_from, t2_from, t3_from]: [f64; 3]) -> Option<Zone> {
    let [methane, ethylene, acetylene] = gases.shares_or_nan(CORNERS);
    first_fitting([
        (Zone::PD, methane >= 98.0),
        (Zone::T1, (acetylene < 4.0) & (ethylene < t2_from)),
        (Zone::T2, (acetylene < 4.0) & (ethylene < t3_from)),
        (Zone::T3, (acetylene < 15.0) & (ethylene >= t3_from)),
        (Zone::D1, (acetylene >= 13.0) & (ethylene < d2_from)),
        (Zone::D2, (acetylene >= 29.0) | ((acetylene >= 13.0) & (ethylene < 40.0))),
        (Zone::DT, !methane.is_nan()),
    ])
}

/// Triangle 2, for tap changers that break their arcs in oil.
pub fn triangle_2(gases: &Gases) -> Option<Zone> {
    let [methane, ethylene, acetylene] = gases.shares(CORNERS)?;
    Some(match () {
        () if ethylene < 23.0 && methane >= 19.0 => Zone::X1,
        () if ethylene < 23.0 && methane >= 2.0 && ethylene >= 6.0 => Zone::N,
        () if ethylene < 23.0 => Zone::D1,
        () if acetylene >= 15.0 => Zone::X3,
        () if ethylene >= 50.0 => Zone::T3,
        () => Zone::T2,
    })
}

/// Triangle 4, which tells cool faults in mineral oil apart. It applies only where triangle 1
/// gives PD, T1 or T2, and is `None` elsewhere and in its own undetermined zone.
pub fn triangle_4(gases: &Gases) -> Option<Zone> {
    triangle(gases, Liquid::Mineral)
        .filter(|zone| [Zone::PD, Zone::T1, Zone::T2].contains(zone))?;
    let [hydrogen, methane, ethane] = gases.shares([Gas::Hydrogen, Gas::Methane, Gas::Ethane])?;
    Some(match () {
        () if ethane < 1.0 && (2.0..15.0).contains(&methane) => Zone::PD,
        () if ethane >= 30.0 && hydrogen < 9.0 => Zone::O,
        () if ethane >= 46.0 => return None,
        () if (24.0..30.0).contains(&ethane) && hydrogen < 15.0 => Zone::C,
        () if ethane < 24.0 && methane >= 36.0 => Zone::C,
        () => Zone::S,
    })
}

/// Triangle 5, which tells hot faults in mineral oil apart. It applies only where triangle 1
/// gives T2 or T3, and is `None` elsewhere and in its own undetermined zone.
pub fn triangle_5(gases: &Gases) -> Option<Zone> {
    triangle(gases, Liquid::Mineral).filter(|zone| [Zone::T2, Zone::T3].contains(zone))?;
    let [_, ethylene, ethane] = gases.shares([Gas::Methane, Gas::Ethylene, Gas::Ethane])?;
    Some(match () {
        () if ethylene < 1.0 && (2.0..14.0).contains(&ethane) => Zone::PD,
        () if ethylene < 10.0 && (14.0..54.0).contains(&ethane) => Zone::S,
        () if ethylene < 10.0 => Zone::O,
        () if ethylene < 35.0 && ethane < 12.0 => Zone::T2,
        () if ethylene < 35.0 && ethane >= 30.0 => return None,
        () if ethylene < 50.0 && (12.0..14.0).contains(&ethane) => Zone::C,
        () if ethylene < 70.0 && (14.0..30.0).contains(&ethane) => Zone::C,
        () => Zone::T3,
    })
}

/// The zones of [`triangle`], to draw it.
pub fn outlines(liquid: Liquid) -> Vec<Outline> {
    let [d2, t2, t3] = boundaries(liquid);
    let mixed =
        [(0., 4.), (t3, 4.), (t3, 15.), (85., 15.), (71., 29.), (40., 29.), (40., 13.), (0., 13.)];
    vec![
        outline(Zone::PD, &[(0., 0.), (2., 0.), (0., 2.)]),
        outline(Zone::T1, &[(2., 0.), (t2, 0.), (t2, 4.), (0., 4.), (0., 2.)]),
        outline(Zone::T2, &[(t2, 0.), (t3, 0.), (t3, 4.), (t2, 4.)]),
        outline(Zone::T3, &[(t3, 0.), (100., 0.), (85., 15.), (t3, 15.)]),
        outline(Zone::D1, &[(0., 13.), (d2, 13.), (d2, 100. - d2), (0., 100.)]),
        outline(Zone::D2, &[(d2, 13.), (40., 13.), (40., 29.), (71., 29.), (d2, 100. - d2)]),
        outline(Zone::DT, &mixed),
    ]
}

/// The zones of [`triangle_2`], to draw it.
pub fn outlines_2() -> Vec<Outline> {
    vec![
        outline(Zone::X1, &[(0., 0.), (23., 0.), (23., 58.), (0., 81.)]),
        outline(Zone::N, &[(6., 75.), (23., 58.), (23., 75.), (6., 92.)]),
        outline(Zone::D1, &[(0., 81.), (6., 75.), (6., 92.), (23., 75.), (23., 77.), (0., 100.)]),
        outline(Zone::X3, &[(23., 15.), (85., 15.), (23., 77.)]),
        outline(Zone::T2, &[(23., 0.), (50., 0.), (50., 15.), (23., 15.)]),
        outline(Zone::T3, &[(50., 0.), (100., 0.), (85., 15.), (50., 15.)]),
    ]
}

/// Each corner is given by its shares of ethylene and acetylene.
fn outline(zone: Zone, corners: &[(f64, f64)]) -> Outline {
    let shares = |&(ethylene, acetylene)| [100.0 - ethylene - acetylene, ethylene, acetylene];
    (zone, corners.iter().map(shares).collect())
}
