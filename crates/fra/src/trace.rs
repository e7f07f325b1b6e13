//! A sweep with its name, which is what a record of this kind holds.

use std::path::Path;

use trafodiag_diagnosis::{Record, Source};

use crate::name::TraceName;
use crate::sweep::Sweep;

/// One sweep of a test, with the name that says which winding, connection and tap it is of.
///
/// ```
/// use trafodiag_fra::{Sweep, Trace};
///
/// let sweep = Sweep::new(vec![20.0, 2e6], vec![-30.0, -10.0], None)?;
/// let trace = Trace::new("4_1U-1N [SC] TAP-03_2026-02-03_10-15-00", sweep);
/// assert_eq!(trace.test(), "H1-H0 short tap 3");
/// # Ok::<(), trafodiag_diagnosis::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Trace {
    pub(crate) name: TraceName,
    pub(crate) sweep: Sweep,
}

impl Trace {
    /// A sweep under a name as an instrument or a crew gives it. The name may be empty.
    pub fn new(name: &str, sweep: Sweep) -> Self {
        Self { name: TraceName::of(Path::new(""), name, false), sweep }
    }

    /// The measured points.
    pub fn sweep(&self) -> &Sweep {
        &self.sweep
    }

    /// The canonical name, which every marking and spelling of one test shares.
    pub fn test(&self) -> String {
        self.name.to_string()
    }

    /// The trace as a record for an assessment, in which a later trace of its test replaces it.
    pub fn into_record(self, source: Source) -> Record<Self> {
        Record { test: Some(self.test().into()), ..Record::new(source, Ok(self)) }
    }
}
