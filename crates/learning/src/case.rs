//! One measurement with all that a model made of it.

use ndarray::ArrayView1;
use trafodiag_diagnosis::History;

// A case is what `Trainable::weigh` takes, and is generic over that trait.
use crate::model::Model;
use crate::observation::Observation;
use crate::opinion::Opinion;
use crate::trainable::Trainable;

/// What [`Trainable::weigh`] is given.
#[non_exhaustive]
pub struct Case<'a, P: Trainable> {
    /// The model.
    pub model: &'a Model<P>,
    /// What was classified.
    pub input: &'a P::Input,
    /// All else that is known of the part. There is none for an input that a program passed alone.
    pub history: Option<&'a History<'a, P::Measurement>>,
    /// The input's features.
    pub observation: &'a Observation<P::Details>,
    /// The window that represents it.
    pub window: usize,
    /// That window's probability for each of the model's classes.
    pub probabilities: &'a [f64],
    /// The class of every window.
    pub window_classes: &'a [usize],
    /// Every window's distance to the training data over its threshold: above 1 is unfamiliar.
    pub window_strangeness: &'a [f64],
    /// What the model says.
    pub opinion: Opinion,
}

impl<'a, P: Trainable> Case<'a, P> {
    /// The features of the representative window.
    pub fn features(&self) -> ArrayView1<'a, f64> {
        self.observation.features.row(self.window)
    }

    /// The class of the representative window.
    pub fn class(&self) -> usize {
        self.window_classes[self.window]
    }
}
