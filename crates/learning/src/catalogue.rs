//! The classes, groups and copies of a set's examples.
//!
//! Nothing here depends on the kind of measurement, so it is compiled once for all kinds.

use std::collections::{HashMap, HashSet};

use ndarray::Array2;
use trafodiag_diagnosis::{Class, Error, Result, Setting};

use crate::classes::{self, key};
use crate::copies::{FEWEST_FEATURES, originals};
use crate::dataset::Listing;
use crate::familiarity::{FamiliarityParams, compared};
use crate::observation::AnyObservation;
use crate::oddities::Comparison;
use crate::pooling::Pooling;

/// What is known of each example of a set besides its features.
pub(crate) struct Catalogue<'a> {
    pub listing: Listing<'a>,
    pub classes: Vec<Class>,
    pub labels: Vec<usize>,
    /// The group of each example. A copy is in its original's.
    pub groups: Vec<usize>,
    /// For each example, the first one that it is a copy of, or else itself.
    pub originals: Vec<usize>,
}

impl<'a> Catalogue<'a> {
    /// Numbers the classes and groups, and refuses a set that cannot be trained on. `normal` has
    /// the further labels that mean "nothing is wrong".
    pub fn new(listing: Listing<'a>, normal: &[String]) -> Result<Self> {
        let (classes, labels) = classes::encode(&listing.labels, normal);
        let names =
            || classes.iter().map(|class| class.label.as_str()).collect::<Vec<_>>().join(", ");
        match classes.as_slice() {
            [] => return Err(Error::unsuitable("no examples", "a labelled set")),
            [only] if !only.good => {
                let needed = "a second class, or this one listed as normal to train on healthy measurements alone";
                let error = Error::unsuitable(format!("only the class {}", only.label), needed);
                return Err(error.settled_by(Setting::NormalLabels));
            }
            _ => {}
        }
        if let Some(absent) =
            normal.iter().find(|label| classes.iter().all(|class| class.key() != key(label)))
        {
            return Err(Error::unsuitable(
                format!("\"{absent}\" listed as normal"),
                format!("one of the set's classes: {}", names()),
            ));
        }
        let mut first_of_group = HashMap::new();
        let groups = listing.groups.iter().enumerate().map(|(index, group)| match group {
            Some(group) => *first_of_group.entry(key(group)).or_insert(index),
            None => index,
        });
        let (groups, originals) = (groups.collect(), (0..labels.len()).collect());
        Ok(Self { listing, classes, labels, groups, originals })
    }

    /// Finds the copies by their features, and moves each to its original's group.
    pub fn find_copies(
        &mut self,
        observations: &[&AnyObservation<'_>],
        params: &FamiliarityParams,
    ) -> Result<()> {
        self.originals = originals(&summaries(observations, params)?);
        self.groups = self.originals.iter().map(|&original| self.groups[original]).collect();
        Ok(())
    }

    /// From `members` of a healthy-only set, takes out the copies and those that are unlike the rest
    /// of their class, and returns the latter.
    pub fn sift(
        &self,
        members: &mut Vec<usize>,
        observations: &[&AnyObservation<'_>],
        params: &FamiliarityParams,
        pooling: Pooling,
    ) -> Result<Vec<usize>> {
        if !classes::all_good(&self.classes) {
            return Ok(Vec::new());
        }
        members.sort_unstable();
        let mut seen = HashSet::new();
        members.retain(|&example| seen.insert((self.originals[example], self.labels[example])));
        let FamiliarityParams { standardise, least_distance, ref columns, .. } = *params;
        let comparison = Comparison { standardise, day_to_day: least_distance, pooling };
        let rows_of = |&example: &usize| {
            let rows = observations[example].usable_features();
            Ok(compared(rows.view(), &columns.clone().unwrap_or(0..rows.ncols()))?.to_owned())
        };
        let mut odd = Vec::new();
        for class in 0..self.classes.len() {
            let counts = |&example: &usize| {
                self.labels[example] == class && observations[example].why_unusable().is_none()
            };
            let examples: Vec<usize> = members.iter().copied().filter(counts).collect();
            let rows = examples.iter().map(rows_of).collect::<Result<Vec<_>>>()?;
            odd.extend(comparison.odd_ones(&rows)?.into_iter().map(|place| examples[place]));
        }
        odd.sort_unstable();
        members.retain(|example| odd.binary_search(example).is_err());
        Ok(odd)
    }

    /// Says how many examples are copies, if any is.
    pub fn note_on_copies(&self) -> Option<String> {
        let mut copies =
            self.originals.iter().enumerate().filter(|(copy, original)| copy != *original);
        let (copy, &original) = copies.next()?;
        let fate = match classes::all_good(&self.classes) {
            true => "which count once",
            false => "which stay on their original's side of every split",
        };
        Some(format!(
            "copies of other examples, {fate}: {}; the first is {}, a copy of {}",
            copies.count() + 1,
            self.listing.name_of(copy),
            self.listing.name_of(original)
        ))
    }

    /// Whether every example has a group of the user's.
    pub fn has_named_groups(&self) -> bool {
        self.listing.groups.iter().all(Option::is_some)
    }
}

/// A row for each example, by which its copies are known: the mean of its usable windows, or NaN.
fn summaries(
    observations: &[&AnyObservation<'_>],
    params: &FamiliarityParams,
) -> Result<Array2<f64>> {
    // The columns that tell familiar input leave out what a copy may change, such as the gain.
    let columns = params.columns.clone().filter(|columns| columns.len() >= FEWEST_FEATURES);
    let columns = columns.unwrap_or(0..observations[0].features.ncols());
    let mut means = Array2::zeros((observations.len(), columns.len()));
    for (mut mean, observation) in means.rows_mut().into_iter().zip(observations) {
        let rows = compared(observation.features.view(), &columns)?;
        let count = observation.usable_windows().map(|window| mean += &rows.row(window)).count();
        mean /= count as f64;
    }
    Ok(means)
}
