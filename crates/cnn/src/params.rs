use ndarray::{ArrayViewMut2, Axis};
use rand::Rng;
use rand::seq::SliceRandom;

use crate::error::require;
use crate::{Cnn, Epoch, Images, Result, Trainer};

/// The shape of a network and how it is trained. The defaults are the paper's, where it gives a value.
#[derive(Clone, Debug, PartialEq)]
pub struct CnnParams {
    /// Output channels of the three convolutions: 16, 32 and 64 (the paper gives none).
    pub channels: [usize; 3],
    /// Units of the two dense layers: 256 and 8.
    pub dense: [usize; 2],
    /// The share of the first dense layer's units dropped in each step: 0.5.
    pub dropout: f64,
    /// The most images in a step: 32.
    pub batch_size: usize,
    /// Adam's step size, reached linearly over the first 20 steps: 0.001.
    pub learning_rate: f64,
    /// The most passes over the training images: 30.
    pub max_epochs: usize,
    /// Training stops after this many epochs without a new least validation loss: 8.
    pub patience: usize,
}

impl Default for CnnParams {
    fn default() -> Self {
        Self {
            channels: [16, 32, 64],
            dense: [256, 8],
            dropout: 0.5,
            batch_size: 32,
            learning_rate: 1e-3,
            max_epochs: 30,
            patience: 8,
        }
    }
}

/// What a caller can do during training. `()` does nothing.
pub trait Hooks {
    /// Alters a copy of a training image each time it is drawn into a batch; `seed` is new each time.
    fn augment(&mut self, _image: ArrayViewMut2<f32>, _seed: u64) {}

    /// Reports progress after each epoch.
    fn epoch_done(&mut self, _epoch: &Epoch) {}
}

impl Hooks for () {}

impl CnnParams {
    /// Trains a network, weighting the classes equally.
    ///
    /// With `validation` images, training stops early and the weights of the epoch with the least validation loss are kept.
    pub fn train(&self, training: &Images, validation: Option<&Images>, seed: u64) -> Result<Cnn> {
        self.train_with(training, validation, seed, &mut ())
    }

    /// Like [`train`](Self::train), with augmentation and progress through `hooks`.
    pub fn train_with(
        &self,
        training: &Images,
        validation: Option<&Images>,
        seed: u64,
        hooks: &mut dyn Hooks,
    ) -> Result<Cnn> {
        let (_, rows, columns) = training.pixels.dim();
        let mut trainer = Trainer::new(self, [rows, columns], training.classes, seed)?;
        let mut history = Vec::new();
        let mut best: Option<(f64, usize, Cnn)> = None;
        for number in 1..=self.max_epochs {
            let training_loss = self.run_epoch(&mut trainer, training, hooks)?;
            let mut epoch = Epoch { number, training_loss, validation_loss: None };
            if let Some(validation) = validation {
                let network = trainer.network()?;
                let loss = network.loss(validation)?;
                epoch.validation_loss = Some(loss);
                if best.as_ref().is_none_or(|(least, ..)| loss < *least) {
                    best = Some((loss, number, network));
                }
            }
            hooks.epoch_done(&epoch);
            history.push(epoch);
            if best
                .as_ref()
                .is_some_and(|(_, best_number, _)| number - best_number >= self.patience)
            {
                break;
            }
        }
        let network = best.map_or_else(|| trainer.network(), |(.., network)| Ok(network))?;
        Ok(Cnn { history, ..network })
    }

    fn run_epoch(
        &self,
        trainer: &mut Trainer,
        training: &Images,
        hooks: &mut dyn Hooks,
    ) -> Result<f64> {
        let count = training.labels.len();
        let mut order: Vec<usize> = (0..count).collect();
        order.shuffle(&mut trainer.rng);
        let class_weights = training.class_weights();
        // Batches are of nearly one size: a last batch of one or two images would upset the normalisation.
        let batches = count.div_ceil(self.batch_size);
        let mut total = 0.0;
        for batch in 0..batches {
            let chosen = &order[batch * count / batches..(batch + 1) * count / batches];
            let mut pixels = training.pixels.select(Axis(0), chosen);
            for image in pixels.outer_iter_mut() {
                hooks.augment(image, trainer.rng.r#gen());
            }
            let labels: Vec<usize> = chosen.iter().map(|&image| training.labels[image]).collect();
            total += trainer.weighted_step(pixels.view(), &labels, &class_weights)?
                * chosen.len() as f64;
        }
        Ok(total / count as f64)
    }

    pub(crate) fn check(&self) -> Result<()> {
        require(
            (0.0..1.0).contains(&self.dropout),
            "dropout",
            self.dropout,
            "at least 0 and below 1",
        )?;
        let rate = self.learning_rate;
        require(rate > 0.0 && rate.is_finite(), "learning_rate", rate, "above 0")?;
        [
            ("batch_size", self.batch_size),
            ("max_epochs", self.max_epochs),
            ("patience", self.patience),
        ]
        .into_iter()
        .try_for_each(|(name, count)| require(count > 0, name, count as f64, "at least 1"))
    }
}
