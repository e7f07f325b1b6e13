//! The forests: their columns, their tuning (section II.F.1) and their scores on left-out folds.

use ndarray::{Array2, Axis};
use rayon::prelude::*;
use trafodiag_diagnosis::{Progress, Result};
use trafodiag_learning::{FeatureTable, TableClassifier};
use trafodiag_models::{AnyParams, Criterion, Fold, ForestParams, Scaling, derive_seed};
use trafodiag_optim::{BayesianSearch, Point, Space};

use crate::columns::Columns;
use crate::signature;

const FOLDS: usize = 5;
const TUNING_EVALUATIONS: usize = 20;

/// Class probabilities of rows that the classifier had not seen, with their true classes.
pub(crate) struct LeftOut {
    pub probabilities: Array2<f64>,
    pub labels: Vec<usize>,
}

/// The parameters that [`ForestTrainer::tuned`] searches, each as `name = value`.
pub(crate) fn searched_values(ForestParams { trees, tree, .. }: &ForestParams) -> [String; 5] {
    let depth = tree.max_depth.map_or("any".to_owned(), |depth| depth.to_string());
    [
        format!("trees = {trees}"),
        format!("max_depth = {depth}"),
        format!("min_samples_split = {}", tree.min_samples_split),
        format!("min_samples_leaf = {}", tree.min_samples_leaf),
        format!("criterion = {:?}", tree.criterion),
    ]
}

/// Trains forests on one table.
pub(crate) struct ForestTrainer<'a> {
    pub table: &'a FeatureTable,
    pub columns: Columns,
    pub seed: u64,
}

impl ForestTrainer<'_> {
    /// The whole learner, and the columns that it sees.
    fn learner(&self, params: &AnyParams) -> (AnyParams, Vec<usize>) {
        let params = params.clone();
        if self.columns.has_statistics {
            (params.scaled(Scaling::MinMax), self.columns.statistics().collect())
        } else {
            (params, signature::classified().collect())
        }
    }

    pub fn fit(&self, params: &AnyParams) -> Result<TableClassifier> {
        let (learner, columns) = self.learner(params);
        TableClassifier::fit(learner, self.table, columns, self.seed)
    }

    /// The scores of every recorded window from a forest that never saw its group.
    pub fn out_of_fold(&self, params: &AnyParams) -> Result<LeftOut> {
        self.left_out(params, &self.table.folds(FOLDS, self.seed)?)
    }

    pub fn left_out(&self, params: &AnyParams, folds: &[Fold]) -> Result<LeftOut> {
        let test = |(index, fold): (usize, &Fold)| {
            let trainer = ForestTrainer {
                table: &self.table.select(&fold.train),
                columns: self.columns,
                seed: derive_seed(self.seed, index as u64),
            };
            trainer
                .fit(params)?
                .probabilities(self.table.features.select(Axis(0), &fold.test).view())
        };
        let blocks: Vec<Array2<f64>> =
            folds.par_iter().enumerate().map(test).collect::<Result<_>>()?;
        let rows: Vec<_> = blocks.iter().flat_map(|block| block.rows()).collect();
        Ok(LeftOut {
            probabilities: Array2::from_shape_fn(
                (rows.len(), self.table.classes),
                |(row, class)| rows[row][class],
            ),
            labels: folds
                .iter()
                .flat_map(|fold| &fold.test)
                .map(|&row| self.table.labels[row])
                .collect(),
        })
    }

    /// The parameters of the best balanced accuracy that a Bayesian search finds,
    /// or `start` if none beats it.
    pub fn tuned(&self, start: &ForestParams, progress: &Progress) -> Result<ForestParams> {
        let space = Space::new()
            .integer("trees", 50, 300)
            .integer("max_depth", 3, 50)
            .integer("min_samples_split", 2, 40)
            .integer("min_samples_leaf", 1, 8)
            .categorical("criterion", &["entropy", "gini"]);
        let params_at = |point: &Point| -> Result<ForestParams> {
            let mut params = ForestParams { trees: point.integer("trees")?, ..start.clone() };
            params.tree.max_depth = Some(point.integer("max_depth")?);
            params.tree.min_samples_split = point.integer("min_samples_split")?;
            params.tree.min_samples_leaf = point.integer("min_samples_leaf")?;
            params.tree.criterion = if point.category("criterion")? == "gini" {
                Criterion::Gini
            } else {
                Criterion::Entropy
            };
            Ok(params)
        };
        let folds = self.table.folds(FOLDS, self.seed)?;
        let score = |params: &ForestParams| {
            let (learner, columns) = self.learner(&params.clone().into());
            TableClassifier::score(&learner, self.table, &columns, &folds, self.seed)
        };
        let mut done = 0;
        let search = BayesianSearch::new(TUNING_EVALUATIONS).maximise(
            &space,
            self.seed,
            |point| -> Result<f64> {
                let merit = score(&params_at(point)?)?;
                done += 1;
                progress.report("tuning the forest", done, TUNING_EVALUATIONS)?;
                Ok(merit)
            },
        )?;
        if search.best().score > score(start)? {
            params_at(&search.best().candidate)
        } else {
            Ok(start.clone())
        }
    }
}
