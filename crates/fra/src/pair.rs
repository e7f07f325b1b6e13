//! What is judged: today's sweep with the one that it is compared with.

use std::sync::OnceLock;

use trafodiag_diagnosis::{Error, Result, Source};

use crate::coverage::Coverage;
use crate::overlap::{Overlap, REPEATABLE_HZ};
use crate::signature::Profile;
use crate::sweep::Sweep;

/// What a sweep is compared with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Baseline {
    /// An earlier sweep of the same winding, with the same connections.
    Earlier,
    /// Another phase of the same transformer. Sound phases differ too, so the result is at worst
    /// `watch`.
    OtherPhase,
}

/// What was done with the windings that were not measured.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Connection {
    /// They were left open, so the low frequencies show the core.
    OpenCircuit,
    /// One was shorted, so the low frequencies show the leakage inductance.
    ShortCircuit,
}

/// Two sweeps, or their files, by name, so that they cannot be swapped by mistake.
#[derive(Clone, Copy, Debug)]
pub struct Sweeps<T> {
    /// The sweep in question.
    pub today: T,
    /// The sweep to compare it with.
    pub reference: T,
}

/// A sweep and its reference, which may be on different grids and ranges.
#[derive(Clone, Debug)]
pub struct SweepPair {
    reference: Sweep,
    trace: Sweep,
    baseline: Baseline,
    connection: Connection,
    /// Where the reference came from, so that a diagnosis can say which one was paired.
    pub(crate) reference_source: Option<Source>,
    pub(crate) overlap: Overlap,
    /// Worked out on first use, because the plain indices do not need it.
    screened: OnceLock<(Coverage, Option<Overlap>)>,
    /// Also worked out on first use. The features, the screening and the limits share it.
    profile: OnceLock<Result<Profile>>,
}

impl SweepPair {
    /// Pairs today's sweep with an earlier one of the same winding, both of the open-circuit test.
    ///
    /// ```
    /// use trafodiag_fra::{Condition, SweepPair, Sweeps};
    ///
    /// let simulated = SweepPair::simulate(Condition::Healthy, 1, 2)?;
    /// let (today, reference) = (simulated.trace().clone(), simulated.reference().clone());
    /// let pair = SweepPair::of(Sweeps { today, reference })?;
    /// assert_eq!(pair.trace(), simulated.trace());
    /// # Ok::<(), trafodiag_diagnosis::Error>(())
    /// ```
    ///
    /// # Errors
    /// If they share less than a decade, or fewer than 30 points, below 2 MHz, or if they were
    /// measured across different resistances.
    pub fn of(Sweeps { today, reference }: Sweeps<Sweep>) -> Result<Self> {
        let [before, after] = [&reference, &today].map(Sweep::resistance_ohm);
        if before != after {
            return Err(Error::unsuitable(
                format!("a sweep measured across {after} Ω and a reference across {before} Ω"),
                "one resistance for both; repeat the sweep, or export all four S-parameters, from \
                 which it is converted",
            ));
        }
        Ok(Self {
            overlap: Overlap::of(&reference, &today)?,
            reference,
            trace: today,
            baseline: Baseline::Earlier,
            connection: Connection::OpenCircuit,
            reference_source: None,
            screened: OnceLock::new(),
            profile: OnceLock::new(),
        })
    }

    /// As [`SweepPair::of`], with the reference first.
    pub fn new(reference: Sweep, trace: Sweep) -> Result<Self> {
        Self::of(Sweeps { today: trace, reference })
    }

    /// Says what the reference is.
    pub fn with_baseline(self, baseline: Baseline) -> Self {
        Self { baseline, ..self }
    }

    /// Says which test both sweeps are of.
    pub fn with_connection(self, connection: Connection) -> Self {
        Self { connection, ..self }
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

    /// Which test both sweeps are of.
    pub fn connection(&self) -> Connection {
        self.connection
    }

    pub(crate) fn coverage(&self) -> &Coverage {
        &self.screened().0
    }

    /// The repeatable part of the overlap on an even logarithmic grid.
    pub(crate) fn profile(&self) -> Result<&Profile> {
        let profile = self.profile.get_or_init(|| Profile::of(&self.overlap, REPEATABLE_HZ));
        profile.as_ref().map_err(Error::clone)
    }

    /// Whether [`SweepPair::trusted`] is the overlap itself.
    pub(crate) fn is_wholly_trusted(&self) -> bool {
        self.screened().1.is_none()
    }

    /// The overlap without the differences that noise or a lack of points may have made.
    pub(crate) fn trusted(&self) -> &Overlap {
        self.screened().1.as_ref().unwrap_or(&self.overlap)
    }

    fn screened(&self) -> &(Coverage, Option<Overlap>) {
        self.screened.get_or_init(|| {
            let coverage = Coverage::of(&self.overlap);
            let trusted = coverage.without_weak_points(&self.overlap);
            (coverage, trusted)
        })
    }
}
