//! The paper's method: outlier removal, min-max scaling, and a soft vote of two soft votes.

mod columns;
mod members;

use ndarray::{Array2, ArrayView1, ArrayView2};
use serde::{Deserialize, Serialize};
use trafodiag_diagnosis::Result;
use trafodiag_learning::FeatureTable;
use trafodiag_models::analysis::{Projection, Resampling, Selection, inliers};
use trafodiag_models::{
    AnyModel, AnyParams, Classifier, Learner, Scaler, Scaling, Training, VoteParams, derive_seed,
};

use crate::tension::FEWEST_RESULTS;
use crate::tension::too_few_results;
use crate::test::Property;
use columns::Columns;
pub use columns::paper_inputs;
pub use members::Member;

/// Training rows further than this many standard deviations from a column's mean are left out.
const OUTLIER_SIGMAS: f64 = 3.0;
const TUNING_FOLDS: usize = 5;

/// A way to give the classifiers fewer inputs (the paper's section 3.2).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reduction {
    /// So many principal components, or all if there are fewer.
    Pca(usize),
    /// The one linear discriminant that two classes have.
    Lda,
    /// So many tests as extra trees rank highest, or all if there are fewer.
    ExtraTrees(usize),
}

/// The paper's classifier, and the variants that it studies. The default is its main one.
#[derive(Clone, Debug, PartialEq)]
pub struct Ensemble {
    /// The blocks of the first layer. Each is a soft vote, and so is the second layer.
    pub blocks: Vec<Vec<Member>>,
    /// Fewer inputs, if any.
    pub reduction: Option<Reduction>,
    /// How the classes are balanced, if they are (section 3.3).
    pub resampling: Option<Resampling>,
}

impl Default for Ensemble {
    fn default() -> Self {
        Self {
            blocks: vec![Member::CLASSICAL.to_vec(), Member::TREES.to_vec()],
            reduction: None,
            resampling: None,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
enum Reducer {
    None,
    Projection(Projection),
    Selection(Selection),
}

impl Reducer {
    fn fit(reduction: Option<Reduction>, data: &Training, seed: u64) -> Result<Self> {
        let width = data.x().ncols();
        Ok(match reduction {
            None => Self::None,
            Some(Reduction::Pca(count)) => {
                Self::Projection(Projection::pca(data.x(), count.min(width))?)
            }
            Some(Reduction::Lda) => Self::Projection(Projection::lda(data, 1)?),
            Some(Reduction::ExtraTrees(count)) => {
                Self::Selection(Selection::by_extra_trees(data, count.min(width), seed)?)
            }
        })
    }

    fn apply(&self, x: Array2<f64>) -> Result<Array2<f64>> {
        Ok(match self {
            Self::None => x,
            Self::Projection(projection) => projection.transform(x.view())?,
            Self::Selection(selection) => selection.transform(x.view())?,
        })
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct FittedEnsemble {
    columns: Columns,
    scaler: Scaler,
    reducer: Reducer,
    #[serde(with = "trafodiag_learning::compiled_once")]
    vote: AnyModel,
}

fn training(table: &FeatureTable) -> Result<Training<'_>> {
    Ok(Training::new(table.features.view(), &table.labels, table.classes)?)
}

impl Ensemble {
    pub(crate) fn fit(
        &self,
        table: &FeatureTable,
        tune: bool,
        seed: u64,
    ) -> Result<FittedEnsemble> {
        let columns = Columns::fit(table.features.view());
        let table =
            FeatureTable { features: columns.table(table.features.view()), ..table.clone() };
        if table.features.ncols() == 0 || table.labels.len() < FEWEST_RESULTS {
            return Err(too_few_results(table.labels.len()));
        }
        let mut table = table.select(&inliers(table.features.view(), OUTLIER_SIGMAS)?);
        let scaler = Scaler::fit(table.features.view(), Scaling::MinMax)?;
        table.features = scaler.transform(table.features.view())?;
        let reducer = Reducer::fit(self.reduction, &training(&table)?, derive_seed(seed, 0))?;
        table.features = reducer.apply(table.features)?;
        if let Some(resampling) = self.resampling {
            table = table.select(&resampling.rows(&table.labels, derive_seed(seed, 1)));
        }

        // Copies of a row share its example and group, so no fold tests on what it trained on.
        let folds = tune.then(|| table.folds(TUNING_FOLDS, derive_seed(seed, 2))).transpose()?;
        let data = training(&table)?;
        let params = |member: &Member| match &folds {
            Some(folds) => member.tuned(&data, folds, derive_seed(seed, 3)),
            None => Ok(member.usual(&data)),
        };
        let vote = |members: Result<Vec<AnyParams>>| Ok(AnyParams::from(VoteParams::new(members?)));
        let blocks = self.blocks.iter().map(|block| vote(block.iter().map(params).collect()));
        let vote = vote(blocks.collect())?.train(&data, derive_seed(seed, 4))?;
        Ok(FittedEnsemble { columns, scaler, reducer, vote })
    }
}

impl FittedEnsemble {
    /// No row is dropped here: in the field, an outlier is the worst oil.
    pub fn probabilities(&self, features: ArrayView2<f64>) -> Result<Array2<f64>> {
        let scaled = self.scaler.transform(self.columns.table(features).view())?;
        Ok(self.vote.probabilities(self.reducer.apply(scaled)?.view())?)
    }

    /// Whether the row has one of the three tests that the paper found to matter.
    pub fn is_informed(&self, row: ArrayView1<f64>) -> bool {
        [Property::Acidity, Property::Colour, Property::Dissipation]
            .into_iter()
            .any(|property| self.columns.value(row, property).is_some())
    }
}
