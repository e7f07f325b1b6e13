//! Splits of a set's examples for cross-validation.

use trafodiag_diagnosis::{Class, Error, Result};
use trafodiag_models::{Fold, grouped_folds, stratified_folds};

use crate::catalogue::Catalogue;
use crate::groups::{can_split_by, distinct, groups_per_class};

/// The folds, and what to tell the reader of the score about them.
pub(crate) struct Plan {
    pub folds: Vec<Fold>,
    pub method: String,
    pub optimistic: bool,
    pub notes: Vec<String>,
}

impl Plan {
    /// At most `count` folds. Copies share a fold even where groups cannot.
    pub fn new(catalogue: &Catalogue<'_>, count: usize, seed: u64) -> Result<Self> {
        let Catalogue { classes, labels, groups, originals, .. } = catalogue;
        let named = catalogue.has_named_groups();
        if count < 2 || labels.len() < 2 {
            let found = format!("{count} folds for {} examples", labels.len());
            return Err(Error::unsuitable(found, "at least two of each to cross-validate"));
        }
        let group_count = distinct(groups);
        let has_groups = named || group_count < distinct(originals);
        let by_group = has_groups && can_split_by(groups, labels);
        let mut notes = Vec::new();
        let folds = if by_group {
            grouped_folds(labels, groups, count.min(group_count), seed)?
        } else if distinct(originals) < labels.len() {
            grouped_folds(labels, originals, count.min(distinct(originals)), seed)?
        } else {
            stratified_folds(labels, count.min(labels.len()), seed)?
        };
        if has_groups && !by_group {
            notes.push(format!(
                "too few groups ({group_count}) to validate by group, since most classes lie in one group each: the examples were split into stratified folds instead"
            ));
        } else if has_groups && !named {
            notes.push(
                "some examples have no group, and each counted as a group of its own".to_owned(),
            );
        }
        if folds.len() < count {
            notes.push(format!("the set allows {} folds, not {count}", folds.len()));
        }
        for (class, groups) in groups_per_class(groups, labels) {
            let Class { label, examples, .. } = &classes[class];
            if *examples < folds.len() {
                notes.push(format!(
                    "class {label} has fewer examples ({examples}) than there are folds"
                ));
            } else if by_group && groups == 1 {
                notes.push(format!(
                    "class {label} lies in one group, so the fold that tests it never saw it"
                ));
            }
        }
        let method = if by_group {
            "folds that keep groups together"
        } else {
            "stratified folds without groups"
        };
        Ok(Self {
            method: format!("{} {method}", folds.len()),
            optimistic: !(by_group && named),
            folds,
            notes,
        })
    }
}
