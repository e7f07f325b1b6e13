//! The methods on offer.

use trafodiag_diagnosis::{Error, Result};
use trafodiag_dsp::Wavelet;
use trafodiag_learning::NamedRecipe;
use trafodiag_models::{
    AnyParams, ForestParams, KnnParams, MaxFeatures, Scaling, SvmParams, TreeParams,
};

use crate::features::FeatureSet;
use crate::wavelets::PAPER_WAVELET;

/// Which features are taken, and which classifier does both steps.
///
/// The default is extra trees on the wavelet levels' energy and spikiness and on the shape of the
/// spectrum. None of those depends on gain, offset or polarity, or on where in the record a burst
/// falls. Any part can be swapped, and the model's card then says what was changed.
///
/// ```
/// use trafodiag_discharge::Recipe;
/// use trafodiag_dsp::Wavelet;
/// use trafodiag_learning::NamedRecipe;
///
/// let recipe = Recipe::paper().with_wavelet(Wavelet::Daubechies(8)).with_c(10.0);
/// assert_eq!(recipe.name(), "paper");
/// assert!(recipe.changes().contains(&"c = 10.0".to_owned()));
/// ```
#[derive(Clone, Debug, Default)]
pub struct Recipe {
    /// `None` is the default recipe.
    paper: Option<PaperClassifier>,
    classifier: Option<AnyParams>,
    wavelet: Option<Wavelet>,
    c: Option<f64>,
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

impl NamedRecipe for Recipe {
    fn all() -> Vec<Self> {
        use PaperClassifier::*;
        let papers = [CubicSvm, FineTree, NearestNeighbour, BaggedTrees].map(Self::paper_with);
        [Self::default()].into_iter().chain(papers).collect()
    }

    fn name(&self) -> &'static str {
        match self.paper {
            None => "default",
            Some(PaperClassifier::CubicSvm) => "paper",
            Some(PaperClassifier::FineTree) => "paper-tree",
            Some(PaperClassifier::NearestNeighbour) => "paper-knn",
            Some(PaperClassifier::BaggedTrees) => "paper-forest",
        }
    }
}

impl Recipe {
    /// The paper's method, the six wavelet energy shares, with its best classifier, the cubic SVM.
    pub fn paper() -> Self {
        Self::paper_with(PaperClassifier::default())
    }

    /// The paper's method with one of its four classifiers.
    pub fn paper_with(classifier: PaperClassifier) -> Self {
        Self { paper: Some(classifier), ..Self::default() }
    }

    /// Lets any classifier do both steps. It gets the features unscaled, and is not tuned.
    #[must_use]
    pub fn with_classifier(self, classifier: impl Into<AnyParams>) -> Self {
        Self { classifier: Some(classifier.into()), ..self }
    }

    /// Takes the six levels with another wavelet than sym16.
    #[must_use]
    pub fn with_wavelet(self, wavelet: Wavelet) -> Self {
        Self { wavelet: Some(wavelet).filter(|&wavelet| wavelet != PAPER_WAVELET), ..self }
    }

    /// Sets the penalty C of the paper's cubic SVM, which is then not tuned. Training refuses it
    /// for any other classifier.
    #[must_use]
    pub fn with_c(self, c: f64) -> Self {
        Self { c: Some(c), ..self }
    }

    pub(crate) fn features(&self) -> FeatureSet {
        self.paper.map_or(FeatureSet::SpikinessAndSpectrum, |_| FeatureSet::EnergyShares)
    }

    pub(crate) fn wavelet(&self) -> Option<Wavelet> {
        self.wavelet
    }

    /// The recipe's classifier, followed when tuning by variants of it.
    pub(crate) fn candidates(&self, tune: bool) -> Result<Vec<AnyParams>> {
        let standardised = |params: AnyParams| params.scaled(Scaling::Standard);
        let cubic = |c| standardised(SvmParams { c, ..SvmParams::cubic() }.into());
        match (&self.classifier, self.c, self.paper) {
            (None, None, _) => {}
            (None, Some(c), Some(PaperClassifier::CubicSvm)) => return Ok(vec![cubic(c)]),
            (Some(classifier), None, _) => return Ok(vec![classifier.clone()]),
            _ => {
                return Err(Error::unsuitable(
                    "a C for another classifier",
                    "the paper's cubic SVM",
                ));
            }
        }
        let forests = |forest: ForestParams| {
            [MaxFeatures::Sqrt, MaxFeatures::Share(0.6), MaxFeatures::All].map(|max_features| {
                let tree = TreeParams { max_features, ..forest.tree.clone() };
                ForestParams { tree, ..forest }.into()
            })
        };
        let candidates: [AnyParams; 3] = match self.paper {
            None => forests(ForestParams::extra_trees(200)),
            Some(PaperClassifier::CubicSvm) => [1.0, 10.0, 0.1].map(cubic),
            Some(PaperClassifier::FineTree) => [100, 20, 8].map(|splits| {
                TreeParams { max_splits: Some(splits), ..TreeParams::unlimited() }.into()
            }),
            Some(PaperClassifier::NearestNeighbour) => {
                [1, 3, 5].map(|k| standardised(KnnParams::new(k).into()))
            }
            Some(PaperClassifier::BaggedTrees) => {
                let mut forest = ForestParams::random_forest(30);
                forest.tree.max_splits = Some(1423);
                forests(forest)
            }
        };
        Ok(candidates.into_iter().take(if tune { usize::MAX } else { 1 }).collect())
    }
}
