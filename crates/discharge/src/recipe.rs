//! The methods on offer.

use trafodiag_models::{AnyParams, ForestParams, KnnParams, Scaling, SvmParams, TreeParams};

/// Which features are taken, and which classifier does both steps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Recipe {
    /// Extra trees on the wavelet levels' energy and spikiness and on the shape of the spectrum. None
    /// of those depends on gain, offset or polarity, or on where in the record a burst falls.
    #[default]
    Default,
    /// The six wavelet energy shares, and one of the paper's classifiers.
    Paper(PaperClassifier),
}

/// The paper's four classifiers, with its settings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PaperClassifier {
    /// One-against-one SVMs with a cubic kernel, on standardised features: the paper's best.
    #[default]
    CubicSvm,
    /// A Gini tree with at most 100 splits.
    FineTree,
    /// The nearest neighbour, on standardised features.
    NearestNeighbour,
    /// A random forest of 30 trees, with at most 1,423 splits each.
    BaggedTrees,
}

impl Recipe {
    pub(crate) const ALL: [Self; 5] = [
        Self::Default,
        Self::Paper(PaperClassifier::CubicSvm),
        Self::Paper(PaperClassifier::FineTree),
        Self::Paper(PaperClassifier::NearestNeighbour),
        Self::Paper(PaperClassifier::BaggedTrees),
    ];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Default => "default",
            Self::Paper(PaperClassifier::CubicSvm) => "paper",
            Self::Paper(PaperClassifier::FineTree) => "paper-tree",
            Self::Paper(PaperClassifier::NearestNeighbour) => "paper-knn",
            Self::Paper(PaperClassifier::BaggedTrees) => "paper-forest",
        }
    }

    pub(crate) fn classifier(self) -> AnyParams {
        match self {
            Self::Default => ForestParams::extra_trees(200).into(),
            Self::Paper(PaperClassifier::CubicSvm) => {
                AnyParams::from(SvmParams::cubic()).scaled(Scaling::Standard)
            }
            Self::Paper(PaperClassifier::FineTree) => {
                TreeParams { max_splits: Some(100), ..TreeParams::unlimited() }.into()
            }
            Self::Paper(PaperClassifier::NearestNeighbour) => {
                AnyParams::from(KnnParams::new(1)).scaled(Scaling::Standard)
            }
            Self::Paper(PaperClassifier::BaggedTrees) => {
                let mut forest = ForestParams::random_forest(30);
                forest.tree.max_splits = Some(1423);
                forest.into()
            }
        }
    }
}
