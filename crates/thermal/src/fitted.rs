//! What a recipe learns from a training fold.

use ndarray::{ArrayView2, s};
use serde::{Deserialize, Serialize};
use trafodiag_diagnosis::Result;
use trafodiag_learning::{
    Driver, FeatureTable, Predictions, Predictor, TableClassifier, TrainingSet,
};
use trafodiag_models::{
    AnyParams, ForestParams, KnnParams, MaxFeatures, Training, out_of_fold_probabilities,
};
use trafodiag_optim::best_of;

// `Trainable` names the fitted type, and its training set is generic over the pipeline.
use crate::pipeline::Thermal;
use crate::recipe::Recipe;

/// The paper's 80/20 split, and the folds of tuning.
const INNER_FOLDS: usize = 5;
/// The numbers of neighbours that the paper compares.
const NEIGHBOUR_COUNTS: [usize; 5] = [5, 3, 7, 9, 11];

/// A trained classifier and the features that it sees.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ThermalFitted {
    classifier: TableClassifier,
    selected: bool,
}

impl ThermalFitted {
    /// The features that the ant colony chose, as indices into the feature names. Empty for a
    /// model that selects none.
    pub fn selected(&self) -> &[usize] {
        if self.selected { self.classifier.columns() } else { &[] }
    }

    pub(crate) fn fit(recipe: &Recipe, set: &TrainingSet<'_, Thermal>) -> Result<Self> {
        let (table, seed) = (set.table()?, set.seed);
        let named = set.extractor().names().len();
        if set.is_healthy_only() {
            // The check for unfamiliar input does the work; this only names the label.
            let classifier = TableClassifier::fit(
                KnnParams::new(1),
                &table,
                set.extractor().familiarity_columns(),
                seed,
            )?;
            return Ok(Self { classifier, selected: false });
        }
        let (columns, mut candidates): (Vec<usize>, Vec<AnyParams>) = match recipe {
            Recipe::HeatPattern(AnyParams::Forest(forest)) => {
                ((0..named).collect(), forests_around(forest))
            }
            Recipe::HeatPattern(other) => ((0..named).collect(), vec![other.clone()]),
            Recipe::Paper(method) => {
                let data = Training::new(
                    table.features.slice(s![.., ..named]),
                    &table.labels,
                    table.classes,
                )?;
                let folds = table.folds(INNER_FOLDS, seed)?;
                let fewest = folds.iter().map(|fold| fold.train.len()).min().unwrap_or(0);
                let others = NEIGHBOUR_COUNTS
                    .into_iter()
                    .filter(|&k| k <= fewest && matches!(method.classifier, AnyParams::Knn(_)))
                    .map(|k| KnnParams::new(k).into());
                let candidates = std::iter::once(method.classifier.clone()).chain(others).collect();
                (method.select(&data, &folds, seed)?.subset, candidates)
            }
        };
        let params = if set.tune {
            tuned(candidates, &table, &columns, seed)?
        } else {
            candidates.swap_remove(0)
        };
        let classifier = TableClassifier::fit(params, &table, columns, seed)?;
        Ok(Self { classifier, selected: matches!(recipe, Recipe::Paper(_)) })
    }
}

impl Predictor for ThermalFitted {
    fn predict(&self, features: ArrayView2<'_, f64>) -> Result<Predictions> {
        self.classifier.predict(features)
    }

    fn drivers(
        &self,
        features: ArrayView2<'_, f64>,
        classes: &[usize],
    ) -> Result<Vec<Vec<Driver>>> {
        self.classifier.drivers(features, classes)
    }
}

/// The forest itself, then with larger leaves and with every feature at each node.
fn forests_around(forest: &ForestParams) -> Vec<AnyParams> {
    let mut candidates = Vec::new();
    for max_features in [forest.tree.max_features, MaxFeatures::All] {
        for leaf in [forest.tree.min_samples_leaf, 3, 8] {
            let mut candidate = forest.clone();
            (candidate.tree.max_features, candidate.tree.min_samples_leaf) = (max_features, leaf);
            candidates.push(candidate.into());
        }
    }
    candidates
}

/// The candidate that is right most often on inner folds; the first of ties.
fn tuned(
    candidates: Vec<AnyParams>,
    table: &FeatureTable,
    columns: &[usize],
    seed: u64,
) -> Result<AnyParams> {
    let x = table.features.select(ndarray::Axis(1), columns);
    let data = Training::new(x.view(), &table.labels, table.classes)?;
    let folds = table.folds(INNER_FOLDS, seed)?;
    let right = |params: &AnyParams| -> Result<f64> {
        let probabilities = out_of_fold_probabilities(params, &data, &folds, seed)?;
        let given = Predictions::most_probable(probabilities).chosen;
        Ok(given.iter().zip(&table.labels).filter(|(given, truth)| given == truth).count() as f64)
    };
    Ok(best_of(candidates, right)?.into_best().candidate)
}
