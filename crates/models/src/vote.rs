//! Soft votes.
//!
//! This module and `any` use each other because a vote is a classifier that holds classifiers.

use ndarray::{Array2, ArrayView2};
use serde::{Deserialize, Serialize};

use crate::any::{AnyModel, AnyParams};
use crate::check::{self, Validate};
use crate::classifier::{Classifier, Learner};
use crate::error::Result;
use crate::math::normalise;
use crate::parallel;
use crate::random::derive_seed;
use crate::training::Training;
use crate::trees::{Shap, ShapScale};

/// A soft vote: the weighted mean of its members' probabilities. A member may itself be a vote.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct VoteParams {
    /// Each member with its weight. Only the weights' ratios matter.
    pub members: Vec<(AnyParams, f64)>,
}

impl VoteParams {
    /// A vote of equals.
    pub fn new(members: impl IntoIterator<Item = AnyParams>) -> Self {
        Self::weighted(members.into_iter().map(|member| (member, 1.0)))
    }

    /// A vote in which each member has the given weight.
    pub fn weighted(members: impl IntoIterator<Item = (AnyParams, f64)>) -> Self {
        Self { members: members.into_iter().collect() }
    }
}

/// A fitted soft vote.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Vote {
    #[serde(deserialize_with = "check::validated")]
    members: Vec<(AnyModel, f64)>,
}

impl Validate for Vec<(AnyModel, f64)> {
    fn validate(&self) -> Result<()> {
        check::weights(
            "weights of the vote",
            &self.iter().map(|member| member.1).collect::<Vec<_>>(),
        )?;
        let shape = |model: &AnyModel| (model.class_count(), model.feature_count());
        let alike = self.iter().all(|(model, _)| shape(model) == shape(&self[0].0));
        check::intact(alike, "the members of a vote differ in their classes or features")
    }
}

impl Learner for VoteParams {
    type Model = Vote;

    fn train(&self, data: &Training, seed: u64) -> Result<Vote> {
        check::at_least("the number of members of the vote", self.members.len(), 1)?;
        let weights: Vec<f64> = self.members.iter().map(|member| member.1).collect();
        check::weights("weights of the vote", &weights)?;
        let total: f64 = weights.iter().sum();
        let members =
            parallel::try_map(self.members.iter().enumerate(), |(index, (params, weight))| {
                params
                    .train(data, derive_seed(seed, index as u64))
                    .map(|model| (model, weight / total))
            });
        Ok(Vote { members: members? })
    }
}

impl Vote {
    /// Each member with its share of the vote.
    pub fn members(&self) -> &[(AnyModel, f64)] {
        &self.members
    }

    /// Shapley values add up as the probabilities do, if every member explains its probabilities.
    pub(crate) fn explain(
        &self,
        x: ArrayView2<f64>,
        wanted: Option<&[usize]>,
    ) -> Result<Option<Shap>> {
        let mut sum: Option<Shap> = None;
        for (model, weight) in &self.members {
            let Some(Shap { base, values, scale: scale @ ShapScale::Probability }) =
                model.explain(x, wanted)?
            else {
                return Ok(None);
            };
            let (base, values) = (base * *weight, values * *weight);
            sum = Some(match sum {
                Some(sum) => Shap { base: sum.base + base, values: sum.values + values, scale },
                None => Shap { base, values, scale },
            });
        }
        Ok(sum)
    }
}

impl Classifier for Vote {
    fn class_count(&self) -> usize {
        self.members[0].0.class_count()
    }

    fn feature_count(&self) -> usize {
        self.members[0].0.feature_count()
    }

    fn probabilities(&self, x: ArrayView2<f64>) -> Result<Array2<f64>> {
        let mut sum = Array2::zeros((x.nrows(), self.class_count()));
        for (model, weight) in &self.members {
            sum.scaled_add(*weight, &model.probabilities(x)?);
        }
        normalise(sum)
    }
}
