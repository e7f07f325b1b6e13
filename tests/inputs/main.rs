//! What holds for every kind of measurement: no file and no model file causes a panic, and the
//! faults that users of other libraries ran into do not happen.

mod faults;
mod model_files;
mod mutation;
mod readers;

use std::path::PathBuf;

use trafodiag::diagnosis::{Model, NamedRecipe, Simulator, TrainOptions};

/// The folder of real measurements, when there is one.
fn shared() -> Option<PathBuf> {
    std::env::var_os("TRAFODIAG_SHARED").filter(|path| !path.is_empty()).map(PathBuf::from)
}

/// A model trained on a few simulated examples of each class.
fn small_model<P: Simulator>(recipe: &P::Recipe) -> Model<P> {
    let pipeline = P::default();
    let set = pipeline.simulated_set((4 * P::CLASSES.len()).max(P::PRACTICE_COUNT / 6), 1);
    let options = TrainOptions { validate: false, ..TrainOptions::default() };
    Model::train(&pipeline, recipe, &set, &options).unwrap()
}

/// The recipes that train in moments, which leaves out the neural network.
fn quick_recipes<P: Simulator>() -> impl Iterator<Item = (&'static str, P::Recipe)> {
    P::Recipe::all().into_iter().filter(NamedRecipe::is_quick).map(|recipe| (recipe.name(), recipe))
}

/// A test of each kind of measurement, for a check that is generic over the kind.
macro_rules! for_each_kind {
    ($check:ident) => {
        $crate::for_each_kind!($check: fan Fan, discharge Discharge, thermal Thermal, fra Fra, oil Oil);
    };
    ($check:ident: $($kind:ident $pipeline:ident),+) => {
        mod $check {
            $(#[test]
            fn $kind() {
                super::$check::<trafodiag::$kind::$pipeline>();
            })+
        }
    };
}
use for_each_kind;
