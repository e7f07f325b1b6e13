//! The methods and their parameters.

use trafodiag_learning::NamedRecipe;
use trafodiag_models::{AnyParams, ForestParams};

use crate::selection::RowSelection;

/// How pictures become features, and what learns from them.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Recipe {
    /// `default`: the [heat pattern](trafodiag_features::image::heat_pattern) of the warm body and
    /// this classifier. It survives a moved camera, another picture size and JPEG compression.
    HeatPattern(AnyParams),
    /// `paper`: [row statistics](trafodiag_features::image::row_statistics), of which an ant colony
    /// selects a few inside each training fold. It needs a fixed camera.
    Paper(RowSelection),
}

impl Default for Recipe {
    /// The heat pattern and 200 extra trees.
    fn default() -> Self {
        Self::HeatPattern(ForestParams::extra_trees(200).into())
    }
}

impl Recipe {
    /// The paper's method with the paper's values.
    pub fn paper() -> Self {
        Self::Paper(RowSelection::default())
    }

    /// The same features with another classifier. In the paper's method it is the colony's fitness too.
    #[must_use]
    pub fn with_classifier(self, classifier: impl Into<AnyParams>) -> Self {
        match self {
            Self::HeatPattern(_) => Self::HeatPattern(classifier.into()),
            Self::Paper(method) => {
                Self::Paper(RowSelection { classifier: classifier.into(), ..method })
            }
        }
    }
}

impl NamedRecipe for Recipe {
    fn all() -> Vec<Self> {
        vec![Self::default(), Self::paper()]
    }

    fn name(&self) -> &'static str {
        match self {
            Self::HeatPattern(_) => "default",
            Self::Paper(_) => "paper",
        }
    }
}
