//! The winding deformation grade of DL/T 911-2004.

use super::grid::check_curve;
use super::{Index, Indices, Interpolation};
use crate::Result;

/// How deformed a winding is by DL/T 911-2004, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Dlt911Grade {
    /// LF ≥ 2, MF ≥ 1 and HF ≥ 0.6.
    Normal,
    /// Nothing abnormal in what was measured, but a band is missing.
    Incomplete,
    /// HF < 0.6 alone, which the standard leaves ungraded: check the leads and repeat.
    HighFrequencyDeviation,
    /// LF < 2 or MF < 1.
    Slight,
    /// LF < 1 or MF < 0.6.
    Obvious,
    /// LF < 0.6.
    Severe,
}

impl Dlt911Grade {
    /// The grade in words.
    pub fn name(self) -> &'static str {
        match self {
            Self::Normal => "normal",
            Self::Incomplete => "incomplete",
            Self::HighFrequencyDeviation => "high-frequency deviation",
            Self::Slight => "slight deformation",
            Self::Obvious => "obvious deformation",
            Self::Severe => "severe deformation",
        }
    }

    /// Whether a band that was measured is outside its limit.
    pub fn is_abnormal(self) -> bool {
        self > Self::Incomplete
    }
}

/// The relative factor [`Index::R`] in the three bands of DL/T 911-2004.
///
/// A band is `None` when the sweep covers less than four fifths of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Dlt911 {
    /// R from 1 to 100 kHz (LF).
    pub low: Option<f64>,
    /// R from 100 to 600 kHz (MF).
    pub middle: Option<f64>,
    /// R from 600 to 1000 kHz (HF).
    pub high: Option<f64>,
}

impl Dlt911 {
    /// Compares two traces in dB, read at every whole kHz as the standard's linear sweep is.
    ///
    /// # Errors
    /// If the arrays differ in length or are not finite, or the frequencies do not rise.
    pub fn between(frequencies_hz: &[f64], reference_db: &[f64], trace_db: &[f64]) -> Result<Self> {
        check_curve(frequencies_hz, reference_db)?;
        let covered = frequencies_hz[0]..=frequencies_hz[frequencies_hz.len() - 1];
        let factor = |from_khz: u32, to_khz: u32| -> Result<Option<f64>> {
            let mut grid = Vec::from_iter((from_khz..to_khz + 1).map(|khz| 1e3 * f64::from(khz)));
            grid.retain(|hz| covered.contains(hz));
            if (grid.len() as f64) < 0.8 * f64::from(to_khz - from_khz) {
                return Ok(None);
            }
            let on_grid = Interpolation::new(frequencies_hz, &grid)?;
            let (reference, trace) = (on_grid.read(reference_db)?, on_grid.read(trace_db)?);
            Ok(Some(Indices::between(&reference, &trace)?.get(Index::R)))
        };
        Ok(Self { low: factor(1, 100)?, middle: factor(100, 600)?, high: factor(600, 1000)? })
    }

    /// The grade that these factors earn.
    pub fn grade(&self) -> Dlt911Grade {
        let below = |factor: Option<f64>, limit: f64| factor.is_some_and(|r| r < limit);
        if below(self.low, 0.6) {
            Dlt911Grade::Severe
        } else if below(self.low, 1.0) || below(self.middle, 0.6) {
            Dlt911Grade::Obvious
        } else if below(self.low, 2.0) || below(self.middle, 1.0) {
            Dlt911Grade::Slight
        } else if below(self.high, 0.6) {
            Dlt911Grade::HighFrequencyDeviation
        } else if [self.low, self.middle, self.high].contains(&None) {
            Dlt911Grade::Incomplete
        } else {
            Dlt911Grade::Normal
        }
    }
}
