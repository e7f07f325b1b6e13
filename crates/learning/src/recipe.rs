//! Methods that can be chosen by name.

use std::fmt::Debug;

use trafodiag_diagnosis::{Error, Result};

/// A method with its parameters. Its default is the recommended one.
pub trait NamedRecipe: Debug + Default + Send + Sync {
    /// The recipes that can be chosen by name, `default` first.
    fn all() -> Vec<Self> {
        vec![Self::default()]
    }

    /// The name by which it is chosen, and under which a model remembers it.
    fn name(&self) -> &'static str {
        "default"
    }

    /// Whether training can afford to cross-validate too, so that the model can state its score.
    fn is_quick(&self) -> bool {
        true
    }

    /// How it differs from the recipe of its name, such as `forest.trees = 50`. A model's card
    /// repeats this.
    fn changes(&self) -> Vec<String> {
        crate::changes::between(&Self::named(self.name()).unwrap_or_default(), self)
    }

    /// The recipe of this name.
    fn named(name: &str) -> Result<Self> {
        Self::all().into_iter().find(|recipe| recipe.name().eq_ignore_ascii_case(name)).ok_or_else(
            || {
                let names: Vec<_> = Self::all().iter().map(Self::name).collect();
                Error::unsuitable(
                    format!("the recipe \"{name}\""),
                    format!("one of {}", names.join(", ")),
                )
            },
        )
    }
}

impl NamedRecipe for () {}
