//! Many analyses at once, as a column for each gas.

use multiversion::multiversion;

use crate::gases::Gases;
use crate::zone::Zone;

/// The key gases of many analyses, as a table holds them. The methods that take these work on
/// several analyses with each instruction.
///
/// ```
/// use trafodiag_gas::{GasColumns, Liquid, Zone, duval, iec};
///
/// // Hydrogen, methane, ethane, ethylene and acetylene of two analyses, in ppm.
/// let columns = GasColumns::new([&[50., 100.], &[25., 400.], &[3., 130.], &[15., 700.], &[10., 7.]])?;
/// assert_eq!(duval::triangles(columns, Liquid::Mineral), [Some(Zone::D2), Some(Zone::T3)]);
/// assert_eq!(iec::zones(columns), [Some(Zone::D2), Some(Zone::T3)]);
/// # Ok::<(), trafodiag_gas::UnequalColumns>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct GasColumns<'a>([&'a [f64]; 5]);

/// The error for columns that are not all of one length. It holds their lengths.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("found columns of {0:?} analyses, but need one length for all five gases")]
pub struct UnequalColumns(pub [usize; 5]);

impl<'a> GasColumns<'a> {
    /// Concentrations in ppm, in the order of [`Gas::KEY`](crate::Gas::KEY). As in [`Gases::with`],
    /// NaN or any value outside 0 to a million stands for a gas that was not measured.
    pub fn new(ppm: [&'a [f64]; 5]) -> Result<Self, UnequalColumns> {
        let lengths = ppm.map(<[f64]>::len);
        if lengths == [lengths[0]; 5] { Ok(Self(ppm)) } else { Err(UnequalColumns(lengths)) }
    }
}

/// The zone of each analysis. `method` must be inlined and have no branches, or the loop is not
/// turned into vector instructions.
#[multiversion(targets = "simd")]
pub(crate) fn zones_by<F: Fn(&Gases) -> Option<Zone>>(
    columns: GasColumns<'_>,
    method: F,
) -> Vec<Option<Zone>> {
    let mut zones = vec![None; columns.0[0].len()];
    let [h2, ch4, c2h6, c2h4, c2h2] = columns.0;
    let analyses = h2.iter().zip(ch4).zip(c2h6).zip(c2h4).zip(c2h2);
    for (zone, ((((h2, ch4), c2h6), c2h4), c2h2)) in zones.iter_mut().zip(analyses) {
        *zone = method(&Gases::of([*h2, *ch4, *c2h6, *c2h4, *c2h2]));
    }
    zones
}
