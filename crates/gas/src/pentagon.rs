//! Duval's pentagon 1, which names a fault in mineral oil from all five key gases.
//!
//! ```
//! use trafodiag_gas::{Gases, Zone, pentagon};
//!
//! let gases = Gases::of([31.0, 192.0, 130.0, 31.0, 0.0]);
//! assert_eq!(pentagon::zone(&gases), Some(Zone::T1));
//! ```

use crate::gases::{Gas, Gases};
use crate::zone::Zone;

/// The gases anticlockwise from the top, each with the angle of its axis in degrees.
pub const AXES: [(Gas, f64); 5] = [
    (Gas::Hydrogen, 90.0),
    (Gas::Ethane, 162.0),
    (Gas::Methane, 234.0),
    (Gas::Ethylene, 306.0),
    (Gas::Acetylene, 18.0),
];

/// Each zone with the corners of its polygon, in the coordinates of [`point`].
#[rustfmt::skip]
pub const OUTLINES: [(Zone, &[(f64, f64)]); 7] = [
    (Zone::PD, &[(0., 33.), (-1., 33.), (-1., 24.5), (0., 24.5)]),
    (Zone::D1, &[(0., 40.), (38., 12.4), (32., -6.1), (4., 16.), (0., 1.5)]),
    (Zone::D2, &[(4., 16.), (32., -6.1), (24.3, -30.), (0., -3.), (0., 1.5)]),
    (Zone::T3, &[(0., -3.), (24.3, -30.), (23.5, -32.4), (1., -32.4), (-6., -4.)]),
    (Zone::T2, &[(-6., -4.), (1., -32.4), (-22.5, -32.4)]),
    (Zone::T1, &[(-6., -4.), (-22.5, -32.4), (-23.5, -32.4), (-35., 3.1), (0., 1.5), (0., -3.)]),
    (Zone::S, &[
        (0., 1.5), (-35., 3.1), (-38., 12.4), (0., 40.), (0., 33.), (-1., 33.), (-1., 24.5), (0., 24.5),
    ]),
];

/// Without this floor, in percent, a sample of one or two gases would span no area.
const LEAST_SHARE: f64 = 1e-3;

/// The centroid of the polygon that the five gases' percentages span on their axes. `None` if a
/// gas is missing or all are 0.
pub fn point(gases: &Gases) -> Option<(f64, f64)> {
    let shares = gases.shares(AXES.map(|(gas, _)| gas))?;
    let corners: [(f64, f64); 5] = std::array::from_fn(|axis| {
        let (share, (sin, cos)) =
            (shares[axis].max(LEAST_SHARE), AXES[axis].1.to_radians().sin_cos());
        (share * cos, share * sin)
    });
    let (mut x, mut y, mut twice_area) = (0.0, 0.0, 0.0);
    for ((x0, y0), (x1, y1)) in edges(&corners) {
        let cross = x0 * y1 - x1 * y0;
        x += (x0 + x1) * cross;
        y += (y0 + y1) * cross;
        twice_area += cross;
    }
    Some((x / (3.0 * twice_area), y / (3.0 * twice_area)))
}

/// The zone in which [`point`] lies.
pub fn zone(gases: &Gases) -> Option<Zone> {
    let (x, y) = point(gases)?;
    let crosses = |&((x0, y0), (x1, y1)): &((f64, f64), (f64, f64))| {
        (y0 > y) != (y1 > y) && x < x0 + (y - y0) / (y1 - y0) * (x1 - x0)
    };
    let holds = |corners| edges(corners).filter(crosses).count() % 2 == 1;
    OUTLINES.into_iter().find(|(_, corners)| holds(corners)).map(|(zone, _)| zone)
}

fn edges(corners: &[(f64, f64)]) -> impl Iterator<Item = ((f64, f64), (f64, f64))> {
    corners.iter().copied().zip(corners.iter().copied().cycle().skip(1))
}
