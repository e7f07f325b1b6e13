//! How examples are spread over groups.

use std::collections::{BTreeMap, BTreeSet};

/// How many different values there are.
pub(crate) fn distinct(values: &[usize]) -> usize {
    values.iter().collect::<BTreeSet<_>>().len()
}

/// The number of groups that each class occurs in.
pub(crate) fn groups_per_class(groups: &[usize], labels: &[usize]) -> BTreeMap<usize, usize> {
    let mut counts = BTreeMap::new();
    for (&class, _) in labels.iter().zip(groups).collect::<BTreeSet<_>>() {
        *counts.entry(class).or_insert(0) += 1;
    }
    counts
}

/// Whether leaving groups out can show anything: two classes must each outlive a left-out group.
pub(crate) fn can_split_by(groups: &[usize], labels: &[usize]) -> bool {
    let counts = groups_per_class(groups, labels);
    counts.values().filter(|&&groups| groups > 1).count() >= counts.len().min(2)
}
