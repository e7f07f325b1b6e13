//! The four sub-bands of an open-circuit sweep.

use std::ops::Range;

use super::grid::{check_curve, check_lengths};
use super::{Extremum, Indices, resonances};
use crate::Result;

/// A sub-band of an open-circuit sweep.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Band {
    /// Up to the first anti-resonance: the core's magnetising inductance.
    Lfb1,
    /// From there to the next resonance: the capacitance of the whole winding.
    Lfb2,
    /// The middle: the coupling between windings and between their parts.
    Mfb,
    /// The top: the winding's own structure, and the leads.
    Hfb,
}

impl Band {
    /// The bands from low to high.
    pub const ALL: [Self; 4] = [Self::Lfb1, Self::Lfb2, Self::Mfb, Self::Hfb];

    /// The paper's abbreviation, such as `LFB1`.
    pub fn name(self) -> &'static str {
        ["LFB1", "LFB2", "MFB", "HFB"][self as usize]
    }
}

/// The three frequencies that divide a sweep into its four [`Band`]s.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bands {
    edges_hz: [f64; 3],
    adaptive: bool,
}

const PROMINENCE_DB: f64 = 3.0;
/// How far a trace falls to an anti-resonance that is the core's.
const DEEP_DB: f64 = 10.0;
const HIGHEST_FIRST_DIP_HZ: f64 = 100e3;
const THIRD_EDGE_HZ: Range<f64> = 150e3..1e6;
const FEWEST_POINTS: usize = 4;

impl Bands {
    /// The edges for a trace that does not have the open-circuit shape: 2, 20 and 400 kHz.
    pub const FIXED: Self = Self { edges_hz: [2e3, 20e3, 400e3], adaptive: false };

    /// Finds the edges on a smoothed reference trace, or gives [`Bands::FIXED`].
    ///
    /// LFB1 ends at the first dip that lies 10 dB below the start, which must be under 100 kHz.
    /// LFB2 ends at the next peak. MFB ends at the later dip between 150 kHz and 1 MHz that is
    /// nearest to twenty times that peak's frequency, or else at 400 kHz. Peaks and dips stand out
    /// by 3 dB. The rule is this project's own: the paper only cites its algorithm.
    ///
    /// # Errors
    /// If the arrays differ in length or are not finite, or the frequencies do not rise.
    pub fn find(frequencies_hz: &[f64], reference_db: &[f64]) -> Result<Self> {
        check_curve(frequencies_hz, reference_db)?;
        let edges = adaptive_edges(frequencies_hz, reference_db);
        Ok(edges.map_or(Self::FIXED, |edges_hz| Self { edges_hz, adaptive: true }))
    }

    /// Where LFB1, LFB2 and MFB end, in Hz.
    pub fn edges_hz(&self) -> [f64; 3] {
        self.edges_hz
    }

    /// Whether the edges came from the trace, and are not the fixed ones.
    pub fn is_adaptive(&self) -> bool {
        self.adaptive
    }

    /// The positions in a rising grid that belong to a band. An edge belongs to the band above it.
    pub fn points(&self, band: Band, frequencies_hz: &[f64]) -> Range<usize> {
        let [first, second, third] = self.edges_hz;
        let bounds = [f64::NEG_INFINITY, first, second, third, f64::INFINITY];
        let position = |bound: usize| frequencies_hz.partition_point(|&hz| hz < bounds[bound]);
        position(band as usize)..position(band as usize + 1)
    }

    /// Every index in each band. A band with fewer than four points was not measured: `None`.
    ///
    /// # Errors
    /// If the arrays differ in length or hold a value that is not finite.
    pub fn indices(
        &self,
        frequencies_hz: &[f64],
        reference_db: &[f64],
        trace_db: &[f64],
    ) -> Result<[Option<Indices>; 4]> {
        check_lengths(frequencies_hz, reference_db, 1)?;
        check_lengths(frequencies_hz, trace_db, 1)?;
        let mut all = [None; 4];
        for (band, indices) in Band::ALL.into_iter().zip(&mut all) {
            let points = self.points(band, frequencies_hz);
            if points.len() >= FEWEST_POINTS {
                let (reference, trace) = (&reference_db[points.clone()], &trace_db[points]);
                *indices = Some(Indices::between(reference, trace)?);
            }
        }
        Ok(all)
    }
}

fn adaptive_edges(hz: &[f64], db: &[f64]) -> Option<[f64; 3]> {
    let mut turns = resonances(db, PROMINENCE_DB);
    let dip = turns.find(|turn| turn.kind == Extremum::Dip && turn.db <= db[0] - DEEP_DB)?;
    let (first, second) = (hz[dip.point], hz[turns.next()?.point]);
    let distance = |dip_hz: &f64| (dip_hz / (20.0 * second)).ln().abs();
    let third = turns
        .filter(|turn| turn.kind == Extremum::Dip)
        .map(|turn| hz[turn.point])
        .filter(|dip_hz| THIRD_EDGE_HZ.contains(dip_hz))
        .min_by(|a, b| distance(a).total_cmp(&distance(b)))
        .unwrap_or(Bands::FIXED.edges_hz[2]);
    (first < HIGHEST_FIRST_DIP_HZ && second < third).then_some([first, second, third])
}
