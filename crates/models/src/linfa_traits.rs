//! Our classifiers as linfa's.

use std::any::Any;

use linfa::dataset::AsSingleTargets;
use linfa::traits::{Fit, PredictInplace};
use linfa::{DatasetBase, Label};
use ndarray::{ArcArray2, Array1, ArrayBase, Data, Ix2};
use trafodiag_optim::Point;

use crate::any::{AnyModel, AnyParams};
use crate::bayes::{NaiveBayes, NaiveBayesParams};
use crate::chain::{Chain, ChainParams};
use crate::classifier::{Classifier, Learner};
use crate::error::{Error, Result};
use crate::labelled::{LabelledModel, LabelledRows, number};
use crate::logistic::{Logistic, LogisticParams};
use crate::neighbours::{Knn, KnnParams};
use crate::real::Real;
use crate::svm::{Svm, SvmParams};
use crate::trees::{
    AdaBoostParams, ForestParams, GradientBoostingParams, TreeEnsemble, TreeParams,
};
use crate::tuning::Tuning;
use crate::vote::{Vote, VoteParams};

fn fit<P: Learner, D: Data<Elem: Real>, T: AsSingleTargets<Elem: Label>>(
    learner: &P,
    dataset: &DatasetBase<ArrayBase<D, Ix2>, T>,
) -> Result<LabelledModel<P::Model, T::Elem>> {
    let mut rows =
        LabelledRows::new(&dataset.records, dataset.targets.as_single_targets().to_vec())?;
    if !dataset.weights.is_empty() {
        rows = rows.with_weights(dataset.weights.mapv(f64::from))?;
    }
    rows.train(learner, 0)
}

/// Neighbours are searched in single precision, so such rows are kept as they are given.
fn fit_neighbours<D: Data<Elem: Real>, T: AsSingleTargets<Elem: Label>>(
    params: &KnnParams,
    dataset: &DatasetBase<ArrayBase<D, Ix2>, T>,
) -> Result<LabelledModel<Knn, T::Elem>> {
    if size_of::<D::Elem>() == size_of::<f32>() && dataset.weights.is_empty() {
        let rows: Box<dyn Any> = Box::new(dataset.records.to_shared());
        if let Ok(rows) = rows.downcast::<ArcArray2<f32>>() {
            let (labels, y) = number(dataset.targets.as_single_targets().to_vec());
            return LabelledModel::new(params.train_on_f32(*rows, &y, labels.len())?, labels);
        }
    }
    fit(params, dataset)
}

macro_rules! implement_fit {
    ($fit:ident: $($params:ty),+) => {$(
        /// Trains with seed 0 and the dataset's weights. [`LabelledRows::train`] takes a seed.
        impl<D: Data<Elem: Real>, T: AsSingleTargets<Elem: Label>> Fit<ArrayBase<D, Ix2>, T, Error> for $params {
            type Object = LabelledModel<<Self as Learner>::Model, T::Elem>;

            fn fit(&self, dataset: &DatasetBase<ArrayBase<D, Ix2>, T>) -> Result<Self::Object> {
                $fit(self, dataset)
            }
        }
    )+};
}

implement_fit!(fit: TreeParams, ForestParams, AdaBoostParams, GradientBoostingParams, SvmParams);
implement_fit!(fit: NaiveBayesParams, LogisticParams, VoteParams, ChainParams, AnyParams);
implement_fit!(fit_neighbours: KnnParams);

/// Trains with seed 0 and the dataset's weights.
impl<P, F, D, T> Fit<ArrayBase<D, Ix2>, T, Error> for Tuning<F>
where
    P: Learner + Sync,
    F: Fn(&Point) -> Result<P> + Sync,
    D: Data<Elem: Real>,
    T: AsSingleTargets<Elem: Label>,
{
    type Object = LabelledModel<<Self as Learner>::Model, T::Elem>;

    fn fit(&self, dataset: &DatasetBase<ArrayBase<D, Ix2>, T>) -> Result<Self::Object> {
        fit(self, dataset)
    }
}

/// # Panics
/// linfa's trait cannot fail, so this panics where [`LabelledModel::classify`] gives an error.
impl<M: Classifier, L: Label, D: Data<Elem: Real>> PredictInplace<ArrayBase<D, Ix2>, Array1<L>>
    for LabelledModel<M, L>
{
    fn predict_inplace(&self, x: &ArrayBase<D, Ix2>, y: &mut Array1<L>) {
        *y = self.classify(x).unwrap_or_else(|error| panic!("{error}")).into();
    }

    fn default_target(&self, x: &ArrayBase<D, Ix2>) -> Array1<L> {
        Array1::default(x.nrows())
    }
}

macro_rules! implement_predict {
    ($($model:ty),+) => {$(
        /// # Panics
        /// linfa's trait cannot fail, so this panics where [`Classifier::classify`] gives an error.
        impl<D: Data<Elem: Real>> PredictInplace<ArrayBase<D, Ix2>, Array1<usize>> for $model {
            fn predict_inplace(&self, x: &ArrayBase<D, Ix2>, y: &mut Array1<usize>) {
                let classes = self.classify(Real::widen(x.view()).view());
                *y = classes.unwrap_or_else(|error| panic!("{error}")).into();
            }

            fn default_target(&self, x: &ArrayBase<D, Ix2>) -> Array1<usize> {
                Array1::zeros(x.nrows())
            }
        }
    )+};
}

implement_predict!(TreeEnsemble, Svm, Knn, NaiveBayes, Logistic, Vote, Chain, AnyModel);
