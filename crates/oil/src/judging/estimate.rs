//! The estimate of interfacial tension, where it was not measured.

use jiff::civil::Date;
use trafodiag_diagnosis::{Basis, Classification, Diagnosis, Evidence, Indication, Severity};
use trafodiag_learning::Opinion;

use super::aspect::Aspect;
use super::service::Entry;
use crate::fleet_tension::{FleetTension, OPEN};
use crate::sample::{BAD, GOOD};
use crate::tension::TensionEstimate;
use crate::test::Test;

/// The code of the indication that an estimate gives.
const CODE: &str = "estimated-tension";

/// The most earlier samples that are searched for a unit's own results.
const MOST_EARLIER: usize = 200;

/// The figures of the default recipe, and the probability from which it calls oil bad.
pub(crate) type Figures = Option<(TensionEstimate, f64)>;

/// What a model says of one sample's tension.
#[derive(Clone)]
pub(crate) struct Estimate {
    pub classification: Classification,
    /// Why it is no ground for calling the oil good.
    doubt: Option<String>,
    figures: Figures,
    /// How many measured tensions of the fleet, and of this unit, it has learnt from.
    learnt: Option<[usize; 2]>,
}

impl Estimate {
    /// By the fleet in hand and the part's own `past`, which is oldest first. `None` if the
    /// sample's tests say too little.
    pub fn of_fleet(
        fleet: &FleetTension,
        (date, sample): Entry<'_>,
        past: &[Entry<'_>],
    ) -> Option<Self> {
        let earlier = past.iter().rev().take(MOST_EARLIER);
        let found = fleet.estimate(sample, date, earlier.filter_map(|&(day, s)| Some((day?, s))));
        let (estimate, threshold) = (found.estimate, fleet.model().threshold());
        let (label, probability) = match estimate.probability_bad {
            bad if bad >= threshold => (BAD, bad),
            bad => (GOOD, 1.0 - bad),
        };
        estimate.informed.then(|| Self {
            classification: Classification { label: label.to_owned(), probability, familiar: true },
            doubt: found.is_open.then(|| OPEN.to_owned()),
            figures: Some((estimate, threshold)),
            learnt: Some([fleet.rows(), found.own_results]),
        })
    }

    /// From a trained model's opinion.
    pub fn of_opinion(opinion: Opinion, figures: Figures) -> Self {
        let mut said = opinion.doubts.into_iter().chain([opinion.indication]);
        let doubt = said.find(|one| one.severity == Severity::Unknown).map(|one| one.summary);
        Self { classification: opinion.classification, doubt, figures, learnt: None }
    }

    /// From a trained model's diagnosis of the sample alone.
    pub fn of_diagnosis(diagnosis: Diagnosis, figures: Figures) -> Option<Self> {
        let Diagnosis { label, probability, familiar, indications, .. } = diagnosis;
        let classification = Classification { label, probability, familiar };
        let is_doubt = |one: &Indication| {
            one.severity == Severity::Unknown && one.code.as_deref() == Some(CODE)
        };
        let doubt = indications.into_iter().find(is_doubt).map(|one| one.summary);
        (classification != Classification::unknown()).then_some(Self {
            classification,
            doubt,
            figures,
            learnt: None,
        })
    }

    /// What it says of the sample of `date`. It never calls for more than a measurement.
    pub fn indication(&self, date: Option<Date>) -> Indication {
        const MEASURE: &str = "Measure interfacial tension (IFT).";
        let Classification { label, probability, .. } = &self.classification;
        let summary = || match self.figures {
            Some((estimate, _)) => format!(
                "interfacial tension estimated at {:.0} mN/m, and under 30 with a probability of {:.2}",
                estimate.tension, estimate.probability_bad
            ),
            None => format!(
                "interfacial tension predicted: {label}, with a probability of {probability:.2}"
            ),
        };
        let says = |severity| Aspect::Quality.says(severity, Basis::Model, summary(), date);
        let said = match (label.eq_ignore_ascii_case(GOOD), &self.doubt) {
            (false, _) => says(Severity::Watch).within_days(365).advising(MEASURE),
            (true, Some(doubt)) => Aspect::Quality.doubts(doubt, date).advising(MEASURE),
            (true, None) => says(Severity::Good),
        };
        Indication { code: Some(CODE.into()), ..said }
            .shown_by(self.figures.into_iter().flat_map(facts))
            .shown_by(self.learnt.map(lessons))
    }
}

fn lessons([fleet, own]: [usize; 2]) -> Evidence {
    Evidence::measured("measured tensions learnt from", fleet as f64, "")
        .noting(format!("in the tables in hand; {own} earlier ones of this unit count most"))
}

fn facts((estimate, threshold): (TensionEstimate, f64)) -> [Evidence; 2] {
    let [low, high] = estimate.interval;
    let tension = (estimate.tension * 10.0).round() / 10.0;
    [
        Evidence::measured("estimated interfacial tension", tension, Test::Tension.unit())
            .noting(format!("90% interval {low:.1} to {high:.1}; IFT was not measured")),
        Evidence::measured("probability of bad oil", estimate.probability_bad, "").noting(format!(
            "IFT under 30 mN/m; called bad from {threshold:.2}, so that little is missed"
        )),
    ]
}
