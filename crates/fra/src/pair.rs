//! The measurement: today's sweep with the one that it is compared with.

use std::path::PathBuf;

use crate::overlap::Overlap;
use crate::{Result, Sweep};

/// What a sweep is compared with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Baseline {
    /// An earlier sweep of the same winding, with the same connections.
    Earlier,
    /// Another phase of the same transformer. Sound phases differ too, so the result is at worst
    /// `watch`.
    OtherPhase,
}

/// A sweep and its reference, which may be on different grids and ranges.
#[derive(Clone, Debug)]
pub struct SweepPair {
    reference: Sweep,
    trace: Sweep,
    baseline: Baseline,
    /// Where the reference was read from, so that a diagnosis can say which one was paired.
    pub(crate) reference_file: Option<PathBuf>,
    pub(crate) overlap: Overlap,
}

impl SweepPair {
    /// Pairs a sweep with an earlier one of the same winding.
    ///
    /// # Errors
    /// If they share less than a decade, or fewer than 30 points, below 2 MHz.
    pub fn new(reference: Sweep, trace: Sweep) -> Result<Self> {
        let overlap = Overlap::of(&reference, &trace)?;
        Ok(Self { reference, trace, baseline: Baseline::Earlier, reference_file: None, overlap })
    }

    /// Says what the reference is.
    pub fn with_baseline(self, baseline: Baseline) -> Self {
        Self { baseline, ..self }
    }

    /// The sweep to compare with.
    pub fn reference(&self) -> &Sweep {
        &self.reference
    }

    /// The sweep in question.
    pub fn trace(&self) -> &Sweep {
        &self.trace
    }

    /// What the reference is.
    pub fn baseline(&self) -> Baseline {
        self.baseline
    }
}
