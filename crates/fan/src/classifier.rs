//! The classifier of each method, and the scores that its threshold is set on.

use ndarray::{Array2, ArrayView2};
use serde::{Deserialize, Serialize};
#[cfg(feature = "cnn")]
use trafodiag_cnn::{Cnn, CnnParams};
use trafodiag_diagnosis::{Error, Result};
use trafodiag_learning::{FeatureTable, TableClassifier, Trainable, TrainingSet};
use trafodiag_models::{AnyParams, ForestParams};

use crate::columns::Columns;
use crate::forest::{self, ForestTrainer, LeftOut};
#[cfg(feature = "cnn")]
use crate::network::{self, NetworkTrainer};
use crate::recipe::{Method, Recipe};

/// Stands for the network in a build without it, to say why its model cannot be loaded.
#[cfg(not(feature = "cnn"))]
#[derive(Clone, Debug, Serialize)]
pub(crate) enum Cnn {}

#[cfg(not(feature = "cnn"))]
impl<'de> Deserialize<'de> for Cnn {
    fn deserialize<D: serde::Deserializer<'de>>(_: D) -> std::result::Result<Self, D::Error> {
        Err(serde::de::Error::custom("it holds a network, which needs the Cargo feature `cnn`"))
    }
}

/// A forest, a network or both. With neither there is one class.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Classifier {
    pub forest: Option<TableClassifier>,
    pub network: Option<Cnn>,
    /// The parameters that a search chose, each as `name = value`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tuned: Vec<String>,
}

impl Classifier {
    /// Also gives scores on left-out rows, for the methods that set a threshold.
    pub fn fit(
        recipe: &Recipe,
        table: &FeatureTable,
        set: &TrainingSet<'_, impl Trainable>,
        seed: u64,
    ) -> Result<(Self, Option<LeftOut>)> {
        if table.classes == 1 {
            return Ok((Self::default(), None));
        }
        let (method, mut classifier) = (&recipe.method, Self::default());
        let forests = ForestTrainer { table, columns: method.columns(), seed };
        let can_split = set.len() > 1;
        let mut settled = |params: &ForestParams| -> Result<AnyParams> {
            Ok(match &recipe.classifier {
                Some(other) => other.clone(),
                None if set.tune && can_split => {
                    let params = forests.tuned(params, &set.progress)?;
                    classifier.tuned.extend(forest::searched_values(&params));
                    params.into()
                }
                None => params.clone().into(),
            })
        };
        let (forest, left_out) = match method {
            Method::Signature(params) => (Some(settled(params)?), None),
            Method::Paper(params) => {
                let params = settled(params)?;
                let left_out = can_split.then(|| forests.out_of_fold(&params)).transpose()?;
                (Some(params), left_out)
            }
            #[cfg(feature = "cnn")]
            Method::Cnn(_) if recipe.classifier.is_some() => {
                return Err(Error::unsuitable(
                    "another classifier for recipe cnn",
                    "a recipe with a forest to replace",
                ));
            }
            #[cfg(feature = "cnn")]
            Method::Cnn(params) => {
                (None, Some(classifier.add_network(params, None, &forests, set)?))
            }
            #[cfg(feature = "cnn")]
            Method::Vote(forest, params) => {
                let forest = settled(forest)?;
                let left_out = classifier.add_network(params, Some(&forest), &forests, set)?;
                (Some(forest), Some(left_out))
            }
        };
        classifier.forest = forest.map(|params| forests.fit(&params)).transpose()?;
        Ok((classifier, left_out))
    }

    /// Trains the network, and scores it, with the `forest` if there is one, on the clips kept back.
    #[cfg(feature = "cnn")]
    fn add_network(
        &mut self,
        params: &CnnParams,
        forest: Option<&AnyParams>,
        forests: &ForestTrainer,
        set: &TrainingSet<'_, impl Trainable>,
    ) -> Result<LeftOut> {
        let networks = NetworkTrainer::new(forests.table, forests.columns, forests.seed)?;
        let mut params = params.clone();
        if set.tune {
            params = networks.tuned(&params, &set.progress)?;
            self.tuned.extend(network::searched_values(&params));
        }
        let network = self.network.insert(networks.fit(&params, &set.progress)?);
        let kept_back = forests.table.select(&networks.split.test);
        let mut probabilities =
            network::probabilities(network, kept_back.features.view(), forests.columns)?;
        if let Some(forest) = forest {
            probabilities =
                (probabilities + forests.left_out(forest, &[networks.split])?.probabilities) / 2.0;
        }
        Ok(LeftOut { probabilities, labels: kept_back.labels })
    }

    /// The mean of the members' probabilities of so many `classes`.
    #[cfg_attr(not(feature = "cnn"), expect(unused_variables))]
    pub fn probabilities(
        &self,
        features: ArrayView2<f64>,
        columns: Columns,
        classes: usize,
    ) -> Result<Array2<f64>> {
        let mut votes = Vec::new();
        if let Some(forest) = &self.forest {
            votes.push(forest.probabilities(features)?);
        }
        #[cfg(feature = "cnn")]
        if let Some(network) = &self.network {
            votes.push(network::probabilities(network, features, columns)?);
        }
        if votes.is_empty() {
            votes.push(Array2::ones((features.nrows(), 1)));
        }
        if let Some(vote) = votes.iter().find(|vote| vote.ncols() != classes) {
            return Err(Error::unsuitable(
                format!("a classifier of {} classes", vote.ncols()),
                format!("one of {classes}"),
            ));
        }
        Ok(votes.iter().fold(Array2::zeros((features.nrows(), classes)), |sum, vote| sum + vote)
            / votes.len() as f64)
    }
}
