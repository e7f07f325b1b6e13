//! From a sample's measured values and the model's prediction to a severity.

use trafodiag_diagnosis::{Diagnosis, Severity};

use crate::gas::GasFault;
use crate::history::Dated;
use crate::limits::{Grade, Limit, OilLimits};
use crate::reading::Reading;
use crate::sample::Sample;
use crate::test::{Property, Test};
use crate::{BAD, GOOD};

/// One result against its limit.
#[derive(Clone, Copy)]
pub(crate) struct Graded {
    pub test: Test,
    pub reading: Reading,
    pub limit: Option<Limit>,
    pub grade: Grade,
}

/// What is known of the oil's ageing, which interfacial tension stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ageing {
    Measured {
        bad: bool,
    },
    /// With the severity that the model gave.
    Predicted(Severity),
    NotAssessed,
}

/// All that decides a sample's severity.
pub(crate) struct Grading<'a> {
    pub sample: &'a Sample,
    pub limits: &'a OilLimits,
    pub kv: Option<f64>,
    pub results: Vec<Graded>,
    pub ageing: Ageing,
    /// A gas that was high when the transformer was last tested for it, and is missing here.
    pub earlier_gas: Option<Dated>,
}

impl<'a> Grading<'a> {
    /// `predicted` is the model's severity, if the sample gave it enough to go on.
    pub fn new(
        sample: &'a Sample,
        limits: &'a OilLimits,
        kv: Option<f64>,
        predicted: Option<Severity>,
    ) -> Self {
        let is_covered = sample.is_main_tank_mineral();
        let graded = |(test, reading): (Test, Reading)| {
            let (limit, grade) = match is_covered {
                true => (limits.limit(test, kv), limits.grade(test, reading, kv)),
                false => (None, Grade::NotGraded),
            };
            Graded { test, reading, limit, grade }
        };
        let ageing = match (sample.measured_bad(), predicted) {
            _ if !is_covered => Ageing::NotAssessed,
            (Some(bad), _) => Ageing::Measured { bad },
            (None, Some(severity)) => Ageing::Predicted(severity),
            (None, None) => Ageing::NotAssessed,
        };
        let untested = Test::FAULT_GASES
            .into_iter()
            .filter(|&gas| is_covered && sample.reading(gas).is_none());
        let mut latest = untested.filter_map(|gas| sample.past(gas).last().copied());
        let earlier_gas =
            latest.find(|last| limits.grade(last.test, last.reading, kv) >= Grade::Fair);
        Self {
            sample,
            limits,
            kv,
            results: sample.readings().map(graded).collect(),
            ageing,
            earlier_gas,
        }
    }

    /// The worst grade among the tests of one property.
    pub fn grade_of(&self, property: Property) -> Grade {
        let results = self.results.iter().filter(|result| result.test.property() == property);
        results.map(|result| result.grade).max().unwrap_or(Grade::NotGraded)
    }

    pub fn worst_grade(&self) -> Grade {
        self.results.iter().map(|result| result.grade).max().unwrap_or(Grade::NotGraded)
    }

    /// Arcing makes acetylene in any liquid; only a tap changer is meant to arc.
    pub fn arcs_in_other_liquid(&self) -> bool {
        let is_poor = |reading| self.limits.grade(Test::Acetylene, reading, self.kv) == Grade::Poor;
        !self.sample.is_main_tank_mineral()
            && self.sample.compartment == crate::Compartment::MainTank
            && self.sample.reading(Test::Acetylene).is_some_and(is_poor)
    }

    /// The fault that the gases point to, if the triangle's three were measured.
    pub fn gas_fault(&self) -> Option<GasFault> {
        let least = |gas| Some(self.sample.reading(gas)?.span()[0]);
        GasFault::from_duval_triangle(
            least(Test::Methane)?,
            least(Test::Ethylene)?,
            least(Test::Acetylene)?,
        )
    }

    /// Whether the measured tension is bad by the paper's mark, and no user's limit says otherwise.
    pub fn has_low_tension(&self) -> bool {
        self.ageing == Ageing::Measured { bad: true } && !self.limits.replaces(Test::Tension)
    }

    pub fn severity(&self) -> Severity {
        let measured = match self.worst_grade() {
            Grade::Poor => Severity::Act,
            Grade::Fair => Severity::Watch,
            Grade::Inconclusive | Grade::NotGraded => Severity::Unknown,
            Grade::Good if !self.sample.reservations().is_empty() => Severity::Unknown,
            Grade::Good => Severity::Good,
        };
        let ageing = match self.ageing {
            Ageing::Measured { .. } => Severity::Good,
            Ageing::Predicted(severity) => severity,
            Ageing::NotAssessed => Severity::Unknown,
        };
        let is_suspect =
            self.has_low_tension() || self.earlier_gas.is_some() || self.arcs_in_other_liquid();
        measured.max(ageing).max(if is_suspect { Severity::Watch } else { Severity::Good })
    }

    /// Keeps the model's `diagnosis` only where nothing was measured in its place.
    pub fn overrule(&self, diagnosis: &mut Diagnosis) {
        let replacement = match self.ageing {
            Ageing::Predicted(_) => None,
            Ageing::Measured { bad } => Some((if bad { BAD } else { GOOD }, 1.0, true)),
            Ageing::NotAssessed => Some(("unknown", 0.0, false)),
        };
        if let Some((label, probability, familiar)) = replacement {
            label.clone_into(&mut diagnosis.label);
            (diagnosis.probability, diagnosis.familiar) = (probability, familiar);
            diagnosis.evidence.clear();
        }
        diagnosis.severity = self.severity();
    }

    /// Whether something is wrong here that none of the `later` samples was tested for.
    pub fn is_unanswered_by(&self, later: &[&Sample]) -> bool {
        let ageing_tests = [Property::Tension, Property::Acidity, Property::Colour];
        let shows_ageing =
            |sample: &&Sample| ageing_tests.into_iter().any(|property| sample.has(property));
        let is_repeated = |test: Test| match test.property() {
            Property::Gas => later.iter().any(|sample| sample.reading(test).is_some()),
            Property::Tension => later.iter().any(shows_ageing),
            property => later.iter().any(|sample| sample.has(property)),
        };
        let mut failed = self
            .results
            .iter()
            .filter(|result| result.grade >= Grade::Fair)
            .map(|result| result.test)
            .peekable();
        match failed.peek() {
            Some(_) => failed.any(|test| !is_repeated(test)),
            None if self.arcs_in_other_liquid() => !is_repeated(Test::Acetylene),
            None => shows_ageing(&self.sample) && !is_repeated(Test::Tension),
        }
    }
}
