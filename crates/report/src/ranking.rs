//! The order and the numbers of units, which all forms of the report share.

use trafodiag_fleet::{Assessment, Transformer};

use crate::deadline::Deadline;

#[derive(Clone, Copy)]
pub(crate) struct Ranked<'a> {
    /// From 1.
    pub rank: usize,
    pub unit: &'a Transformer,
    pub deadline: Option<Deadline>,
    pub assessment: &'a Assessment,
}

/// The transformers in service, then the breakers in service, then the units out of service, each worst first.
pub(crate) fn ranking(assessment: &Assessment) -> Vec<Ranked<'_>> {
    let mut units = Vec::from_iter(&assessment.transformers);
    units.sort_by_key(|unit| (!unit.in_service, unit.in_service && unit.breaker));
    let ranked = |(rank, unit)| Ranked {
        rank,
        unit,
        deadline: Deadline::of_unit(unit, assessment.as_of),
        assessment,
    };
    (1..).zip(units).map(ranked).collect()
}
