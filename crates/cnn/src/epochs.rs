//! The usual training loop: shuffled batches, validation and early stopping.

use ndarray::{ArrayViewMut2, Axis};
use rand::Rng;
use rand::seq::SliceRandom;

use crate::error::Result;
use crate::images::Images;
use crate::model::{Cnn, Epoch};
use crate::params::CnnParams;
use crate::trainer::Trainer;

/// What a caller can do during training. `()` does nothing.
pub trait Hooks {
    /// Alters a copy of a training image each time it is drawn into a batch; `seed` is new each time.
    fn augment(&mut self, _image: ArrayViewMut2<f32>, _seed: u64) {}

    /// Reports progress after each epoch.
    fn epoch_done(&mut self, _epoch: &Epoch) {}

    /// Whether to end the training, which is asked after each epoch. The best network so far is kept.
    fn should_stop(&self) -> bool {
        false
    }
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
            let waited = best.as_ref().map_or(0, |(_, best_number, _)| number - best_number);
            if waited >= self.patience || hooks.should_stop() {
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
}
