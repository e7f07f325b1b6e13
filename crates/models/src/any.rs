//! Any of the classifiers, chosen at run time.
//!
//! This module, `vote` and `chain` use each other because those classifiers hold any others.

use ndarray::{Array2, ArrayView2};
use serde::{Deserialize, Serialize};

use crate::bayes::{NaiveBayes, NaiveBayesParams};
use crate::chain::{Chain, ChainParams};
use crate::classifier::{Classifier, Learner};
use crate::error::Result;
use crate::foreign::{Foreign, ForeignParams};
use crate::logistic::{Logistic, LogisticParams};
use crate::neighbours::{Knn, KnnParams};
use crate::scale::{Scaler, Scaling};
use crate::svm::{Svm, SvmParams};
use crate::training::Training;
use crate::trees::{
    AdaBoostParams, ForestParams, GradientBoostingParams, Shap, TreeEnsemble, TreeParams,
};
use crate::vote::{Vote, VoteParams};

/// The parameters of any classifier. Each kind converts into this with `into`.
///
/// Loading them with serde refuses unknown fields; their values are checked in `train`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum AnyParams {
    /// A single tree.
    Tree(TreeParams),
    /// A random forest, extra trees or bagging.
    Forest(ForestParams),
    /// AdaBoost.
    AdaBoost(AdaBoostParams),
    /// Gradient boosting.
    GradientBoosting(GradientBoostingParams),
    /// A support vector machine.
    Svm(SvmParams),
    /// Nearest neighbours.
    Knn(KnnParams),
    /// Gaussian naive Bayes.
    NaiveBayes(NaiveBayesParams),
    /// Logistic regression.
    Logistic(LogisticParams),
    /// A soft vote.
    Vote(#[serde(deserialize_with = "nested")] VoteParams),
    /// A classifier that sees scaled features.
    Scaled(Scaling, #[serde(deserialize_with = "nested")] Box<AnyParams>),
    /// A classifier behind steps that prepare its rows.
    Chain(#[serde(deserialize_with = "nested")] ChainParams),
    /// Another linfa classifier.
    Foreign(ForeignParams),
}

/// Any fitted classifier.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub enum AnyModel {
    /// A tree, a forest or boosted trees.
    Trees(TreeEnsemble),
    /// A support vector machine.
    Svm(Svm),
    /// Nearest neighbours.
    Knn(Knn),
    /// Gaussian naive Bayes.
    NaiveBayes(NaiveBayes),
    /// Logistic regression.
    Logistic(Logistic),
    /// A soft vote.
    Vote(#[serde(deserialize_with = "nested")] Vote),
    /// A classifier that sees scaled features.
    Scaled(Scaler, #[serde(deserialize_with = "nested")] Box<AnyModel>),
    /// A classifier behind steps that prepare its rows.
    Chain(#[serde(deserialize_with = "nested")] Chain),
    /// Another linfa classifier. Saving it is an error.
    #[serde(skip_deserializing, serialize_with = "crate::foreign::refuse_to_save")]
    Foreign(Foreign),
}

/// Loads a model within a model, and refuses nesting deep enough to exhaust the stack.
fn nested<'de, D: serde::Deserializer<'de>, T: Deserialize<'de>>(
    from: D,
) -> std::result::Result<T, D::Error> {
    const DEEPEST: usize = 32;
    thread_local!(static DEPTH: std::cell::Cell<usize> = const { std::cell::Cell::new(0) });
    let depth = DEPTH.get();
    if depth == DEEPEST {
        return Err(serde::de::Error::custom(format_args!(
            "models are nested more than {DEEPEST} deep"
        )));
    }
    DEPTH.set(depth + 1);
    let loaded = T::deserialize(from);
    DEPTH.set(depth);
    loaded
}

macro_rules! convert {
    ($to:ty: $($variant:ident($from:ty)),+) => {$(
        impl From<$from> for $to {
            fn from(value: $from) -> Self {
                Self::$variant(value)
            }
        }
    )+};
}

convert!(AnyParams: Tree(TreeParams), Forest(ForestParams), AdaBoost(AdaBoostParams));
convert!(AnyParams: GradientBoosting(GradientBoostingParams), Svm(SvmParams), Knn(KnnParams));
convert!(AnyParams: NaiveBayes(NaiveBayesParams), Logistic(LogisticParams));
convert!(AnyParams: Vote(VoteParams), Chain(ChainParams), Foreign(ForeignParams));
convert!(AnyModel: Trees(TreeEnsemble), Svm(Svm), Knn(Knn), NaiveBayes(NaiveBayes));
convert!(AnyModel: Logistic(Logistic), Vote(Vote), Chain(Chain), Foreign(Foreign));

impl AnyParams {
    /// Scales the features first. The scaler is fitted in `train`, so it never sees test rows.
    #[must_use]
    pub fn scaled(self, scaling: Scaling) -> Self {
        Self::Scaled(scaling, Box::new(self))
    }
}

impl Learner for AnyParams {
    type Model = AnyModel;

    fn train(&self, data: &Training, seed: u64) -> Result<AnyModel> {
        Ok(match self {
            Self::Tree(params) => params.train(data, seed)?.into(),
            Self::Forest(params) => params.train(data, seed)?.into(),
            Self::AdaBoost(params) => params.train(data, seed)?.into(),
            Self::GradientBoosting(params) => params.train(data, seed)?.into(),
            Self::Svm(params) => params.train(data, seed)?.into(),
            Self::Knn(params) => params.train(data, seed)?.into(),
            Self::NaiveBayes(params) => params.train(data, seed)?.into(),
            Self::Logistic(params) => params.train(data, seed)?.into(),
            Self::Vote(params) => params.train(data, seed)?.into(),
            Self::Chain(params) => params.train(data, seed)?.into(),
            Self::Foreign(params) => params.train(data, seed)?.into(),
            Self::Scaled(scaling, params) => {
                let scaler = Scaler::fit(data.x(), *scaling)?;
                let x = scaler.transform(data.x())?;
                let scaled = Training::new(x.view(), data.y(), data.class_count())?;
                let model = params.train(&scaled.with_weights(data.weights())?, seed)?;
                AnyModel::Scaled(scaler, Box::new(model))
            }
        })
    }
}

impl AnyModel {
    /// Exact Shapley values of a model made of trees, whose features may be scaled or selected, or
    /// of a vote among trees and forests. Any other model gives `None`.
    ///
    /// # Errors
    /// If `x` has the wrong number of columns, or holds NaN or infinity.
    pub fn shap(&self, x: ArrayView2<f64>) -> Result<Option<Shap>> {
        self.explain(x, None)
    }

    /// The values of [`shap`](Self::shap) for one class of each row, by row and feature. For a
    /// boosted model of several classes this is that many times quicker.
    ///
    /// # Errors
    /// Also unless `classes` has a class of the model for each row.
    pub fn shap_towards(
        &self,
        x: ArrayView2<f64>,
        classes: &[usize],
    ) -> Result<Option<Array2<f64>>> {
        crate::check::count("classes", classes.len(), x.nrows())?;
        crate::check::labels(classes, self.class_count())?;
        Ok(self.explain(x, Some(classes))?.map(|Shap { values, .. }| {
            Array2::from_shape_fn(x.dim(), |(row, feature)| values[[row, feature, classes[row]]])
        }))
    }

    pub(crate) fn explain(
        &self,
        x: ArrayView2<f64>,
        wanted: Option<&[usize]>,
    ) -> Result<Option<Shap>> {
        match self {
            Self::Trees(trees) => trees.explain(x, wanted).map(Some),
            Self::Vote(vote) => vote.explain(x, wanted),
            Self::Chain(chain) => chain.explain(x, wanted),
            Self::Scaled(scaler, model) => model.explain(scaler.transform(x)?.view(), wanted),
            _ => crate::check::input(x, self.feature_count()).map(|()| None),
        }
    }

    /// The classifier inside any scalers.
    fn inner(&self) -> &dyn Classifier {
        match self {
            Self::Trees(model) => model,
            Self::Svm(model) => model,
            Self::Knn(model) => model,
            Self::NaiveBayes(model) => model,
            Self::Logistic(model) => model,
            Self::Vote(model) => model,
            Self::Chain(model) => model,
            Self::Foreign(model) => model,
            Self::Scaled(_, model) => model.inner(),
        }
    }
}

impl Classifier for AnyModel {
    fn class_count(&self) -> usize {
        self.inner().class_count()
    }

    fn feature_count(&self) -> usize {
        self.inner().feature_count()
    }

    fn probabilities(&self, x: ArrayView2<f64>) -> Result<Array2<f64>> {
        match self {
            Self::Scaled(scaler, model) => model.probabilities(scaler.transform(x)?.view()),
            _ => self.inner().probabilities(x),
        }
    }
}
