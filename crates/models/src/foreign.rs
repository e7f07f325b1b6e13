//! Other linfa classifiers as ours.

use std::fmt;
use std::sync::Arc;

use linfa::DatasetBase;
use linfa::traits::{Fit, PredictInplace};
use ndarray::{Array1, Array2, ArrayView2};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::check;
use crate::classifier::{Classifier, Learner};
use crate::error::{Error, Result};
use crate::math::pick_rows;
use crate::training::Training;

type Dataset = DatasetBase<Array2<f64>, Array1<usize>>;
type Predictor = Arc<dyn PredictInplace<Array2<f64>, Array1<usize>> + Send + Sync>;
type Fitter = Arc<dyn Fn(&Dataset) -> Result<Predictor> + Send + Sync>;

/// Any linfa classifier of `usize` labels, made fit to be validated and to vote beside ours.
///
/// Its model gives probability 1 to the class that it predicts. It cannot be saved, takes no seed,
/// and heeds weights only if the linfa algorithm does. The parameters are serialised as the name of
/// their type, which tells a reader what they were but cannot be loaded.
///
/// ```
/// use trafodiag_models::{Classifier, ForeignParams, ForestParams, Learner, Training, VoteParams};
///
/// let x = ndarray::array![[0.1], [0.2], [0.3], [2.1], [2.2], [2.3]];
/// let vote = VoteParams::new([
///     ForeignParams::new::<_, linfa::Error>(linfa_trees::DecisionTree::params()).into(),
///     ForestParams::extra_trees(20).into(),
/// ]);
/// let model = vote.train(&Training::new(x.view(), &[0, 0, 0, 1, 1, 1], 2)?, 1)?;
/// assert_eq!(model.classify(ndarray::array![[0.0], [2.5]].view())?, [0, 1]);
/// # Ok::<(), trafodiag_models::Error>(())
/// ```
#[derive(Clone)]
pub struct ForeignParams {
    name: &'static str,
    fit: Fitter,
}

impl ForeignParams {
    /// Wraps linfa parameters. `E` is the error of their `fit`, which sometimes must be named.
    pub fn new<P, E>(params: P) -> Self
    where
        P: Fit<Array2<f64>, Array1<usize>, E> + Send + Sync + 'static,
        P::Object: PredictInplace<Array2<f64>, Array1<usize>> + Send + Sync + 'static,
        E: std::error::Error + From<linfa::Error>,
    {
        let fit = move |data: &Dataset| {
            Ok(Arc::new(params.fit(data).map_err(Error::linfa)?) as Predictor)
        };
        Self { name: std::any::type_name::<P>(), fit: Arc::new(fit) }
    }
}

/// linfa's parameters cannot be compared, so these equal only their own clones.
impl PartialEq for ForeignParams {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.fit, &other.fit)
    }
}

impl Serialize for ForeignParams {
    fn serialize<S: Serializer>(&self, to: S) -> std::result::Result<S::Ok, S::Error> {
        to.serialize_str(self.name)
    }
}

impl<'de> Deserialize<'de> for ForeignParams {
    fn deserialize<D: Deserializer<'de>>(from: D) -> std::result::Result<Self, D::Error> {
        let name = String::deserialize(from)?;
        Err(serde::de::Error::custom(format_args!(
            "parameters of {name} cannot be loaded; only this crate's own can"
        )))
    }
}

/// A fitted linfa classifier.
#[derive(Clone)]
pub struct Foreign {
    name: &'static str,
    model: Predictor,
    classes: usize,
    features: usize,
}

impl Learner for ForeignParams {
    type Model = Foreign;

    fn train(&self, data: &Training, _seed: u64) -> Result<Foreign> {
        let rows = data.weighted_rows();
        let x = pick_rows(data.x(), &rows);
        let dataset = Dataset::new(x, rows.iter().map(|&row| data.y()[row]).collect())
            .with_weights(rows.iter().map(|&row| data.weights()[row] as f32).collect());
        let model = (self.fit)(&dataset)?;
        Ok(Foreign {
            name: self.name,
            model,
            classes: data.class_count(),
            features: data.x().ncols(),
        })
    }
}

impl Classifier for Foreign {
    fn class_count(&self) -> usize {
        self.classes
    }

    fn feature_count(&self) -> usize {
        self.features
    }

    fn probabilities(&self, x: ArrayView2<f64>) -> Result<Array2<f64>> {
        check::input(x, self.features)?;
        let x = x.as_standard_layout().into_owned();
        let mut labels = self.model.default_target(&x);
        self.model.predict_inplace(&x, &mut labels);
        check::count("predictions", labels.len(), x.nrows())?;
        check::labels(&labels.to_vec(), self.classes)?;
        Ok(Array2::from_shape_fn((x.nrows(), self.classes), |(row, class)| {
            f64::from(labels[row] == class)
        }))
    }
}

impl fmt::Debug for ForeignParams {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("ForeignParams").field(&self.name).finish()
    }
}

impl fmt::Debug for Foreign {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("Foreign").field(&self.name).finish()
    }
}

/// Says why, where serde would only say that it cannot.
pub(crate) fn refuse_to_save<S: Serializer>(
    model: &Foreign,
    _: S,
) -> std::result::Result<S::Ok, S::Error> {
    Err(serde::ser::Error::custom(format_args!(
        "a model from {} cannot be saved; only this crate's own can",
        model.name
    )))
}
