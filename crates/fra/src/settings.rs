//! The settings of a run.

use trafodiag_io::ReadOptions;

use crate::pair::Baseline;

/// Frequency response analysis, with the settings of a run.
#[derive(Clone, Debug, Default)]
pub struct Fra {
    /// Limits, and the decimal mark of files that leave it open.
    pub input: ReadOptions,
    /// What the references are. If `None`, they are earlier sweeps, unless the names of two traces
    /// are those of the two outer phases.
    pub baseline: Option<Baseline>,
}
