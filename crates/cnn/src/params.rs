use crate::error::{Result, require};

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

impl CnnParams {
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
