//! The outcomes of an evaluation, and their scores.

use trafodiag_diagnosis::{Class, Result, Score, Severity};
use trafodiag_models::Confusion;
use trafodiag_optim::Roc;

use crate::classes::{ANOMALY, all_good, encode};
use crate::dataset::Listing;
use crate::verdict::Verdict;

/// What a model that had not seen an example made of it.
#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    /// The example's class, as an index into [`Evaluation::classes`].
    pub truth: usize,
    /// The class that it was given.
    pub predicted: usize,
    /// The probability of each class.
    pub probabilities: Vec<f64>,
    /// Whether it was like the training data.
    pub familiar: bool,
    /// The severity that a user would be given, after limits and doubts.
    pub severity: Severity,
}

/// The scores of a cross-validation, or of a trained model on other data.
///
/// For a healthy-only model, every fault counts as the class [`ANOMALY`].
#[derive(Clone, Debug)]
pub struct Evaluation {
    /// The classes, in the order of both axes of the confusion matrix.
    pub classes: Vec<Class>,
    /// The result for each example, in the set's order.
    pub outcomes: Vec<Outcome>,
    /// The counts: true class by row, given class by column.
    pub confusion: Confusion,
    /// The headline figures and their method.
    pub score: Score,
    /// Whether the examples came from a simulator.
    pub simulated: bool,
    /// What was left out or done otherwise than asked.
    pub notes: Vec<String>,
    /// The same outcomes by [`first_step`](crate::Trainable::first_step), when the set has more than one answer to it.
    pub first_step: Option<Box<Evaluation>>,
}

/// What a model made of one example.
pub(super) struct Judged {
    pub verdict: Verdict,
    /// The severity that a user would be given.
    pub severity: Severity,
    pub why_unusable: Option<String>,
}

/// For a method of two steps, the first step's answer for a class.
pub(super) type FirstStep = fn(&Class) -> Option<&'static str>;

/// Adds each probability to its place among `count` classes.
fn summed(probabilities: &[f64], places: &[usize], count: usize) -> Vec<f64> {
    let mut sums = vec![0.0; count];
    places.iter().zip(probabilities).for_each(|(&place, probability)| sums[place] += probability);
    sums
}

impl Evaluation {
    /// `known` are the model's classes, and `judged` has an entry for each example of the `set`.
    pub(super) fn new(
        known: &[Class],
        set: &Listing<'_>,
        judged: &[Judged],
        method: String,
        optimistic: bool,
        first_step: FirstStep,
    ) -> Result<Self> {
        let healthy_only = all_good(known);
        let normal: Vec<String> =
            known.iter().filter(|class| class.good).map(|class| class.label.clone()).collect();
        let (given, given_labels) = encode(&set.labels, &normal);
        let truths = given_labels.iter().map(|&class| match (healthy_only, &given[class]) {
            (true, Class { good: false, .. }) => ANOMALY,
            // A set may call "healthy" what a one-class model calls "normal".
            (true, _) if known.len() == 1 => known[0].label.as_str(),
            (_, class) => class.label.as_str(),
        });
        // The model's labels go first, so that `places` starts with their places among all classes.
        let answers =
            known.iter().map(|class| class.label.as_str()).chain(healthy_only.then_some(ANOMALY));
        let (mut classes, places) = encode(&Vec::from_iter(answers.clone().chain(truths)), &normal);
        let (places, truths) = places.split_at(answers.count());
        places.iter().for_each(|&place| classes[place].examples -= 1);

        let outcome = |(&Judged { ref verdict, severity, .. }, &truth): (&Judged, &usize)| {
            let mut probabilities = summed(&verdict.probabilities, places, classes.len());
            let mut predicted = places[verdict.class()];
            if let Some(&anomaly) = places.get(known.len()) {
                let alarm = verdict.anomaly_score();
                probabilities.iter_mut().for_each(|probability| *probability *= 1.0 - alarm);
                probabilities[anomaly] = alarm;
                predicted = if verdict.is_anomaly() { anomaly } else { predicted };
            }
            Outcome { truth, predicted, probabilities, familiar: verdict.familiar, severity }
        };
        let outcomes: Vec<Outcome> = judged.iter().zip(truths).map(outcome).collect();
        let mut notes = set.notes(&mut judged.iter().map(|one| one.why_unusable.as_deref()));
        let unseen = classes.iter().enumerate().filter(|(index, _)| !places.contains(index));
        notes.extend(
            unseen.map(|(_, class)| format!("the model was not trained on class {}", class.label)),
        );
        let whole = Self::of_outcomes(classes, outcomes, method, optimistic, set.simulated)?;
        let first_step = if healthy_only { None } else { whole.merged(first_step)? };
        Ok(Self { notes, first_step: first_step.map(Box::new), ..whole })
    }

