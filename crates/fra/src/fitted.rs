//! What a recipe learns.

use serde::{Deserialize, Serialize};
use trafodiag_diagnosis::{Result, TableClassifier, TrainingSet};

use crate::{Fra, Recipe};

/// A fitted [`Recipe`].
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Fitted {
    pub(crate) classifier: TableClassifier,
}

impl Fitted {
    pub(crate) fn fit(recipe: &Recipe, set: &TrainingSet<'_, Fra>) -> Result<Self> {
        let (candidates, named) = (recipe.candidates(set.tune), set.extractor().names().len());
        let classifier = TableClassifier::fit_best(candidates, &set.table()?, 0..named, set.seed)?;
        Ok(Self { classifier })
    }
}
