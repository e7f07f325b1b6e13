//! What a model says about itself.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::evidence::rounded;

/// One class of a model.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Class {
    /// Its name, as the training set first spelt it.
    pub label: String,
    /// Whether it means that nothing is wrong.
    pub good: bool,
    /// How many examples of it the set had.
    pub examples: usize,
}

impl Class {
    /// The label in lower case, which is how labels are compared.
    pub fn key(&self) -> String {
        self.label.to_lowercase()
    }
}

/// A validated score, with how it was obtained.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Score {
    /// The share of examples that got their own label.
    pub accuracy: f64,
    /// The mean of the classes' recalls.
    pub balanced_accuracy: f64,
    /// How the examples were kept from the model that was scored on them.
    pub method: String,
    /// Whether examples taken together may have been on both sides of a split.
    pub optimistic: bool,
}

impl Score {
    /// Whether guessing could give this balanced accuracy, on classes with so many `examples`: it
    /// lies less than two standard errors above one in the number of classes.
    pub fn could_be_chance(balanced_accuracy: f64, examples: &[usize]) -> bool {
        let sizes = || examples.iter().filter(|&&count| count > 0).map(|&count| count as f64);
        let chance = (sizes().count() as f64).recip();
        let error = chance * sizes().map(|size| chance * (1.0 - chance) / size).sum::<f64>().sqrt();
        balanced_accuracy < chance + 2.0 * error
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { accuracy, balanced_accuracy, method, optimistic } = self;
        write!(f, "accuracy {accuracy:.3}, balanced accuracy {balanced_accuracy:.3} ({method}")?;
        f.write_str(if *optimistic {
            "; optimistic, since like examples may be on both sides)"
        } else {
            ")"
        })
    }
}

/// What a model was trained on and how well it did. It holds no time and no path.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ModelCard {
    /// The kind of measurement.
    pub kind: String,
    /// The recipe's name, followed by ` (changed)` if it has `changes`.
    pub recipe: String,
    /// The classes, in the order of the probabilities.
    pub classes: Vec<Class>,
    /// The number of groups in the training set, if it had groups.
    pub groups: Option<usize>,
    /// Whether the training data came from a simulator.
    pub simulated: bool,
    /// Whom to credit for the training data.
    pub source: Option<String>,
    /// The share of normal measurements that may be called unfamiliar.
    pub false_alarm_rate: f64,
    /// The cross-validated score, if there is one.
    pub score: Option<Score>,
    /// Whether that validation told healthy from faulty no better than chance, whatever its score.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub misses_faults: bool,
    /// How the recipe differed from the one of its name.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub changes: Vec<String>,
    /// The seed of the training. Older model files do not have it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
}

impl ModelCard {
    /// Whether the model knows no fault, and says `anomaly` of what is unlike its training data.
    pub fn is_healthy_only(&self) -> bool {
        self.classes.iter().all(|class| class.good)
    }

    /// Whether its validation does not show that it can find a fault. Such a model never says good.
    pub fn is_no_better_than_chance(&self) -> bool {
        let examples: Vec<usize> = self.classes.iter().map(|class| class.examples).collect();
        let is_chance = |score: &Score| Score::could_be_chance(score.balanced_accuracy, &examples);
        self.misses_faults || self.score.as_ref().is_some_and(is_chance)
    }

    /// The recipe, its changes and the seed in words.
    pub fn method(&self) -> String {
        let changes = match self.changes.as_slice() {
            [] => String::new(),
            changes => format!(": {}", changes.join("; ")),
        };
        let seed = self.seed.map(|seed| format!(", seed {seed}")).unwrap_or_default();
        format!("{}{changes}{seed}", self.recipe)
    }

    /// The training data in words.
    pub fn trained_on(&self) -> String {
        let examples =
            self.classes.iter().fold(0_usize, |sum, class| sum.saturating_add(class.examples));
        let simulated = if self.simulated { "simulated " } else { "" };
        let groups = self
            .groups
            .map(|count| format!(" in {count} group{}", if count == 1 { "" } else { "s" }))
            .unwrap_or_default();
        let labels: Vec<&str> = self.classes.iter().map(|class| class.label.as_str()).collect();
        let source =
            self.source.as_ref().map(|source| format!("; source: {source}")).unwrap_or_default();
        format!("{examples} {simulated}examples{groups} ({}){source}", labels.join(", "))
    }

    /// The validation in words.
    pub fn validation(&self) -> String {
        match &self.score {
            Some(score) if self.is_no_better_than_chance() => {
                format!("{score}: no better than chance, so the model never says good")
            }
            Some(score) if self.simulated => format!("{score}, on simulated data only"),
            Some(score) => score.to_string(),
            None if self.is_healthy_only() => {
                let percent = rounded(100.0 * self.false_alarm_rate);
                format!(
                    "healthy examples only: the alarm is set for at most {percent}% false alarms on data left out of the fit"
                )
            }
            None => "not validated".to_owned(),
        }
    }
}

impl fmt::Display for ModelCard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} model, recipe {}\ntrained on {}\n{}",
            self.kind,
            self.method(),
            self.trained_on(),
            self.validation()
        )
    }
}
