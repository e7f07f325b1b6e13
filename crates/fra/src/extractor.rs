//! From a pair of sweeps to a row of features.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use trafodiag_diagnosis::Result;
use trafodiag_features::fra::{Band, Index};
use trafodiag_learning::Observation;

use crate::comparison::Comparison;
use crate::pair::SweepPair;
use crate::screening::Flaw;
use crate::signature;

/// Which features a model reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum FraExtractor {
    /// What each class does to a trace: the change of magnitude and phase along the inductive
    /// slope, the shift and damping of the resonances, and how well one common shift explains
    /// them, all placed from the first anti-resonance.
    Physics,
    /// One index in each of the four bands. A band that was not measured counts as unchanged.
    Index(Index),
}

impl FraExtractor {
    pub(crate) fn names(self) -> Vec<String> {
        match self {
            Self::Physics => signature::names(),
            Self::Index(index) => Band::ALL
                .map(|band| format!("{}_{}", index.name(), band.name()).to_lowercase())
                .into(),
        }
    }

    /// After the named features comes the size of the change in each band, ln(1 + SD in dB). The
    /// check for unfamiliar input reads only that, since the shape of mere noise can be anything.
    pub(crate) fn size_columns(self) -> Range<usize> {
        let named = self.names().len();
        named..named + Band::ALL.len()
    }

    pub(crate) fn observe(self, pair: &SweepPair) -> Result<Observation<Option<Flaw>>> {
        let (comparison, profile) = (Comparison::of(pair)?, pair.profile()?);
        let in_bands = |index: Index| {
            Band::ALL.map(|band| {
                comparison.indices(band).map_or(index.of_equal_traces(), |all| all.get(index))
            })
        };
        let mut features = match self {
            Self::Physics => signature::values(profile)?,
            Self::Index(index) => in_bands(index).into(),
        };
        features.extend(in_bands(Index::Sd).map(f64::ln_1p));
        let flaw = Flaw::of(&pair.overlap, profile)?;
        let unusable = vec![flaw.as_ref().map(|flaw| flaw.message().to_owned())];
        Ok(Observation { unusable, ..Observation::single(features) }.with_details(flaw))
    }
}
