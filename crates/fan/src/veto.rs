//! Notices when no fan is to be heard.
//!
//! Distance cannot: rain lies nearer to the training clips than another day's healthy clips do. Nor
//! can noise be a class of the main classifier, where it blurs the line between healthy and faulty.

use ndarray::{Array2, ArrayView2, Axis, s};
use rand::Rng;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use trafodiag_diagnosis::Result;
use trafodiag_dsp::Moments;
use trafodiag_learning::{FeatureTable, TableClassifier};
use trafodiag_models::{ClassWeights, ForestParams, quantile};

use crate::augment::recolour_at_random;
use crate::columns::Columns;
use crate::extractor::SHORTEST_SECONDS;
use crate::signature::{self, Signature, TONE_DB};
use crate::synthesiser::Synthesiser;

pub(crate) const NO_FAN: &str = "no fan is to be heard, only noise or hum";

const SOUNDS: u64 = 96;
const COLOURINGS: usize = 4;
/// Weather does not reach this, so a fan need never show a higher tone.
const CLEAR_TONE_DB: f64 = 5.0;
const HEALTHY: usize = 0;
const FAULTY: usize = 1;
const OTHER: usize = 2;

/// The signatures of coloured noise, rain, wind, and a transformer's hum with its fans stopped.
pub(crate) fn other_sounds(signature: &Signature, rate_hz: f64) -> Result<Array2<f64>> {
    let coloured = |index: u64| -> Result<[[f64; signature::WIDTH]; COLOURINGS]> {
        let seconds = SHORTEST_SECONDS * [1.0, 2.0, 4.0, 4.0][(index / 6 % 4) as usize];
        let mut synthesiser = Synthesiser::new(seconds, rate_hz, index);
        let mut sound = match index % 6 {
            0 => synthesiser.rain(),
            1 | 2 => synthesiser.wind(),
            _ => synthesiser.coloured_noise(),
        };
        if index % 6 == 5 {
            let rng = &mut synthesiser.rng;
            let (hz, level_db, fall_db) = (
                if rng.r#gen() { 100.0 } else { 120.0 },
                rng.gen_range(-10.0..15.0),
                rng.gen_range(2.0..8.0),
            );
            synthesiser.add_harmonics(&mut sound, hz, 8, level_db, fall_db);
        }
        let mut rows = [signature.of(&sound, Moments::of(&sound).variance)?.0; COLOURINGS];
        rows[1..].iter_mut().for_each(|row| recolour_at_random(row, 6.0, &mut synthesiser.rng));
        Ok(rows)
    };
    let rows = (0..SOUNDS).into_par_iter().map(coloured).collect::<Result<Vec<_>>>()?;
    Ok(ndarray::arr2(rows.as_flattened()))
}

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
