use std::collections::BTreeMap;
use std::sync::Arc;

use ndarray::{Array2, ArrayView3};
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::images::{Images, check_finite};
use crate::layout::{ArraySpec, Layout};
use crate::prediction;

/// One point of the learning curve. Losses are cross-entropies in nats, with the classes weighted equally.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Epoch {
    /// The epoch, from 1.
    pub number: usize,
    /// The mean loss of the epoch's batches, with dropout and augmentation on.
    pub training_loss: f64,
    /// The loss on the validation images after the epoch, when there are any.
    pub validation_loss: Option<f64>,
}

/// A trained network. Clones share its weights.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct Cnn {
    pub(crate) layout: Layout,
    pub(crate) arrays: Arc<BTreeMap<String, Vec<f32>>>,
    pub(crate) history: Vec<Epoch>,
}

#[derive(Deserialize)]
struct Unchecked {
    layout: Layout,
    arrays: Arc<BTreeMap<String, Vec<f32>>>,
    history: Vec<Epoch>,
}

impl TryFrom<Unchecked> for Cnn {
    type Error = Error;

    fn try_from(Unchecked { layout, arrays, history }: Unchecked) -> Result<Self> {
        layout.check()?;
        for ArraySpec { name, length, .. } in
            layout.parameters().into_iter().chain(layout.statistics())
        {
            let least = if name.ends_with("variance") { 0.0 } else { f32::MIN };
            let usable = |values: &Vec<f32>| {
                values.len() == length
                    && values.iter().all(|value| (least..=f32::MAX).contains(value))
            };
            if !arrays.get(&name).is_some_and(usable) {
                return Err(Error::Array { name, needed: length });
            }
        }
        Ok(Self { layout, arrays, history })
    }
}

impl Cnn {
    /// The number of classes.
    pub fn class_count(&self) -> usize {
        self.layout.classes
    }

    /// The learning curve, including the epochs after the best one, whose weights were not kept.
    pub fn history(&self) -> &[Epoch] {
        &self.history
    }

    /// The probability of each class (column) for each image (row). `pixels` is image, row, column.
    pub fn probabilities(&self, pixels: ArrayView3<f32>) -> Result<Array2<f64>> {
        Ok(self.log_probabilities(pixels)?.mapv_into(f64::exp))
    }

    /// The cross-entropy on `images` in nats, with the classes weighted equally.
    pub fn loss(&self, images: &Images) -> Result<f64> {
        if let Some(&label) = images.labels.iter().find(|&&label| label >= self.layout.classes) {
            return Err(Error::Label { label, classes: self.layout.classes });
        }
        let logs = self.log_probabilities(images.pixels)?;
        let weights = images.class_weights();
        let losses = images
            .labels
            .iter()
            .zip(logs.rows())
            .map(|(&label, row)| -row[label] * f64::from(weights[label]));
        Ok(losses.sum::<f64>() / images.labels.len() as f64)
    }

    fn log_probabilities(&self, pixels: ArrayView3<f32>) -> Result<Array2<f64>> {
        self.layout.check_size(pixels)?;
        check_finite(pixels)?;
        let [parameters, statistics] = [self.layout.parameters(), self.layout.statistics()]
            .map(|specs| specs.iter().map(|spec| &self.arrays[&spec.name][..]).collect::<Vec<_>>());
        prediction::log_probabilities(&self.layout, &parameters, &statistics, pixels)
    }
}
