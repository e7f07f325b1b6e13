//! The figures that engineers already trust, beside the model's class.

use trafodiag_diagnosis::{Evidence, Result, rounded};
use trafodiag_features::fra::{Band, Extremum, Index, ResonanceShift};

use crate::comparison::Comparison;
use crate::pair::SweepPair;
use crate::units::{hertz, hertz_range};
use crate::wording;

/// A resonance counts as moved from here, which is three points of a usual sweep.
const MOVED_PERCENT: f64 = 3.0;
/// So it does with this change of level.
const MOVED_DB: f64 = 3.0;
const RESONANCES_SHOWN: usize = 5;

/// The range, the bands with their indices, and the resonances that moved.
pub(crate) fn figures(comparison: &Comparison<'_>) -> Result<Vec<Evidence>> {
    let origin = if comparison.bands().is_adaptive() {
        "found on the reference; the lowest shows the core, the low one the whole winding, and the \
         others the winding's parts"
    } else {
        "fixed, because the reference does not have the shape of an open-circuit sweep"
    };
    let mut figures = vec![
        Evidence::stated("compared range", hertz_range(comparison.range_hz())),
        Evidence::stated("bands", origin),
    ];
    figures.extend(Band::ALL.map(|band| in_band(comparison, band)));
    figures.extend(resonances(&comparison.trusted()?.resonance_shifts()?));
    Ok(figures)
}

pub(crate) fn reference(pair: &SweepPair) -> Option<Evidence> {
    Some(Evidence::stated("reference", pair.reference_source.as_ref()?.to_string()))
}

/// A line for a band, led by the plainest of its indices.
fn in_band(comparison: &Comparison<'_>, band: Band) -> Evidence {
    let name = wording::band(band);
    let indices = match (comparison.shortfall(band), comparison.indices(band)) {
        (None, Some(indices)) => indices,
        (Some(reason), _) => {
            return Evidence::stated(name, format!("not judged, because {reason}"));
        }
        (None, None) => return Evidence::stated(name, "too narrow to hold figures of its own"),
    };
    let ((from_hz, to_hz), (first_hz, last_hz)) = (comparison.band_hz(band), comparison.range_hz());
    let others = Index::ALL.into_iter().filter(|&index| index != Index::Sd).map(|index| {
        let value = rounded(indices.get(index));
        format!("{} {value} {}", wording::index(index), index.unit()).trim_end().to_owned()
    });
    let range = hertz_range((from_hz.max(first_hz), to_hz.min(last_hz)));
    let name = format!("{} in the {name}", wording::index(Index::Sd));
    Evidence::measured(name, indices.get(Index::Sd), "dB")
        .noting(format!("{range}; {}", others.collect::<Vec<_>>().join(", ")))
}

/// The lowest resonances that moved, since those are the surest to be matched rightly.
fn resonances(shifts: &[ResonanceShift]) -> Vec<Evidence> {
    let has_moved = |shift: &&ResonanceShift| {
        shift.percent().abs() >= MOVED_PERCENT || shift.change_db.abs() >= MOVED_DB
    };
    let describe = |shift: &ResonanceShift| {
        let kind = if shift.kind == Extremum::Dip { "anti-resonance" } else { "resonance" };
        let name = format!("{kind} at {} moved", hertz(shift.reference_hz));
        let note = format!("to {}, {:+.1} dB", hertz(shift.trace_hz), shift.change_db);
        Evidence::measured(name, shift.percent(), "%").noting(note)
    };
    let moved = shifts.iter().filter(has_moved);
    let count =
        Evidence::measured("resonances that moved", moved.clone().count() as f64, "").noting(
            format!("of {} matched, by {MOVED_PERCENT}% or {MOVED_DB} dB or more", shifts.len()),
        );
    [count].into_iter().chain(moved.take(RESONANCES_SHOWN).map(describe)).collect()
}
