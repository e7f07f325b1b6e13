//! The methods on offer.

use trafodiag_models::{
    AnyParams, ForestParams, KnnParams, MaxFeatures, Scaling, SvmParams, TreeParams,
};

/// Which features are taken, and which classifier does both steps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Recipe {
    /// `default`: extra trees on the wavelet levels' energy and spikiness and on the shape of the spectrum.
    /// None of those depends on gain, offset or polarity, or on where in the record a burst falls.
    #[default]
    SpikinessAndSpectrum,
    /// `paper`: the six wavelet energy shares, and one of the paper's classifiers.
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
    /// The paper's method with its best classifier, the cubic SVM.
    pub fn paper() -> Self {
        Self::Paper(PaperClassifier::default())
    }

    pub(crate) const ALL: [Self; 5] = [
        Self::SpikinessAndSpectrum,
        Self::Paper(PaperClassifier::CubicSvm),
        Self::Paper(PaperClassifier::FineTree),
        Self::Paper(PaperClassifier::NearestNeighbour),
        Self::Paper(PaperClassifier::BaggedTrees),
    ];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::SpikinessAndSpectrum => "default",
            Self::Paper(PaperClassifier::CubicSvm) => "paper",
            Self::Paper(PaperClassifier::FineTree) => "paper-tree",
            Self::Paper(PaperClassifier::NearestNeighbour) => "paper-knn",
            Self::Paper(PaperClassifier::BaggedTrees) => "paper-forest",
        }
    }

    /// The recipe's classifier, followed when tuning by variants of it.
    pub(crate) fn candidates(self, tune: bool) -> Vec<AnyParams> {
        let standardised = |params: AnyParams| params.scaled(Scaling::Standard);
        let forests = |forest: ForestParams| {
            [MaxFeatures::Sqrt, MaxFeatures::Share(0.6), MaxFeatures::All].map(|max_features| {
                let tree = TreeParams { max_features, ..forest.tree.clone() };
                ForestParams { tree, ..forest }.into()
            })
        };
        let candidates: [AnyParams; 3] = match self {
            Self::SpikinessAndSpectrum => forests(ForestParams::extra_trees(200)),
            Self::Paper(PaperClassifier::CubicSvm) => {
                [1.0, 10.0, 0.1].map(|c| standardised(SvmParams { c, ..SvmParams::cubic() }.into()))
            }
            Self::Paper(PaperClassifier::FineTree) => [100, 20, 8].map(|splits| {
                TreeParams { max_splits: Some(splits), ..TreeParams::unlimited() }.into()
            }),
            Self::Paper(PaperClassifier::NearestNeighbour) => {
                [1, 3, 5].map(|k| standardised(KnnParams::new(k).into()))
            }
            Self::Paper(PaperClassifier::BaggedTrees) => {
                let mut forest = ForestParams::random_forest(30);
                forest.tree.max_splits = Some(1423);
                forests(forest)
            }
        };
        candidates.into_iter().take(if tune { usize::MAX } else { 1 }).collect()
    }
}
