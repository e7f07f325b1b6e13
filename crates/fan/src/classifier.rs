//! The classifier of each method, and the scores that its threshold is set on.

use ndarray::{Array2, ArrayView2};
use serde::{Deserialize, Serialize};
#[cfg(feature = "cnn")]
use trafodiag_cnn::{Cnn, CnnParams};
use trafodiag_diagnosis::{FeatureTable, TableClassifier, TrainingSet};
use trafodiag_models::ForestParams;

use crate::extractor::Columns;
use crate::forest::{ForestTrainer, LeftOut};
#[cfg(feature = "cnn")]
use crate::network::{self, NetworkTrainer};
use crate::{Error, Fan, Method, Result};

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
}

impl Classifier {
    /// Also gives scores on left-out rows, for the methods that set a threshold.
    pub fn fit(
        method: &Method,
        table: &FeatureTable,
        set: &TrainingSet<'_, Fan>,
        seed: u64,
    ) -> Result<(Self, Option<LeftOut>)> {
        if table.classes == 1 {
            return Ok((Self::default(), None));
        }
        let forests = ForestTrainer { table, columns: method.columns(), seed };
        let can_split = set.len() > 1;
        let settled = |params: &ForestParams| {
            if set.tune && can_split {
                forests.tuned(params, &set.progress)
            } else {
                Ok(params.clone())
            }
        };
        match method {
            Method::Signature(params) => {
                Ok((Self { forest: Some(forests.fit(&settled(params)?)?), network: None }, None))
            }
            Method::Paper(params) => {
                let params = settled(params)?;
                let left_out = can_split.then(|| forests.out_of_fold(&params)).transpose()?;
                Ok((Self { forest: Some(forests.fit(&params)?), network: None }, left_out))
            }
            #[cfg(feature = "cnn")]
            Method::Cnn(params) => Self::with_network(params, None, &forests, set),
            #[cfg(feature = "cnn")]
            Method::Vote(forest, params) => {
                Self::with_network(params, Some(settled(forest)?), &forests, set)
            }
        }
    }

    #[cfg(feature = "cnn")]
    fn with_network(
        params: &CnnParams,
        forest: Option<ForestParams>,
        forests: &ForestTrainer,
        set: &TrainingSet<'_, Fan>,
    ) -> Result<(Self, Option<LeftOut>)> {
        let networks = NetworkTrainer::new(forests.table, forests.columns, forests.seed)?;
        let params = if set.tune { networks.tuned(params, &set.progress)? } else { params.clone() };
        let network = networks.fit(&params, &set.progress)?;
        let kept_back = forests.table.select(&networks.split.test);
        let mut probabilities =
            network::probabilities(&network, kept_back.features.view(), forests.columns)?;
        if let Some(forest) = &forest {
            probabilities =
                (probabilities + forests.left_out(forest, &[networks.split])?.probabilities) / 2.0;
        }
        let forest = forest.map(|params| forests.fit(&params)).transpose()?;
        Ok((
            Self { forest, network: Some(network) },
            Some(LeftOut { probabilities, labels: kept_back.labels }),
        ))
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
