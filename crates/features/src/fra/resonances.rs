//! The peaks and dips of a trace, and how they moved.

use super::grid::check_curve;
use crate::Result;

/// Which way a trace turns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extremum {
    /// A maximum of the magnitude: a series resonance.
    Peak,
    /// A minimum of the magnitude: an anti-resonance.
    Dip,
}

/// A turning point of a trace.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Resonance {
    /// Peak or dip.
    pub kind: Extremum,
    /// Its position in the trace.
    pub point: usize,
    /// Its magnitude, in dB.
    pub db: f64,
}

/// The peaks and dips of a trace, in turn, from its start.
///
/// A turning point counts when the trace comes to it and leaves it by more than `prominence_db`,
/// so neither end of the trace is one.
pub fn resonances(db: &[f64], prominence_db: f64) -> impl Iterator<Item = Resonance> {
    let (mut low, mut high) = (f64::INFINITY, f64::NEG_INFINITY);
    let first_swing = db.iter().position(|&value| {
        (low, high) = (low.min(value), high.max(value));
        high - low > prominence_db
    });
    let mut next = first_swing.unwrap_or(db.len());
    let mut rising = db.get(next) == Some(&high);
    std::iter::from_fn(move || {
        let sign = if rising { 1.0 } else { -1.0 };
        let (mut point, mut furthest) = (next, sign * db.get(next)?);
        loop {
            next += 1;
            let value = sign * db.get(next)?;
            if value > furthest {
                (point, furthest) = (next, value);
            } else if furthest - value > prominence_db {
                let kind = if rising { Extremum::Peak } else { Extremum::Dip };
                rising = !rising;
                return Some(Resonance { kind, point, db: db[point] });
            }
        }
    })
}

/// A resonance of the reference, and what became of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ResonanceShift {
    /// Peak or dip.
    pub kind: Extremum,
    /// Where it was, in Hz.
    pub reference_hz: f64,
    /// Where the nearest one of its kind is now, in Hz.
    pub trace_hz: f64,
    /// How far its magnitude rose, in dB.
    pub change_db: f64,
}

impl ResonanceShift {
    /// The change of frequency, in percent of the reference's.
    pub fn percent(&self) -> f64 {
        100.0 * (self.trace_hz / self.reference_hz - 1.0)
    }
}

/// Pairs the resonances of two traces that are each other's nearest of their kind, on a logarithmic
/// frequency axis. One that vanished or is new has no partner and is left out.
///
/// # Errors
/// If the arrays differ in length or are not finite, or the frequencies do not rise.
pub fn resonance_shifts(
    frequencies_hz: &[f64],
    reference_db: &[f64],
    trace_db: &[f64],
    prominence_db: f64,
) -> Result<Vec<ResonanceShift>> {
    check_curve(frequencies_hz, reference_db)?;
    check_curve(frequencies_hz, trace_db)?;
    let before: Vec<_> = resonances(reference_db, prominence_db).collect();
    let after: Vec<_> = resonances(trace_db, prominence_db).collect();
    let nearest = |to: &Resonance, among: &[Resonance]| {
        let distance = |r: &Resonance| (frequencies_hz[r.point] / frequencies_hz[to.point]).ln();
        // Kinds alternate, so the nearest of a kind is within two places.
        let place = among.partition_point(|r| r.point < to.point);
        let around = &among[place.saturating_sub(2)..among.len().min(place + 2)];
        let alike = around.iter().filter(|r| r.kind == to.kind);
        alike.min_by(|a, b| distance(a).abs().total_cmp(&distance(b).abs())).copied()
    };
    let shift_of = |old: &Resonance| {
        let new = nearest(old, &after)?;
        (nearest(&new, &before)? == *old).then(|| ResonanceShift {
            kind: old.kind,
            reference_hz: frequencies_hz[old.point],
            trace_hz: frequencies_hz[new.point],
            change_db: new.db - old.db,
        })
    };
    Ok(before.iter().filter_map(shift_of).collect())
}
