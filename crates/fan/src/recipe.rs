//! The methods that a fan model can be trained by.

#[cfg(feature = "cnn")]
use trafodiag_cnn::CnnParams;
use trafodiag_learning::NamedRecipe;
use trafodiag_models::{AnyParams, ClassWeights, ForestParams};

use crate::columns::Columns;

/// Features and classifier. With healthy clips alone there is nothing to classify, and all methods
/// raise their alarm by the distance from those clips.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Method {
    /// `default`: a forest on the spectral shape and the beats (see [`FanExtractor`](crate::FanExtractor)),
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

/// How a fan model is trained. A model's card lists what was changed from the named recipe.
///
/// ```
/// use trafodiag_fan::Recipe;
/// use trafodiag_learning::NamedRecipe;
/// use trafodiag_models::KnnParams;
///
/// assert_eq!(Recipe { augmented_share: 0.5, ..Recipe::paper() }.changes(), ["augmented_share = 0.5"]);
/// assert_eq!(Recipe::paper().with_classifier(KnnParams::default()).changes()[0], "classifier = Knn");
/// ```
#[derive(Clone, Debug)]
pub struct Recipe {
    /// The features and the classifier.
    pub method: Method,
    /// The share of training windows, from 0 to 1, of which three augmented copies are made: 1.
    pub augmented_share: f64,
    /// Another classifier in place of the method's forest: none. It is not tuned.
    pub classifier: Option<AnyParams>,
}

impl From<Method> for Recipe {
    fn from(method: Method) -> Self {
        Self { method, augmented_share: 1.0, classifier: None }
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

    /// The same features, copies and threshold, with this classifier in place of the forest.
    #[must_use]
    pub fn with_classifier(self, classifier: impl Into<AnyParams>) -> Self {
        Self { classifier: Some(classifier.into()), ..self }
    }
}

impl NamedRecipe for Recipe {
    fn all() -> Vec<Self> {
        vec![
            Self::default(),
            Self::paper(),
            #[cfg(feature = "cnn")]
            Self::cnn(),
            #[cfg(feature = "cnn")]
            Self::vote(),
        ]
    }

    fn is_quick(&self) -> bool {
        !self.method.columns().has_image
    }

    fn name(&self) -> &'static str {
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
        Columns { has_statistics, has_image, has_detail: true }
    }
}
