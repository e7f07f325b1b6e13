//! Methods that can be chosen by name.

use trafodiag_diagnosis::{Error, Result};

/// A method with its parameters. Its default is the recommended one.
pub trait NamedRecipe: Default + Send + Sync {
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