    fn of_outcomes(
        classes: Vec<Class>,
        outcomes: Vec<Outcome>,
        method: String,
        optimistic: bool,
        simulated: bool,
    ) -> Result<Self> {
        let (truths, predicted): (Vec<usize>, Vec<usize>) =
            outcomes.iter().map(|outcome| (outcome.truth, outcome.predicted)).unzip();
        let confusion = Confusion::new(&truths, &predicted, classes.len())?;
        let score = Score {
            accuracy: confusion.accuracy(),
            balanced_accuracy: confusion.balanced_accuracy(),
            method,
            optimistic,
        };
        Ok(Self {
            classes,
            outcomes,
            confusion,
            score,
            simulated,
            notes: Vec::new(),
            first_step: None,
        })
    }

    /// The evaluation in which the classes of one name are one class, if there are several names.
    fn merged(&self, name: FirstStep) -> Result<Option<Self>> {
        let Some(names) = self.classes.iter().map(name).collect::<Option<Vec<_>>>() else {
            return Ok(None);
        };
        let (mut classes, places) = encode(&names, &[]);
        if classes.len() < 2 {
            return Ok(None);
        }
        for (place, merged) in classes.iter_mut().enumerate() {
            let members = || {
                self.classes
                    .iter()
                    .zip(&places)
                    .filter(|(_, other)| **other == place)
                    .map(|(class, _)| class)
            };
            (merged.good, merged.examples) =
                (members().any(|class| class.good), members().map(|class| class.examples).sum());
        }
        let merge = |outcome: &Outcome| {
            let probabilities = summed(&outcome.probabilities, &places, classes.len());
            Outcome {
                truth: places[outcome.truth],
                predicted: places[outcome.predicted],
                probabilities,
                ..*outcome
            }
        };
        let outcomes = self.outcomes.iter().map(merge).collect();
        Self::of_outcomes(
            classes,
            outcomes,
            self.score.method.clone(),
            self.score.optimistic,
            self.simulated,
        )
        .map(Some)
    }

    /// Whether healthy and faulty examples were told apart no better than by chance. It is only said
    /// where a fault was called healthy: a set whose healthy examples share one group finds none of those.
    pub(crate) fn misses_faults(&self) -> bool {
        // By truth and then by answer, each with the faults first.
        let mut counts = [[0_usize; 2]; 2];
        let side = |class: usize| usize::from(self.classes[class].good);
        self.outcomes
            .iter()
            .for_each(|outcome| counts[side(outcome.truth)][side(outcome.predicted)] += 1);
        let examples = counts.map(|[faulty, healthy]| faulty + healthy);
        let [found, passed] = [0, 1].map(|side| counts[side][side] as f64 / examples[side] as f64);
        counts[0][1] > 0 && Score::could_be_chance(found.midpoint(passed), &examples)
    }

    /// The share of examples that were unlike the training data.
    pub fn unfamiliar(&self) -> f64 {
        self.outcomes.iter().filter(|outcome| !outcome.familiar).count() as f64
            / self.outcomes.len() as f64
    }

    /// The share of the faulty examples whose severity is `good`, if the set has any faulty ones.
    pub fn faults_passed(&self) -> Option<f64> {
        self.share_called_wrongly(false)
    }

    /// The share of the healthy examples whose severity is not `good`, if the set has any healthy ones.
    pub fn healthy_not_passed(&self) -> Option<f64> {
        self.share_called_wrongly(true)
    }

    fn share_called_wrongly(&self, good: bool) -> Option<f64> {
        let of_truth = self.outcomes.iter().filter(|one| self.classes[one.truth].good == good);
        let wrong = of_truth.clone().filter(|one| (one.severity == Severity::Good) != good).count();
        Some(of_truth.count()).filter(|&all| all > 0).map(|all| wrong as f64 / all as f64)
    }

    /// The ROC curve, when there are two classes and both occur. The fault is the positive class.
    pub fn roc(&self) -> Option<Roc> {
        let [first, _] = self.classes.as_slice() else { return None };
        let fault = usize::from(first.good);
        let (scores, positive): (Vec<f64>, Vec<bool>) = self
            .outcomes
            .iter()
            .map(|outcome| (outcome.probabilities[fault], outcome.truth == fault))
            .unzip();
        Roc::new(&scores, &positive).ok()
    }

    /// The labels of the classes, in order.
    pub fn labels(&self) -> Vec<String> {
        self.classes.iter().map(|class| class.label.clone()).collect()
    }
}
