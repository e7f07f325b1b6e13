//! Any of the classifiers, chosen at run time.

use ndarray::{Array2, ArrayView2};
use serde::{Deserialize, Serialize};

use crate::*;

/// The parameters of any classifier. Each kind converts into this with `into`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum AnyParams {
    /// A single tree.
    Tree(TreeParams),
    /// A random forest, extra trees or bagging.
    Forest(ForestParams),
    /// Nearest neighbours.
    Knn(KnnParams),
    /// A classifier that sees scaled features.
    Scaled(Scaling, Box<AnyParams>),
}

/// Any fitted classifier.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub enum AnyModel {
    /// A tree, a forest or boosted trees.
    Trees(TreeEnsemble),
    /// Nearest neighbours.
    Knn(Knn),
    /// A classifier that sees scaled features.
    Scaled(Scaler, Box<AnyModel>),
}

macro_rules! convert {
    ($($variant:ident($from:ty)),+ => $to:ty) => {$(
        impl From<$from> for $to {
            fn from(value: $from) -> Self {
                Self::$variant(value)
            }
        }
    )+};
}

convert!(Tree(TreeParams), Forest(ForestParams), Knn(KnnParams) => AnyParams);
convert!(Trees(TreeEnsemble), Knn(Knn) => AnyModel);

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
            Self::Knn(params) => params.train(data, seed)?.into(),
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
    /// Exact Shapley values if the model is made of trees, scaled or not, and otherwise `None`.
    ///
    /// # Errors
    /// If trees are given the wrong number of columns, NaN or infinity.
    pub fn shap(&self, x: ArrayView2<f64>) -> Result<Option<Shap>> {
        match self {
            Self::Trees(trees) => trees.shap(x).map(Some),
            Self::Scaled(scaler, model) => model.shap(scaler.transform(x)?.view()),
            _ => Ok(None),
        }
    }

    /// The classifier inside any scalers.
    fn inner(&self) -> &dyn Classifier {
        match self {
            Self::Trees(model) => model,
            Self::Knn(model) => model,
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
