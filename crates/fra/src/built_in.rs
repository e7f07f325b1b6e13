//! How the model that ships with the crate is made.

use trafodiag_diagnosis::Result;
use trafodiag_learning::{Dataset, Example, Model, TrainOptions};
use trafodiag_models::derive_seed;

use crate::condition::Condition;
use crate::pair::SweepPair;
use crate::recipe::Recipe;
use crate::settings::Fra;

const DESIGNS: usize = 12_000;
/// Far from the small seeds that people give the simulator, whose windings so stay unseen.
const SEED: u64 = 0x6c61_6464_6572;

impl Fra {
    /// Trains the built-in model anew: the default recipe on 12,000 simulated windings, one pair of
    /// sweeps from each. `validate` adds the five-fold score that the model states.
    pub fn train_built_in(validate: bool) -> Result<Model<Self>> {
        let example = |index: usize| {
            let condition = Condition::ALL[index % Condition::ALL.len()];
            let [design_seed, seed] = [0, 1].map(|part| derive_seed(SEED + part, index as u64));
            let pair = move || SweepPair::simulate(condition, design_seed, seed);
            Example::lazy(condition.label(), pair).in_group(index.to_string())
        };
        let set = Dataset { simulated: true, ..(0..DESIGNS).map(example).collect() };
        let options = TrainOptions { validate, ..TrainOptions::default() };
        Model::train(&Self::default(), &Recipe::default(), &set, &options)
    }
}
