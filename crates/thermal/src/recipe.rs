//! The methods and their parameters.

use trafodiag_models::ForestParams;

use crate::RowSelection;

/// How pictures become features, and what learns from them.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Recipe {
    /// `default`: the [heat pattern](trafodiag_features::image::heat_pattern) of the warm body and
    /// this forest. It survives a moved camera, another picture size and JPEG compression.
    HeatPattern(ForestParams),
    /// `paper`: [row statistics](trafodiag_features::image::row_statistics), of which an ant colony
    /// selects a few inside each training fold. It needs a fixed camera.
    Paper(RowSelection),
}

impl Default for Recipe {
    /// The heat pattern and 200 extra trees.
    fn default() -> Self {
        Self::HeatPattern(ForestParams::extra_trees(200))
    }
}

impl Recipe {
    /// The paper's method with the paper's values.
    pub fn paper() -> Self {
        Self::Paper(RowSelection::default())
    }

    pub(crate) fn name(&self) -> &'static str {
        match self {
            Self::HeatPattern(_) => "default",
            Self::Paper(_) => "paper",
        }
    }
}
