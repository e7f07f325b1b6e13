//! The methods that a fan model can be trained by.

#[cfg(feature = "cnn")]
use trafodiag_cnn::CnnParams;
use trafodiag_models::{ClassWeights, ForestParams};

use crate::extractor::Columns;

/// Features and classifier. With healthy clips alone there is nothing to classify, and all methods
/// raise their alarm by the signature's distance from those clips.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Method {
    /// `default`: a forest on the spectral shape and the beats (see [`Extractor`](crate::Extractor)),
    /// which do not depend on gain. Training copies are in weather, shorter, at other speeds and
    /// otherwise coloured.
    Signature(ForestParams),
    /// `paper`: a forest on the fifteen frame features, with the paper's augmentation and ROC threshold.
    Paper(ForestParams),
    /// `cnn`: the paper's network on spectrograms, with SpecAugment too.
    #[cfg(feature = "cnn")]
    Cnn(CnnParams),
    /// `vote`: the mean of the probabilities of the paper's forest and network.
    #[cfg(feature = "cnn")]
    Vote(ForestParams, CnnParams),
}

/// How a fan model is trained.
#[derive(Clone, Debug)]
pub struct Recipe {
    /// The features and the classifier.
    pub method: Method,
    /// The share of training windows, from 0 to 1, of which three augmented copies are made: 1.
    pub augmented_share: f64,
}

impl From<Method> for Recipe {
    fn from(method: Method) -> Self {
        Self { method, augmented_share: 1.0 }
    }
}

impl Default for Recipe {
    /// [`Method::Signature`] with 100 extra trees of at most 63 splits and depth 16, and
    /// the classes weighted equally.
    fn default() -> Self {
        let mut forest = ForestParams::extra_trees(100);
        // Small trees keep SHAP quick enough for the monitor, however large the training set.
        (forest.tree.max_splits, forest.tree.max_depth) = (Some(63), Some(16));
        forest.tree.class_weights = ClassWeights::Balanced;
        Method::Signature(forest).into()
    }
}

impl Recipe {
    /// The paper's forest (its Table IV).
    pub fn paper() -> Self {
        Method::Paper(ForestParams::default()).into()
    }

    /// The paper's network (its Table I), with 8, 16 and 32 channels.
    #[cfg(feature = "cnn")]
    pub fn cnn() -> Self {
        Method::Cnn(narrow_network()).into()
    }

    /// The soft vote of [`Recipe::paper`] and [`Recipe::cnn`].
    #[cfg(feature = "cnn")]
    pub fn vote() -> Self {
        Method::Vote(ForestParams::default(), narrow_network()).into()
    }

    pub(crate) fn name(&self) -> &'static str {
        match self.method {
            Method::Signature(_) => "default",
            Method::Paper(_) => "paper",
            #[cfg(feature = "cnn")]
            Method::Cnn(_) => "cnn",
            #[cfg(feature = "cnn")]
            Method::Vote(..) => "vote",
        }
    }
}

#[cfg(feature = "cnn")]
fn narrow_network() -> CnnParams {
    CnnParams { channels: [8, 16, 32], ..CnnParams::default() }
}

impl Method {
    pub(crate) fn columns(&self) -> Columns {
        let (has_statistics, has_image) = match self {
            Self::Signature(_) => (false, false),
            Self::Paper(_) => (true, false),
            #[cfg(feature = "cnn")]
            Self::Cnn(_) => (false, true),
            #[cfg(feature = "cnn")]
            Self::Vote(..) => (true, true),
        };
        Columns { has_statistics, has_image }
    }
}
