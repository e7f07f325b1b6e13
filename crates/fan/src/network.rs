//! The network on spectrograms (section III.C): its validation split, SpecAugment and tuning.

use ndarray::{Array2, Array3, ArrayView2, ArrayViewMut2, Axis};
use trafodiag_cnn::{Cnn, CnnParams, Epoch, Hooks, Images};
use trafodiag_diagnosis::{Error, Progress, Result};
use trafodiag_dsp::augment::SpecAugment;
use trafodiag_learning::FeatureTable;
use trafodiag_models::Fold;
use trafodiag_optim::{BayesianSearch, Point, Space};

use crate::columns::Columns;
use crate::spectrogram::IMAGE;

const MASKS: SpecAugment =
    SpecAugment { frequency_masks: 1, max_bins: 8, time_masks: 1, max_frames: 4 };
/// One clip in so many is kept back to validate.
const VALIDATION_PARTS: usize = 5;
const TUNING_EVALUATIONS: usize = 8;
const TUNING_EPOCHS: usize = 6;

fn pixels(features: ArrayView2<f64>, columns: Columns) -> Array3<f32> {
    let start = columns.image().start;
    Array3::from_shape_fn((features.nrows(), IMAGE[0], IMAGE[1]), |(row, time, band)| {
        features[[row, start + time * IMAGE[1] + band]] as f32
    })
}

/// The network's class probabilities for whole rows of features.
pub(crate) fn probabilities(
    network: &Cnn,
    features: ArrayView2<f64>,
    columns: Columns,
) -> Result<Array2<f64>> {
    network.probabilities(pixels(features, columns).view()).map_err(Error::other)
}

/// The parameters that [`NetworkTrainer::tuned`] searches, each as `name = value`.
pub(crate) fn searched_values(params: &CnnParams) -> [String; 4] {
    [
        format!("learning_rate = {:.5}", params.learning_rate),
        format!("dropout = {:.2}", params.dropout),
        format!("dense = {}", params.dense[0]),
        format!("batch_size = {}", params.batch_size),
    ]
}

struct Masking<'a> {
    on: bool,
    progress: &'a Progress,
    epochs: usize,
    /// The request to stop, once there is one.
    outcome: Result<()>,
}

impl Hooks for Masking<'_> {
    fn augment(&mut self, image: ArrayViewMut2<f32>, seed: u64) {
        if self.on {
            MASKS.apply(image, seed);
        }
    }

    fn epoch_done(&mut self, epoch: &Epoch) {
        if self.outcome.is_ok() {
            self.outcome = self.progress.report("training the network", epoch.number, self.epochs);
        }
    }

    fn should_stop(&self) -> bool {
        self.outcome.is_err()
    }
}

/// Trains networks on one split of a table.
pub(crate) struct NetworkTrainer {
    pub split: Fold,
    training: (Array3<f32>, Vec<usize>),
    validation: (Array3<f32>, Vec<usize>),
    classes: usize,
    masked: bool,
    seed: u64,
}

impl NetworkTrainer {
    /// Keeps back whole clips with their copies, not whole groups: a group may be the only one with its
    /// kind of fault, and the network, which is trained once, would never learn that kind.
    pub fn new(table: &FeatureTable, columns: Columns, seed: u64) -> Result<Self> {
        let by_clip = FeatureTable { groups: table.examples.clone(), ..table.clone() };
        let split = by_clip.folds(VALIDATION_PARTS, seed)?.swap_remove(0);
        let [training, validation] = [&split.train, &split.test].map(|rows| {
            (
                pixels(table.features.select(Axis(0), rows).view(), columns),
                rows.iter().map(|&row| table.labels[row]).collect(),
            )
        });
        Ok(Self {
            split,
            training,
            validation,
            classes: table.classes,
            masked: table.augmented.contains(&true),
            seed,
        })
    }

    pub fn fit(&self, params: &CnnParams, progress: &Progress) -> Result<Cnn> {
        let [training, validation] = [&self.training, &self.validation].map(|(pixels, labels)| {
            Images::new(pixels.view(), labels, self.classes).map_err(Error::other)
        });
        let mut hooks =
            Masking { on: self.masked, progress, epochs: params.max_epochs, outcome: Ok(()) };
        let network = params
            .train_with(&training?, Some(&validation?), self.seed, &mut hooks)
            .map_err(Error::other)?;
        hooks.outcome?;
        progress.report("training the network", params.max_epochs, params.max_epochs)?;
        Ok(network)
    }

    /// The parameters whose validation loss is least after a few epochs: a Bayesian search's, or `start`.
    pub fn tuned(&self, start: &CnnParams, progress: &Progress) -> Result<CnnParams> {
        let space = Space::new()
            .log("learning_rate", 1e-4, 3e-3)
            .real("dropout", 0.1, 0.6)
            .values("dense", &[64.0, 128.0, 256.0])
            .values("batch_size", &[16.0, 32.0, 64.0]);
        let params_at = |point: &Point| -> Result<CnnParams> {
            Ok(CnnParams {
                learning_rate: point.real("learning_rate")?,
                dropout: point.real("dropout")?,
                dense: [point.real("dense")? as usize, start.dense[1]],
                batch_size: point.real("batch_size")? as usize,
                ..start.clone()
            })
        };
        let mut done = 0;
        let mut merit = |params: CnnParams| -> Result<f64> {
            let brief = CnnParams { max_epochs: params.max_epochs.min(TUNING_EPOCHS), ..params };
            let network = self.fit(&brief, &Progress::default())?;
            done += 1;
            progress.report("tuning the network", done, TUNING_EVALUATIONS + 1)?;
            let least = network
                .history()
                .iter()
                .filter_map(|epoch| epoch.validation_loss)
                .fold(f64::MAX, f64::min);
            Ok(-(least + 1e-4).ln())
        };
        let to_beat = merit(start.clone())?;
        let search = BayesianSearch { initial: 4, ..BayesianSearch::new(TUNING_EVALUATIONS) };
        let search = search.maximise(&space, self.seed, |point| merit(params_at(point)?))?;
        if search.best().score > to_beat {
            params_at(&search.best().candidate)
        } else {
            Ok(start.clone())
        }
    }
}
