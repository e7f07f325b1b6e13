//! The examples of one training fold, and all that is learnt from them without a classifier.

use ndarray::{Array2, Axis};
use trafodiag_diagnosis::{Error, Result};

use crate::catalogue::Catalogue;
use crate::classes::all_good;
use crate::familiarity::{Familiarity, FamiliarityParams};
use crate::observation::{AnyObservation, stack};
use crate::pooling::Pooling;
use crate::table::FeatureTable;

/// The fewest windows from which an alarm threshold is set.
const FEWEST_HEALTHY_WINDOWS: usize = 5;

/// The usable examples of one training fold.
pub(crate) struct FoldExamples<'a> {
    pub catalogue: &'a Catalogue<'a>,
    /// The features of the whole set.
    observations: Vec<&'a AnyObservation<'a>>,
    /// The fold's examples, as indices into the whole set.
    pub members: Vec<usize>,
}

impl<'a> FoldExamples<'a> {
    pub fn new(
        catalogue: &'a Catalogue<'a>,
        observations: Vec<&'a AnyObservation<'a>>,
        mut members: Vec<usize>,
    ) -> Result<Self> {
        members.retain(|&index| observations[index].why_unusable().is_none());
        members.sort_unstable();
        if members.is_empty() {
            let reason = observations.iter().find_map(|observation| observation.why_unusable());
            let found = format!("no usable examples ({})", reason.unwrap_or("none are left"));
            return Err(Error::unsuitable(found, "some to train on"));
        }
        Ok(Self { catalogue, observations, members })
    }

    /// The usable windows of all examples, followed by the rows that augmentation made of each.
    pub fn table(&self, copies: &[Vec<Array2<f64>>]) -> Result<FeatureTable> {
        let (mut rows, mut examples) = (Vec::new(), Vec::new());
        for (example, &index) in self.members.iter().enumerate() {
            let observation = self.observations[index];
            let row = |window| observation.features.row(window).insert_axis(Axis(0));
            rows.extend(observation.usable_windows().map(row));
            examples.resize(rows.len(), example);
        }
        let originals = rows.len();
        for (example, copies) in copies.iter().enumerate() {
            for copy in copies.iter().filter(|copy| copy.nrows() > 0) {
                rows.push(copy.view());
                examples.resize(examples.len() + copy.nrows(), example);
            }
        }
        let of_rows = |values: &[usize]| {
            examples.iter().map(|&example| values[self.members[example]]).collect()
        };
        Ok(FeatureTable {
            features: stack(&rows)?,
            labels: of_rows(&self.catalogue.labels),
            groups: of_rows(&self.catalogue.groups),
            augmented: (0..examples.len()).map(|row| row >= originals).collect(),
            classes: self.catalogue.classes.len(),
            examples,
        })
    }

    /// Fits the check for unfamiliar input. A `false_alarm_rate` replaces the limits in `params`.
    pub fn familiarity(
        &self,
        params: &FamiliarityParams,
        false_alarm_rate: Option<f64>,
        pooling: Pooling,
    ) -> Result<Familiarity> {
        let (table, mut params) = (self.table(&[])?, params.clone());
        let healthy_only = all_good(&self.catalogue.classes);
        if healthy_only && table.labels.len() < FEWEST_HEALTHY_WINDOWS {
            let count = table.labels.len();
            return Err(Error::unsuitable(
                format!("{count} different usable healthy measurements or stretches of one"),
                format!("at least {FEWEST_HEALTHY_WINDOWS} to set an alarm threshold"),
            ));
        }
        if let Some(rate) = false_alarm_rate {
            (params.false_alarm_rate, params.margin, params.least_distance) = (rate, 1.0, 0.0);
        }
        // A caller who sets the share of false alarms has said where `good` ends.
        let has_own_spread = healthy_only && false_alarm_rate.is_none();
        let named = self.catalogue.has_named_groups();
        Familiarity::fit(&table, &params, named, has_own_spread.then_some(pooling))
    }
}
