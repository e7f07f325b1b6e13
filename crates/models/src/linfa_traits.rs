//! Our classifiers as linfa's.

use linfa::DatasetBase;
use linfa::dataset::AsSingleTargets;
use linfa::traits::{Fit, PredictInplace};
use ndarray::{Array1, ArrayBase, Data, Ix2};

use crate::{
    AdaBoostParams, AnyModel, AnyParams, Classifier, Error, ForestParams, GradientBoostingParams,
    Knn, KnnParams, Learner, Logistic, LogisticParams, NaiveBayes, NaiveBayesParams, Result, Svm,
    SvmParams, Training, TreeEnsemble, TreeParams, Vote, VoteParams,
};

fn fit<L: Learner, D, T>(
    learner: &L,
    dataset: &DatasetBase<ArrayBase<D, Ix2>, T>,
) -> Result<L::Model>
where
    D: Data<Elem = f64>,
    T: AsSingleTargets<Elem = usize>,
{
    let y = dataset.targets.as_single_targets().to_vec();
    let classes = y.iter().max().map_or(1, |last| last.saturating_add(1));
    let mut data = Training::new(dataset.records.view(), &y, classes)?;
    if !dataset.weights.is_empty() {
        data = data.with_weights(&dataset.weights.mapv(f64::from).to_vec())?;
    }
    learner.train(&data, 0)
}

macro_rules! implement_fit {
    ($($params:ty),+) => {$(
        /// Trains with seed 0 and the dataset's weights, for the classes up to its largest label.
        impl<D: Data<Elem = f64>, T: AsSingleTargets<Elem = usize>> Fit<ArrayBase<D, Ix2>, T, Error> for $params {
            type Object = <Self as Learner>::Model;

            fn fit(&self, dataset: &DatasetBase<ArrayBase<D, Ix2>, T>) -> Result<Self::Object> {
                fit(self, dataset)
            }
        }
    )+};
}

macro_rules! implement_predict {
    ($($model:ty),+) => {$(
        /// # Panics
        /// linfa's trait cannot fail, so this panics where [`Classifier::classify`] gives an error.
        impl<D: Data<Elem = f64>> PredictInplace<ArrayBase<D, Ix2>, Array1<usize>> for $model {
            fn predict_inplace(&self, x: &ArrayBase<D, Ix2>, y: &mut Array1<usize>) {
                *y = self.classify(x.view()).unwrap_or_else(|error| panic!("{error}")).into();
            }

            fn default_target(&self, x: &ArrayBase<D, Ix2>) -> Array1<usize> {
                Array1::zeros(x.nrows())
            }
        }
    )+};
}

implement_fit!(TreeParams, ForestParams, AdaBoostParams, GradientBoostingParams);
implement_fit!(SvmParams, KnnParams, NaiveBayesParams, LogisticParams, VoteParams, AnyParams);
implement_predict!(TreeEnsemble, Svm, Knn, NaiveBayes, Logistic, Vote, AnyModel);
