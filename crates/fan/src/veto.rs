//! Notices when no fan is to be heard.
//!
//! The distance to the training data cannot tell that: rain lies nearer to the training clips
//! than another day's healthy clips do. Nor can noise be a class of the main classifier, because
//! there it blurs the line between healthy and faulty.

use ndarray::{Array2, ArrayView2, Axis, s};
use serde::{Deserialize, Serialize};
use trafodiag_diagnosis::Result;
use trafodiag_learning::{FeatureTable, TableClassifier};
use trafodiag_models::{ClassWeights, ForestParams, quantile};

use crate::columns::Columns;
use crate::signature::{self, TONE_DB};

pub(crate) const NO_FAN: &str = "no fan is to be heard, only noise or hum";

/// Weather does not reach this, so a fan need never show a higher tone.
const CLEAR_TONE_DB: f64 = 5.0;
const HEALTHY: usize = 0;
const FAULTY: usize = 1;
const OTHER: usize = 2;

/// A forest that tells the training set's fans, healthy and faulty, from other sounds.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Veto {
    forest: TableClassifier,
    /// The least tone of a healthy fan: near 0 for one that makes none.
    least_tone_db: f64,
}

impl Veto {
    /// `good` says which of the table's classes are healthy.
    pub fn fit(
        table: &FeatureTable,
        columns: Columns,
        good: &[bool],
        others: &Array2<f64>,
        seed: u64,
    ) -> Result<Self> {
        let fans = table.features.slice(s![.., columns.signature()]);
        let mut labels: Vec<usize> =
            table.labels.iter().map(|&label| if good[label] { HEALTHY } else { FAULTY }).collect();
        let as_recorded =
            (0..labels.len()).filter(|&row| labels[row] == HEALTHY && !table.augmented[row]);
        let mut tones: Vec<f64> = as_recorded.map(|row| fans[[row, TONE_DB]]).collect();
        let usual_tone_db = quantile(&mut tones, 0.05);
        labels.extend(std::iter::repeat_n(OTHER, others.nrows()));
        let rows = labels.len();
        let all = FeatureTable {
            features: ndarray::concatenate![Axis(0), fans, others.view()],
            labels,
            groups: vec![0; rows],
            examples: vec![0; rows],
            augmented: vec![false; rows],
            classes: OTHER + 1,
        };
        let mut params = ForestParams::extra_trees(100);
        params.tree.class_weights = ClassWeights::Balanced;
        let forest = TableClassifier::fit(params, &all, signature::NAMED, seed)?;
        Ok(Self { forest, least_tone_db: (usual_tone_db / 2.0).min(CLEAR_TONE_DB) })
    }

    /// The veto on each signature, of which `called_good` says what the main classifier made.
    pub fn of(
        &self,
        signatures: ArrayView2<f64>,
        called_good: impl Iterator<Item = bool>,
    ) -> Result<Vec<Option<&'static str>>> {
        let probabilities = self.forest.probabilities(signatures)?;
        let veto = |(row, good): (usize, bool)| {
            let share = |class| probabilities.get((row, class));
            let heard = share(if good { HEALTHY } else { FAULTY }) > share(OTHER);
            let lost_its_tone = good && signatures[[row, TONE_DB]] < self.least_tone_db;
            (!heard || lost_its_tone).then_some(NO_FAN)
        };
        Ok(called_good.enumerate().map(veto).collect())
    }
}
