//! The choice between the two ways to predict interfacial tension.

use trafodiag_learning::NamedRecipe;

use crate::paper::Ensemble;

/// How interfacial tension is predicted from the other tests.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Recipe {
    /// `default`: a [`TensionModel`](crate::TensionModel). It takes any subset of the tests, gives
    /// a calibrated probability and an interval, and weighs bad oil as much as good.
    #[default]
    Tension,
    /// `paper`: two layers of soft voting over eight classifiers.
    Paper(Ensemble),
}

impl Recipe {
    /// The paper's method as it stands, with all eight members and all tests.
    pub fn paper() -> Self {
        Self::Paper(Ensemble::default())
    }
}

impl NamedRecipe for Recipe {
    fn all() -> Vec<Self> {
        vec![Self::default(), Self::paper()]
    }

    fn name(&self) -> &'static str {
        match self {
            Self::Tension => "default",
            Self::Paper(_) => "paper",
        }
    }
}
